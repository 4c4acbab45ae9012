import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { stringOrdering } from "./compare.ts";

/** As many bytes as a double holds exactly. */
const RANKED_BYTES = 6;

/** The keys' bytes, if they are all Strings that sort as those do. */
export function sortableTexts(keys: readonly Value[]): string[] | null {
  const first = keys[0];
  if (!(first instanceof RString)) return null;
  const texts: string[] = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    if (!(key instanceof RString) || !stringOrdering(key.shape) || !key.isComparable(first)) return null;
    texts.push(key.bytes);
  }
  return texts;
}

function commonPrefixLength(texts: readonly string[]): number {
  const [first] = texts;
  let common = first.length;
  for (let index = 1; index < texts.length && common > 0; index++) {
    const text = texts[index];
    const limit = Math.min(common, text.length);
    for (common = 0; common < limit && text.charCodeAt(common) === first.charCodeAt(common);) common++;
  }
  return common;
}

/** Comparing strings is a call in V8, so the first bytes in which they can differ are made a number. */
export function ranksOf(texts: readonly string[]): number[] {
  const start = commonPrefixLength(texts);
  const ranks: number[] = [];
  for (const text of texts) {
    let rank = 0;
    for (let at = start; at < start + RANKED_BYTES; at++)
      rank = rank * 256 + (at < text.length ? text.charCodeAt(at) : 0);
    ranks.push(rank);
  }
  return ranks;
}
