import { sliceOf } from "../../encoding/text.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError } from "../../object/errors.ts";
import { RRegexp } from "../../object/regexp.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { commonEncoding, type RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { engineFor, finding, type Found, isFinished, knownEngine, type Needle } from "../../core/regexp/search.ts";
import { indexOf, holdsAt } from "../../core/string/search.ts";
import type { Engine } from "../../regexp/engine.ts";
import { type Match, plainMatch } from "../../regexp/match.ts";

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
  match: Match | null = null;
  /** Where the subject of `match` starts in the String. */
  base: number = 0;
  regexp: RRegexp | null = null;
  /** Whether `\A` means the start of the String rather than the pointer. */
  fixedAnchor: boolean = false;

  get string(): RString {
    if (this.source === null) throw argumentError("uninitialized StringScanner object");
    return this.source;
  }

  get restSize(): number {
    return Math.max(0, this.string.byteLength - this.position);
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
    this.base = this.previous = this.position;
    this.match = plainMatch(this.string.byteSlice(this.base, (this.position += length)), 0, length);
    return this.group(0);
  }

  scan(needle: Needle, mode: ScanMode): Outcome {
    const { string, position } = this;
    if (!(needle instanceof RRegexp)) return this.scanText(needle, mode);
    const engine = mode.anchored && !string.isInPieces ? knownEngine(needle, string) : null;
    if (engine !== null && engine.isRuledOut(string.bytes, position)) return this.miss(needle);
    if (position > string.byteLength) return this.miss(null);
    return this.scanPattern(needle, engine ?? engineFor(needle, string), mode);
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
