import type { Encoding } from "../encoding/encoding.ts";
import { type ByteString, byteOf, indexIn, sizeOf, flatten } from "../encoding/text.ts";
import { compile } from "./compiler.ts";
import { worstCaseSteps } from "./cost.ts";
import { ANY_BYTE, FirstBytes, maskToTable, requiredSign } from "./first-bytes.ts";
import { Match, type Rematcher } from "./match.ts";
import { Matcher } from "./matcher.ts";
import type { Program } from "./program.ts";
import { translate } from "./translate.ts";
import { beginsWith, type Tree } from "./tree.ts";

/** V8 cannot be interrupted, so it gets a search only if the worst case is this many steps, plus some for each byte. */
const NATIVE_STEPS = 2 ** 25;
const NATIVE_STEPS_PER_BYTE = 256;
/** V8 compiles a longer source too slowly, or not at all. */
const MAX_NATIVE_SOURCE = 100_000;
/** The matcher pauses after this many steps, which take well under a millisecond. */
const SLICE = 20_000;
const LONGEST_LINE = 4096;
const USES_BEFORE_TABLE = 50;

/** A search that has used up its steps. */
export class PausedSearch {
  constructor(
    private readonly matcher: Matcher,
    private readonly subject: ByteString,
  ) {}

  resume(): SearchResult {
    const outcome = this.matcher.run(SLICE);
    return outcome === "paused" ? this : outcome === "found" ? matchOf(this.matcher, this.subject) : null;
  }
}

export type SearchResult = Match | null | PausedSearch;

function matchOf(matcher: Matcher, subject: ByteString): Match {
  const offsets = matcher.offsets();
  return new Match(subject, offsets[0], offsets[1], null, offsets, null);
}

function verdictOf(result: SearchResult): boolean | PausedSearch {
  return result instanceof PausedSearch ? result : result !== null;
}

/** One way of running a translation on V8, and the subject lengths for which that is known to be safe or not. */
class NativeMode {
  regexp: RegExp | null = null;
  safeUpTo = -1;
  unsafeFrom = Infinity;

  constructor(readonly flags: "g" | "y") {}
}

/** Matches one pattern against valid subjects in one encoding, on V8 where it can and otherwise on the Matcher. */
export class Engine implements Rematcher {
  private readonly firstBytes: FirstBytes;
  private readonly source: string | null;
  private readonly searching = new NativeMode("g");
  private readonly sticky = new NativeMode("y");
  private withIndices: RegExp | null = null;
  private program: Program | null = null;
  private idleMatcher: Matcher | null = null;
  /** A match can start only where the search does. */
  private readonly anchored: boolean;
  private readonly startsLine: boolean;
  private readonly sign: ByteString;
  /** For each byte, zero if no match can start with it. It is made when a pattern has been used a few times. */
  private starts: Uint8Array | null = null;
  private uses: number = 0;
  /** What a search has found in each subject of one byte. */
  private ofOneByte: (Match | null | undefined)[] | null = null;

  constructor(
    private readonly tree: Tree,
    private readonly encoding: Encoding,
  ) {
    this.firstBytes = new FirstBytes(encoding);
    this.anchored = beginsWith(tree.root, "start") || beginsWith(tree.root, "searchStart");
    this.startsLine = beginsWith(tree.root, "lineStart");
    this.sign = requiredSign(tree.root);
    const startsAnywhere = encoding.utf8 && (this.firstBytes.of(tree.root, ANY_BYTE) & (1n << 0x80n)) !== 0n;
    const source = translate(tree.root, encoding, startsAnywhere);
    this.source = source !== null && source.length <= MAX_NATIVE_SOURCE ? source : null;
  }

  /** The first match that starts at or after `from`. */
  search(subject: ByteString, from: number): SearchResult {
    return sizeOf(subject) === 1 && from === 0 ? this.searchByte(subject) : this.searchAfresh(subject, from);
  }

  /** A lexer asks about one character at a time. */
  private searchByte(subject: ByteString): SearchResult {
    const known = (this.ofOneByte ??= Array<Match | null | undefined>(256).fill(undefined));
    const byte = byteOf(subject, 0);
    if (known[byte] !== undefined) return known[byte];
    const result = this.searchAfresh(subject, 0);
    return result instanceof PausedSearch ? result : (known[byte] = result);
  }

  private searchAfresh(subject: ByteString, from: number): SearchResult {
    const isPinned = this.isPinned(subject, from);
    if (isPinned ? this.isRuledOut(subject, from) : this.lacksSign(subject, from)) return null;
    const mode = isPinned ? this.sticky : this.searching;
    const regexp = this.native(mode, sizeOf(subject) - from);
    if (regexp !== null) {
      try {
        regexp.lastIndex = from;
        const texts = regexp.exec(flatten(subject));
        return texts === null ? null : new Match(subject, texts.index, regexp.lastIndex, texts, null, this);
      } catch {
        this.giveUp(mode, subject.length - from);
      }
    }
    return this.backtrack(subject, from, isPinned ? from : subject.length);
  }

  /** Whether a match can start only at `from`. With `^` that is so in a subject of one line, as most are. */
  private isPinned(subject: ByteString, from: number): boolean {
    if (!this.startsLine) return this.anchored;
    const newline = sizeOf(subject) - from > LONGEST_LINE ? 0 : indexIn(subject, "\n", from);
    return newline < 0 || newline === sizeOf(subject) - 1;
  }

  /** Like `search`, for a caller that needs no match. */
  test(subject: ByteString, from: number): boolean | PausedSearch {
    if (sizeOf(subject) === 1 && from === 0) return verdictOf(this.searchByte(subject));
    const isPinned = this.isPinned(subject, from);
    return (isPinned ? this.isRuledOut(subject, from) : this.lacksSign(subject, from))
      ? false
      : this.testIn(isPinned ? this.sticky : this.searching, subject, from);
  }

  /** Whether no match can start at `at`. A `case` or a lexer tries many patterns, and one byte rules out most. */
  isRuledOut(subject: ByteString, at: number): boolean {
    const starts = this.starts ?? this.learnStarts();
    return starts !== null && at < sizeOf(subject) && starts[byteOf(subject, at)] === 0;
  }

  /** Most of a chain of substitutions find nothing. Only a first search asks, so that dense matches do not pay. */
  private lacksSign(subject: ByteString, from: number): boolean {
    return from === 0 && this.sign !== "" && indexIn(subject, this.sign, 0) < 0;
  }

  private learnStarts(): Uint8Array | null {
    if (++this.uses < USES_BEFORE_TABLE) return null;
    return (this.starts = maskToTable(this.firstBytes.of(this.tree.root, ANY_BYTE)));
  }

  private testIn(mode: NativeMode, subject: ByteString, from: number): boolean | PausedSearch {
    const regexp = this.native(mode, sizeOf(subject) - from);
    if (regexp !== null) {
      try {
        regexp.lastIndex = from;
        return regexp.test(flatten(subject));
      } catch {
        this.giveUp(mode, subject.length - from);
      }
    }
    return verdictOf(this.search(subject, from));
  }

  /** The match that starts exactly at `at`. */
  matchAt(subject: ByteString, at: number): SearchResult {
    const end = this.endOfMatchAt(subject, at);
    if (end === undefined) return this.backtrack(subject, at, at);
    return end < 0 ? null : new Match(subject, at, end, null, null, this);
  }

  /** Where that match ends, or -1 if there is none. Undefined if only `matchAt` can tell. */
  endOfMatchAt(subject: ByteString, at: number): number | undefined {
    const regexp = this.native(this.sticky, sizeOf(subject) - at);
    if (regexp === null) return undefined;
    try {
      regexp.lastIndex = at;
      return regexp.test(flatten(subject)) ? regexp.lastIndex : -1;
    } catch {
      this.giveUp(this.sticky, subject.length - at);
      return undefined;
    }
  }

  /** The last match that starts at or before `from`. */
  searchBackward(subject: ByteString, from: number): SearchResult {
    return this.backtrack(subject, from, 0);
  }

  textsAt(subject: ByteString, start: number): readonly (ByteString | undefined)[] {
    const regexp = this.sticky.regexp!;
    regexp.lastIndex = start;
    return regexp.exec(subject)!;
  }

  offsetsAt(subject: ByteString, start: number): readonly number[] {
    const regexp = (this.withIndices ??= new RegExp(this.source!, "dy"));
    regexp.lastIndex = start;
    const offsets: number[] = [];
    for (const bounds of regexp.exec(subject)!.indices!) offsets.push(bounds?.[0] ?? -1, bounds?.[1] ?? -1);
    return offsets;
  }

  /** Runs the Matcher on each start from `from` to `lastStart`. */
  backtrack(subject: ByteString, from: number, lastStart: number): SearchResult {
    const matcher =
      this.idleMatcher ?? new Matcher((this.program ??= compile(this.tree, this.encoding, this.firstBytes)));
    this.idleMatcher = null;
    matcher.begin(subject, from, lastStart);
    const outcome = matcher.run(SLICE);
    if (outcome === "paused") return new PausedSearch(matcher, subject);
    this.idleMatcher = matcher;
    return outcome === "found" ? matchOf(matcher, subject) : null;
  }

  private native(mode: NativeMode, length: number): RegExp | null {
    if (length <= mode.safeUpTo) return mode.regexp;
    return length >= mode.unsafeFrom ? null : this.assess(mode, length);
  }

  /** Decides for all the lengths up to the next power of two. */
  private assess(mode: NativeMode, length: number): RegExp | null {
    const bound = Math.max(128, 2 ** (32 - Math.clz32(length)));
    const anchored = this.anchored || mode.flags === "y";
    const steps = this.source === null ? Infinity : worstCaseSteps(this.tree.root, this.firstBytes, bound, anchored);
    if (!(steps <= NATIVE_STEPS + NATIVE_STEPS_PER_BYTE * bound)) {
      this.giveUp(mode, bound === 128 ? 0 : bound / 2);
      return null;
    }
    mode.safeUpTo = Math.min(bound, mode.unsafeFrom) - 1;
    return (mode.regexp ??= new RegExp(this.source!, mode.flags));
  }

  /** Also called when V8 throws, which it does if its own stack overflows. */
  private giveUp(mode: NativeMode, length: number): void {
    mode.unsafeFrom = length;
    mode.safeUpTo = Math.min(mode.safeUpTo, length - 1);
  }
}
