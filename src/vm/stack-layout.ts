import { RException } from "../object/exception.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { type Code, nils } from "./code.ts";
import { runFrames } from "./drive.ts";
import { type Cell, Env } from "./env.ts";
import { type Frame, Jump, type Thrown, ValueFrame } from "./frame.ts";
import { type Op, OpKind } from "./op.ts";
import type { PackedFrame } from "./packed-frame.ts";
import { Closure, type RProc } from "./proc.ts";
import { RubyFrame, findHandler } from "./ruby-frame.ts";
import { INTERPRETER_WEIGHT, vm } from "./state.ts";
import { jump, saveFrame } from "./unwind.ts";

/** A block whose code is known. `index` is null if it has not been allocated, and then its `home` is not. */
export interface BlockSlot {
  readonly code: Code;
  readonly index: number | null;
  /** The level that it was written in, and the call there. */
  readonly home: { readonly level: number; readonly pc: number } | null;
  readonly escaped: boolean;
}

/** A Jump that has not been allocated: a `break` from `code` or a `return`, at the level `target`. */
export interface JumpSlot {
  readonly target: number;
  readonly code: Code | null;
  /** The index of its value. */
  readonly value: number;
}

/** Where a value is: at an index of the saved values, or known without them. */
export type Slot = number | BlockSlot | JumpSlot | { readonly constant: Value };

/** One of the methods and blocks that were inlined into a compiled function when it stopped. */
export interface Level {
  readonly code: Code;
  readonly pc: number;
  /** The index of its Env, if it has a real one. */
  readonly env: number | null;
  readonly self: Slot;
  readonly block: Slot;
  readonly closure: Slot | null;
  /** For an `initialize`, the object that its caller receives. */
  readonly constructed: Slot | null;
  /** Without an Env, the locals and then the Cell or nil. */
  readonly variables: readonly Slot[];
  readonly operands: readonly Slot[];
}

export type Continuation = (frame: PackedFrame, value: Value, depth: number) => Result;

/** A way to go on: at `level`, from `pc`, with `operandCount` operands and perhaps a value on top. */
export class Reentry {
  readonly level: number;
  readonly pc: number;
  readonly operandCount: number;
  readonly pushes: boolean;
  heat: number = 0;
  run: Continuation | null = null;

  constructor(level: number, pc: number, operandCount: number, pushes: boolean) {
    this.level = level;
    this.pc = pc;
    this.operandCount = operandCount;
    this.pushes = pushes;
  }
}

/**
 * What the values mean that compiled code saves at one place. A fiber that stops there often goes on in
 * a compiled continuation, straight from those values, and the interpreter's frames are never built.
 */
export class StackLayout {
  /** Outermost first. */
  readonly levels: readonly Level[];
  readonly valueCount: number;
  /** Each level's instruction. */
  readonly ops: readonly Op[];
  /** Whether any level is in a `rescue` or `ensure` body. */
  readonly mayHoldException: boolean;
  /** Where it goes on with the value of the innermost call. */
  readonly afterCall: Reentry;
  private readonly afterCalls: readonly Reentry[];
  private readonly ensures: readonly (Reentry | null)[];
  private readonly handler: Reentry | null;

  constructor(levels: readonly Level[], valueCount: number) {
    this.levels = levels;
    this.valueCount = valueCount;
    this.ops = levels.map(({ code, pc }) => code.ops[pc]);
    this.mayHoldException = levels.some(({ code, pc }) =>
      code.sequence.handlerRanges.some(({ start, end }) => start <= pc && pc < end),
    );
    this.afterCalls = levels.map(({ pc, operands }, level) => {
      const op = this.ops[level];
      return new Reentry(level, op.kind === OpKind.ExpandArray ? pc : pc + 1, operands.length, op.pushes > 0);
    });
    this.afterCall = this.afterCalls[levels.length - 1];
    const handlers = (isException: boolean): (Reentry | null)[] =>
      levels.map(({ code, pc }, level) => {
        const entry = findHandler(code.sequence, pc, isException);
        return entry === undefined ? null : new Reentry(level, entry.target, entry.depth, true);
      });
    this.ensures = handlers(false);
    this.handler = handlers(true).findLast((reentry) => reentry !== null) ?? null;
  }

  /** Compiled code calls this to have the interpreter run the innermost instruction, now or after a stop. */
  giveUp(values: unknown[], depth: number, stops: boolean): Result {
    const innermost = this.unpack(values, this.levels.length - 1);
    innermost.waiting = false;
    if (!stops) return runFrames(innermost, depth + INTERPRETER_WEIGHT);
    for (let frame: Frame | null = innermost, caller; frame !== null; frame = caller) {
      caller = frame.caller;
      saveFrame(frame);
    }
    return UNWIND;
  }

  abort(packed: PackedFrame, thrown: Thrown, depth: number): Result {
    const { values } = packed;
    if (thrown instanceof RException) {
      if (this.handler === null) return jump(thrown);
      vm.outsideHandlers = null;
      return this.enter(this.handler, packed, thrown, depth);
    }
    for (let level = this.levels.length - 1; level >= 0; level--) {
      const { env, constructed } = this.levels[level];
      const arrived = env !== null && values[env] === thrown.target;
      if (arrived && thrown.block !== null && this.ops[level].block === thrown.block) {
        return this.enter(this.afterCalls[level], packed, thrown.value, depth);
      }
      const ensure = this.ensures[level];
      if (ensure !== null) return this.enter(ensure, packed, thrown, depth);
      if (!arrived || thrown.block !== null) continue;
      const value = constructed === null ? thrown.value : (values[constructed as number] as Value);
      return level === 0 ? value : this.enter(this.afterCalls[level - 1], packed, value, depth);
    }
    return jump(thrown);
  }

  enter(reentry: Reentry, packed: PackedFrame, value: Value, depth: number): Result {
    const { run } = reentry;
    if (run !== null && depth <= vm.depthBudget) return run(packed, value, depth + INTERPRETER_WEIGHT);
    return this.interpret(reentry, packed.values, value, depth);
  }

  private interpret(reentry: Reentry, values: unknown[], value: Value, depth: number): Result {
    if (++reentry.heat === vm.continuationThreshold) vm.compiler?.compileContinuation(this, reentry);
    const frame = this.unpack(values, reentry.level);
    frame.pc = reentry.pc;
    frame.sp = reentry.operandCount;
    frame.waiting = false;
    if (reentry.pushes) frame.stack[frame.sp++] = value;
    return runFrames(frame, depth + INTERPRETER_WEIGHT);
  }

  /** The interpreter's frames, from the one at level `innermost` outwards. The values must not be used again. */
  unpack(values: unknown[], innermost: number, caller: Frame | null = null): RubyFrame {
    const envs: Env[] = [];
    const blocks = new Map<Slot, Closure>();
    const read = (slot: Slot | null): Value => {
      if (slot === null || typeof slot === "number") return slot === null ? null : (values[slot] as Value);
      if ("constant" in slot) return slot.constant;
      if ("target" in slot) {
        // The Jump knows its target by this Env, so resumed code must not replace it.
        envs[slot.target].captured = true;
        return new Jump(envs[slot.target], slot.code, values[slot.value] as Value);
      }
      if (slot.index !== null) return values[slot.index] as Value;
      const home = envs[slot.home!.level];
      const block = blocks.get(slot) ?? new Closure(slot.code, home, home.self);
      blocks.set(slot, block);
      home.captured = true;
      block.escaped = slot.escaped;
      return block;
    };
    for (const { code, env, self, block, closure } of this.levels) {
      if (env !== null) envs.push(values[env] as Env);
      else
        envs.push(
          new Env(code, read(self), read(block) as RProc | null, read(closure) as Closure | null, nils(0), false),
        );
    }
    // A local may hold a block that was written further in, so every Env has to exist first.
    this.levels.forEach(({ env, variables }, level) => {
      if (env !== null) return;
      for (const slot of variables) envs[level].locals.push(read(slot));
      envs[level].cell = envs[level].locals.pop() as unknown as Cell | null;
    });
    const link = <T extends Frame>(frame: T): T => {
      frame.caller = caller;
      return (caller = frame);
    };
    for (let level = 0; ; level++) {
      const { code, pc, constructed, operands } = this.levels[level];
      if (constructed !== null) link(new ValueFrame(read(constructed)));
      const stack = code.linked.blankStack.slice();
      operands.forEach((slot, index) => (stack[index] = read(slot)));
      const frame = link(new RubyFrame(envs[level], pc, true, stack, operands.length));
      if (level === innermost) return frame;
    }
  }

  handledException(values: unknown[]): RException | null {
    for (let level = this.levels.length - 1; level >= 0; level--) {
      const { code, pc, env, variables } = this.levels[level];
      for (const { start, end, index } of code.sequence.handlerRanges) {
        if (pc < start || pc >= end) continue;
        const held = env === null ? readIndexed(values, variables[index]) : (values[env] as Env).locals[index];
        if (held instanceof RException) return held;
      }
    }
    return null;
  }
}

function readIndexed(values: unknown[], slot: Slot): unknown {
  return typeof slot === "number" ? values[slot] : null;
}
