import type { Encoding } from "../../encoding/encoding.ts";
import { type ByteString, detach } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { toLong, toStr, tryString } from "../../vm/conversion.ts";
import { decodeInput, externalEncodingOf, needsDecoding, transcode } from "./format.ts";
import { lastLineNumber, separators } from "./globals.ts";
import { fill, isIncomplete, isReadyToRead, prepareToRead, readFully, take } from "./input.ts";
import type { RIO } from "./io.ts";

/** What the arguments of `gets` ask for. */
export interface LineRequest {
  /** Null reads everything, and an empty one a paragraph. */
  readonly separator: RString | null;
  readonly limit: number;
  readonly chomp: boolean;
}

/** How far past its limit a line may go to finish a character. */
const LIMIT_SLACK = 16;

/**
 * A line that shares the bytes of its chunk keeps them all alive, and so does any part of it. Later lines than this
 * are copied out, or a program that keeps a word from here and there would keep the whole of a large file.
 */
const SHARING_LINES = 20_000;

const CHOMP = symbol("chomp");

export function asksToChomp(options: RHash | undefined): boolean {
  return options !== undefined && isTruthy(options.getSymbol(CHOMP) ?? null);
}

/** Undefined if the arguments need `lineRequest`. */
export function plainLineRequest(
  first: Value | undefined,
  second: Value | undefined,
  options?: RHash,
): LineRequest | undefined {
  if (second !== undefined || (first !== undefined && !(first instanceof RString))) return undefined;
  return { separator: first ?? separators().input, limit: Infinity, chomp: asksToChomp(options) };
}

export function* lineRequest(first: Value | undefined, second: Value | undefined, options?: RHash): Task<LineRequest> {
  const chomp = asksToChomp(options);
  if (first === undefined) return { separator: separators().input, limit: Infinity, chomp };
  let separator = first === null ? null : yield* (second === undefined ? tryString : toStr)(first);
  if (separator === null && first !== null) [separator, second] = [separators().input, first];
  const limit = second === undefined || second === null ? -1 : yield* toLong(second);
  return { separator, limit: limit < 0 ? Infinity : limit, chomp };
}

function* separatorBytes(separator: RString, encoding: Encoding, internal: Encoding | null): Task<ByteString> {
  if (separator.byteLength === 0) return encoding.fromAscii("\n\n");
  if (separator.encoding === encoding || (separator.isAscii && encoding.asciiCompatible)) return separator.bytes;
  if (separator === separators().newline) return encoding.fromAscii("\n");
  if (internal === separator.encoding || (separator.isAscii && internal?.asciiCompatible)) {
    return (yield* transcode(separator, encoding, null)).bytes;
  }
  throw argumentError(
    `encoding mismatch: ${(internal ?? encoding).displayName} IO with ${separator.encoding.displayName} RS`,
  );
}

/** `taken` bytes of the line came before the buffer. */
function findSeparator(io: RIO, separator: ByteString, taken: number, encoding: Encoding): number {
  let index = io.input.indexOf(separator);
  if (encoding.utf8 || encoding.singleByte) return index;
  const startsCharacter = (): boolean =>
    encoding.minLength > 1 ? (taken + index) % encoding.minLength === 0 : encoding.isCharBoundary(io.input, index);
  while (index >= 0 && !startsCharacter()) index = io.input.indexOf(separator, index + 1);
  return index;
}

function* skipNewlines(io: RIO, newline: ByteString): Task<void> {
  while ((io.input.length >= newline.length || (yield* fill(io))) && io.input.startsWith(newline)) {
    take(io, newline.length);
  }
}

function* finishCharacter(io: RIO, line: ByteString, encoding: Encoding): Task<ByteString> {
  for (let extra = 0; extra < LIMIT_SLACK; extra++) {
    let start = encoding.charStart(line, line.length - 1);
    if (encoding.utf8) while (start > 0 && start > line.length - 4 && (line.charCodeAt(start) & 0xc0) === 0x80) start--;
    if (!isIncomplete(line.slice(start), encoding) || (io.input === "" && !(yield* fill(io)))) break;
    line += take(io, 1);
  }
  return line;
}

/** A universal newline is found only after conversion, so such a stream is converted a buffer at a time. */
function* convertNewlines(io: RIO): Task<void> {
  if (io.input.endsWith("\r")) yield* fill(io);
  if (io.input.includes("\r")) io.input = io.input.replace(/\r\n?/g, "\n");
}

function chomped(line: ByteString, ending: ByteString): ByteString {
  return line.slice(0, ending === "\n" && line.endsWith("\r\n") ? -2 : -ending.length);
}

/** The usual case, which needs no Task: a whole line is in the buffer, and nothing has to be converted. */
export function bufferedLine(
  io: RIO,
  separator: Value,
  chomp: boolean,
  mayOutliveOthers: boolean,
): RString | undefined {
  if (!(separator instanceof RString) || separator.byteLength === 0 || !separator.isAscii) return undefined;
  if (!isReadyToRead(io) || needsDecoding(io)) return undefined;
  const encoding = externalEncodingOf(io);
  const ending = separator.bytes;
  const index = encoding.utf8 || encoding.singleByte ? io.input.indexOf(ending) : -1;
  if (index < 0) return undefined;
  const { input } = io;
  const after = index + ending.length;
  const dropsReturn = chomp && index > 0 && ending === "\n" && input.charCodeAt(index - 1) === 0x0d;
  const line = input.slice(0, dropsReturn ? index - 1 : chomp ? index : after);
  io.input = input.slice(after);
  lastLineNumber().value = ++io.lineNumber;
  return new RString(mayOutliveOthers && io.lineNumber > SHARING_LINES ? detach(line) : line, encoding);
}

/** Null at the end of the stream. */
export function* readLine(io: RIO, { separator, limit, chomp }: LineRequest): Task<RString | null> {
  if (!isReadyToRead(io)) yield* prepareToRead(io);
  const encoding = externalEncodingOf(io);
  if (limit === 0) return new RString("", io.format.internal ?? encoding);
  const isParagraph = separator?.byteLength === 0;
  let line = "";
  let ending = "";
  let isWhole = true;
  if (separator === null) {
    line = yield* readFully(io, limit);
    isWhole = line.length < limit;
  } else {
    const isPlain = separator === separators().newline && encoding.asciiCompatible;
    const wanted = isPlain ? "\n" : yield* separatorBytes(separator, encoding, io.format.internal);
    if (isParagraph) yield* skipNewlines(io, encoding.fromAscii("\n"));
    for (;;) {
      if (io.format.newline === "universal") yield* convertNewlines(io);
      const index = findSeparator(io, wanted, line.length, encoding);
      const available = line.length + (index < 0 ? io.input.length : index + wanted.length);
      if (index >= 0 && available <= limit) {
        line += take(io, index + wanted.length);
        ending = wanted;
        break;
      }
      isWhole = available < limit;
      // The buffer keeps what could be the start of a separator.
      line += take(io, isWhole ? Math.max(0, io.input.length - wanted.length + 1) : limit - line.length);
      if (!isWhole) break;
      if (yield* fill(io)) continue;
      line += take(io, Infinity);
      break;
    }
  }
  if (!isWhole) line = yield* finishCharacter(io, line, encoding);
  if (isParagraph) yield* skipNewlines(io, encoding.fromAscii("\n"));
  if (line === "") return null;
  if (isWhole) io.lineNumber++;
  if (chomp && ending !== "") line = chomped(line, ending);
  return needsDecoding(io) ? yield* decodeInput(io, line) : new RString(line, encoding);
}
