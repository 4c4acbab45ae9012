import type { RRange } from "./range.ts";
import type { RString } from "./string.ts";

// Parts of a String by character positions, which count from the end if they are negative. Each is null if it is outside.

/** Up to this many characters are quicker to step over than to look up. */
const NEAR = 32;

export function charAtIndex(string: RString, index: number): RString | null {
  const position = index < 0 ? index + string.length : index;
  if (position < 0) return null;
  const offset = string.byteOffset(position, true);
  return offset < string.byteLength ? string.charAt(offset) : null;
}

/** Where `count` characters end that start with character `index`, at the byte `start`. */
export function endOfChars(string: RString, index: number, start: number, count: number): number {
  if (string.isSingleByte) return Math.min(start + count, string.byteLength);
  const isNear = count <= NEAR && index + count < string.length;
  return isNear ? string.skipChars(start, count) : string.byteOffset(index + count);
}

export function charsAt(string: RString, index: number, count: number): RString | null {
  const { length } = string;
  const position = index < 0 ? index + length : index;
  if (position < 0 || position > length || count < 0) return null;
  const start = string.byteOffset(position, true);
  return string.substring(start, endOfChars(string, position, start, count));
}

/** Whether each end is a safe Integer or nil. */
export function hasPlainEnds({ begin, end }: RRange): boolean {
  return (typeof begin === "number" || begin === null) && (typeof end === "number" || end === null);
}

/** For a Range that `hasPlainEnds`. */
export function charsWithin(string: RString, range: RRange): RString | null {
  const { length } = string;
  const begin = (range.begin as number | null) ?? 0;
  const end = range.end as number | null;
  const start = begin < 0 ? begin + length : begin;
  const stop = end === null ? length : (end < 0 ? end + length : end) + (range.exclusive ? 0 : 1);
  return start < 0 ? null : charsAt(string, start, stop > start ? stop - start : 0);
}
