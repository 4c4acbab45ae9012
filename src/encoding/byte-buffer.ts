import { type ByteString, bytesFromBuffer, copyBytes, sizeOf } from "./text.ts";

const SLACK = 224;

/** Growable bytes that can be edited in place. */
export class ByteBuffer {
  data: Buffer;
  length: number;

  constructor(bytes: ByteString) {
    this.length = sizeOf(bytes);
    this.data = Buffer.allocUnsafe(this.length + SLACK);
    copyBytes(bytes, this.data, 0);
  }

  slice(start: number, end: number): ByteString {
    return bytesFromBuffer(this.data, start, end);
  }

  indexOf(needle: ByteString, start: number): number {
    return this.data.subarray(0, this.length).indexOf(needle, start, "latin1");
  }

  lastIndexOf(needle: ByteString, start: number): number {
    return this.data.subarray(0, this.length).lastIndexOf(needle, start, "latin1");
  }

  /** Replaces `start...end` with `bytes`. */
  splice(start: number, end: number, bytes: ByteString): void {
    const growth = bytes.length - (end - start);
    if (start === 0 && growth < 0 && end < this.length) {
      // What serves as a queue loses its start without the rest being moved.
      this.data = this.data.subarray(-growth);
      this.length += growth;
      return copyBytes(bytes, this.data, 0);
    }
    if (this.length + growth > this.data.length) this.grow(this.length + growth);
    const data = this.data;
    if (growth !== 0 && end < this.length) data.copyWithin(end + growth, end, this.length);
    copyBytes(bytes, data, start);
    this.length += growth;
  }

  push(byte: number): void {
    if (this.length === this.data.length) this.grow(this.length + 1);
    this.data[this.length++] = byte;
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafe(Math.max(256, 2 * needed));
    larger.set(this.data);
    this.data = larger;
  }
}
