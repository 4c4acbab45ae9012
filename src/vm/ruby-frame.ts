import { inheritFlatly } from "../object/flat.ts";
import type { CatchEntry, Sequence } from "../bytecode/sequence.ts";
import { RException } from "../object/exception.ts";
import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Code } from "./code.ts";
import type { Env } from "./env.ts";
import { Frame, type Thrown } from "./frame.ts";
import { continueFrame, interpretFrame } from "./interpreter.ts";
import { type Op, OpKind } from "./op.ts";
import { vm } from "./state.ts";
import { jump } from "./unwind.ts";

/** An activation of Ruby code, as the interpreter runs it and as both tiers save it. */
export class RubyFrame {
  readonly env: Env;
  pc: number;
  /** Whether the instruction at `pc` has taken its operands and waits for a call, or has yet to start. */
  waiting: boolean;
  /** The operands are `stack[0...sp]`. */
  readonly stack: Value[];
  sp: number;

  constructor(env: Env, pc: number, waiting: boolean, stack: Value[], sp: number) {
    this.caller = null;
    this.env = env;
    this.pc = pc;
    this.waiting = waiting;
    this.stack = stack;
    this.sp = sp;
  }

  get origin(): Code {
    return this.env.code;
  }

  get place(): Op {
    return this.env.code.ops[this.pc];
  }

  get handledException(): RException | null {
    for (const { start, end, index } of this.env.code.sequence.handlerRanges) {
      const held = this.env.locals[index];
      if (start <= this.pc && this.pc < end && held instanceof RException) return held;
    }
    return null;
  }

  callIn(env: Env): Op | null {
    return env === this.env ? this.place : null;
  }

  resume(value: Value, depth: number): Result {
    // Compiled code may have just given up on this very instruction.
    if (!this.waiting) return interpretFrame(this, depth);
    const op = this.env.code.ops[this.pc];
    this.waiting = false;
    // `expandarray` waits for its operand's conversion, and starts again with that.
    if (op.kind !== OpKind.ExpandArray) this.pc++;
    if (op.pushes > 0) this.stack[this.sp++] = value;
    return continueFrame(this, depth);
  }

  abort(thrown: Thrown, depth: number): Result {
    return vm.tracer === null ? this.handle(thrown, depth) : vm.tracer.abort(this, thrown, depth);
  }

  /** Goes to the handler for `thrown`, or leaves. */
  handle(thrown: Thrown, depth: number): Result {
    const code = this.env.code;
    const arrived = !(thrown instanceof RException) && thrown.target === this.env ? thrown : null;
    if (arrived?.block && this.waiting && code.ops[this.pc].block === arrived.block) {
      return this.resume(arrived.value, depth);
    }
    const handler = findHandler(code.sequence, this.pc, thrown instanceof RException);
    if (handler === undefined) return arrived?.block === null ? arrived.value : jump(thrown);
    vm.outsideHandlers = null;
    this.stack[handler.depth] = thrown;
    this.sp = handler.depth + 1;
    this.pc = handler.target;
    this.waiting = false;
    return continueFrame(this, depth);
  }
}
export interface RubyFrame extends Frame {}
inheritFlatly(RubyFrame, Frame);

export function findHandler(sequence: Sequence, pc: number, isException: boolean): CatchEntry | undefined {
  for (const entry of sequence.catchTable) {
    if (entry.start <= pc && pc < entry.end && (isException || entry.kind === "ensure")) return entry;
  }
  return undefined;
}
