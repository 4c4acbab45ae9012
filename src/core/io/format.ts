import { BINARY, type Encoding, findEncoding } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { sendWith } from "../../vm/call.ts";
import { inspect, toStr, tryString } from "../../vm/conversion.ts";
import { warn } from "../../vm/warnings.ts";
import { defaultEncodings, toEncoding } from "../encoding/encoding-object.ts";
import { transcodeString } from "../encoding/transcode.ts";
import type { RIO, TextFormat } from "./io.ts";

export type Encodings = Pick<TextFormat, "external" | "internal">;

export function externalEncodingOf(io: RIO): Encoding {
  return io.format.external ?? defaultEncodings().external;
}

/** An undefined `internal` follows the default, and a null one means no conversion. */
export function chooseEncodings(external: Encoding | null, internal: Encoding | null | undefined): Encodings {
  const outer = external ?? defaultEncodings().external;
  const inner = outer === BINARY ? null : internal === undefined ? defaultEncodings().internal : internal;
  if (inner === null) return { external, internal: null };
  return { external: outer, internal: inner === outer ? null : inner };
}

function* supportedEncoding(name: string): Task<Encoding | null> {
  const special = /^(external|filesystem|locale)$/i.test(name);
  const encoding = special ? yield* toEncoding(asciiString(name)) : findEncoding(name);
  if (encoding === undefined) yield* warn(`Unsupported encoding ${name} ignored`);
  return encoding ?? null;
}

/** Reads `external`, `external:internal` or either after `BOM|`. */
export function* parseEncodings(text: string): Task<Encodings & { readonly bom: boolean }> {
  const split = text.lastIndexOf(":");
  let outer = split < 0 ? text : text.slice(0, split);
  let bom = /^bom\|/i.test(outer);
  if (bom) outer = outer.slice(4);
  if (bom && !/^utf/i.test(outer)) {
    yield* warn(`BOM with non-UTF encoding ${outer} is nonsense`);
    bom = false;
  }
  const external = yield* supportedEncoding(outer);
  const inner = split < 0 ? undefined : text.slice(split + 1);
  const internal =
    inner === undefined ? inner : inner === "-" ? null : ((yield* supportedEncoding(inner)) ?? undefined);
  // The mark may name another encoding, so a conversion to the one that was expected may yet be needed.
  return bom && internal ? { external, internal, bom } : { ...chooseEncodings(external, internal), bom };
}

export function* toInternalEncoding(value: Value): Task<Encoding | null> {
  const name = value === null ? null : yield* tryString(value);
  return value === null || name?.bytes === "-" ? null : yield* toEncoding(name ?? value);
}

const ENCODE_OPTIONS = ["invalid", "undef", "replace", "fallback", "xml"];
const NEWLINES = ["universal", "crlf", "cr", "lf"] as const;

function* checkChoice(value: Value, choices: readonly string[], message: string, named: boolean): Task<void> {
  if (value === null || (value instanceof RSymbol && choices.includes(value.name))) return;
  throw argumentError(
    named && value instanceof RSymbol ? `${message}: ${(yield* inspect(value)).text.slice(1)}` : message,
  );
}

/** Picks out the options that concern conversion. */
export function* conversionOptions(given: RHash | undefined): Task<Pick<TextFormat, "options" | "newline">> {
  if (given === undefined || given.size === 0) return { options: null, newline: null };
  const option = (name: string): Value => given.getSymbol(symbol(name)) ?? null;
  yield* checkChoice(option("invalid"), ["replace"], "unknown value for invalid byte sequence", false);
  yield* checkChoice(option("undef"), ["replace"], "unknown value for undefined character", false);
  yield* checkChoice(option("xml"), ["text", "attr"], "unexpected value for xml option", true);
  yield* checkChoice(option("newline"), NEWLINES, "unexpected value for newline option", true);
  const options = new RHash();
  for (const name of ENCODE_OPTIONS) {
    const value = option(name);
    if (value !== null) options.setSymbol(symbol(name), name === "replace" ? yield* toStr(value) : value);
  }
  const newline = NEWLINES.find((kind) => option("newline") === symbol(kind) || isTruthy(option(`${kind}_newline`)));
  return { options: options.size === 0 ? null : options, newline: newline ?? null };
}

export function* transcode(string: RString, encoding: Encoding, options: RHash | null): Task<RString> {
  if (options === null) return yield* transcodeString(string, string.encoding, encoding);
  return (yield sendWith(string, "encode", [asciiString(encoding.name)], options.copy(), null)) as RString;
}

export function needsDecoding({ format }: RIO): boolean {
  return format.internal !== null || format.newline === "universal";
}

/** Makes a String of characters that have been read. */
export function* decodeInput(io: RIO, bytes: ByteString): Task<RString> {
  const { internal, options, newline } = io.format;
  let string = new RString(bytes, externalEncodingOf(io));
  if (internal !== null) string = yield* transcode(string, internal, options);
  if (newline === "universal") string.bytes = string.bytes.replace(/\r\n?/g, "\n");
  return string;
}

export function needsEncoding({ format }: RIO, string: RString): boolean {
  if (format.newline !== null || format.options !== null) return true;
  const { external } = format;
  if (external === null || external === BINARY || external === string.encoding) return false;
  return !(external.asciiCompatible && string.isAscii);
}

export function* encodeForWriting(io: RIO, string: RString): Task<ByteString> {
  const { external, newline } = io.format;
  const options = io.format.options?.copy() ?? new RHash();
  if (newline === "cr" || newline === "crlf") options.setSymbol(symbol("newline"), symbol(newline));
  const target = external === null || external === BINARY ? string.encoding : external;
  return (yield* transcode(string, target, options)).bytes;
}
