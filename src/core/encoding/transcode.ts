import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, isAscii } from "../../encoding/text.ts";
import { convertDirectly } from "../../encoding/transcode/direct.ts";
import { conversionPath } from "../../encoding/transcode/steps.ts";
import { type ConversionFailure, Transcoder } from "../../encoding/transcode/transcoder.ts";
import { argumentError, isError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { respondsTo, toStr, tryHash } from "../../vm/conversion.ts";
import { scrubString } from "../string/unicode.ts";
import { encodingNamed, REncoding } from "./encoding-object.ts";
import { conversionError, converterNotFound } from "./errors.ts";
import { type ConversionOptions, NO_CONVERSION_OPTIONS } from "./options.ts";

/** An encoding, or the name given for one that does not exist. */
export type Side = Encoding | string;

export function* toSide(value: Value): Task<Side> {
  if (value instanceof REncoding) return value.encoding;
  const { text } = yield* toStr(value);
  return encodingNamed(text) ?? text;
}

/** The encodings between two sides. Two empty names give an empty path, for a conversion that only decorates. */
export function requirePath(source: Side, destination: Side, { decorators }: ConversionOptions): Encoding[] {
  const known = typeof source !== "string" && typeof destination !== "string";
  const path = known ? conversionPath(source, destination) : source === "" && destination === "" ? [] : undefined;
  if (path !== undefined && decorators.filter((name) => name.endsWith("_newline")).length < 2) return path;
  const nameOf = (side: Side): string => (typeof side === "string" ? side : side.name);
  throw converterNotFound(nameOf(source), nameOf(destination), decorators);
}

/** The bytes of a String in another encoding. Raises if it cannot be converted. */
export function bytesIn(string: RString, destination: Encoding): ByteString {
  if (string.encoding === destination || (string.isAscii && destination.asciiCompatible)) return string.bytes;
  const transcoder = openTranscoder(string.encoding, destination, NO_CONVERSION_OPTIONS);
  transcoder.write(string.bytes);
  const failure = transcoder.run(false);
  if (failure !== undefined) throw conversionError(failure, transcoder.path);
  return transcoder.output;
}

export function openTranscoder(source: Side, destination: Side, options: ConversionOptions): Transcoder {
  const transcoder = new Transcoder(requirePath(source, destination, options), options);
  if (options.replacement === undefined || transcoder.path.length === 0) return transcoder;
  try {
    transcoder.replacement = bytesIn(options.replacement, transcoder.insertionEncoding);
  } catch (thrown) {
    if (!isError(thrown, "EncodingError")) throw thrown;
    throw converterNotFound(transcoder.path[0].name, transcoder.path.at(-1)!.name, options.decorators);
  }
  return transcoder;
}

/** Asks the fallback for a character's replacement and inserts it. False if it has none. */
function* applyFallback(transcoder: Transcoder, fallback: Value, failure: ConversionFailure): Task<boolean> {
  const table = yield* tryHash(fallback);
  if (table === null && !(yield* respondsTo(fallback, "[]"))) return false;
  const answer = yield send(table ?? fallback, "[]", new RString(failure.bytes, failure.source));
  if (answer === null) return false;
  const replacement = yield* toStr(answer);
  try {
    transcoder.insert(bytesIn(replacement, transcoder.insertionEncoding));
  } catch (thrown) {
    throw isError(thrown, "EncodingError") ? argumentError("too big fallback string") : thrown;
  }
  return true;
}

/** `String#encode`: a new String in `destination`, of the bytes of `string` read as `source`. */
export function* transcodeString(
  string: RString,
  source: Side,
  destination: Side,
  options: ConversionOptions = NO_CONVERSION_OPTIONS,
): Task<RString> {
  const decorates = options.decorators.length > 0;
  let input = string;
  if (typeof source !== "string" && typeof destination !== "string") {
    if (source === destination) {
      input = source === string.encoding ? string.copy() : new RString(string.bytes, source);
      if (options.replaceInvalid) input = yield* scrubString(input, options.replacement, null);
      if (!decorates) return input;
      if (!source.asciiCompatible) {
        return yield* transcodeString(yield* transcodeString(input, source, UTF_8), UTF_8, source, options);
      }
    } else if (!decorates && source.asciiCompatible && destination.asciiCompatible && isAscii(string.bytes)) {
      return new RString(string.bytes, destination);
    } else if (!decorates && (source === string.encoding ? string.isValid : source.isValid(string.bytes))) {
      const converted = convertDirectly(string.bytes, source, destination);
      if (converted !== undefined) return new RString(converted, destination);
    }
  } else if (source === destination) {
    return string.copy();
  }
  const transcoder =
    source === destination ? openTranscoder("", "", options) : openTranscoder(source, destination, options);
  transcoder.write(input.bytes);
  for (let failure; (failure = transcoder.run(false)) !== undefined;) {
    const { fallback } = options;
    const recoverable = failure.kind === "undefined_conversion" && fallback !== undefined;
    if (!recoverable || !(yield* applyFallback(transcoder, fallback, failure)))
      throw conversionError(failure, transcoder.path);
  }
  return new RString(transcoder.output, destination as Encoding);
}
