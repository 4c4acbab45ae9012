import type { ByteString } from "../../encoding/text.ts";

// A word is four bytes of a document, with the first in its low bits.

export const HIGH_BITS = 0x80808080 | 0;

/** Zeros fill the last word. */
export function wordsOf(bytes: ByteString): number[] {
  const words: number[] = [];
  for (let at = 0; at < bytes.length; at++) words[at >> 2] |= bytes.charCodeAt(at) << (8 * (at & 3));
  return words;
}

/** How many bytes come before the first quote, backslash or control character; four if there is none. */
export function plainBytesIn(word: number): number {
  // A subtraction sets the high bit of the first byte that is too small for it. Flipping bit 1 puts the quote among those.
  const controlsAndQuotes = ((word ^ 0x02020202) - 0x21212121) | 0;
  const backslashes = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
  const found = (controlsAndQuotes | backslashes) & ~word & HIGH_BITS;
  return found === 0 ? 4 : (31 - Math.clz32(found & -found)) >> 3;
}

/** The first `count` bytes of a word, which are fewer than four. */
export function startOfWord(word: number, count: number): number {
  return word & ((1 << (8 * count)) - 1);
}
