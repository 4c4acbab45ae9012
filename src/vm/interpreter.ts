import { CallFlag, type InstructionOf } from "../bytecode/instruction.ts";
import { RArray } from "../object/array.ts";
import type { RBasic } from "../object/basic.ts";
import { shapeOf } from "../object/class-of.ts";
import { RHash } from "../object/hash.ts";
import type { Argument } from "../object/method-entry.ts";
import { type Result, UNWIND } from "../object/result.ts";
import { RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { world } from "../object/world.ts";
import { type CallSite, kindOf } from "./call-site.ts";
import { callEntry } from "./call.ts";
import type { Code } from "./code.ts";
import { dispatchSend, dispatchSuper, dispatchYield } from "./dispatch.ts";
import { Env, cellOf, homeOf } from "./env.ts";
import { throwFrom } from "./jumps.ts";
import { isBuiltin } from "./method-bodies.ts";
import { type Op, OpKind } from "./op.ts";
import { destructure, perform } from "./operations.ts";
import { Closure, type RProc, escape } from "./proc.ts";
import { RubyFrame } from "./ruby-frame.ts";
import { DEPTH_BUDGET, INTERPRETER_WEIGHT, Stop, vm } from "./state.ts";
import { runTask } from "./task.ts";
import { ignoresBlock, warnOfUnusedBlock, warnsOfUnusedBlocks } from "./unused-block.ts";
import { mustStop, pollOnReturn, saveFrame } from "./unwind.ts";

/** The Entry of code that is not compiled. `slots` becomes the locals. */
export function interpretCall(code: Code, self: Value, block: RBasic | null, depth: number, slots: Argument[]): Result {
  if (++code.calls === vm.callThreshold) vm.compiler!.compileEntry(code);
  const { parameters, locals: names } = code.sequence;
  const { lead, optional, slotCount } = code.signature;
  if (slots.length > slotCount) slots.length = slotCount;
  while (slots.length < slotCount) slots.push(undefined);

  let given = optional;
  while (given > 0 && slots[lead + given - 1] === undefined) slots[lead + --given] = null;
  if (parameters.keywordRest === "collected") slots[slotCount - 1] ??= new RHash();
  if (parameters.block) slots.push(escape(block as RProc | null));
  while (slots.length < names.length) slots.push(null);

  const closure = code.parent === null ? null : (self as Closure);
  const env = new Env(
    code,
    closure === null ? self : closure.self,
    block as RProc | null,
    closure,
    slots as Value[],
    false,
  );
  const pc = optional === 0 ? 0 : parameters.optionalEntries[given];
  return interpretFrame(new RubyFrame(env, pc, false, [null, null, null, null], 0), depth);
}

/** Goes on from `frame.pc`, in compiled code if frames often go on from there. */
export function continueFrame(frame: RubyFrame, depth: number): Result {
  const compiled = depth > DEPTH_BUDGET ? null : compiledResume(frame);
  return compiled === null ? interpretFrame(frame, depth) : compiled(frame, depth + INTERPRETER_WEIGHT);
}

function compiledResume(frame: RubyFrame): ((frame: RubyFrame, depth: number) => Result) | null {
  const env = frame.env;
  const op = env.code.ops[frame.pc];
  for (let point = op.resumePoints; point !== null; point = point.next) {
    const suitsBlock = point.block === null || point.block === (env.block as Closure | null)?.code;
    if (suitsBlock && (point.sharesLocals || !env.captured)) return point.run;
  }
  if (++op.heat < vm.resumeThreshold) return null;
  op.heat = 0;
  return vm.compiler!.compileResume(frame)?.run ?? null;
}

function outerEnv(env: Env, level: number): Env {
  for (; level > 0; level--) env = env.closure!.env;
  return env;
}

/** What `interpretOps` gives at a Pause. */
export const PAUSED = symbol("%paused");

export function interpretFrame(frame: RubyFrame, depth: number): Result {
  if (vm.tracer !== null && depth <= DEPTH_BUDGET) return vm.tracer.run(frame, depth);
  return interpretOps(frame, depth, frame.env.code.ops);
}

export function interpretOps(frame: RubyFrame, callerDepth: number, ops: readonly Op[]): Result {
  if (callerDepth > DEPTH_BUDGET) {
    vm.stop = Stop.Overflow;
    return saveFrame(frame);
  }
  const depth = callerDepth + INTERPRETER_WEIGHT;
  const { env, stack } = frame;
  const { self, locals } = env;
  let { pc, sp } = frame;

  // A case that sets `result` breaks out to push it. One that branches sets `target`. The rest continue.
  for (; ; pc++) {
    const op = ops[pc];
    let result: Result;
    switch (op.kind) {
      case OpKind.Nop:
        continue;
      case OpKind.GetLocal:
        // A keyword's default may read a later keyword, which is still undefined.
        stack[sp++] = (op.b === 0 ? locals : outerEnv(env, op.b).locals)[op.a] ?? null;
        continue;
      case OpKind.SetLocal:
        (op.b === 0 ? locals : outerEnv(env, op.b).locals)[op.a] = stack[--sp];
        continue;
      case OpKind.GetVariable:
        result = op.variable!.read(self);
        break;
      case OpKind.SetVariable:
        result = op.variable!.write(self, stack[--sp]);
        if (result !== UNWIND) continue;
        break;
      case OpKind.PutSelf:
        stack[sp++] = self;
        continue;
      case OpKind.Pop:
        sp -= op.a;
        continue;
      case OpKind.Dup:
        stack[sp] = stack[sp - 1];
        sp++;
        continue;
      case OpKind.DupN:
        for (let count = op.a; count > 0; count--, sp++) stack[sp] = stack[sp - op.a];
        continue;
      case OpKind.Reverse:
        for (let low = sp - op.a, high = sp - 1; low < high; low++, high--) {
          const lower = stack[low];
          stack[low] = stack[high];
          stack[high] = lower;
        }
        continue;
      case OpKind.TopN:
        stack[sp] = stack[sp - 1 - op.a];
        sp++;
        continue;
      case OpKind.SetN:
        stack[sp - 1 - op.a] = stack[sp - 1];
        continue;
      case OpKind.CheckKeyword:
        stack[sp++] = locals[op.a] !== undefined;
        locals[op.a] ??= null;
        continue;
      case OpKind.ExpandArray:
        result = destructure(op, stack[--sp], depth);
        if (result === UNWIND) break;
        sp = expandArray(op.instruction as InstructionOf<"expandarray">, (result as RArray).elements, stack, sp);
        continue;
      case OpKind.BlockGiven:
        if (env.code.sequence.builtin || isBuiltin(op.site!.resolve(self))) {
          stack[sp - 1] = homeOf(env).block !== null;
          continue;
        }
        result = dispatchSend(op.site!, self, stack[--sp], [], null, depth);
        break;
      case OpKind.Send:
      case OpKind.Super: {
        const site = op.site!;
        let block: Value = null;
        if (site.flags & CallFlag.ARGS_BLOCKARG) block = stack[--sp];
        else if (op.block !== null) block = capture(op.block, env);
        else if (op.kind === OpKind.Super) block = homeOf(env).block;
        sp -= site.argc + 1;
        result =
          op.kind === OpKind.Send
            ? call(site, env, stack, sp, block, depth)
            : callSuper(site, env, stack, sp, block, depth);
        break;
      }
      case OpKind.Yield:
        sp -= op.site!.argc;
        result = callBlock(op.site!, homeOf(env).block, stack, sp, depth);
        break;
      case OpKind.Leave:
        return --vm.ticks < 0 ? pollOnReturn(stack[sp - 1], env.code) : stack[sp - 1];
      case OpKind.Throw:
        result = throwFrom(env, (op.instruction as InstructionOf<"throw">).kind, stack[--sp], depth);
        break;
      case OpKind.Jump:
      case OpKind.BranchIf:
      case OpKind.BranchUnless:
      case OpKind.BranchNil: {
        if (op.kind !== OpKind.Jump && !isTaken(op, stack[--sp])) continue;
        if (op.a <= pc) {
          frame.pc = op.a;
          frame.sp = sp;
          if (--vm.ticks < 0 && mustStop()) return saveFrame(frame);
          const compiled = compiledResume(frame);
          if (compiled !== null) return compiled(frame, depth);
        }
        pc = op.a - 1;
        continue;
      }
      case OpKind.Pause:
        frame.pc = pc;
        frame.sp = sp;
        return PAUSED;
      case OpKind.Operation: {
        const cached = op.cached;
        if (cached !== undefined) {
          stack[sp++] = cached;
          continue;
        }
        const { pops, pushes } = op;
        sp -= pops;
        result = perform(op, stack.slice(sp, sp + pops), self, env, depth);
        if (pushes === 0 && result !== UNWIND) continue;
      }
    }
    if (result === UNWIND) return leaveUnwinding(frame, pc, sp, depth);
    stack[sp++] = result;
  }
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

function capture(block: Code, env: Env): Closure {
  env.captured = true;
  return new Closure(block, env, env.self);
}

/** The receiver is `stack[base]`, with the arguments above it. */
function call(site: CallSite, env: Env, stack: Value[], base: number, block: Value, depth: number): Result {
  const receiver = stack[base];
  const { method, direct } = site.targetOf(shapeOf(receiver));
  const argc = site.argc;
  site.receiverKinds |= kindOf(receiver);
  site.argumentKinds |= kindOf(stack[base + argc]);
  if (receiver instanceof Closure) site.sawBlock(receiver.code);
  if (site.sendFlags >= 0 && stack[base + 1] instanceof RSymbol) site.sending(stack[base + 1] as RSymbol);
  if (method === null ? world.cellMethodNames.has(site.name) : method.body.usesCell) vm.cell = cellOf(env);

  if (block !== null && method !== null && warnsOfUnusedBlocks() && ignoresBlock(site, method)) {
    vm.depth = depth;
    return runTask(warnOfUnusedBlock(method, call.bind(null, site, env, stack, base, block, depth)));
  }

  const isProc = block === null || block instanceof Closure;
  const result =
    direct !== null && isProc
      ? callEntry(direct, receiver, block, depth, stack, base + 1, argc)
      : dispatchSend(site, env.self, receiver, stack.slice(base + 1, base + 1 + argc), block, depth);
  if (result !== UNWIND) site.resultKinds |= kindOf(result);
  return result;
}

function callSuper(site: CallSite, env: Env, stack: Value[], base: number, block: Value, depth: number): Result {
  vm.cell = cellOf(env);
  return dispatchSuper(site, env, stack.slice(base + 1, base + 1 + site.argc), block, depth);
}

function callBlock(site: CallSite, proc: RProc | null, stack: Value[], base: number, depth: number): Result {
  site.sawBlock(proc instanceof Closure && proc.code);
  if (site.argc > 0) site.argumentKinds |= kindOf(stack[base]);
  if (proc !== null && (proc.directCounts & site.countBit) !== 0) {
    return callEntry((proc as Closure).code, proc, null, depth, stack, base, site.argc);
  }
  return dispatchYield(site, proc, stack.slice(base, base + site.argc), depth);
}

/** Pushes the parts and gives the new stack pointer. */
function expandArray(
  { count, splat, post }: InstructionOf<"expandarray">,
  elements: Value[],
  stack: Value[],
  sp: number,
): number {
  const start = post ? Math.max(elements.length - count, 0) : 0;
  if (splat && !post) stack[sp++] = new RArray(elements.slice(count));
  for (let index = start + count - 1; index >= start; index--)
    stack[sp++] = index < elements.length ? elements[index] : null;
  if (splat && post) stack[sp++] = new RArray(elements.slice(0, start));
  return sp;
}
