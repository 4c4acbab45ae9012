import type { RBasic } from "../object/basic.ts";
import { RHash } from "../object/hash.ts";
import type { Argument } from "../object/method-entry.ts";
import { type Result, UNWIND } from "../object/result.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import type { Code } from "./code.ts";
import { Env } from "./env.ts";
import { type Op, OpKind } from "./op.ts";
import { type Closure, type RProc, escape } from "./proc.ts";
import { RubyFrame } from "./ruby-frame.ts";
import { INTERPRETER_WEIGHT, Stop, vm } from "./state.ts";
import { keyOfBlock, keyOfLastBlock } from "./symbol-proc.ts";
import { mustStop, pollOnReturn, saveFrame } from "./unwind.ts";

/** The Entry of code that is not compiled. */
export function interpretCall(code: Code, self: Value, block: RBasic | null, depth: number, slots: Argument[]): Result {
  if (++code.calls >= vm.callThreshold) vm.compiler?.compileEntry(code);
  const { slotCount, isSimple } = code.signature;
  const { blankLocals, blankStack } = code.linked;
  const locals: Argument[] = blankLocals.slice();
  for (let index = 0; index < slotCount; index++) locals[index] = index < slots.length ? slots[index] : undefined;
  const pc = isSimple ? 0 : completeParameters(code, locals, block as RProc | null);
  const closure = code.parent === null ? null : (self as Closure);
  const env = new Env(
    code,
    closure === null ? self : closure.self,
    block as RProc | null,
    closure,
    locals as Value[],
    false,
  );
  return interpretFrame(new RubyFrame(env, pc, false, blankStack.slice(), 0), depth);
}

/** Fills in the parameters that were given no argument, and gives the instruction to start at. */
function completeParameters({ signature, sequence }: Code, locals: Argument[], block: RProc | null): number {
  const { lead, optional, slotCount } = signature;
  const { parameters } = sequence;
  let given = optional;
  while (given > 0 && locals[lead + given - 1] === undefined) locals[lead + --given] = null;
  if (parameters.keywordRest === "collected") locals[slotCount - 1] ??= new RHash();
  if (parameters.block) locals[slotCount] = escape(block);
  return optional === 0 ? 0 : sequence.optionalEntries[given];
}

/** Goes on from `frame.pc`, in compiled code if frames often go on from there. */
export function continueFrame(frame: RubyFrame, depth: number): Result {
  const compiled = depth > vm.depthBudget ? null : compiledResume(frame);
  return compiled === null ? interpretFrame(frame, depth) : compiled(frame, depth + INTERPRETER_WEIGHT);
}

function compiledResume(frame: RubyFrame): ((frame: RubyFrame, depth: number) => Result) | null {
  const env = frame.env;
  const op = env.code.ops[frame.pc];
  const block = op.resumePoints === null ? null : keyOfBlock(env.block);
  for (let point = op.resumePoints; point !== null; point = point.next) {
    const suitsBlock = point.block === null || (point.block === block && point.lastBlock === keyOfLastBlock(env.block));
    if (suitsBlock && (point.sharesLocals || !env.captured)) return point.run;
  }
  if (++op.heat < vm.resumeThreshold) return null;
  op.heat = 0;
  return vm.compiler?.compileResume(frame)?.run ?? null;
}

function outerEnv(env: Env, level: number): Env {
  for (; level > 0; level--) env = env.closure!.env;
  return env;
}

/** What `interpretOps` gives at a Pause. */
export const PAUSED = symbol("%paused");

export function interpretFrame(frame: RubyFrame, depth: number): Result {
  if (vm.tracer !== null && depth <= vm.depthBudget) return vm.tracer.run(frame, depth);
  return interpretOps(frame, depth, frame.env.code.ops);
}

/**
 * V8 optimizes this again whenever one of its paths first runs, so it has only the instructions that every program
 * starts with. Each of the rest has a Step.
 */
export function interpretOps(frame: RubyFrame, callerDepth: number, ops: readonly Op[]): Result {
  if (callerDepth > vm.depthBudget) return overflow(frame);
  const depth = callerDepth + INTERPRETER_WEIGHT;
  const { env, stack } = frame;
  const { self, locals } = env;
  let { pc, sp } = frame;

  // A case that sets `result` breaks out to push it. The rest continue.
  for (; ; pc++) {
    const op = ops[pc];
    let result: Result;
    switch (op.kind) {
      case OpKind.GetLocal:
        // A keyword's default may read a later keyword, which is still undefined.
        stack[sp++] = (op.b === 0 ? locals : outerEnv(env, op.b).locals)[op.a] ?? null;
        continue;
      case OpKind.SetLocal:
        (op.b === 0 ? locals : outerEnv(env, op.b).locals)[op.a] = stack[--sp];
        continue;
      case OpKind.PutValue:
        stack[sp++] = op.value!;
        continue;
      case OpKind.PutSelf:
        stack[sp++] = self;
        continue;
      case OpKind.Pop:
        sp -= op.a;
        continue;
      case OpKind.TopN:
        stack[sp] = stack[sp - 1 - op.a];
        sp++;
        continue;
      case OpKind.Leave:
        return leave(stack[sp - 1], env.code);
      case OpKind.Jump:
      case OpKind.BranchIf:
      case OpKind.BranchUnless:
      case OpKind.BranchNil: {
        if (op.kind !== OpKind.Jump && !isTaken(op, stack[--sp])) continue;
        const left = op.a <= pc ? turn(frame, op.a, sp, depth) : undefined;
        if (left !== undefined) return left;
        pc = op.a - 1;
        continue;
      }
      case OpKind.Pause:
        frame.pc = pc;
        frame.sp = sp;
        return PAUSED;
      default:
        sp -= op.pops;
        result = op.step(op, env, stack, sp, depth);
    }
    if (result === UNWIND) return leaveUnwinding(frame, pc, sp, depth);
    if (op.pushesResult) stack[sp] = result;
    sp += op.pushes;
  }
}

function overflow(frame: RubyFrame): Result {
  vm.stop = Stop.Overflow;
  return saveFrame(frame);
}

function leave(value: Value, code: Code): Result {
  return --vm.ticks < 0 ? pollOnReturn(value, code) : value;
}

/** A backward jump. Undefined if the interpreter is to go on, and otherwise how the frame has ended. */
function turn(frame: RubyFrame, target: number, sp: number, depth: number): Result | undefined {
  frame.pc = target;
  frame.sp = sp;
  if (--vm.ticks < 0 && mustStop()) return saveFrame(frame);
  return compiledResume(frame)?.(frame, depth);
}

function leaveUnwinding(frame: RubyFrame, pc: number, sp: number, depth: number): Result {
  frame.pc = pc;
  frame.sp = sp;
  frame.waiting = true;
  const thrown = vm.jump;
  if (thrown === null) return saveFrame(frame);
  vm.jump = null;
  return frame.abort(thrown, depth);
}

function isTaken(op: Op, value: Value): boolean {
  if (op.kind === OpKind.BranchNil) return value === null;
  return (value !== null && value !== false) === (op.kind === OpKind.BranchIf);
}
