import { integerFromDigits } from "../../core/numeric/parse.ts";
import { UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import { subtract } from "../../object/integer.ts";
import { RString } from "../../object/string.ts";
import type { Integer } from "../../object/value.ts";
import { jsonClass } from "./library.ts";
import { borrowBuffer } from "./scratch.ts";

export const END = -1;
export const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SLASH = 0x2f;
const MINUS = 0x2d;
const ZERO = 0x30;

/** Up to this many digits are exact in a double, and so is their quotient by a power of ten. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const QUOTED_BYTES = 32;
const ESCAPES: Readonly<Record<string, string | undefined>> = {
  '"': '"',
  "\\": "\\",
  "/": "/",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
};

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= 0x39;
}

/** Reads JSON's strings, numbers and blanks from UTF-8 bytes. */
export class Lexer {
  position: number = 0;
  protected readonly source: ByteString;
  /** The source again, which V8 reads faster in this form. A zero follows it, so loops need no other end. */
  protected readonly data: Buffer;
  private readonly allowsControls: boolean;

  constructor(source: ByteString, allowsControls: boolean) {
    this.source = source;
    this.data = borrowBuffer(source.length + 1);
    this.data[this.data.write(source, "latin1")] = 0;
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
    const { source, data } = this;
    let start = this.position + 1;
    let text = "";
    for (let position = start; ; position++) {
      const byte = data[position];
      if (byte > QUOTE && byte !== BACKSLASH) continue;
      if (byte === QUOTE) {
        this.position = position + 1;
        return text.length === 0 ? source.slice(start, position) : text + source.slice(start, position);
      }
      if (byte === BACKSLASH && position + 1 < source.length) {
        text += source.slice(start, position) + this.escape(position);
        position = (start = this.position) - 1;
      } else if (byte < 0x20) {
        if (position >= source.length) this.fail('unexpected end of input, expected closing "', position);
        if (!this.allowsControls) this.fail("invalid ASCII control character in string: %s", position);
      }
    }
  }

  private escape(start: number): ByteString {
    const letter = this.source[start + 1];
    this.position = start + 2;
    if (letter !== "u") return ESCAPES[letter] ?? this.fail("invalid escape character in string: %s", start);
    const unit = this.unitAt(start) ?? this.fail("incomplete unicode character escape sequence at %s", start);
    if (unit < 0xd800 || unit > 0xdbff) return UTF_8.scheme.encode(unit)!;
    const low = this.unitAt(start + 6) ?? this.fail("incomplete surrogate pair at %s", start);
    if (low < 0xdc00 || low > 0xdfff) this.fail("invalid surrogate pair at %s", start);
    return UTF_8.scheme.encode(String.fromCharCode(unit, low).codePointAt(0)!)!;
  }

  private unitAt(start: number): number | undefined {
    const escape = this.source.slice(start, (this.position = start + 6));
    return /^\\u[\da-fA-F]{4}$/.test(escape) ? parseInt(escape.slice(2), 16) : undefined;
  }

  protected number(): Integer | RFloat {
    const { data, position: start } = this;
    const negative = data[start] === MINUS;
    const first = negative ? start + 1 : start;
    let position = first;
    let digits = 0;
    let byte: number;
    while (isDigit((byte = data[position]))) {
      digits = digits * 10 + (byte - ZERO);
      position++;
    }
    const point = position;
    if (point === first || (point > first + 1 && data[first] === ZERO)) this.fail("invalid number: %s", start);
    if (byte === 0x2e) {
      while (isDigit((byte = data[++position]))) digits = digits * 10 + (byte - ZERO);
      if (position === point + 1) this.fail("invalid number: %s", start);
    }
    this.position = position;
    if ((byte | 0x20) === 0x65) return this.withExponent(start);
    if (position - first > EXACT_DIGITS) {
      if (position > point) return new RFloat(Number(this.source.slice(start, position)));
      const magnitude = integerFromDigits(this.source.slice(first, position), 10);
      return negative ? subtract(0, magnitude) : magnitude;
    }
    if (position === point)
      return position - first < 10 ? (negative ? -digits : digits) | 0 : negative ? -digits : digits;
    return new RFloat((negative ? -digits : digits) / POWERS_OF_TEN[position - point - 1]);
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
