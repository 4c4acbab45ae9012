import { BINARY, UTF_8 } from "../../encoding/encoding.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import { typeName } from "../../object/describe.ts";
import { rubyError, runtimeError, typeError } from "../../object/errors.ts";
import { RMatchData, RRegexp } from "../../object/regexp.ts";
import { type Outcome, type Task, settle } from "../../object/result.ts";
import { Traits, isValidUtf8 } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { type Engine, PausedSearch, type SearchResult } from "../../regexp/engine.ts";
import { Match, plainMatch } from "../../regexp/match.ts";
import { FIXEDENCODING, NOENCODING, PatternError } from "../../regexp/tree.ts";
import { scheduler } from "../../scheduler/current.ts";
import { tryString } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { pollOnReturn } from "../../vm/unwind.ts";
import { warn } from "../../vm/warnings.ts";
import { compatibilityError, invalidBytesError } from "../string/characters.ts";
import { indexOf } from "../string/search.ts";

/** What `gsub`, `scan` and their kin look for. */
export type Needle = RRegexp | RString;

export type Found = Match | null;

/** Nearly every search ends at once. One that does not goes on as a Task, so that it can be interrupted. */
export type Finding = Found | Task<Found>;

export const matchDataShape = perVM(() => instanceShapeOf(classNamed("MatchData")));

/** `Regexp.timeout`, in seconds. */
export const settings = perVM((): { timeout: number | null } => ({ timeout: null }));

export function acceptNeedle(value: Value): Needle | undefined {
  return value instanceof RRegexp || value instanceof RString ? value : undefined;
}

export function* toNeedle(value: Value): Task<Needle> {
  const needle = acceptNeedle(value) ?? (yield* tryString(value));
  if (needle === null) throw typeError(`wrong argument type ${typeName(value)} (expected Regexp)`);
  return needle;
}

export const needleParameter = param.converted(acceptNeedle, toNeedle);

/** Null unless the Regexp has been matched against such a String before, with nothing to say about it. */
export function knownEngine(regexp: RRegexp, string: RString): Engine | null {
  const traits = string.scanned();
  return (traits & Traits.Ascii) !== 0 ? regexp.asciiEngine : isValidUtf8(traits) ? regexp.utf8Engine : null;
}

/** Raises unless the Regexp can be matched against the String. */
export function engineFor(regexp: RRegexp, string: RString): Engine {
  if (string.isAscii && regexp.encoding.asciiCompatible) return (regexp.asciiEngine = regexp.pattern.asciiEngine);
  const engine = otherEngineFor(regexp, string);
  if (string.encoding === UTF_8 && !isHistorical(regexp, string)) regexp.utf8Engine = engine;
  return engine;
}

function otherEngineFor(regexp: RRegexp, string: RString): Engine {
  const { encoding } = string;
  if (!string.isValid) throw invalidBytesError(encoding);
  const { pattern } = regexp;
  if (encoding !== regexp.encoding && (!encoding.asciiCompatible || (regexp.options & FIXEDENCODING) !== 0)) {
    const names = `${regexp.encoding.displayName} regexp with ${encoding.displayName} string`;
    throw compatibilityError(`incompatible encoding regexp match (${names})`);
  }
  return pattern.engineFor(encoding);
}

export function isHistorical(regexp: RRegexp, string: RString): boolean {
  return (regexp.options & NOENCODING) !== 0 && !string.isAscii && string.encoding !== BINARY;
}

export function finding(regexp: RRegexp, string: RString, result: SearchResult): Finding {
  const isOver = result === null || result instanceof Match;
  return isOver && !isHistorical(regexp, string) ? result : finish(regexp, string, result);
}

function* finish(regexp: RRegexp, string: RString, result: SearchResult): Task<Found> {
  if (isHistorical(regexp, string))
    yield* warn(`historical binary regexp match /.../n against ${string.encoding.name} string`);
  const { clock } = scheduler();
  const deadline = clock.now() + 1000 * (regexp.timeout ?? settings().timeout ?? Infinity);
  while (result instanceof PausedSearch) {
    if (clock.now() > deadline) throw rubyError("Regexp::TimeoutError", "regexp match timeout");
    yield pollOnReturn(null, null);
    try {
      result = result.resume();
    } catch (thrown) {
      throw thrown instanceof PatternError ? rubyError("RegexpError", thrown.message) : thrown;
    }
  }
  return result;
}

export function isFinished(search: Finding): search is Found {
  return search === null || search instanceof Match;
}

/** The first match at or after the byte `from`, which may be beyond the end. */
export function find(needle: Needle, string: RString, from: number): Finding {
  if (from > string.byteLength) return null;
  const engine = needle instanceof RRegexp ? knownEngine(needle, string) : null;
  if (engine === null) return findOther(needle, string, from);
  const result = engine.search(string.bytes, from);
  return result === null || result instanceof Match ? result : finish(needle as RRegexp, string, result);
}

function findOther(needle: Needle, string: RString, from: number): Finding {
  if (needle instanceof RRegexp) return finding(needle, string, engineFor(needle, string).search(string.bytes, from));
  return stringMatch(needle, string, indexOf(string, needle, from));
}

export function stringMatch(needle: RString, string: RString, start: number): Found {
  return start < 0 ? null : plainMatch(string.bytes, start, start + needle.byteLength);
}

/** Where to look after this match. An empty one must not be found again. */
export function resumeAfter({ start, end, subject }: Match, string: RString): number {
  if (end > start) return end;
  return end + (end < subject.length && !string.isSingleByte ? string.encoding.charLengthAt(subject, end) : 1);
}

export function matchDataOf(needle: Needle, string: RString, found: Found): RMatchData | null {
  return found && new RMatchData(matchDataShape(), needle instanceof RRegexp ? needle : null, string, found);
}

/** Sets `$~` from a search, and then goes on with it. */
export function recording(
  needle: Needle,
  string: RString,
  search: Finding,
  cell: Cell,
  then: (data: RMatchData | null) => Outcome,
): Outcome {
  if (!isFinished(search)) return recordLater(needle, string, search, cell, then);
  return then((cell.lastMatch = matchDataOf(needle, string, search)));
}

function* recordLater(
  needle: Needle,
  string: RString,
  search: Task<Found>,
  cell: Cell,
  then: (data: RMatchData | null) => Outcome,
): Task {
  // Another thread may change the String while the search is paused.
  const snapshot = string.copy();
  return yield* settle(recording(needle, snapshot, yield* search, cell, then));
}

/** The byte at which a character position lies, counting from the end if it is negative; -1 if it is outside. */
export function byteOfPosition(string: RString, position: number): number {
  if (position === 0) return 0;
  const length = string.length;
  if (position > length || position < -length) return -1;
  return string.byteOffset(position < 0 ? position + length : position);
}

/** The character position of a match, as `=~` gives it. */
export function positionOf(data: RMatchData | null): number | null {
  return data && data.subject.charIndex(data.match.start);
}

/** A block may not resize the String that is being searched. */
export function checkUnchanged(string: RString, snapshot: RString): void {
  if (string.byteLength !== snapshot.byteLength) throw runtimeError("string modified");
}
