import { ByteBuffer } from "./byte-buffer.ts";
import type { CharIndex } from "./char-index.ts";
import { Pieces } from "./pieces.ts";
import { type ByteString, flatten, byteOf, sizeOf, sliceOf } from "./text.ts";

/** After edits and partial reads have alternated this often, the bytes move to a buffer. */
const COPIES_BEFORE_BUFFER = 4;

/**
 * The bytes of a String that a bare JavaScript string would serve badly. V8 joins strings without copying, but then
 * copies all of the result to read any of it, so appending and reading in turn would be quadratic.
 *
 * The bytes are in `whole`, in `buffer`, or in both. When they are in neither, they are in `pieces`.
 */
export class LongBytes {
  length: number;
  /** Whoever changes the characters that it covers cuts it short or drops it. */
  index: CharIndex | null = null;
  /** Null unless `bytes` costs nothing. */
  whole: ByteString | null;
  private buffer: ByteBuffer | null = null;
  private pieces: Pieces | null = null;
  private copies: number = 0;

  constructor(bytes: ByteString) {
    this.whole = bytes;
    this.length = bytes.length;
  }

  get bytes(): ByteString {
    return this.whole ?? this.join();
  }

  at(offset: number): number {
    this.prepareForParts();
    return this.buffer === null ? byteOf(this.whole!, offset) : this.buffer.data[offset];
  }

  slice(start: number, end: number): ByteString {
    this.prepareForParts();
    return this.whole === null ? this.buffer!.slice(start, end) : sliceOf(this.whole, start, end);
  }

  indexOf(needle: ByteString, start: number): number {
    this.prepareForParts();
    return (this.whole ?? this.buffer!).indexOf(needle, start);
  }

  lastIndexOf(needle: ByteString, start: number): number {
    this.prepareForParts();
    return (this.whole ?? this.buffer!).lastIndexOf(needle, start);
  }

  setByte(offset: number, byte: number): void {
    (this.buffer ??= new ByteBuffer(this.bytes)).data[offset] = byte;
    this.whole = null;
  }

  append(bytes: ByteString): void {
    if (this.pieces !== null) this.pieces.add(bytes);
    else this.appendFirst(bytes);
    this.length += sizeOf(bytes);
  }

  private appendFirst(bytes: ByteString): void {
    if (this.buffer !== null) this.buffer.splice(this.length, this.length, bytes);
    else (this.pieces = new Pieces(this.whole!)).add(bytes);
    this.whole = null;
  }

  /** A piece for each byte would take 32 times the room. */
  appendByte(byte: number): void {
    (this.buffer ??= new ByteBuffer(this.bytes)).push(byte);
    this.whole = null;
    this.length++;
  }

  splice(start: number, end: number, bytes: ByteString): void {
    this.prepareForParts();
    const { whole, buffer } = this;
    this.whole = null;
    if (whole !== null && bytes === "" && (start === 0 || end === whole.length)) {
      // V8 slices without copying, so taking bytes off either end needs no buffer.
      this.whole = start === 0 ? whole.slice(end) : whole.slice(0, start);
      this.buffer = null;
    } else if (buffer !== null) buffer.splice(start, end, bytes);
    else this.pieces = new Pieces(whole!.slice(0, start) + bytes + whole!.slice(end));
    this.length += bytes.length - (end - start);
  }

  private join(): ByteString {
    const whole = this.buffer === null ? flatten(this.pieces!.bytes) : this.buffer.slice(0, this.length);
    this.pieces = null;
    return (this.whole = whole);
  }

  /** Afterwards the bytes are in `whole` or in `buffer`. */
  private prepareForParts(): void {
    if (this.buffer === null && this.whole === null) this.joinOrMove();
  }

  private joinOrMove(): void {
    this.join();
    if (++this.copies < COPIES_BEFORE_BUFFER) return;
    this.buffer = new ByteBuffer(this.bytes);
    this.whole = null;
  }
}
