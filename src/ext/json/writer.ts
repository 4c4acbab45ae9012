import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, bytesFromBuffer, copyBytes, byteOf, sizeOf, sliceOf } from "../../encoding/text.ts";
import { checkSize } from "../../core/string/characters.ts";
import { type Sheet, borrowSheet, returnSheet } from "./scratch.ts";
import { plainBytesIn } from "./words.ts";

/** From this many bytes on, text is checked a word at a time. */
const LONG = 32;
const PIECE = 2048;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SHORT_ESCAPES: Readonly<Record<string, string | undefined>> = {
  '"': '\\"',
  "\\": "\\\\",
  "/": "\\/",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};

/** `escapeCode` of each ASCII byte that has needed it. */
const escapes: string[] = [];

function escapeCode(code: number): string {
  const text = String.fromCodePoint(code);
  return (
    SHORT_ESCAPES[text] ?? text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
  );
}

/** Gives the position after it. */
function writeEscape(byte: number, data: Buffer, position: number): number {
  const escape = (escapes[byte] ??= escapeCode(byte));
  copyBytes(escape, data, position);
  return position + escape.length;
}

/** Gives how many came before the first that needs an escape. With no call in the loop, V8 checks the buffer only once. */
function copyPlainBytes(bytes: ByteString, count: number, data: Buffer, start: number): number {
  for (let i = 0; i < count; i++) {
    const byte = byteOf(bytes, i);
    if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) return i;
    data[(start + i) | 0] = byte;
  }
  return count;
}

/** The shortest digits that read back the same, laid out as the json library does. */
function formatFloat(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (!Number.isFinite(value)) return `${value}`;
  if (Number.isInteger(value)) return magnitude < 1e15 ? `${value}.0` : value.toExponential();
  if (magnitude >= 1e-6 || magnitude < 1e-9) return `${value}`;
  const [digits, exponent] = magnitude.toExponential().split("e-");
  return `${value < 0 ? "-" : ""}0.${"0".repeat(Number(exponent) - 1)}${digits.replace(".", "")}`;
}

/** Collects a document's bytes. Copying them one by one as they are checked beats joining many short strings. */
export class Writer {
  private sheet: Sheet = borrowSheet(0);
  private length: number = 0;

  finish(): ByteString {
    returnSheet(this.sheet);
    return bytesFromBuffer(this.sheet.data, 0, this.length);
  }

  integer(value: number): void {
    if ((value | 0) !== value || value === -0x80000000) return this.bytes(`${value}`);
    if (value < 0) this.byte(0x2d);
    this.digits(Math.abs(value), 1);
  }

  /** Most Floats have few decimals, and then no search for the shortest digits is needed. */
  float(value: number): void {
    const magnitude = Math.abs(value);
    const millionths = Math.floor(magnitude * 1e6 + 0.5);
    if (!(magnitude > 0 && magnitude < 1e9 && millionths / 1e6 === magnitude)) return this.bytes(formatFloat(value));
    const whole = magnitude | 0;
    let fraction = (millionths - whole * 1e6) | 0;
    let places = 6;
    for (; places > 1 && fraction % 10 === 0; places--) fraction = (fraction / 10) | 0;
    if (value < 0) this.byte(0x2d);
    this.digits(whole, 1);
    this.byte(0x2e);
    this.digits(fraction, places);
  }

  private digits(value: number, leastWidth: number): void {
    let width = value < 100 ? (value < 10 ? 1 : 2) : value < 10_000 ? (value < 1000 ? 3 : 4) : 5;
    if (width === 5) for (let rest = (value / 100_000) | 0; rest > 0; rest = (rest / 10) | 0) width++;
    if (width < leastWidth) width = leastWidth;
    const { data } = this.reserve(width);
    const start = this.length;
    for (let at = (this.length += width) - 1, rest = value | 0; at >= start; at--) {
      const tenth = (rest / 10) | 0;
      data[at] = 0x30 + rest - 10 * tenth;
      rest = tenth;
    }
  }

  byte(byte: number): void {
    this.reserve(1).data[this.length++] = byte;
  }

  bytes(bytes: ByteString): void {
    copyBytes(bytes, this.reserve(bytes.length).data, this.length);
    this.length += bytes.length;
  }

  spaces(count: number): void {
    const { view } = this.reserve(count);
    const end = this.length + count;
    for (let at = this.length; at < end; at += 4) view.setInt32(at, 0x20202020);
    this.length = end;
  }

  /** Copies whole words, of which the last may hold padding. */
  words(words: readonly number[], byteCount: number): void {
    const { view } = this.reserve(byteCount);
    const { length } = this;
    for (let i = 0; i < words.length; i++) view.setInt32(length + 4 * i, words[i], true);
    this.length = length + byteCount;
  }

  /** Writes valid UTF-8 between quotes. */
  quoted(bytes: ByteString): void {
    const count = sizeOf(bytes);
    const { data } = this.reserve(count + 2);
    const start = this.length + 1;
    const copied = count < LONG ? copyPlainBytes(bytes, count, data, start) : 0;
    data[start - 1] = QUOTE;
    this.length = start + copied;
    if (copied < count) this.escaped(sliceOf(bytes, copied, count));
    this.byte(QUOTE);
  }

  private escaped(bytes: ByteString): void {
    for (let start = 0; start < bytes.length; start += PIECE) {
      const piece = bytes.slice(start, start + PIECE);
      const count = piece.length;
      // The piece waits beyond all that it can grow to, with a quote after it to stop the copying.
      const { data, view } = this.reserve(7 * count + 8);
      let length = this.length;
      let from = length + 6 * count + 4;
      const end = from + count;
      copyBytes(piece, data, from);
      data[end] = QUOTE;
      for (;;) {
        const word = view.getInt32(from, true);
        const plain = plainBytesIn(word);
        view.setInt32(length, word, true);
        if (plain === 4) {
          from += 4;
          length += 4;
        } else if (from + plain < end) {
          length = writeEscape(data[from + plain], data, length + plain);
          from += plain + 1;
        } else break;
      }
      this.length = length + end - from;
    }
  }

  /** Like `quoted`, and also escapes what is beyond ASCII, or what could end a script. */
  quotedStrictly(bytes: ByteString, asciiOnly: boolean, scriptSafe: boolean): void {
    const escaped = bytes.replace(/[\0-\x1f"\\/]|[\xc2-\xf4][\x80-\xbf]+/g, (char) => {
      const code = UTF_8.codePointAt(char, 0);
      const unsafe = code === 0x2f || code === 0x2028 || code === 0x2029;
      const needed = (unsafe && scriptSafe) || (code < 0x80 ? !unsafe : asciiOnly);
      return needed && code >= 0 ? escapeCode(code) : char;
    });
    this.bytes(`"${escaped}"`);
  }

  private reserve(count: number): Sheet {
    const { sheet } = this;
    return this.length + count <= sheet.capacity ? sheet : this.grow(this.length + count);
  }

  private grow(needed: number): Sheet {
    checkSize(needed);
    const larger = borrowSheet(2 * needed);
    this.sheet.data.copy(larger.data, 0, 0, this.length);
    return (this.sheet = larger);
  }
}
