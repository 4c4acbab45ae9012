import { BINARY, type Encoding, US_ASCII, UTF_8 } from "../encoding/encoding.ts";
import type { ByteString } from "../encoding/text.ts";
import { PatternError } from "./tree.ts";

const SIMPLE_ESCAPES: Readonly<Record<string, number>> = { t: 9, n: 10, v: 11, f: 12, r: 13, a: 7, e: 27 };

/** A cursor over the characters of a pattern, which also reads the escapes that stand for one character. */
export class Reader {
  /** One unit for each character, with every one beyond ASCII replaced by U+0080. */
  readonly text: string;
  position = 0;
  fixedEncoding: Encoding | null = null;
  readonly warnings: string[] = [];
  /** Where each character starts in the source, unless all are single bytes. */
  private readonly offsets: number[] | null = null;

  constructor(
    private readonly source: ByteString,
    readonly encoding: Encoding,
  ) {
    this.text = source;
    if (encoding.asciiCompatible && !/[\x80-\xff]/.test(source)) return;
    this.text = "";
    this.offsets = [];
    for (let offset = 0; offset < source.length; offset += encoding.charLengthAt(source, offset)) {
      const code = encoding.codePointAt(source, offset);
      if (code < 0) this.fail("invalid multibyte character");
      if (code >= 0x80) this.fixedEncoding = encoding;
      this.text += String.fromCharCode(Math.min(code, 0x80));
      this.offsets.push(offset);
    }
    this.offsets.push(source.length);
    if (!encoding.asciiCompatible) this.fixedEncoding = encoding;
  }

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  /** The empty string at the end. */
  peek(ahead: number = 0): string {
    return this.text.charAt(this.position + ahead);
  }

  eat(expected: string): boolean {
    if (!this.text.startsWith(expected, this.position)) return false;
    this.position += expected.length;
    return true;
  }

  /** `syntax` must be sticky. */
  scan(syntax: RegExp): RegExpExecArray | null {
    syntax.lastIndex = this.position;
    const found = syntax.exec(this.text);
    if (found !== null) this.position = syntax.lastIndex;
    return found;
  }

  nextCode(): number {
    const at = this.position++;
    return this.offsets === null ? this.text.charCodeAt(at) : this.encoding.codePointAt(this.source, this.offsets[at]);
  }

  /** The bytes of the characters in `start...end`. */
  bytesBetween(start: number, end: number): ByteString {
    return this.source.slice(this.offsets?.[start] ?? start, this.offsets?.[end] ?? end);
  }

  fail(message: ByteString): never {
    throw new PatternError(message);
  }

  warn(message: string): void {
    if (!this.warnings.includes(message)) this.warnings.push(message);
  }

  /** Reads what follows a backslash as characters. Only `\u{…}` can give more than one. */
  escapedCodes(): number[] {
    if (this.eat("u")) return this.unicodeEscape();
    const byte = this.escapedByte();
    if (byte === undefined) return [this.nextCode()];
    return [byte < 0x80 ? byte : this.finishCharacter(byte)];
  }

  private unicodeEscape(): number[] {
    const digits = this.eat("{")
      ? (this.scan(/\s*([\da-f]+(?:\s+[\da-f]+)*)\s*\}/iy) ?? this.fail("invalid Unicode list"))[1].split(/\s+/)
      : (this.scan(/[\da-f]{4}/iy) ?? this.fail("invalid Unicode escape"));
    return digits.map((hex) => {
      const code = parseInt(hex, 16);
      if (hex.length > 6 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) this.fail("invalid Unicode range");
      if (code >= 0x80) this.fixTo(UTF_8, "UTF-8 character in non UTF-8 regexp");
      return code;
    });
  }

  private escapedByte(meta: boolean = false, control: boolean = false): number | undefined {
    if (this.atEnd) this.fail("too short escape sequence");
    const simple = SIMPLE_ESCAPES[this.peek()] as number | undefined;
    if (simple !== undefined) {
      this.position++;
      return simple;
    }
    const octal = this.scan(/[0-7]{1,3}/y);
    if (octal !== null)
      return octal[0] > "377" && octal[0].length === 3 ? this.fail("invalid escape code") : parseInt(octal[0], 8);
    if (this.eat("x")) return parseInt((this.scan(/[\da-f]{1,2}/iy) ?? this.fail("invalid hex escape"))[0], 16);
    if (this.eat("M")) {
      if (meta) this.fail("duplicate meta prefix escape");
      return this.modifiedByte(this.eat("-"), "meta", true, control) | 0x80;
    }
    if (this.peek() !== "c" && this.peek() !== "C") return undefined;
    if (control) this.fail("duplicate ctrl prefix escape");
    const byte = this.modifiedByte(this.eat("c") || this.eat("C-"), "control", meta, true);
    return byte === 0x3f ? 0x7f : byte & 0x9f;
  }

  private modifiedByte(wellFormed: boolean, kind: string, meta: boolean, control: boolean): number {
    if (!wellFormed || this.atEnd || this.peek() === "\x80") this.fail(`too short ${kind} escape`);
    if (!this.eat("\\")) return this.nextCode();
    return this.eat("\\") ? 0x5c : (this.escapedByte(meta, control) ?? this.fail("unexpected escape sequence"));
  }

  /** A multibyte character may be written as one escape for each of its bytes. */
  private finishCharacter(first: number): number {
    const encoding = this.encoding === US_ASCII ? BINARY : this.encoding;
    if (!encoding.asciiCompatible) return first;
    let bytes = String.fromCharCode(first);
    while (encoding.validLengthAt(bytes, 0) < 0) {
      if (this.atEnd) this.fail("too short escaped multibyte character");
      const next = this.eat("\\") ? this.escapedByte() : undefined;
      bytes += String.fromCharCode(next ?? this.fail("invalid multibyte escape"));
    }
    if (encoding.validLengthAt(bytes, 0) === 0) this.fail("invalid multibyte escape");
    this.fixTo(encoding, "escaped non ASCII character in UTF-8 regexp");
    return encoding.codePointAt(bytes, 0);
  }

  private fixTo(encoding: Encoding, conflict: string): void {
    if ((this.fixedEncoding ??= encoding) !== encoding) this.fail(conflict);
  }
}
