import { UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { checkSize } from "../../core/string/characters.ts";

const INITIAL_BYTES = 16 * 1024;
const KEPT_BYTES = 1024 * 1024;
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

/** Allocating a buffer costs more than generating a small document, so the last one is used again. */
let spare: Buffer | null = null;

function escapeCode(code: number): string {
  const text = String.fromCodePoint(code);
  return (
    SHORT_ESCAPES[text] ?? text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
  );
}

/** The shortest digits that read back the same, laid out as the json library does. */
export function formatFloat(value: number): string {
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
  private data: Buffer = spare ?? Buffer.allocUnsafeSlow(INITIAL_BYTES);
  private length: number = 0;

  constructor() {
    spare = null;
  }

  finish(): ByteString {
    if (this.data.length <= KEPT_BYTES) spare = this.data;
    return this.data.toString("latin1", 0, this.length);
  }

  byte(byte: number): void {
    this.reserve(1)[this.length++] = byte;
  }

  bytes(bytes: ByteString): void {
    const data = this.reserve(bytes.length);
    const length = this.length;
    for (let i = 0; i < bytes.length; i++) data[length + i] = bytes.charCodeAt(i);
    this.length = length + bytes.length;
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
    return this.length + count <= this.data.length ? this.data : this.grow(this.length + count);
  }

  private grow(needed: number): Buffer {
    checkSize(needed);
    const larger = Buffer.allocUnsafeSlow(2 * needed);
    this.data.copy(larger, 0, 0, this.length);
    return (this.data = larger);
  }
}
