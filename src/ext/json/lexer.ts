import { EXACT_DIGITS, decimalValue } from "../../core/numeric/decimal-value.ts";
import { integerFromDigits } from "../../core/numeric/parse.ts";
import { UTF_8 } from "../../encoding/encoding.ts";
import { utf8 } from "../../encoding/scheme.ts";
import { type ByteString, bytesFromBuffer, copyBytes } from "../../encoding/text.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import { subtract } from "../../object/integer.ts";
import { RString } from "../../object/string.ts";
import type { Integer } from "../../object/value.ts";
import { jsonClass } from "./library.ts";
import { type Sheet, borrowSheet } from "./scratch.ts";
import { HIGH_BITS, plainBytesIn, startOfWord } from "./words.ts";

export const END = -1;
export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SLASH = 0x2f;
const MINUS = 0x2d;
const ZERO = 0x30;

const QUOTED_BYTES = 32;
const ESCAPE_LETTERS = '"\\/bfnrt';
const ESCAPED = '"\\/\b\f\n\r\t';

function hexDigit(byte: number): number {
  const letter = byte | 0x20;
  return isDigit(byte) ? byte - ZERO : letter >= 0x61 && letter <= 0x66 ? letter - 0x57 : -1;
}

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= 0x39;
}

/** Reads JSON's strings, numbers and blanks from UTF-8 bytes. */
export class Lexer {
  position: number = 0;
  protected readonly source: ByteString;
  /** The source again, which V8 reads faster in this form. A zero follows it, so loops need no other end. */
  protected readonly sheet: Sheet;
  protected readonly data: Buffer;
  /** Whether the string just read was all ASCII. */
  protected wasAscii: boolean = false;
  private readonly allowsControls: boolean;

  constructor(source: ByteString, allowsControls: boolean) {
    this.source = source;
    this.sheet = borrowSheet(source.length + 1);
    this.data = this.sheet.data;
    copyBytes(source, this.data, 0);
    this.data[source.length] = 0;
    this.allowsControls = allowsControls;
  }

  /** Skips blanks and comments, and gives the byte after them. */
  protected peek(): number {
    const byte = this.data[this.position];
    return byte > 0x20 && byte !== SLASH ? byte : this.peekFurther();
  }

  private peekFurther(): number {
    const data = this.data;
    for (let position = this.position; ; position++) {
      const byte = data[position];
      if (byte === 0x0a) while (this.sheet.view.getInt32(position + 1) === 0x20202020) position += 4;
      if (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09) continue;
      if (byte === SLASH) position = this.commentEnd(position) - 1;
      else return (this.position = position) < this.source.length ? byte : END;
    }
  }

  private commentEnd(start: number): number {
    const { source } = this;
    if (source[start + 1] === "/") return source.indexOf("\n", start) + 1 || source.length;
    if (source[start + 1] !== "*") this.fail("unexpected token %s", start);
    const end = source.indexOf("*/", start + 2);
    return end < 0 ? this.fail("unterminated comment, expected closing '*/'", start) : end + 2;
  }

  /** From the opening quote. */
  protected string(): ByteString {
    const { view } = this.sheet;
    const start = this.position + 1;
    let union = 0;
    for (let position = start; ; position += 4) {
      const word = view.getInt32(position, true);
      const plain = plainBytesIn(word);
      if (plain === 4) {
        union |= word;
        continue;
      }
      const end = position + plain;
      if (this.data[end] !== QUOTE) return this.escapedString(start, end);
      this.wasAscii = ((union | startOfWord(word, plain)) & HIGH_BITS) === 0;
      this.position = end + 1;
      return this.source.slice(start, end);
    }
  }

  /** Goes on from `position`. No escape is shorter than what it stands for, so the result is built in place. */
  private escapedString(start: number, position: number): ByteString {
    const { source, data } = this;
    const { view } = this.sheet;
    let length = position;
    for (let byte; (byte = data[position]) !== QUOTE;) {
      if (byte === BACKSLASH && position + 1 < source.length) {
        length = this.unescape(position, length);
        position = this.position;
      } else {
        if (position >= source.length) this.fail('unexpected end of input, expected closing "', position);
        if (byte < 0x20 && !this.allowsControls) this.fail("invalid ASCII control character in string: %s", position);
        data[length++] = data[position++];
      }
      for (let word; plainBytesIn((word = view.getInt32(position, true))) === 4; position += 4, length += 4) {
        view.setInt32(length, word, true);
      }
      while ((byte = data[position]) >= 0x20 && byte !== QUOTE && byte !== BACKSLASH) data[length++] = data[position++];
    }
    this.position = position + 1;
    this.wasAscii = false;
    return bytesFromBuffer(data, start, length);
  }

  /** Writes what the escape at `start` stands for at `target`, and gives the position after that. */
  private unescape(start: number, target: number): number {
    const { data } = this;
    const letter = data[start + 1];
    if (letter === 0x75) {
      const bytes = utf8.encode(this.codePointAt(start))!;
      copyBytes(bytes, data, target);
      return target + bytes.length;
    }
    const index = ESCAPE_LETTERS.indexOf(String.fromCharCode(letter));
    if (index < 0) this.fail("invalid escape character in string: %s", start);
    data[target] = ESCAPED.charCodeAt(index);
    this.position = start + 2;
    return target + 1;
  }

  private codePointAt(start: number): number {
    const unit = this.unitAt(start);
    if (unit < 0) this.fail("incomplete unicode character escape sequence at %s", start);
    if (unit < 0xd800 || unit > 0xdbff) return unit;
    const low = this.unitAt(start + 6);
    if (low < 0) this.fail("incomplete surrogate pair at %s", start);
    if (low < 0xdc00 || low > 0xdfff) this.fail("invalid surrogate pair at %s", start);
    return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
  }

  /** Negative unless `\uXXXX` is there. */
  private unitAt(start: number): number {
    const { data } = this;
    let unit = data[start] === BACKSLASH && data[start + 1] === 0x75 ? 0 : -1;
    for (let at = start + 2; at < start + 6 && unit >= 0; at++) unit = (unit << 4) | hexDigit(data[at]);
    this.position = start + 6;
    return unit;
  }

  protected number(): Integer | RFloat {
    const { data, position: start } = this;
    const negative = data[start] === MINUS;
    const first = negative ? start + 1 : start;
    let position = first;
    let small = 0;
    let byte: number;
    for (; isDigit((byte = data[position])); position++) small = (small * 10 + (byte - ZERO)) | 0;
    if (position === first || (position > first + 1 && data[first] === ZERO)) this.fail("invalid number: %s", start);
    if (byte === 0x2e || (byte | 0x20) === 0x65 || position - first > 9) return this.longNumber(start, first, position);
    this.position = position;
    return negative ? -small | 0 : small;
  }

  /** The digits from `first` to `point` come before any fraction or exponent. */
  private longNumber(start: number, first: number, point: number): Integer | RFloat {
    const { data, source } = this;
    let high = 0;
    let low = 0;
    let count = 0;
    let position = first;
    for (let byte; isDigit((byte = data[position])) || (position === point && byte === 0x2e); position++) {
      if (byte === 0x2e) continue;
      if (count++ < EXACT_DIGITS) high = high * 10 + (byte - ZERO);
      else low = low * 10 + (byte - ZERO);
    }
    if (position === point + 1) this.fail("invalid number: %s", start);
    this.position = position;
    if ((data[position] | 0x20) === 0x65) return this.withExponent(start);
    if (position === point) {
      const magnitude = count <= EXACT_DIGITS ? high : integerFromDigits(source.slice(first, position), 10);
      return first > start ? subtract(0, magnitude) : magnitude;
    }
    const magnitude = decimalValue(high, low, Math.max(0, count - EXACT_DIGITS), position - point - 1);
    return new RFloat(
      Number.isNaN(magnitude) ? Number(source.slice(start, position)) : first > start ? -magnitude : magnitude,
    );
  }

  private withExponent(start: number): RFloat {
    const exponent = /.[+-]?\d+/y;
    exponent.lastIndex = this.position;
    if (!exponent.test(this.source)) this.fail("invalid number: %s", start);
    return new RFloat(Number(this.source.slice(start, (this.position = exponent.lastIndex))));
  }

  placeOf(position: number): { line: number; column: number; text: string } {
    const before = this.source.slice(0, position + 1);
    // The json library counts its first two lines as one.
    const line = Math.max(1, before.split("\n").length - 1);
    const column = position - before.lastIndexOf("\n");
    return { line, column, text: `at line ${line} column ${column}` };
  }

  /** `%s` in the message stands for the word at the position. */
  fail(message: ByteString, position: number = this.position): never {
    const [word] = /^[^\0\t\n\r ]*/.exec(this.source.slice(position, position + QUOTED_BYTES))!;
    const whole = word.replace(/[\xc0-\xff]?[\x80-\xbf]*$/, "");
    const shown =
      position >= this.source.length
        ? "EOF"
        : word === ""
          ? this.source.slice(position, position + QUOTED_BYTES)
          : `'${whole}'`;
    const { line, column, text } = this.placeOf(position);
    const error = new RException(
      jsonClass("ParserError").rootShape(),
      new RString(`${message.replace("%s", () => shown)} ${text}`, UTF_8),
    );
    setInstanceVariable(error, "@line", line);
    setInstanceVariable(error, "@column", column);
    throw error;
  }
}
