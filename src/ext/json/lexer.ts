import { EXACT_DIGITS, POWERS_OF_TEN, decimalValue } from "../../core/numeric/decimal-value.ts";
import { integerFromDigits } from "../../core/numeric/parse.ts";
import { hexDigit } from "../../encoding/ctype.ts";
import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, bytesFromBuffer, copyBytes, sizeOf, sliceOf } from "../../encoding/text.ts";
import { writeUtf8 } from "../../encoding/utf8.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import { subtract } from "../../object/integer.ts";
import { Traits } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import type { Integer, Value } from "../../object/value.ts";
import { jsonClass } from "./library.ts";
import { SHEET_SIZE, holdsSheet, sheet, sheetWords, takeSheet } from "./sheet.ts";
import { FALS, HIGH_BITS, NULL, TRUE, firstMarked, specialBytesIn, startOfWord } from "./words.ts";

export const END = -1;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const BACKSLASH = 0x5c;
const SLASH = 0x2f;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

const WINDOW = 0x4000;
/** A callback that uses the sheet is likely to do so again after the next value. */
const RESUMED_WINDOW = 256;
const MARGIN = 64;
const QUOTED_BYTES = 32;

/** What a backslash and this letter stand for, or zero if that is not one byte. */
function unescaped(letter: number): number {
  if (letter === QUOTE || letter === BACKSLASH || letter === SLASH) return letter;
  if (letter === 0x6e) return 0x0a;
  return letter === 0x74 ? 0x09 : letter === 0x72 ? 0x0d : letter === 0x62 ? 0x08 : letter === 0x66 ? 0x0c : 0;
}

/** Negative unless `\uXXXX` is there. */
function unitAt(start: number): number {
  let unit = sheet[start] === BACKSLASH && sheet[start + 1] === 0x75 ? 0 : -1;
  for (let at = start + 2; at < start + 6 && unit >= 0; at++) unit = (unit << 4) | hexDigit(sheet[at]);
  return unit;
}

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= 0x39;
}

/**
 * Reads JSON's strings, numbers and blanks from UTF-8 bytes. A window of the source is in the sheet, where V8 reads
 * it faster. A zero follows the window, so loops need no other end.
 */
export class Lexer {
  protected readonly source: ByteString;
  /** Within the window. */
  protected position: number = 0;
  /** Where the window starts in the source. */
  private base: number = 0;
  private end: number = 0;
  /** Beyond this position a word, a number or an escape might be cut off. */
  private margin: number = 0;
  private turn: number = 0;
  /** Of the string just read. */
  protected traits: Traits = Traits.Utf8;
  private readonly allowsControls: boolean;

  constructor(source: ByteString, allowsControls: boolean) {
    this.source = source;
    this.allowsControls = allowsControls;
    this.moveTo(0);
  }

  /** The position in the source. */
  protected get offset(): number {
    return this.base + this.position;
  }

  /** Call when Ruby code has run, which may have used the sheet. */
  resume(): void {
    if (!holdsSheet(this.turn)) this.moveTo(this.offset, RESUMED_WINDOW);
  }

  protected moveTo(offset: number, size: number = WINDOW): void {
    const rest = sizeOf(this.source) - offset;
    this.turn = takeSheet();
    this.base = offset;
    this.position = 0;
    this.end = Math.min(rest, size);
    this.margin = rest > size ? size - MARGIN : SHEET_SIZE;
    copyBytes(offset === 0 && rest <= size ? this.source : sliceOf(this.source, offset, offset + size), sheet, 0);
    sheet[this.end] = 0;
  }

  private skipTo(offset: number): void {
    if (offset - this.base < this.end) this.position = offset - this.base;
    else this.moveTo(offset);
  }

  /** Skips blanks and comments, and gives the byte after them. */
  protected peek(): number {
    const byte = sheet[this.position];
    return byte > 0x20 && byte !== SLASH ? byte : this.peekFurther();
  }

  private peekFurther(): number {
    for (let position = this.position; ; position++) {
      const byte = sheet[position];
      if (byte === 0x0a) while (sheetWords.getInt32(position + 1, true) === 0x20202020) position += 4;
      else if (byte !== 0x20 && byte !== 0x0d && byte !== 0x09) {
        this.position = position;
        return byte !== SLASH && position < this.end ? byte : this.peekBeyond();
      }
    }
  }

  /** At a comment or at the end of the window. */
  private peekBeyond(): number {
    const { source } = this;
    let offset = this.offset;
    while (offset < source.length) {
      if (source[offset] === "/") offset = this.commentEnd(offset);
      else if (" \t\r\n".includes(source[offset])) offset++;
      else break;
    }
    if (offset === this.offset && offset === source.length) return END;
    this.skipTo(offset);
    return offset < source.length ? sheet[this.position] : END;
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
    const start = this.position + 1;
    let union = 0;
    let position = start;
    let word = sheetWords.getInt32(position, true);
    let marks = specialBytesIn(word);
    while (marks === 0) {
      union |= word;
      word = sheetWords.getInt32((position += 4), true);
      marks = specialBytesIn(word);
    }
    const plain = firstMarked(marks);
    const end = position + plain;
    if (sheet[end] !== QUOTE) return this.escapedString(start, end);
    this.traits =
      ((union | startOfWord(word, plain)) & HIGH_BITS) === 0 ? Traits.Utf8 | Traits.ValidAscii : Traits.Utf8;
    this.position = end + 1;
    return sliceOf(this.source, this.base + start, this.base + end);
  }

  /** Goes on from `position`. No escape is shorter than what it stands for, so the result is built in place. */
  private escapedString(start: number, position: number): ByteString {
    let earlier = "";
    let length = position;
    for (let byte; (byte = sheet[position]) !== QUOTE;) {
      if (position > this.margin) {
        earlier += bytesFromBuffer(sheet, start, length);
        this.moveTo(this.base + position);
        start = length = position = 0;
      } else if (byte === BACKSLASH && position + 1 < this.end) {
        const meant = unescaped(sheet[position + 1]);
        if (meant > 0) sheet[length++] = meant;
        else length = this.writeCodePoint(position, length);
        position = meant > 0 ? position + 2 : this.position;
      } else {
        const offset = this.base + position;
        if (position >= this.end) this.fail('unexpected end of input, expected closing "', offset);
        if (byte < 0x20 && !this.allowsControls) this.fail("invalid ASCII control character in string: %s", offset);
        sheet[length++] = sheet[position++];
      }
      for (let word; specialBytesIn((word = sheetWords.getInt32(position, true))) === 0; position += 4, length += 4) {
        sheetWords.setInt32(length, word, true);
      }
      for (; (byte = sheet[position]) >= 0x20 && byte !== QUOTE && byte !== BACKSLASH; position++)
        sheet[length++] = byte;
    }
    this.position = position + 1;
    this.traits = Traits.Utf8;
    return earlier + bytesFromBuffer(sheet, start, length);
  }

  /** Writes what the escape at `start` stands for at `target`, and gives the position after that. */
  private writeCodePoint(start: number, target: number): number {
    if (sheet[start + 1] !== 0x75) this.fail("invalid escape character in string: %s", this.base + start);
    return writeUtf8(this.codePointAt(start), sheet, target);
  }

  private codePointAt(start: number): number {
    const unit = unitAt(start);
    this.position = start + 6;
    if (unit < 0) this.fail("incomplete unicode character escape sequence at %s", this.base + start);
    if (unit < 0xd800 || unit > 0xdbff) return unit;
    const low = unitAt(start + 6);
    this.position = start + 12;
    if (low < 0) this.fail("incomplete surrogate pair at %s", this.base + start);
    if (low < 0xdc00 || low > 0xdfff) this.fail("invalid surrogate pair at %s", this.base + start);
    return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
  }

  /** A number, a word such as `true`, or undefined for anything else. */
  protected scalar(byte: number): Value | undefined {
    if (this.position > this.margin) this.moveTo(this.offset);
    const { position } = this;
    if (isDigit(byte) || (byte === MINUS && sheet[position + 1] !== 0x49)) return this.number();
    const word = sheetWords.getInt32(position, true);
    const isFalse = word === FALS && sheet[position + 4] === 0x65;
    if (word !== TRUE && word !== NULL && !isFalse) return undefined;
    this.position = position + (isFalse ? 5 : 4);
    return word === NULL ? null : word === TRUE;
  }

  private number(): Integer | RFloat {
    const start = this.position;
    const first = sheet[start] === MINUS ? start + 1 : start;
    let position = first;
    let small = 0;
    let byte: number;
    for (; isDigit((byte = sheet[position])); position++) small = (Math.imul(small, 10) + byte - ZERO) | 0;
    const point = position;
    if (point === first || (point > first + 1 && sheet[first] === ZERO)) this.fail("invalid number: %s");
    if (byte === POINT) while (isDigit((byte = sheet[++position]))) small = (Math.imul(small, 10) + byte - ZERO) | 0;
    if (position - first > 9 || position === point + 1 || (byte | 0x20) === 0x65) return this.longNumber(first, point);
    this.position = position;
    if (position === point) return first > start ? (0 - small) | 0 : small;
    const magnitude = small / POWERS_OF_TEN[position - point - 1];
    return new RFloat(first > start ? -magnitude : magnitude);
  }

  /** The digits from `first` to `point` come before any fraction or exponent. */
  private longNumber(first: number, point: number): Integer | RFloat {
    let high = 0;
    let low = 0;
    let count = 0;
    let position = first;
    for (let byte; isDigit((byte = sheet[position])) || (position === point && byte === POINT); position++) {
      if (byte === POINT) continue;
      if (count++ < EXACT_DIGITS) high = high * 10 + (byte - ZERO);
      else low = low * 10 + (byte - ZERO);
    }
    const places = Math.max(0, position - point - 1);
    const isUsual = (sheet[position] | 0x20) !== 0x65 && (position === point ? count <= EXACT_DIGITS : places > 0);
    const magnitude = isUsual ? decimalValue(high, low, Math.max(0, count - EXACT_DIGITS), places) : NaN;
    if (Number.isNaN(magnitude)) return this.anyNumber();
    const isNegative = first > this.position;
    this.position = position;
    return position === point ? (isNegative ? 0 - high : high) : new RFloat(isNegative ? -magnitude : magnitude);
  }

  /** It is read from the source, as it may be longer than the window. */
  private anyNumber(): Integer | RFloat {
    const syntax = /(-?)(\d+)(\.\d*)?([eE][+-]?\d*)?/y;
    syntax.lastIndex = this.offset;
    const [text, sign, digits, fraction, exponent] = syntax.exec(this.source)!;
    if (fraction === "." || !isDigit(text.charCodeAt(text.length - 1))) this.fail("invalid number: %s");
    this.skipTo(syntax.lastIndex);
    if (fraction !== undefined || exponent !== undefined) return new RFloat(Number(text));
    const magnitude = integerFromDigits(digits, 10);
    return sign === "" ? magnitude : subtract(0, magnitude);
  }

  placeOf(position: number): { line: number; column: number; text: string } {
    const before = this.source.slice(0, position + 1);
    // The json library counts its first two lines as one.
    const line = Math.max(1, before.split("\n").length - 1);
    const column = position - before.lastIndexOf("\n");
    return { line, column, text: `at line ${line} column ${column}` };
  }

  /** `%s` in the message stands for the word at the position. */
  fail(message: ByteString, position: number = this.offset): never {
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
