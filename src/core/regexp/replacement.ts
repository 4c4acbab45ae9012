import { splitChars } from "../../encoding/ctype.ts";
import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { Pieces } from "../../encoding/pieces.ts";
import { type ByteString, isAscii } from "../../encoding/text.ts";
import { runtimeError } from "../../object/errors.ts";
import type { RRegexp } from "../../object/regexp.ts";
import { commonEncoding, RString, asciiBytes } from "../../object/string.ts";
import type { Match } from "../../regexp/match.ts";
import { Memo } from "../string/memo.ts";
import { namedGroup, namesOf } from "./groups.ts";

/** Joins pieces in different encodings by the rules of `String#<<`. */
export class Output {
  private readonly pieces: Pieces = new Pieces("");
  private encoding: Encoding;
  private isAscii: boolean;

  constructor(private readonly subject: RString) {
    this.encoding = subject.encoding;
    this.isAscii = subject.isKnownAscii;
  }

  /** Adds bytes that come from `source`. */
  add(bytes: ByteString, source: RString): void {
    if (!this.isAscii || !source.isKnownAscii) this.admit(bytes, source);
    this.pieces.add(bytes);
  }

  addFromSubject(start: number, end: number): void {
    if (end > start) this.add(this.subject.byteSlice(start, end), this.subject);
  }

  finish(): RString {
    const { bytes } = this.pieces;
    return this.isAscii ? asciiBytes(bytes, this.encoding) : new RString(bytes, this.encoding);
  }

  private admit(bytes: ByteString, source: RString): void {
    const { encoding } = source;
    this.isAscii &&= source.isAscii;
    const fits =
      encoding === this.encoding || (encoding.asciiCompatible && this.encoding.asciiCompatible && isAscii(bytes));
    if (!fits)
      this.encoding = commonEncoding(new RString(this.pieces.bytes, this.encoding), new RString(bytes, encoding));
  }
}

/** Literal bytes, a group by number or name, or another part of the match. */
type Piece = ByteString | number | { readonly name: ByteString } | { readonly part: "before" | "after" | "lastGroup" };

/** The replacement of `sub` and `gsub`, with its backslash sequences read once. */
export class Template {
  private readonly pieces: readonly Piece[] | null;

  constructor(
    private readonly source: RString,
    private readonly regexp: RRegexp | null,
  ) {
    const { bytes, encoding } = source;
    const hasNames = regexp !== null && namesOf(regexp).size > 0;
    if (!bytes.includes("\\")) this.pieces = null;
    else
      this.pieces = source.isUtf8
        ? recentTemplates[Number(hasNames)].get(bytes)
        : parseTemplate(bytes, encoding, hasNames);
  }

  expand(match: Match, subject: RString, output: Output): void {
    const { pieces, source } = this;
    if (pieces === null) return output.add(source.bytes, source);
    for (let index = 0; index < pieces.length; index++) {
      const piece = pieces[index];
      if (typeof piece === "string") output.add(piece, source);
      else output.add(this.textOf(piece, match) ?? "", subject);
    }
  }

  private textOf(piece: Exclude<Piece, string>, match: Match): ByteString | undefined {
    if (typeof piece === "number") return match.group(piece);
    if ("name" in piece) return match.group(namedGroup(this.regexp, match, piece.name));
    if (piece.part !== "lastGroup")
      return piece.part === "before" ? match.subject.slice(0, match.start) : match.subject.slice(match.end);
    let index = (this.regexp?.pattern.groupCount ?? 1) - 1;
    while (index > 0 && match.group(index) === undefined) index--;
    return index === 0 ? undefined : match.group(index);
  }
}

const recentTemplates = [false, true].map((hasNames) => new Memo((bytes) => parseTemplate(bytes, UTF_8, hasNames)));

function parseTemplate(bytes: ByteString, encoding: Encoding, hasNames: boolean): Piece[] {
  const chars = encoding.singleByte || encoding.utf8 ? bytes.split("") : splitChars(bytes, encoding);
  const asciiAt = (at: number): string => {
    const code = at < chars.length ? encoding.codePointAt(chars[at], 0) : -1;
    return code >= 0 && code < 0x80 ? String.fromCharCode(code) : "";
  };
  const pieces: Piece[] = [];
  let literal = "";
  for (let at = 0; at < chars.length; at++) {
    const escaped = asciiAt(at) === "\\" ? asciiAt(at + 1) : "";
    let piece: Piece;
    if (escaped === "0" || escaped === "&") piece = 0;
    else if (escaped >= "1" && escaped <= "9") piece = hasNames ? "" : Number(escaped);
    else if (escaped === "`" || escaped === "'") piece = { part: escaped === "`" ? "before" : "after" };
    else if (escaped === "+") piece = { part: "lastGroup" };
    else if (escaped === "k" && asciiAt(at + 2) === "<") {
      const end = chars.indexOf(encoding.fromAscii(">"), at);
      if (end < 0) throw runtimeError("invalid group name reference format");
      piece = { name: chars.slice(at + 3, end).join("") };
      at = end - 1;
    } else {
      literal += chars[escaped === "\\" ? ++at : at];
      continue;
    }
    pieces.push(literal, piece);
    literal = "";
    at++;
  }
  return [...pieces, literal].filter((piece) => piece !== "");
}
