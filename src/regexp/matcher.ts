import { graphemeEnd } from "../encoding/grapheme.ts";
import { type ByteString, byteOf } from "../encoding/text.ts";
import { MAYBE } from "./char-set.ts";
import { captureAtLevel, captureChange, FRAME, type History, push, REMEMBER, RESTORE } from "./frames.ts";
import { type CompiledSet, GROUP_WIDTH, Op, PENDING, type Program, UNBOUNDED, WIDTH } from "./program.ts";
import { isNewline, measure, previous, repetitionEnd } from "./subject.ts";
import { PatternError } from "./tree.ts";

export type Outcome = "found" | "missed" | "paused";

/** Beyond this many starts, a search for a pattern's prefix beats a loop over them. */
const FAR = 16;
const INITIAL_STACK = 64 * FRAME;
const KEPT_STACK = 16_384 * FRAME;
/** In words: 768 MiB. */
const MAX_STACK = 2 ** 26 * FRAME;
/** In bits: 256 MiB. A search that would need more goes on without remembering failures. */
const MAX_MEMO = 2 ** 31;

/**
 * A backtracking matcher whose whole state is in this object, so that a search can pause and resume.
 * Once a search has taken more steps than it would cost to clear a table with one bit for each choice and
 * position, it starts to record its failures there and never repeats one, which makes it linear.
 */
export class Matcher {
  private subject: ByteString = "";
  private origin = 0;
  private lastStart = 0;
  /** Where the current attempt began. */
  private start = 0;
  /** The instruction to resume at, or -1 to begin an attempt. */
  private pc = -1;
  private position = 0;
  private top = 0;
  private stack = new Int32Array(INITIAL_STACK);
  private readonly registers: Int32Array;
  /** The frame of the innermost Call that has not returned. */
  private caller = -1;
  private memo: Uint8Array | null = null;
  private stepsBeforeMemo = 0;

  constructor(private readonly program: Program) {
    this.registers = new Int32Array(program.registerCount);
  }

  /** Prepares to try each start from `origin` to `lastStart`, which may lie on either side of it. */
  begin(subject: ByteString, origin: number, lastStart: number): void {
    this.subject = subject;
    this.start = this.origin = origin;
    this.lastStart = lastStart;
    this.pc = this.caller = -1;
    this.top = 0;
    const registers = this.registers;
    for (let i = 0; i < registers.length; i++) registers[i] = -1;
    const bits = this.program.memoCount * (subject.length + 1);
    this.stepsBeforeMemo = bits === 0 || bits > MAX_MEMO ? Infinity : bits / 8;
  }

  /** The start and the end of each group in the match just found. */
  offsets(): number[] {
    const { registers, position } = this;
    const offsets = [registers[0] < 0 ? this.start : Math.min(registers[0], position), position];
    for (let group = 1; group < this.program.groupCount; group++) {
      offsets.push(registers[group * GROUP_WIDTH], registers[group * GROUP_WIDTH + 1]);
    }
    return offsets;
  }

  /** Goes on for about `steps` steps. Throws a PatternError if the stack outgrows its limit. */
  run(steps: number): Outcome {
    const outcome = this.execute(steps);
    if (outcome !== "paused") {
      this.memo = null;
      this.subject = "";
      if (this.stack.length > KEPT_STACK) this.stack = new Int32Array(INITIAL_STACK);
    } else if (this.memo === null && (this.stepsBeforeMemo -= steps) <= 0) {
      this.memo = new Uint8Array(Math.ceil((this.program.memoCount * (this.subject.length + 1)) / 8));
    }
    return outcome;
  }

  // One function holds both directions so that V8 keeps the machine's state in registers.
  private execute(steps: number): Outcome {
    const { subject, registers, memo, program } = this;
    const { code, sets, guards, followers, encoding } = program;
    const length = subject.length;
    const row = length + 1;
    let { pc, position, top, stack } = this;
    if (pc < 0) {
      if (!this.seekStart()) return "missed";
      pc = 0;
      position = this.start;
    }

    machine: for (;;) {
      if (--steps < 0) {
        this.pc = pc;
        this.position = position;
        this.top = top;
        return "paused";
      }
      if (top + 2 * FRAME > stack.length) stack = this.grow(top + 2 * FRAME);
      const a = code[pc + 1];

      // An instruction that succeeds continues the loop, and one that fails leaves the switch.
      switch (code[pc] as Op) {
        case Op.Byte:
          if (position >= length || byteOf(subject, position) !== a) break;
          position++;
          pc += WIDTH;
          continue;
        case Op.Bytes: {
          const bytes = program.strings[a];
          if (position + bytes.length > length) break;
          let i = 0;
          while (i < bytes.length && byteOf(subject, position + i) === bytes.charCodeAt(i)) i++;
          steps -= i;
          if (i < bytes.length) break;
          position += i;
          pc += WIDTH;
          continue;
        }
        case Op.Set: {
          const size = position < length ? measure(sets[a], subject, position) : 0;
          if (size === 0) break;
          position += size;
          pc += WIDTH;
          continue;
        }
        case Op.Run:
        case Op.WholeRun: {
          const set = sets[a];
          const table = set.table;
          const min = code[pc + 2];
          const max = code[pc + 3];
          const failures = memo === null || code[pc + 4] < 0 ? -1 : code[pc + 4] * row;
          // In an unbounded run, a known failure here implies one at every later place.
          const stopsEarly = failures >= 0 && max === UNBOUNDED;
          let count = 0;
          let shortest = position;
          while (count < max && position < length) {
            if (stopsEarly && count >= min && hasBit(memo!, failures + position)) break;
            let size = table[byteOf(subject, position)];
            if (size === MAYBE) size = set.measure(subject, position);
            if (size === 0) break;
            position += size;
            if (++count === min) shortest = position;
          }
          steps -= count;
          if (count < min) break;
          const mayShrink = position > shortest && (code[pc] as Op) === Op.Run;
          if (mayShrink || failures >= 0) top = push(stack, top, pc, shortest, position);
          if (failures >= 0 && hasBit(memo!, failures + position)) break;
          pc += WIDTH;
          continue;
        }
        case Op.Skip: {
          const table = sets[a].table;
          const follower = followers[pc / WIDTH];
          // Once failures are being remembered, each position has to pass through the Split.
          for (; memo === null && position < length; position++, steps--) {
            const byte = byteOf(subject, position);
            if (table[byte] !== 1 || follower[byte] !== 0) break;
          }
          pc += WIDTH;
          continue;
        }
        case Op.Split: {
          const viable = position >= length || guards[code[pc + 2]][byteOf(subject, position)] !== 0;
          if (memo !== null && code[pc + 4] >= 0) {
            if (hasBit(memo, code[pc + 4] * row + position)) break;
            top = push(stack, top, REMEMBER, code[pc + 4], position);
          }
          if (viable) top = push(stack, top, pc, position, 0);
          pc = viable ? code[pc + 3] : a;
          continue;
        }
        case Op.Jump:
          pc = a;
          continue;
        case Op.LineStart:
          if (position > 0 && (position === length || !isNewline(subject, position - encoding.minLength, encoding)))
            break;
          pc += WIDTH;
          continue;
        case Op.LineEnd:
          if (position < length && !isNewline(subject, position, encoding)) break;
          pc += WIDTH;
          continue;
        case Op.Start:
          if (position !== 0) break;
          pc += WIDTH;
          continue;
        case Op.End:
          if (position !== length) break;
          pc += WIDTH;
          continue;
        case Op.EndOfLastLine:
          if (position < length && (position + encoding.minLength < length || !isNewline(subject, position, encoding)))
            break;
          pc += WIDTH;
          continue;
        case Op.SearchStart:
          if (position !== this.origin) break;
          pc += WIDTH;
          continue;
        case Op.Boundary: {
          const before = position > 0 && measure(sets[a], subject, previous(subject, position, encoding)) > 0;
          const after = position < length && measure(sets[a], subject, position) > 0;
          if ((before === after) !== (code[pc + 2] === 1)) break;
          pc += WIDTH;
          continue;
        }
        case Op.Grapheme:
          if (position >= length) break;
          position = graphemeEnd(subject, position, encoding);
          pc += WIDTH;
          continue;
        case Op.Back: {
          let count = a;
          for (; count > 0 && position > 0; count--, steps--) position = previous(subject, position, encoding);
          if (count > 0) break;
          pc += WIDTH;
          continue;
        }
        case Op.Save:
          top = push(stack, top, RESTORE, a, registers[a]);
          registers[a] = position;
          pc += WIDTH;
          continue;
        case Op.Store:
        case Op.Increment:
          top = push(stack, top, RESTORE, a, registers[a]);
          registers[a] = (code[pc] as Op) === Op.Store ? code[pc + 2] : registers[a] + 1;
          pc += WIDTH;
          continue;
        case Op.Close:
          top = push(stack, top, pc, registers[a], registers[a + 1]);
          registers[a] = registers[a + PENDING];
          registers[a + 1] = position;
          registers[a + PENDING] = -1;
          pc += WIDTH;
          continue;
        case Op.Mark:
          top = push(stack, top, pc, position, registers[a]);
          registers[a] = top - FRAME;
          pc += WIDTH;
          continue;
        case Op.Cut:
          if (code[pc + 2] === 1) position = stack[registers[a] + 1];
          top = push(stack, top, pc, registers[a], 0);
          pc += WIDTH;
          continue;
        case Op.ExitIfEmpty: {
          const mark = registers[a];
          const empty = stack[mark + 1] === position;
          const change = !empty
            ? "progress"
            : code[pc + 3] === 1
              ? captureChange(this.history, mark, top, position)
              : "none";
          if (change === "moved") break;
          pc = change === "none" ? code[pc + 2] : pc + WIDTH;
          continue;
        }
        case Op.Count:
          pc = registers[a] < code[pc + 2] ? pc + 2 * WIDTH : registers[a] < code[pc + 3] ? pc + WIDTH : code[pc + 4];
          continue;
        case Op.Backref: {
          const end = this.backreferenceEnd(pc, top, position);
          if (end < 0) break;
          steps -= end - position;
          position = end;
          pc += WIDTH;
          continue;
        }
        case Op.IfMatched:
          pc = this.anyMatched(program.lists[a]) ? pc + WIDTH : code[pc + 2];
          continue;
        case Op.Call:
          top = this.call(pc, top);
          stack = this.stack;
          pc = a;
          continue;
        case Op.Return: {
          const call = stack[this.caller];
          top = this.return(pc, top);
          stack = this.stack;
          pc = call + WIDTH;
          continue;
        }
        case Op.Limit:
          registers[a] = Math.min(registers[a], position);
          break;
        case Op.WithinLimit:
          if (position >= registers[a]) break;
          pc += WIDTH;
          continue;
        case Op.Fail:
          break;
        case Op.Match:
          this.position = position;
          return "found";
      }

      // Choices in frames above `cut` have been given up, so those frames only undo.
      for (let cut = top; top > 0;) {
        top -= FRAME;
        pc = stack[top];
        const x = stack[top + 1];
        const y = stack[top + 2];
        if (pc < 0) {
          if (pc === RESTORE) registers[x] = y;
          else if (top < cut) setBit(memo!, x * row + y);
          continue;
        }
        switch (code[pc] as Op) {
          case Op.Split:
            if (top > cut) break;
            position = x;
            pc = code[pc + 1];
            continue machine;
          case Op.Run:
          case Op.WholeRun: {
            if (top > cut) break;
            const failures = memo === null || code[pc + 4] < 0 ? -1 : code[pc + 4] * row;
            const follower = followers[pc / WIDTH];
            for (position = y; ; steps--) {
              if (failures >= 0) setBit(memo!, failures + position);
              if (position <= x) break;
              position = previous(subject, position, encoding);
              if (follower[byteOf(subject, position)] === 0) continue;
              if (failures >= 0 && hasBit(memo!, failures + position)) continue;
              top = push(stack, top, pc, x, position);
              pc += WIDTH;
              continue machine;
            }
            break;
          }
          case Op.Close: {
            const group = code[pc + 1];
            registers[group + PENDING] = registers[group];
            registers[group] = x;
            registers[group + 1] = y;
            break;
          }
          case Op.Mark:
            registers[code[pc + 1]] = y;
            break;
          case Op.Cut:
            cut = Math.min(cut, x);
            break;
          default:
            this.caller = x;
        }
      }

      if (program.leadingRun !== null) this.skipRun(program.leadingRun);
      if (!this.advanceStart() || !this.seekStart()) return "missed";
      pc = 0;
      position = this.start;
    }
  }

  private skipRun(set: CompiledSet): void {
    const { subject, lastStart } = this;
    let start = this.start;
    for (let size; start < lastStart && (size = measure(set, subject, start)) > 0;) start += size;
    this.start = start;
  }

  private advanceStart(): boolean {
    const { subject, start, lastStart } = this;
    const encoding = this.program.encoding;
    if (this.origin > lastStart ? start <= lastStart : start >= lastStart) return false;
    if (this.origin > lastStart) this.start = previous(subject, start, encoding);
    else this.start += encoding.singleByte ? 1 : encoding.charLengthAt(subject, start);
    return true;
  }

  /** Passes over the starts whose first byte rules out a match. */
  private seekStart(): boolean {
    const subject = this.subject;
    const { startBytes, prefix, encoding } = this.program;
    if (prefix.length > 0 && this.lastStart - this.start > FAR) {
      const found = subject.indexOf(prefix, this.start);
      if (found < 0 || found > this.lastStart) return false;
      this.start = found;
    } else if (encoding.singleByte || encoding.utf8) {
      let start = this.start;
      const lastStart = this.lastStart;
      while (start < lastStart && startBytes[byteOf(subject, start)] === 0) start++;
      this.start = start;
    }
    while (this.start < subject.length && startBytes[byteOf(subject, this.start)] === 0) {
      if (!this.advanceStart()) return false;
    }
    return true;
  }

  private grow(needed: number): Int32Array<ArrayBuffer> {
    if (needed <= this.stack.length) return this.stack;
    if (needed > MAX_STACK) throw new PatternError("match-stack limit over");
    const stack = new Int32Array(Math.min(MAX_STACK, needed * 2));
    stack.set(this.stack);
    return (this.stack = stack);
  }

  /** Saves the callee's registers just above the call's frame, so that a recursive call leaves them intact. */
  private call(pc: number, top: number): number {
    const locals = this.program.lists[this.program.code[pc + 2]];
    const stack = this.grow(top + (locals.length + 1) * FRAME);
    top = push(stack, top, pc, this.caller, 0);
    this.caller = top - FRAME;
    for (const local of locals) top = push(stack, top, RESTORE, local, this.registers[local]);
    return top;
  }

  private return(pc: number, top: number): number {
    const { caller, registers } = this;
    const locals = this.program.lists[this.program.code[this.stack[caller] + 2]];
    const stack = this.grow(top + (locals.length + 1) * FRAME);
    for (let i = 0; i < locals.length; i++) {
      top = push(stack, top, RESTORE, locals[i], registers[locals[i]]);
      registers[locals[i]] = stack[caller + (i + 1) * FRAME + 2];
    }
    this.caller = stack[caller + 1];
    return push(stack, top, pc, caller, 0);
  }

  private get history(): History {
    return { stack: this.stack, registers: this.registers, code: this.program.code };
  }

  private anyMatched(groups: readonly number[]): boolean {
    return groups.some((group) => this.registers[group * GROUP_WIDTH] >= 0);
  }

  /** Where the text of the group ends if it is repeated at `position`, or -1. The last group of a name goes first. */
  private backreferenceEnd(pc: number, top: number, position: number): number {
    const { code, lists, encoding } = this.program;
    const groups = lists[code[pc + 1]];
    for (let i = groups.length - 1; i >= 0; i--) {
      const group = groups[i] * GROUP_WIDTH;
      let start = this.registers[group];
      let end = this.registers[group + 1];
      if (code[pc + 3] === 1) [start, end] = captureAtLevel(this.history, group, code[pc + 4], top);
      else if (this.registers[group + PENDING] >= 0) continue;
      const found = start < 0 ? -1 : repetitionEnd(this.subject, start, end, position, code[pc + 2] === 1, encoding);
      if (found >= 0) return found;
    }
    return -1;
  }
}

function hasBit(bits: Uint8Array, index: number): boolean {
  return (bits[index >>> 3] & (1 << (index & 7))) !== 0;
}

function setBit(bits: Uint8Array, index: number): void {
  bits[index >>> 3] |= 1 << (index & 7);
}
