import type { Encoding } from "./encoding.ts";
import { type ByteString, loadScratch } from "./text.ts";

const STRIDE = 16;

/** The offset `count` characters after `offset`, or the end of the bytes if that comes first. */
export function skipChars(bytes: ByteString, encoding: Encoding, offset: number, count: number): number {
  for (; count > 0 && offset < bytes.length; count--) offset += encoding.charLengthAt(bytes, offset);
  return offset;
}

/** How many characters start in `start...end`. */
export function countChars(bytes: ByteString, encoding: Encoding, start: number, end: number): number {
  let count = 0;
  for (let offset = start; offset < end; count++) offset += encoding.charLengthAt(bytes, offset);
  return count;
}

/** Where every 16th character of a string starts, so that finding any character takes constant time. */
export class CharIndex {
  length = 0;
  byteLength = 0;
  private readonly marks: number[] = [];

  /** The character that was last looked up, from which the next ones are nearer than from a mark. */
  private recentIndex = 0;
  private recentOffset = 0;

  /** Takes in the characters that follow those seen so far. */
  extend(bytes: ByteString, encoding: Encoding, isValid: boolean): void {
    const { marks, byteLength } = this;
    let { length } = this;
    if (isValid && encoding.utf8) {
      const buffer = loadScratch(bytes);
      for (let offset = 0, end = bytes.length; offset < end; offset++) {
        if ((buffer[offset] & 0xc0) !== 0x80 && (length++ & (STRIDE - 1)) === 0) marks.push(byteLength + offset);
      }
    } else {
      for (let offset = 0; offset < bytes.length; offset += encoding.charLengthAt(bytes, offset)) {
        if (length++ % STRIDE === 0) marks.push(byteLength + offset);
      }
    }
    this.length = length;
    this.byteLength += bytes.length;
  }

  /** Forgets the characters from `offset` on, and the few between it and the mark before. */
  truncate(offset: number): void {
    if (offset >= this.byteLength) return;
    const kept = this.markBefore(offset);
    this.length = kept * STRIDE;
    this.byteLength = this.marks[kept];
    this.marks.length = kept;
    this.recentIndex = this.recentOffset = 0;
  }

  offsetOf(index: number, source: ByteSource): number {
    if (index >= this.length) return this.byteLength;
    const pastMark = index % STRIDE;
    const pastRecent = index - this.recentIndex;
    const isNear = pastRecent >= 0 && pastRecent < pastMark;
    const from = isNear ? this.recentOffset : this.marks[(index - pastMark) / STRIDE];
    this.recentIndex = index;
    return (this.recentOffset = source.skipChars(from, isNear ? pastRecent : pastMark));
  }

  private markBefore(offset: number): number {
    let low = 0;
    for (let high = this.marks.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.marks[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  indexAt(offset: number, encoding: Encoding, source: ByteSource): number {
    const low = this.markBefore(offset);
    const from = this.marks[low];
    const bytes = source.byteSlice(from, low + 1 < this.marks.length ? this.marks[low + 1] : this.byteLength);
    return low * STRIDE + countChars(bytes, encoding, 0, offset - from);
  }
}

/** The string that an index describes. */
export interface ByteSource {
  byteSlice(start: number, end: number): ByteString;
  /** The offset `count` characters after `offset`. */
  skipChars(offset: number, count: number): number;
}
