import { byteOf, sizeOf } from "../../encoding/text.ts";
import { filledList } from "../../object/lists.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { stringOrdering } from "./compare.ts";

/** As many bytes as V8 keeps in a small integer. */
const RANKED_BYTES = 4;

/** The keys' bytes, if they are all Strings that sort as those do. */
export function sortableTexts(keys: readonly Value[]): string[] | null {
  const first = keys[0];
  if (!(first instanceof RString)) return null;
  // Any list of that length will do.
  const texts = keys.slice() as unknown as string[];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (!(key instanceof RString) || !stringOrdering(key.shape) || !key.isComparable(first)) return null;
    texts[index] = key.bytes;
  }
  return texts;
}

function commonPrefixLength(texts: readonly string[]): number {
  const first = texts[0];
  let common = sizeOf(first);
  for (let index = 1; index < texts.length && common > 0; index++) {
    const text = texts[index];
    const limit = Math.min(common, sizeOf(text));
    for (common = 0; common < limit && byteOf(text, common) === byteOf(first, common);) common++;
  }
  return common;
}

/** Comparing strings is a call in V8, so the first bytes in which they can differ are made a number. */
export function ranksOf(texts: readonly string[]): number[] {
  const start = commonPrefixLength(texts);
  const ranks = filledList<number>(texts.length, 0);
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index];
    const size = sizeOf(text);
    let rank = 0;
    for (let at = start; at < start + RANKED_BYTES; at++) rank = (rank << 8) | (at < size ? byteOf(text, at) : 0);
    // Flipping the sign bit makes the signed order the unsigned one.
    ranks[index] = rank ^ (1 << 31);
  }
  return ranks;
}
