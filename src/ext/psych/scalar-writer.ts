import { type Scalar, Style } from "./node.ts";

// Chooses, quotes and folds scalars by libyaml's rules, so that a dump has the same text as CRuby's.

const BREAK = /[\n\r\x85\u2028\u2029]/;
const UNPRINTABLE = /[^\n\x20-\x7e\x85\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NEVER_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[?-](?: |$))|:(?: |$)| #| $/;
const NOT_PLAIN_IN_FLOW = /[,?[\]{}:]/;
const ESCAPES: Readonly<Record<string, string | undefined>> = {
  ...{ "\0": "0", "\x07": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r", "\x1b": "e" },
  ...{ '"': '"', "\\": "\\", "\x85": "N", "\u2028": "L", "\u2029": "P" },
};

export function isMultiline(text: string): boolean {
  return BREAK.test(text);
}

export function chooseStyle(
  { text, style, plainImplicit }: Scalar,
  tagged: boolean,
  inFlow: boolean,
  isKey: boolean,
): Style {
  if (UNPRINTABLE.test(text) || / [\n\x85\u2028\u2029]/.test(text)) return Style.DoubleQuoted;
  if (style === Style.Literal || style === Style.Folded) {
    return inFlow || isKey || text === "" || text.endsWith(" ") ? Style.DoubleQuoted : style;
  }
  if (style === Style.DoubleQuoted || /[\n\x85\u2028\u2029] /.test(text)) return Style.DoubleQuoted;
  if (style === Style.SingleQuoted || isMultiline(text) || NEVER_PLAIN.test(text)) return Style.SingleQuoted;
  const needsQuotes = text === "" ? inFlow || isKey : inFlow && NOT_PLAIN_IN_FLOW.test(text);
  return needsQuotes || (!tagged && !plainImplicit) ? Style.SingleQuoted : Style.Plain;
}

function escape(char: string): string {
  const code = char.codePointAt(0)!;
  const [letter, digits] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
  return `\\${ESCAPES[char] ?? letter + code.toString(16).toUpperCase().padStart(digits, "0")}`;
}

/** Text with a current column and indentation. */
export class ScalarWriter {
  output: string = "";
  indentation: number = 2;
  lineWidth: number = 0;
  protected column: number = 0;
  protected indent: number = -1;
  /** The last thing written separates tokens. */
  protected afterSpace: boolean = true;
  /** The line holds only indentation and indicators that count as such. */
  protected inIndent: boolean = true;
  /** The last scalar kept its trailing line breaks, so only `...` can show where the document ends. */
  protected keepsBreaks: boolean = false;

  protected get overflows(): boolean {
    return this.lineWidth >= 0 && this.column > (this.lineWidth <= 2 * this.indentation ? 80 : this.lineWidth);
  }

  protected write(text: string): void {
    this.output += text;
    this.column += text.length;
  }

  private writeBreak(char: string = "\n"): void {
    this.output += char;
    this.column = 0;
    this.inIndent = true;
  }

  protected writeIndent(): void {
    const indent = Math.max(this.indent, 0);
    if (!this.inIndent || this.column > indent || (this.column === indent && !this.afterSpace)) this.writeBreak();
    this.write(" ".repeat(indent - this.column));
    this.afterSpace = this.inIndent = true;
  }

  protected writeToken(text: string, spaced: boolean, counts: "token" | "space" | "indent" = "token"): void {
    this.write(spaced && !this.afterSpace ? ` ${text}` : text);
    this.afterSpace = counts === "space";
    this.inIndent &&= counts === "indent";
  }

  protected writeScalar(text: string, style: Style, mayFold: boolean): void {
    if (style === Style.Literal || style === Style.Folded) this.writeBlock(text, style === Style.Folded);
    else if (style === Style.DoubleQuoted) this.writeDoubleQuoted(text, mayFold);
    else if (style === Style.Plain) this.writeFlowed(text, "", mayFold);
    else this.writeFlowed(text.replaceAll("'", "''"), "'", mayFold);
  }

  /** A single space between words may become a line break. */
  private writeFlowed(text: string, quote: string, mayFold: boolean): void {
    this.writeToken(quote, text !== "" || quote !== "");
    let afterBreak = false;
    const pieces = text.match(/ +|[\n\x85\u2028\u2029]|[^ \n\x85\u2028\u2029]+/g) ?? [];
    pieces.forEach((piece, index) => {
      if (BREAK.test(piece)) {
        if (!afterBreak && piece === "\n") this.writeBreak();
        this.writeBreak(piece);
        afterBreak = true;
      } else if (piece === " " && mayFold && this.overflows && index > 0 && index < pieces.length - 1) {
        this.writeIndent();
      } else {
        if (afterBreak) this.writeIndent();
        this.write(piece);
        afterBreak = this.inIndent = false;
      }
    });
    if (afterBreak) this.writeIndent();
    this.writeToken(quote, false);
  }

  private writeDoubleQuoted(text: string, mayFold: boolean): void {
    this.writeToken('"', true);
    const chars = Array.from(text);
    chars.forEach((char, index) => {
      const startsSpaces = char === " " && index > 0 && index < chars.length - 1 && chars[index - 1] !== " ";
      if (startsSpaces && mayFold && this.overflows) {
        this.writeIndent();
        if (chars[index + 1] === " ") this.write("\\");
      } else {
        this.write(ESCAPES[char] !== undefined || UNPRINTABLE.test(char) ? escape(char) : char);
      }
    });
    this.writeToken('"', false);
  }

  private writeBlock(text: string, folded: boolean): void {
    const endsInBreak = BREAK.test(text.at(-1)!);
    this.keepsBreaks = endsInBreak && (text.length === 1 || BREAK.test(text.at(-2)!));
    const indentHint = text[0] === " " || BREAK.test(text[0]) ? this.indentation : "";
    this.writeToken(`${folded ? ">" : "|"}${indentHint}${this.keepsBreaks ? "+" : endsInBreak ? "" : "-"}`, true);
    this.writeBreak();
    this.afterSpace = true;
    const parts = text.split(/([\n\x85\u2028\u2029]+)/);
    for (let index = 0; index < parts.length; index += 2) {
      const [line, breaks = "", next = ""] = parts.slice(index, index + 3);
      if (line !== "") this.writeIndent();
      (folded ? line.split(/(?<! ) (?! )/) : [line]).forEach((word, position) => {
        if (position > 0 && this.overflows) this.writeIndent();
        else if (position > 0) this.write(" ");
        this.write(word);
        if (line !== "") this.inIndent = false;
      });
      // A reader folds one line break between unindented lines into a space.
      if (folded && breaks[0] === "\n" && /^[^ ]/.test(line) && /^[^ ]/.test(next)) this.writeBreak();
      for (const char of breaks) this.writeBreak(char);
    }
  }
}
