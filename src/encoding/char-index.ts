import type { Encoding } from "./encoding.ts";
import type { ByteString } from "./text.ts";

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

  /** Takes in the characters that follow those seen so far. */
  extend(bytes: ByteString, encoding: Encoding): void {
    for (let offset = 0; offset < bytes.length; offset += encoding.charLengthAt(bytes, offset)) {
      if (this.length++ % STRIDE === 0) this.marks.push(this.byteLength + offset);
    }
    this.byteLength += bytes.length;
  }

  /** `read` supplies a range of the string's bytes. */
  offsetOf(index: number, encoding: Encoding, read: ByteSource): number {
    if (index >= this.length) return this.byteLength;
    const mark = Math.floor(index / STRIDE);
    return this.marks[mark] + skipChars(this.stretch(mark, read), encoding, 0, index % STRIDE);
  }

  indexAt(offset: number, encoding: Encoding, read: ByteSource): number {
    let low = 0;
    for (let high = this.marks.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (this.marks[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low * STRIDE + countChars(this.stretch(low, read), encoding, 0, offset - this.marks[low]);
  }

  private stretch(mark: number, read: ByteSource): ByteString {
    return read.byteSlice(this.marks[mark], mark + 1 < this.marks.length ? this.marks[mark + 1] : this.byteLength);
  }
}

export interface ByteSource {
  byteSlice(start: number, end: number): ByteString;
}
