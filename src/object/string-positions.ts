import { countContinuations } from "../encoding/bulk.ts";
import { CharIndex, countChars } from "../encoding/char-index.ts";
import { type ByteString, sizeOf } from "../encoding/text.ts";
import { skipUtf8, startOfLastUtf8 } from "../encoding/utf8.ts";
import { Limit, isValidUtf8 } from "./string-traits.ts";
import type { RString } from "./string.ts";

// Between bytes and characters, in a String where some character may have several bytes.

export function countCharacters(string: RString): number {
  const { byteLength, encoding } = string;
  if (encoding.singleByte) return byteLength;
  if (string.isValid) return byteLength - string.surplus;
  return byteLength > Limit.Short
    ? indexUpTo(string, byteLength).length
    : countChars(string.bytes, encoding, 0, byteLength);
}

/** This many characters are quicker to step over than to look up. */
const NEAR = 6;

/** A character that was looked up in a short String of valid UTF-8. */
class Place {
  bytes: ByteString = "";
  index: number = 0;
  offset: number = 0;
}

/** A loop over one String, or over two side by side, asks for a character next to the last. */
let latest = new Place();
let earlier = new Place();

function walkTo(bytes: ByteString, index: number): number {
  if (latest.bytes !== bytes) {
    const other = earlier;
    earlier = latest;
    latest = other;
  }
  const place = latest;
  if (place.bytes !== bytes || 2 * index < place.index) {
    place.bytes = bytes;
    place.index = place.offset = 0;
  }
  const steps = index - place.index;
  place.index = index;
  return (place.offset =
    steps >= 0 ? skipUtf8(bytes, place.offset, steps) : startOfLastUtf8(bytes, -steps, place.offset));
}

/** Where character `index` starts; the byte length if there is no such character. Only a reader may come back for the next. */
export function findChar(string: RString, index: number, isForReading: boolean): number {
  const { content } = string;
  if (typeof content === "string" && isValidUtf8(string.traits)) {
    const after = Math.max(0, sizeOf(content) - string.surplus - index);
    if (isForReading && index > NEAR && after > NEAR && sizeOf(content) <= 4 * Limit.Short)
      return walkTo(content, index);
    if (after < index && after <= Limit.Short) return startOfLastUtf8(content, after);
  }
  if (index <= (typeof content === "string" ? Limit.Short : 8)) return string.skipChars(0, index);
  const known = string.long.index;
  // No character of UTF-8 has more than four bytes.
  const reach = known === null ? 4 * index : known.byteLength + 4 * (index - known.length);
  return (known !== null && index < known.length ? known : indexUpTo(string, reach)).offsetOf(index, string);
}

export function charsBefore(string: RString, offset: number): number {
  if (offset >= Limit.Long) return indexUpTo(string, offset).indexAt(offset, string.encoding, string);
  if (cutsCleanly(string, 0, offset)) return offset - countContinuations(string.byteSlice(0, offset));
  return countChars(string.bytes, string.encoding, 0, offset);
}

/**
 * The surplus of a part that is most of a valid UTF-8 String, and otherwise -1. A loop that keeps cutting a little
 * off a long String would scan all the rest each time.
 */
export function surplusOfPart(string: RString, start: number, end: number): number {
  const { byteLength } = string;
  if (byteLength - (end - start) > Math.min(end - start, Limit.Long) || !cutsCleanly(string, start, end)) return -1;
  const cut = countContinuations(string.byteSlice(0, start)) + countContinuations(string.byteSlice(end, byteLength));
  return string.surplus - cut;
}

/** Whether it is known to be valid UTF-8, and both positions lie between characters. */
export function cutsCleanly(string: RString, start: number, end: number): boolean {
  return isValidUtf8(string.traits) && !continuesCharAt(string, start) && !continuesCharAt(string, end);
}

function continuesCharAt(string: RString, offset: number): boolean {
  return offset < string.byteLength && (string.byteAt(offset) & 0xc0) === 0x80;
}

/** Valid UTF-8 is indexed only a little beyond `offset`, so that an edit costs nothing for what follows it. */
function indexUpTo(string: RString, offset: number): CharIndex {
  const { long, isValid } = string;
  const index = (long.index ??= new CharIndex());
  const end = isValidUtf8(string.traits) ? Math.min(long.length, offset + Limit.Short) : long.length;
  if (index.byteLength < end) index.extend(long.slice(index.byteLength, end), string.encoding, isValid);
  return index;
}
