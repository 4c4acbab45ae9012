import type { ByteString } from "../../encoding/text.ts";

// A word is four bytes of a document, with the first in its low bits.

export const HIGH_BITS = 0x80808080 | 0;

export const NULL = 0x6c6c756e;
export const TRUE = 0x65757274;
export const FALS = 0x736c6166;

/** Zeros fill the last word. */
export function wordsOf(bytes: ByteString): number[] {
  const words: number[] = [];
  for (let at = 0; at < bytes.length; at++) words[at >> 2] |= bytes.charCodeAt(at) << (8 * (at & 3));
  return words;
}

/** Zero unless there is a quote, a backslash or a control character. The lowest bit set is in the first of them. */
export function specialBytesIn(word: number): number {
  // A subtraction sets the high bit of the first byte that is too small for it. Flipping bit 1 puts the quote among those.
  const controlsAndQuotes = ((word ^ 0x02020202) - 0x21212121) | 0;
  const backslashes = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
  return (controlsAndQuotes | backslashes) & ~word & HIGH_BITS;
}

/** How many bytes come before the first that is not zero. */
export function firstMarked(marks: number): number {
  return (31 - Math.clz32(marks & (0 - marks))) >> 3;
}

/** The first `count` bytes of a word, which are fewer than four. */
export function startOfWord(word: number, count: number): number {
  return word & ((1 << (8 * count)) - 1);
}
