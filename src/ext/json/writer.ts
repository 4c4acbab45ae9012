import { UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { checkSize } from "../../core/string/characters.ts";
import { borrowBuffer, returnBuffer } from "./scratch.ts";

/** Up to this many bytes, a loop beats a call into Node. */
const SHORT = 32;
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

const views = new WeakMap<Buffer, DataView>();

function viewOf(buffer: Buffer): DataView {
  let view = views.get(buffer);
  if (view === undefined) views.set(buffer, (view = new DataView(buffer.buffer)));
  return view;
}

function escapeCode(code: number): string {
  const text = String.fromCodePoint(code);
  return (
    SHORT_ESCAPES[text] ?? text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
  );
}

/** The shortest digits that read back the same, laid out as the json library does. */
function formatFloat(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (!Number.isFinite(value)) return String(value);
  if (Number.isInteger(value)) return magnitude < 1e15 ? `${value}.0` : value.toExponential();
  if (magnitude >= 1e-6 || magnitude < 1e-9) return String(value);
  const [digits, exponent] = magnitude.toExponential().split("e-");
  return `${value < 0 ? "-" : ""}0.${"0".repeat(Number(exponent) - 1)}${digits.replace(".", "")}`;
}

/** Collects a document's bytes. Copying them one by one as they are checked beats joining many short strings. */
export class Writer {
  private data: Buffer = borrowBuffer(0);
  /** V8 reads a small integer field faster than the length of a typed array. */
  private capacity: number = this.data.length | 0;
  private view: DataView = viewOf(this.data);
  private length: number = 0;

  finish(): ByteString {
    returnBuffer(this.data);
    return this.data.toString("latin1", 0, this.length);
  }

  integer(value: number): void {
    if ((value | 0) !== value || value === -0x80000000) return this.bytes(String(value));
    if (value < 0) this.byte(0x2d);
    this.digits(Math.abs(value), 1);
  }

  /** Most Floats have few decimals, and then no search for the shortest digits is needed. */
  float(value: number): void {
    const magnitude = Math.abs(value);
    const millionths = Math.round(magnitude * 1e6);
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
    let width = 1;
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) width++;
    if (width < leastWidth) width = leastWidth;
    const data = this.reserve(width);
    const start = this.length;
    for (let at = (this.length += width) - 1; at >= start; at--, value = (value / 10) | 0)
      data[at] = 0x30 + (value % 10);
  }

  byte(byte: number): void {
    this.reserve(1)[this.length++] = byte;
  }

  bytes(bytes: ByteString): void {
    const data = this.reserve(bytes.length);
    const length = this.length;
    if (bytes.length > SHORT) data.write(bytes, length, "latin1");
    else for (let i = 0; i < bytes.length; i++) data[length + i] = bytes.charCodeAt(i);
    this.length = length + bytes.length;
  }

  repeated(bytes: ByteString, count: number): void {
    if (count <= 0) return;
    const data = this.reserve(bytes.length * count);
    const [start, width] = [this.length, bytes.length];
    this.bytes(bytes);
    const end = (this.length = start + width * count);
    for (let at = start + width; at < end; at++) data[at] = data[at - width];
  }

  /** Copies whole words, of which the last may hold padding. */
  words(words: readonly number[], byteCount: number): void {
    this.reserve(4 * words.length);
    const { view, length } = this;
    for (let i = 0; i < words.length; i++) view.setInt32(length + 4 * i, words[i], true);
    this.length = length + byteCount;
  }

  /** Writes valid UTF-8 between quotes. */
  quoted(bytes: ByteString): void {
    let data = this.reserve(bytes.length + 2);
    let length = this.length;
    data[length++] = QUOTE;
    for (let i = 0; i < bytes.length; i++) {
      const byte = bytes.charCodeAt(i);
      if (byte >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) data[length++] = byte;
      else {
        this.length = length;
        this.bytes(SHORT_ESCAPES[bytes[i]] ?? escapeCode(byte));
        data = this.reserve(bytes.length - i);
        length = this.length;
      }
    }
    data[length++] = QUOTE;
    this.length = length;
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

  private reserve(count: number): Buffer {
    return this.length + count <= this.capacity ? this.data : this.grow(this.length + count);
  }

  private grow(needed: number): Buffer {
    checkSize(needed);
    const larger = Buffer.allocUnsafeSlow(2 * needed);
    this.data.copy(larger, 0, 0, this.length);
    this.view = viewOf(larger);
    this.capacity = larger.length | 0;
    return (this.data = larger);
  }
}
