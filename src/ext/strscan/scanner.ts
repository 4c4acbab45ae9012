import { type ByteString, sizeOf, sliceOf } from "../../encoding/text.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import { RRegexp } from "../../object/regexp.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { commonEncoding, type RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { engineFor, finding, type Found, isFinished, knownEngine, type Needle } from "../../core/regexp/search.ts";
import { indexOf, holdsAt } from "../../core/string/search.ts";
import type { Engine } from "../../regexp/engine.ts";
import { Match, plainMatch } from "../../regexp/match.ts";

/** What a scanning method gives: the text from the pointer to the end of the match, or its length. */
export interface ScanMode {
  readonly advances: boolean;
  readonly givesText: boolean;
  readonly anchored: boolean;
}

/** While text is being appended, a rest this short is copied out in place of the whole String. */
const SHORT_REST = 4096;

export class RScanner extends RBasic {
  source: RString | null = null;
  /** In bytes. */
  position: number = 0;
  /** Where the pointer was before the last match. */
  previous: number = 0;
  /** Where the subject of `match` starts in the String. */
  base: number = 0;
  regexp: RRegexp | null = null;
  /** Whether `\A` means the start of the String rather than the pointer. */
  fixedAnchor: boolean = false;
  /** Undefined for a match from `previous` to `end` of `subject` that nobody has asked about, as is so of most. */
  private found: Match | null | undefined = null;
  private subject: ByteString = "";
  private end: number = 0;
  private engine: Engine | null = null;

  get match(): Match | null {
    if (this.found !== undefined) return this.found;
    return (this.found = new Match(this.subject, this.previous, this.end, null, null, this.engine));
  }

  set match(match: Match | null) {
    this.found = match;
  }

  get string(): RString {
    if (this.source === null) throw argumentError("uninitialized StringScanner object");
    return this.source;
  }

  get restSize(): number {
    const size = this.string.byteLength - this.position;
    return size > 0 ? size : 0;
  }

  /** Null if the String has become too short. */
  slice(start: number, end: number): RString | null {
    const { byteLength } = this.string;
    return start > byteLength ? null : this.string.substring(start, Math.min(end, byteLength));
  }

  group(index: number): RString | null {
    const bytes = this.match?.group(index);
    return bytes === undefined ? null : this.string.derive(bytes);
  }

  moveTo(position: number): void {
    this.position = position;
    this.match = this.regexp = null;
  }

  /** Matches the next `length` bytes, whatever they are. */
  take(length: number): RString | null {
    this.moveTo(this.position);
    if (length === 0 || length > this.restSize) return null;
    const { string, position } = this;
    const subject = string.wholeBytes;
    if (subject !== null) {
      this.note(subject, position + length, null);
      return string.derive(sliceOf(subject, position, (this.position += length)));
    }
    this.base = this.previous = this.position;
    this.match = plainMatch(this.string.byteSlice(this.base, (this.position += length)), 0, length);
    return this.group(0);
  }

  /** The usual case of `scan` and its kin, with a Regexp that has been used before and a String at rest. */
  scan(needle: Needle, mode: ScanMode): Outcome {
    const { source, position } = this;
    if (source === null || !(needle instanceof RRegexp) || !mode.anchored) return this.scanAnyhow(needle, mode);
    const engine = knownEngine(needle, source);
    const subject = source.wholeBytes;
    if (engine === null || subject === null || position > sizeOf(subject)) return this.scanAnyhow(needle, mode);
    return engine.isRuledOut(subject, position) ? this.miss(needle) : this.scanHere(needle, engine, subject, mode);
  }

  private scanHere(regexp: RRegexp, engine: Engine, subject: ByteString, mode: ScanMode): Outcome {
    const end = regexp.pattern.looksBack ? undefined : engine.endOfMatchAt(subject, this.position);
    if (end === undefined) return this.scanPattern(regexp, engine, mode);
    return end < 0 ? this.miss(regexp) : this.accept(subject, end, regexp, engine, mode);
  }

  private accept(
    subject: ByteString,
    end: number,
    regexp: RRegexp | null,
    engine: Engine | null,
    mode: ScanMode,
  ): Value {
    const { position } = this;
    this.regexp = regexp;
    this.note(subject, end, engine);
    if (mode.advances) this.position = end;
    return mode.givesText ? this.source!.derive(sliceOf(subject, position, end)) : end - position;
  }

  private note(subject: ByteString, end: number, engine: Engine | null): void {
    this.found = undefined;
    this.subject = subject;
    this.engine = engine;
    this.previous = this.position;
    this.end = end;
    this.base = 0;
  }

  private scanAnyhow(needle: Needle, mode: ScanMode): Outcome {
    const { string, position } = this;
    if (!(needle instanceof RRegexp)) return this.scanText(needle, mode);
    if (position > string.byteLength) return this.miss(null);
    return this.scanPattern(needle, knownEngine(needle, string) ?? engineFor(needle, string), mode);
  }

  private miss(regexp: RRegexp | null): null {
    this.regexp = regexp;
    return (this.match = null);
  }

  private scanText(text: RString, mode: ScanMode): Value {
    const { string, position } = this;
    if (position > string.byteLength) return this.miss(null);
    commonEncoding(string, text);
    const isHere = mode.anchored && text.byteLength <= this.restSize && holdsAt(string, text.bytes, position);
    const start = isHere ? position : mode.anchored ? -1 : indexOf(string, text, position);
    if (start < 0) return this.miss(null);
    const subject = isHere ? string.wholeBytes : null;
    if (subject !== null) return this.accept(subject, position + text.byteLength, null, null, mode);
    const passed = string.byteSlice(position, start + text.byteLength);
    return this.record(plainMatch(passed, start - position, passed.length), null, position, mode);
  }

  private scanPattern(regexp: RRegexp, engine: Engine, mode: ScanMode): Outcome {
    const { string, position } = this;
    // Only a pattern that looks back can tell that the text before the pointer is hidden from it.
    const hides = regexp.pattern.looksBack ? !this.fixedAnchor : string.isInPieces && this.restSize <= SHORT_REST;
    const base = hides ? position : 0;
    const subject = base === 0 ? string.bytes : string.byteSlice(base, string.byteLength);
    const result = mode.anchored ? engine.matchAt(subject, position - base) : engine.search(subject, position - base);
    const search = finding(regexp, string, result);
    return isFinished(search) ? this.record(search, regexp, base, mode) : this.recordLater(search, regexp, base, mode);
  }

  private *recordLater(search: Task<Found>, regexp: RRegexp, base: number, mode: ScanMode): Task {
    return this.record(yield* search, regexp, base, mode);
  }

  private record(match: Found, regexp: RRegexp | null, base: number, mode: ScanMode): Value {
    this.match = match;
    this.regexp = regexp;
    if (match === null) return null;
    const start = (this.previous = this.position);
    this.base = base;
    if (mode.advances) this.position = base + match.end;
    return mode.givesText
      ? this.string.derive(sliceOf(match.subject, start - base, match.end))
      : base + match.end - start;
  }
}
