import type { Encoding } from "./encoding.ts";
import { Pieces } from "./pieces.ts";
import { INCOMPLETE } from "./scheme.ts";
import { type ByteString, sizeOf, sliceOf } from "./text.ts";

export interface InvalidSequence {
  /** How many bytes make up the one error: the longest run that could have started a character. */
  length: number;
  /** How many more bytes had to be read to see that it was an error. */
  lookahead: number;
  /** The string ended in the middle of a character. */
  incomplete: boolean;
}

/** Describes the bytes at `offset`, which are not a character. */
export function invalidSequenceAt(bytes: ByteString, offset: number, encoding: Encoding): InvalidSequence {
  const unit = encoding.minLength;
  const available = bytes.length - offset;
  // No character of UTF-8 starts with such a byte.
  const lead = bytes.charCodeAt(offset);
  if (encoding.utf8 && (lead < 0xc2 || lead > 0xf4)) return { length: 1, lookahead: 0, incomplete: false };
  let read = 1;
  while (encoding.validLengthAt(bytes.substr(offset, read), 0) === INCOMPLETE) {
    if (read === available) return { length: read, lookahead: 0, incomplete: true };
    read++;
  }
  if (read <= unit) return { length: Math.min(unit, available), lookahead: 0, incomplete: false };
  const length = Math.floor((read - 1) / unit) * unit;
  return { length, lookahead: read - length, incomplete: false };
}

/** Cuts bytes into valid runs (at even positions, possibly empty) and the errors between them (at odd positions). */
export function splitAtErrors(bytes: ByteString, encoding: Encoding): ByteString[] {
  const pieces: ByteString[] = [];
  for (let offset = 0; ;) {
    const end = encoding.validUpTo(bytes, offset);
    pieces.push(bytes.slice(offset, end));
    if (end === bytes.length) return pieces;
    offset = end + invalidSequenceAt(bytes, end, encoding).length;
    pieces.push(bytes.slice(end, offset));
  }
}

export function replaceErrors(bytes: ByteString, encoding: Encoding, replacement: ByteString): ByteString {
  const result = new Pieces("");
  for (let offset = 0; ;) {
    const end = encoding.validUpTo(bytes, offset);
    result.add(sliceOf(bytes, offset, end));
    if (end === sizeOf(bytes)) return result.bytes;
    result.add(replacement);
    offset = end + invalidSequenceAt(bytes, end, encoding).length;
  }
}

export function defaultReplacement(encoding: Encoding): ByteString {
  return encoding.unicode ? encoding.bytesOf(0xfffd)! : "?";
}
