import { countContinuations } from "../../encoding/bulk.ts";
import { splitChars } from "../../encoding/ctype.ts";
import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, flatten, indexIn, isAscii, sizeOf, sliceOf } from "../../encoding/text.ts";
import { runtimeError } from "../../object/errors.ts";
import type { RRegexp } from "../../object/regexp.ts";
import { commonEncoding, RString, asciiBytes, utf8String } from "../../object/string.ts";
import type { Match } from "../../regexp/match.ts";
import { Memo } from "../string/memo.ts";
import { namedGroup, namesOf } from "./groups.ts";

/** V8 spends 32 bytes on each piece until they are copied together, so that is done in runs. */
const RUN = 16384;

/** The subject of `sub` or `gsub` with its matches replaced. It joins encodings by the rules of `String#<<`. */
export class Output {
  private runs: ByteString = "";
  private recent: ByteString = "";
  /** How much of the subject has been dealt with. */
  private passed: number = 0;
  /** Null while it is the subject's, and the result is sure to be ASCII or valid UTF-8. */
  private encoding: Encoding | null;
  /** Until then: how many more bytes than characters the result would have, were it finished now. */
  private surplus: number;

  constructor(readonly subject: RString) {
    this.surplus = subject.utf8Surplus;
    this.encoding = this.surplus >= 0 ? null : subject.encoding;
  }

  /** Copies what comes before a match, and drops the match. */
  passOver({ subject, start, end }: Match): void {
    const from = Math.max(start, this.passed);
    if (from > this.passed) this.addFromSubject(sliceOf(subject, this.passed, from));
    if (!this.subject.isKnownAscii && this.encoding === null)
      this.surplus -= countContinuations(sliceOf(subject, from, end));
    this.passed = end;
  }

  /** Adds whole characters that come from `source`. */
  add(bytes: ByteString, source: RString): void {
    if (this.encoding !== null || !source.isKnownAscii) this.admit(bytes, source);
    this.append(bytes);
  }

  finish(): RString {
    const { subject } = this;
    this.addFromSubject(subject.byteSlice(this.passed, subject.byteLength));
    const bytes = this.runs + this.recent;
    if (this.encoding !== null) return new RString(bytes, this.encoding);
    return this.surplus > 0 ? utf8String(bytes, this.surplus) : asciiBytes(bytes, subject.encoding);
  }

  private addFromSubject(bytes: ByteString): void {
    if (this.encoding !== null && sizeOf(bytes) > 0) this.admit(bytes, this.subject);
    this.append(bytes);
  }

  private append(bytes: ByteString): void {
    if (sizeOf(this.recent) > RUN) this.endRun();
    this.recent += bytes;
  }

  private endRun(): void {
    this.runs += flatten(this.recent);
    this.recent = "";
  }

  private admit(bytes: ByteString, source: RString): void {
    if (this.encoding === null && (source.isAscii || (source.isUtf8 && source.sharesEncoding(this.subject)))) {
      this.surplus += source.isAscii
        ? 0
        : sizeOf(bytes) === source.byteLength
          ? source.surplus
          : countContinuations(bytes);
      return;
    }
    const { encoding } = source;
    const own = (this.encoding ??= this.subject.encoding);
    const fits = encoding === own || (encoding.asciiCompatible && own.asciiCompatible && isAscii(bytes));
    if (!fits) this.encoding = commonEncoding(new RString(this.runs + this.recent, own), new RString(bytes, encoding));
  }
}

/** Literal bytes, a group by number or name, or another part of the match. */
type Piece = ByteString | number | { readonly name: ByteString } | { readonly part: "before" | "after" | "lastGroup" };

export type Template = readonly Piece[];

/** The replacement of `sub` and `gsub` with its backslash sequences read, or null if it has none. */
export function templateOf(source: RString, regexp: RRegexp | null): Template | null {
  const { bytes } = source;
  if (indexIn(bytes, "\\", 0) < 0) return null;
  const hasNames = namesOf(regexp).size > 0;
  return source.isUtf8 ? recentTemplates[Number(hasNames)].get(bytes) : parseTemplate(bytes, source.encoding, hasNames);
}

export function expandTemplate(
  template: Template,
  source: RString,
  regexp: RRegexp | null,
  match: Match,
  output: Output,
): void {
  for (let index = 0; index < template.length; index++) {
    const piece = template[index];
    if (typeof piece === "string") output.add(piece, source);
    else
      output.add((typeof piece === "number" ? match.group(piece) : textOf(piece, regexp, match)) ?? "", output.subject);
  }
}

function textOf(piece: Exclude<Piece, string | number>, regexp: RRegexp | null, match: Match): ByteString | undefined {
  if ("name" in piece) return match.group(namedGroup(regexp, match, piece.name));
  if (piece.part !== "lastGroup")
    return piece.part === "before" ? match.subject.slice(0, match.start) : match.subject.slice(match.end);
  let index = (regexp?.pattern.groupCount ?? 1) - 1;
  while (index > 0 && match.group(index) === undefined) index--;
  return index === 0 ? undefined : match.group(index);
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
