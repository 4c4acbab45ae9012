import { type ByteString, byteOf, sizeOf } from "../../encoding/text.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { commonEncoding, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { toStr } from "../../vm/conversion.ts";
import { isCharBoundary } from "./characters.ts";

/** The first byte offset from `start` on where `needle` begins at a character, or -1. */
export function findBytes(string: RString, needle: ByteString, start: number): number {
  let found = string.indexOfBytes(needle, start);
  while (found > 0 && !isCharBoundary(string, found)) found = string.indexOfBytes(needle, found + 1);
  return found;
}

/** The same for a whole String, which is never found if it is invalid. */
export function indexOf(string: RString, needle: RString, start: number): number {
  commonEncoding(string, needle);
  return needle.isValid && start <= string.byteLength ? findBytes(string, needle.bytes, start) : -1;
}

/** The last byte offset up to `start` where `needle` begins at a character, or -1. */
export function lastIndexOf(string: RString, needle: RString, start: number): number {
  commonEncoding(string, needle);
  let found = needle.isValid ? string.lastIndexOfBytes(needle.bytes, start) : -1;
  while (found > 0 && !isCharBoundary(string, found)) found = string.lastIndexOfBytes(needle.bytes, found - 1);
  return found;
}

/** The bytes must fit in the string from `start` on. The first of them usually decides. */
export function holdsAt(string: RString, bytes: ByteString, start: number): boolean {
  const size = sizeOf(bytes);
  if (size === 0) return true;
  if (string.byteAt(start) !== byteOf(bytes, 0)) return false;
  return size === 1 || string.byteSlice(start, start + size) === bytes;
}

export function startsWith(string: RString, prefix: RString): boolean {
  commonEncoding(string, prefix);
  const end = prefix.byteLength;
  return end <= string.byteLength && holdsAt(string, prefix.bytes, 0) && isCharBoundary(string, end);
}

export function endsWith(string: RString, suffix: RString): boolean {
  commonEncoding(string, suffix);
  return endsWithBytes(string, suffix.bytes, string.byteLength);
}

/** Whether the bytes before `end` finish with `suffix`, starting at a character. */
export function endsWithBytes(string: RString, suffix: ByteString, end: number): boolean {
  const start = end - sizeOf(suffix);
  return start >= 0 && holdsAt(string, suffix, start) && isCharBoundary(string, start);
}

/** `end_with?`, which converts a suffix only if those before it did not match. */
export function endsWithAny(string: RString, suffixes: readonly Value[]): Outcome {
  for (let index = 0; index < suffixes.length; index++) {
    const suffix = suffixes[index];
    if (!(suffix instanceof RString)) return endsWithEach(string, suffixes.slice(index));
    if (endsWith(string, suffix)) return true;
  }
  return false;
}

function* endsWithEach(string: RString, suffixes: readonly Value[]): Task {
  for (const suffix of suffixes) if (endsWith(string, yield* toStr(suffix))) return true;
  return false;
}
