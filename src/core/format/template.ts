import { type ByteString, isAscii } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import { checkSize } from "../string/characters.ts";
import { Memo } from "../string/memo.ts";

/** An argument by its position from zero, or a Hash key by its name. */
export type Reference = number | ByteString;

/** The conversions that have a fast path, when they have no flag but for padding. */
export const enum Usual {
  No,
  /** `%s` */
  Text,
  /** `%d` */
  Decimal,
  /** `%.2f` */
  Fixed,
}

/** One `%` sequence and the literal bytes before it. */
export class Field {
  conversion: string = "";
  /** Zero unless the conversion is of an Integer. */
  radix: number = 0;
  /** What goes before a number that is not negative. */
  sign: "" | "+" | " " = "";
  alternate: boolean = false;
  leftAligned: boolean = false;
  zeroPadded: boolean = false;
  width: number = 0;
  /** Negative if there is none. */
  precision: number = -1;
  /** The positions of the arguments for `*`, or -1. */
  widthFrom: number = -1;
  precisionFrom: number = -1;
  argument: Reference = -1;
  /** The brackets around a name, for error messages. */
  brackets: string = "";
  usual: Usual = Usual.No;
  /** The name, if it is ASCII. */
  key: RSymbol | null = null;

  constructor(readonly before: ByteString) {}
}

export interface Template {
  readonly fields: readonly Field[];
  readonly tail: ByteString;
  /** How many arguments it takes in order, or -1 if it numbers or names them. */
  readonly arity: number;
}

const RADIXES: Readonly<Record<string, number | undefined>> = { d: 10, i: 10, u: 10, b: 2, B: 2, o: 8, x: 16, X: 16 };
const INT_MAX = 2 ** 31 - 1;

class TemplateParser {
  private offset = 0;
  private unnumbered = 0;
  private style: "numbered" | "named" | undefined;

  constructor(private readonly source: ByteString) {}

  parse(): Template {
    const { source } = this;
    const fields: Field[] = [];
    let literal = "";
    for (let percent; (percent = source.indexOf("%", this.offset)) >= 0;) {
      literal += source.slice(this.offset, percent);
      this.offset = percent + 1;
      if (this.offset === source.length) throw argumentError("incomplete format specifier; use %% (double %) instead");
      const field = this.parseField(new Field(literal));
      literal = field === undefined ? `${literal}%` : "";
      if (field !== undefined) fields.push(field);
    }
    return { fields, tail: literal + source.slice(this.offset), arity: this.style ? -1 : this.unnumbered };
  }

  /** Undefined for a literal percent sign. */
  private parseField(field: Field): Field | undefined {
    let hasWidth = false;
    let hasPrecision = false;
    let hasFlags = false;
    const startWidth = (): void => {
      if (hasWidth) throw argumentError("width given twice");
      if (hasPrecision) throw argumentError("width after precision");
      hasWidth = true;
    };
    for (;;) {
      const char = this.source.charAt(this.offset++);
      if (/[ #+\-0]/.test(char)) {
        if (hasPrecision) throw argumentError("flag after precision");
        if (hasWidth) throw argumentError("flag after width");
        setFlag(field, char);
        hasFlags = true;
      } else if (/[1-9]/.test(char)) {
        this.offset--;
        const number = this.readNumber("width");
        if (this.skip("$")) {
          if (field.argument !== -1) throw argumentError(`value given twice - ${number}$`);
          field.argument = this.numbered(number);
        } else {
          startWidth();
          field.width = number;
        }
      } else if (char === "*") {
        startWidth();
        field.widthFrom = this.readStarReference();
      } else if (char === ".") {
        if (hasPrecision) throw argumentError("precision given twice");
        hasPrecision = true;
        if (this.skip("*")) field.precisionFrom = this.readStarReference();
        else field.precision = this.readNumber("precision");
      } else if (char === "<" || char === "{") {
        this.readName(field, char === "<" ? "<>" : "{}");
        if (char === "{") return this.complete(field, "s");
      } else if (char === "%") {
        if (hasFlags || hasWidth || hasPrecision) throw argumentError("invalid format character - %");
        return undefined;
      } else if (/[diuoxXbBfeEgGaAcsp]/.test(char)) {
        return this.complete(field, char);
      } else {
        throw argumentError(/[ -~]/.test(char) ? `malformed format string - %${char}` : "malformed format string");
      }
    }
  }

  private complete(field: Field, conversion: string): Field {
    field.conversion = conversion;
    field.radix = RADIXES[conversion] ?? 0;
    if (field.argument === -1) field.argument = this.next();
    if (typeof field.argument === "string" && isAscii(field.argument)) field.key = symbol(field.argument);
    field.usual = usualKindOf(field);
    checkSize(field.width);
    if (conversion !== "s" && conversion !== "p") checkSize(field.precision);
    return field;
  }

  private skip(char: string): boolean {
    if (this.source[this.offset] !== char) return false;
    this.offset++;
    return true;
  }

  private readNumber(role: string): number {
    let number = 0;
    while (/\d/.test(this.source.charAt(this.offset))) {
      number = number * 10 + Number(this.source[this.offset++]);
      if (number > INT_MAX) throw argumentError(`${role} too big`);
    }
    if (this.offset >= this.source.length) throw argumentError("malformed format string - %*[0-9]");
    return number;
  }

  private readStarReference(): number {
    const start = this.offset;
    const number = this.readNumber("val");
    if (this.skip("$")) return this.numbered(number);
    this.offset = start;
    return this.next();
  }

  private readName(field: Field, brackets: string): void {
    const end = this.source.indexOf(brackets[1], this.offset);
    if (end < 0) throw argumentError("malformed name - unmatched parenthesis");
    const shown = this.source.slice(this.offset - 1, end + 1);
    if (typeof field.argument === "string") throw argumentError(`named${shown} after named <${field.argument}>`);
    if (this.unnumbered > 0) throw argumentError(`named${shown} after unnumbered(${this.unnumbered})`);
    if (this.style === "numbered") throw argumentError(`named${shown} after numbered`);
    this.style = "named";
    field.argument = shown.slice(1, -1);
    field.brackets = brackets;
    this.offset = end + 1;
  }

  private next(): number {
    if (this.style !== undefined) throw argumentError(`unnumbered(${this.unnumbered + 1}) mixed with ${this.style}`);
    return this.unnumbered++;
  }

  private numbered(number: number): number {
    if (this.unnumbered > 0) throw argumentError(`numbered(${number}) after unnumbered(${this.unnumbered})`);
    if (this.style === "named") throw argumentError(`numbered(${number}) after named`);
    if (number < 1) throw argumentError(`invalid index - ${number}$`);
    this.style = "numbered";
    return number - 1;
  }
}

function usualKindOf({ conversion, radix, sign, alternate, precision, widthFrom, precisionFrom }: Field): Usual {
  if (sign !== "" || alternate || widthFrom >= 0 || precisionFrom >= 0) return Usual.No;
  if (conversion === "s") return Usual.Text;
  if (precision >= 0) return conversion === "f" ? Usual.Fixed : Usual.No;
  return radix === 10 ? Usual.Decimal : Usual.No;
}

function setFlag(field: Field, flag: string): void {
  if (flag === "#") field.alternate = true;
  else if (flag === "-") field.leftAligned = true;
  else if (flag === "0") field.zeroPadded = true;
  else if (field.sign !== "+") field.sign = flag === "+" ? "+" : " ";
}

export const templates = new Memo((source) => new TemplateParser(source).parse());
