import type { Encoding } from "../encoding/encoding.ts";
import { type ByteString, byteOf } from "../encoding/text.ts";
import { utf8LengthFor } from "../encoding/utf8.ts";
import { byteTable, type CharSet } from "./char-set.ts";

/**
 * The matcher's instructions. Each takes `WIDTH` words: the opcode, then the operands named here.
 * `memo` numbers a row of the table of known failures, or is -1.
 */
export const enum Op {
  /** byte */
  Byte,
  /** index into `strings` */
  Bytes,
  /** index into `sets` */
  Set,
  /** set, min, max, memo: a greedy repeat of one character, which needs one frame however long it gets */
  Run,
  /** A Run that nothing shorter could help, because what follows never starts with one of its characters */
  WholeRun,
  /** set: in a lazy loop, passes over the one-byte members before which its exit would fail at once */
  Skip,
  /** second, guard, first, memo: tries `first` and then `second`; skips `first` unless `guards[guard]` has the next byte */
  Split,
  /** target */
  Jump,
  LineStart,
  LineEnd,
  Start,
  End,
  EndOfLastLine,
  SearchStart,
  /** set, negated */
  Boundary,
  Grapheme,
  /** count: steps back over that many characters */
  Back,
  /** register: stores the position */
  Save,
  /** register, value */
  Store,
  /** register of the group: turns its pending start and the position into a capture */
  Close,
  /** register: stores where its own frame is, and the position in that frame */
  Mark,
  /** register, rewinds: gives up every choice made since the mark, and maybe returns to its position */
  Cut,
  /** register, exit, watchesCaptures: leaves a loop whose round since the mark changed nothing */
  ExitIfEmpty,
  /** register, min, max, exit: enters the body two instructions on, leaves, or falls into the Split that chooses */
  Count,
  /** register */
  Increment,
  /** index into `lists`, fold, hasLevel, level */
  Backref,
  /** index into `lists`, otherwise */
  IfMatched,
  /** target, index into `lists` of the registers that the callee changes */
  Call,
  Return,
  /** register: the absent operator may not reach this position */
  Limit,
  /** register */
  WithinLimit,
  Fail,
  Match,
}

export const WIDTH = 5;
export const UNBOUNDED = 0x3fffffff;

/** Group `n` owns three registers from `GROUP_WIDTH * n`: its start, its end, and a start that awaits its end. */
export const GROUP_WIDTH = 3;
export const PENDING = 2;

/** A set, with the answers for characters beyond its byte table remembered. */
export class CompiledSet {
  readonly table: Uint8Array;
  private readonly answers = new Map<number, boolean>();
  private readonly hasAllOthers: boolean;
  private twoByteAnswers: Int8Array | null = null;

  constructor(
    private readonly set: CharSet,
    private readonly encoding: Encoding,
  ) {
    this.table = byteTable(set, encoding);
    this.hasAllOthers = encoding.utf8 && set.beyondAscii(encoding) === "all";
  }

  /** The length of the character at `offset` if it is a member, and otherwise zero. */
  measure(subject: ByteString, offset: number): number {
    const lead = byteOf(subject, offset);
    if (!this.encoding.utf8 || lead < 0xc2) return this.lookUp(subject, offset);
    if (this.hasAllOthers) return utf8LengthFor(lead);
    if (lead >= 0xe0) return this.lookUp(subject, offset);
    const known = (this.twoByteAnswers ??= new Int8Array(0x800).fill(-1));
    const code = ((lead & 0x1f) << 6) | (byteOf(subject, offset + 1) & 0x3f);
    return known[code] >= 0 ? known[code] : (known[code] = this.lookUp(subject, offset));
  }

  private lookUp(subject: ByteString, offset: number): number {
    const { scheme } = this.encoding;
    const length = scheme.measure(subject, offset);
    if (length <= 0) return 0;
    const code = scheme.decode(subject, offset, length);
    let answer = this.answers.get(code);
    if (answer === undefined) this.answers.set(code, (answer = this.set.has(code, this.encoding)));
    return answer ? length : 0;
  }
}

/** A pattern compiled for subjects in one encoding. */
export interface Program {
  readonly encoding: Encoding;
  readonly code: Int32Array;
  readonly strings: readonly ByteString[];
  readonly sets: readonly CompiledSet[];
  readonly guards: readonly Uint8Array[];
  /** For each Run and Skip, by address over `WIDTH`: the bytes that can start what follows its loop. */
  readonly followers: readonly Uint8Array[];
  readonly lists: readonly (readonly number[])[];
  readonly groupCount: number;
  readonly registerCount: number;
  readonly memoCount: number;
  /** The bytes that can start a match before the end of the subject. */
  readonly startBytes: Uint8Array;
  /** What every match starts with. It may be empty. */
  readonly prefix: ByteString;
  /** The set of an unbounded Run that opens the pattern. If an attempt fails, so would any that starts inside that run. */
  readonly leadingRun: CompiledSet | null;
}
