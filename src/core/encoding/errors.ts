import { BINARY, type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { dumpBytes, upperHex } from "../../encoding/escape.ts";
import type { ConversionFailure } from "../../encoding/transcode/transcoder.ts";
import { rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { asciiString, binaryString, RString } from "../../object/string.ts";
import { core } from "../../vm/library.ts";
import { encodingObject } from "./encoding-object.ts";

const BASE = { superclass: "EncodingError" };

core.class("Encoding::CompatibilityError", BASE);
core.class("Encoding::ConverterNotFoundError", BASE);

function declareFailure(name: string, own: readonly string[]): void {
  const declaration = core.class<RException>(name, BASE);
  const shared = ["source_encoding", "destination_encoding", "source_encoding_name", "destination_encoding_name"];
  for (const reader of [...shared, ...own]) declaration.method(reader, [], (self) => self.details?.[reader] ?? null);
}

declareFailure("Encoding::UndefinedConversionError", ["error_char"]);
declareFailure("Encoding::InvalidByteSequenceError", ["error_bytes", "readagain_bytes", "incomplete_input?"]);

export function converterNotFound(source: string, destination: string, decorators: readonly string[]): RException {
  const parts = [source === "" && destination === "" ? "" : `${source} to ${destination}`, decorators.join(",")];
  const description = parts.filter((part) => part !== "").join(" with ") || "no-conversion";
  return rubyError("Encoding::ConverterNotFoundError", `code converter not found (${description})`);
}

/** CRuby's converters spell some names in capitals. */
function converterName({ name }: Encoding): string {
  return /^(Windows-(125|874)|mac)/.test(name) ? name.toUpperCase() : name;
}

function describeUndefined({ source, destination, bytes }: ConversionFailure, path: readonly Encoding[]): string {
  const char = source === UTF_8 ? `U+${upperHex(UTF_8.codePointAt(bytes, 0), 4)}` : dumpBytes(bytes, BINARY);
  const names = path.map(converterName);
  if (path.length === 2 && names[0] === source.name && names[1] === destination.name)
    return `${char} from ${source.name} to ${destination.name}`;
  return `${char} to ${converterName(destination)} in conversion from ${[path[0].name, ...names.slice(1)].join(" to ")}`;
}

function describeInvalid({ kind, source, bytes, readAgain }: ConversionFailure): string {
  const following = readAgain === "" ? "" : ` followed by ${dumpBytes(readAgain, BINARY)}`;
  return `${kind === "incomplete_input" ? "incomplete " : ""}${dumpBytes(bytes, BINARY)}${following} on ${source.name}`;
}

/** The exception for a failure somewhere along `path`. */
export function conversionError(failure: ConversionFailure, path: readonly Encoding[]): RException {
  const { kind, source, destination, bytes, readAgain } = failure;
  const sides = {
    source_encoding: encodingObject(source),
    destination_encoding: encodingObject(destination),
    source_encoding_name: asciiString(source.name),
    destination_encoding_name: asciiString(destination.name),
  };
  if (kind === "undefined_conversion") {
    const details = { ...sides, error_char: new RString(bytes, source) };
    return rubyError("Encoding::UndefinedConversionError", describeUndefined(failure, path), details);
  }
  return rubyError("Encoding::InvalidByteSequenceError", describeInvalid(failure), {
    ...sides,
    error_bytes: binaryString(bytes),
    readagain_bytes: readAgain === "" ? null : binaryString(readAgain),
    "incomplete_input?": kind === "incomplete_input",
  });
}
