import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { stringOrdering } from "./compare.ts";

/** As many bytes as a double holds exactly. */
const RANKED_BYTES = 6;
const INSERTION_SORT_LENGTH = 8;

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
function ranksOf(texts: readonly string[]): number[] {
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

/** A stable sort of `order`, which holds positions in `texts`. */
export function sortTexts(texts: readonly string[], order: number[]): number[] {
  mergeSort(texts, ranksOf(texts), order, order.slice(), 0, order.length);
  return order;
}

function isBefore(texts: readonly string[], ranks: readonly number[], one: number, other: number): boolean {
  return ranks[one] === ranks[other] ? texts[one] < texts[other] : ranks[one] < ranks[other];
}

/** `spare` starts with the same entries in that range as `order`. */
function mergeSort(
  texts: readonly string[],
  ranks: readonly number[],
  order: number[],
  spare: number[],
  start: number,
  end: number,
): void {
  if (end - start <= INSERTION_SORT_LENGTH) {
    for (let next = start + 1; next < end; next++) {
      const moving = order[next];
      let at = next;
      for (; at > start && isBefore(texts, ranks, moving, order[at - 1]); at--) order[at] = order[at - 1];
      order[at] = moving;
    }
    return;
  }
  const middle = (start + end) >>> 1;
  mergeSort(texts, ranks, spare, order, start, middle);
  mergeSort(texts, ranks, spare, order, middle, end);
  for (let at = start, lower = start, upper = middle; at < end; at++) {
    const takesUpper = lower === middle || (upper < end && isBefore(texts, ranks, spare[upper], spare[lower]));
    order[at] = takesUpper ? spare[upper++] : spare[lower++];
  }
}
