import { type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import { upperHex } from "../../encoding/escape.ts";
import type { ByteString } from "../../encoding/text.ts";
import { argumentError, indexError, rangeError, rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RString } from "../../object/string.ts";
import { noMemoryError, reserveMemory } from "../../scheduler/heap-limit.ts";

/** V8's limit on a string, which is therefore the limit on a String's bytes. */
const MAX_STRING_BYTES = 2 ** 29 - 24;

export function checkSize(byteLength: number): void {
  if (byteLength > MAX_STRING_BYTES) throw noMemoryError();
}

/** What a piece of a String takes of the heap, with its place in an array. */
const PIECE_BYTES = 128;
const PIECES_BETWEEN_CHECKS = 0x10000;

/** Adds to a list that may grow to millions in one call, during which nothing else looks at the heap. */
export function addPiece<T>(pieces: T[], piece: T): T[] {
  const count = pieces.length;
  if ((count & (PIECES_BETWEEN_CHECKS - 1)) === PIECES_BETWEEN_CHECKS - 1)
    reserveMemory(PIECES_BETWEEN_CHECKS * PIECE_BYTES + 12 * count);
  // V8 calls `push` out of line once it has seen several kinds of array.
  pieces[count] = piece;
  return pieces;
}

export function invalidBytesError(encoding: Encoding): RException {
  return argumentError(`invalid byte sequence in ${encoding.name}`);
}

export function compatibilityError(message: string): RException {
  return rubyError("Encoding::CompatibilityError", message);
}

export function checkNotDummy({ encoding }: RString): void {
  if (encoding.dummy) throw compatibilityError(`incompatible encoding with this operation: ${encoding.name}`);
}

export function checkAsciiCompatible({ encoding }: RString): void {
  if (!encoding.asciiCompatible) throw compatibilityError(`ASCII incompatible encoding: ${encoding.name}`);
}

export function checkCharBoundary(string: RString, offset: number): void {
  if (!isCharBoundary(string, offset)) throw indexError(`offset ${offset} does not land on character boundary`);
}

export function isCharBoundary(string: RString, offset: number): boolean {
  return string.isKnownAscii || charStart(string, offset) === offset;
}

/** The start of the character that holds the byte at `offset`. */
export function charStart(string: RString, offset: number): number {
  const { encoding } = string;
  if (encoding.singleByte) return offset;
  if (!encoding.utf8) return encoding.charStart(string.bytes, offset);
  if (offset >= string.byteLength || (string.byteAt(offset) & 0xc0) !== 0x80) return offset;
  const from = Math.max(0, offset - 3);
  return from + encoding.charStart(string.byteSlice(from, Math.min(offset + 3, string.byteLength)), offset - from);
}

/** Raises ArgumentError if the bytes there are not a character. */
export function codePointAt(bytes: ByteString, offset: number, encoding: Encoding): number {
  const code = encoding.codePointAt(bytes, offset);
  if (code < 0) throw invalidBytesError(encoding);
  return code;
}

/** Raises RangeError if the encoding has no such character. */
export function bytesOfCodePoint(code: number, encoding: Encoding): ByteString {
  const bytes = encoding.bytesOf(code);
  if (bytes !== undefined) return bytes;
  if (code < 0 || code > 0xffffffff || encoding.singleByte || encoding === US_ASCII) {
    throw rangeError(`${code} out of char range`);
  }
  throw rangeError(`invalid codepoint 0x${upperHex(code, 0)} in ${encoding.name}`);
}
