import { encodeUtf8 } from "../../../encoding/text.ts";
import type { Constant } from "../../bytecode.ts";
import type { Literal, StringLiteral } from "../../literal.ts";
import type { Runtime } from "../runtime.ts";

/** A fault in a listing's text. */
export class ListingError extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

/** A regexp may have line breaks in it, so its instruction may go on in the next line. */
export class UnfinishedRegexp extends ListingError {}

const ESCAPES: Readonly<Record<string, string | undefined>> = {
  n: "\n", t: "\t", r: "\r", f: "\f", v: "\v", b: "\b", a: "\x07", e: "\x1b", s: " ", 0: "\0",
}; // prettier-ignore
const REGEXP_OPTIONS: Readonly<Record<string, number>> = { i: 1, x: 2, m: 4, n: 32 };
const NUMBER = /-?(?:Infinity|\d+(?:\.\d+(?:e[+-]?\d+)?)?)/y;
const WORD = "[\\w\\u0080-\\uffff]+";
const OPERATOR = "\\[\\]=?|[+\\-!~]@|\\*\\*|<=>|===?|=~|![=~]|<<|>>|<=|>=|[+\\-*/%&|^~!<>`]";
const SYMBOL = new RegExp(`:((?:@@?|\\$-?)?${WORD}(?:[?!]|=(?!>))?|\\$.|${OPERATOR})`, "y");
const LABEL = new RegExp(`(${WORD}[?!]?): `, "y");

function unescape(text: string): string {
  return encodeUtf8(text).replace(/\\(?:x(\w\w?)|u(\w{4})|u\{(\w+)\}|(.))/g, (_, byte, short, long, other: string) => {
    const code = parseInt((byte ?? short ?? long) as string, 16);
    if (other !== undefined) return ESCAPES[other] ?? other;
    return byte === undefined
      ? encodeUtf8(String.fromCodePoint(code <= 0x10ffff ? code : 0xfffd))
      : String.fromCharCode(code || 0);
  });
}

function numberOf(text: string): Literal {
  if (!/^-?\d+$/.test(text)) return { kind: "float", text };
  return Number.isSafeInteger(Number(text)) ? Number(text) + 0 : { kind: "bignum", digits: text };
}

/** Reads the operands in one line of a listing. Constants are written as `inspect` shows them. */
export class Cursor {
  readonly line: number;
  private readonly text: string;
  private readonly runtime: Runtime;
  private position: number = 0;

  constructor(text: string, line: number, runtime: Runtime) {
    this.text = text;
    this.line = line;
    this.runtime = runtime;
  }

  get isAtEnd(): boolean {
    return this.position === this.text.length;
  }

  /** `pattern` is sticky. */
  accept(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.text);
    if (match !== null) this.position = pattern.lastIndex;
    return match;
  }

  take(pattern: RegExp, wanted: string): RegExpExecArray {
    return this.accept(pattern) ?? this.fail(wanted);
  }

  fail(wanted: string): never {
    const found = this.isAtEnd ? "the end of the line" : `'${this.text.slice(this.position, this.position + 30)}'`;
    throw new ListingError(this.line, `expected ${wanted}, but found ${found}`);
  }

  symbol(): string {
    if (this.accept(/:(?=")/y) === null) return this.take(SYMBOL, "a Symbol")[1];
    return Buffer.from(this.string().bytes, "latin1").toString();
  }

  string(): StringLiteral {
    this.take(/"/y, "a String");
    let quoted = "";
    while (this.accept(/"/y) === null) quoted += this.take(/[^"\\]+|\\./y, "a closing quote")[0];
    return { kind: "string", bytes: unescape(quoted), encoding: "UTF-8" };
  }

  values(): Literal[] {
    return this.items(/\[/y, "an Array", /\s*\]/y, () => [this.literal()]);
  }

  pairs(): Literal[] {
    return this.items(/\{/y, "a Hash", /\s*\}/y, () => [this.key(), this.literal()]);
  }

  constant(): Constant {
    const opening = this.text[this.position];
    if (opening === "[") return { kind: "array", values: this.values() };
    return opening === "{" ? { kind: "hash", pairs: this.pairs() } : this.literal();
  }

  literal(): Literal {
    const begin = this.text[this.position] === "." ? null : this.atom();
    const dots = this.accept(/\.\.\.?/y)?.[0];
    if (dots === undefined) return begin;
    const end = this.accept(/(?=[,\]}\s]|$)/y) === null ? this.atom() : null;
    return { kind: "range", begin, end, exclusive: dots.length === 3 };
  }

  private items(opening: RegExp, wanted: string, closing: RegExp, read: () => Literal[]): Literal[] {
    const items: Literal[] = [];
    this.take(opening, wanted);
    while (this.accept(closing) === null) {
      if (items.length > 0) this.take(/,\s*/y, "a comma");
      items.push(...read());
    }
    return items;
  }

  private key(): Literal {
    const label = this.accept(LABEL);
    if (label !== null) return { kind: "symbol", name: label[1] };
    const key = this.literal();
    const isLabel = typeof key === "object" && key?.kind === "string" && this.accept(/: /y) !== null;
    if (isLabel) return { kind: "symbol", name: Buffer.from(key.bytes, "latin1").toString() };
    this.take(/\s*=>\s*/y, "=>");
    return key;
  }

  private regexp(): Literal {
    let source = "";
    while (this.accept(/\//y) === null) {
      const piece = this.accept(/[^/\\]+|\\[^]/y)?.[0];
      if (piece === undefined) throw new UnfinishedRegexp(this.line, "this regexp has no end");
      source += piece === "\\/" ? "/" : piece;
    }
    const options = Array.from(this.take(/[mixn]*/y, "options")[0]).reduce(
      (all, letter) => all | REGEXP_OPTIONS[letter],
      0,
    );
    const encoding = options & REGEXP_OPTIONS.n ? "ASCII-8BIT" : "UTF-8";
    return { kind: "regexp", source: { kind: "string", bytes: encodeUtf8(source), encoding }, options };
  }

  private parenthesized(): Literal {
    const rational = this.accept(/(-?\d+)\/(\d+)\)/y);
    if (rational !== null) return { kind: "rational", numerator: rational[1], denominator: rational[2] };
    const sign = this.take(/0\+|0(-)/y, "a Rational or an imaginary number")[1] ?? "";
    const fraction = this.accept(/\((\d+)\/(\d+)\)/y);
    const value: Literal = fraction
      ? { kind: "rational", numerator: sign + fraction[1], denominator: fraction[2] }
      : numberOf(sign + this.take(NUMBER, "a number")[0]);
    this.take(/\*?i\)/y, "i)");
    return { kind: "imaginary", value };
  }

  private atom(): Literal {
    const opening = this.text[this.position];
    if (opening === '"') return this.string();
    if (opening === ":") return { kind: "symbol", name: this.symbol() };
    if (this.accept(/\//y)) return this.regexp();
    if (this.accept(/\(/y)) return this.parenthesized();
    const number = this.accept(NUMBER);
    if (number !== null) return numberOf(number[0]);
    const encoding = this.accept(/#<Encoding:([\w-]+)[^>]*>/y)?.[1];
    if (encoding !== undefined && this.runtime.hasEncoding(encoding)) return { kind: "encoding", name: encoding };
    const [word] = this.take(/(?:nil|true|false)\b|[A-Z][\w:]*/y, "a constant value");
    if (/^[a-z]/.test(word)) return word === "nil" ? null : word === "true";
    if (!this.runtime.hasClass(word)) throw new ListingError(this.line, `${word} is not a builtin class`);
    return { kind: "class", name: word };
  }
}
