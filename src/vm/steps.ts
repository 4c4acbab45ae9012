import { CallFlag, type InstructionOf } from "../bytecode/instruction.ts";
import { RArray } from "../object/array.ts";
import { shapeOf } from "../object/class-of.ts";
import { compact } from "../object/integer.ts";
import { type Result, UNWIND } from "../object/result.ts";
import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { world } from "../object/world.ts";
import { kindOf } from "./call-site.ts";
import { callEntry } from "./call.ts";
import type { Code } from "./code.ts";
import { dispatchSend, dispatchSuper, dispatchYield } from "./dispatch.ts";
import { type Env, cellOf, homeOf } from "./env.ts";
import { throwFrom } from "./jumps.ts";
import { isBuiltin } from "./method-bodies.ts";
import type { Op } from "./op.ts";
import { destructure, perform } from "./operations.ts";
import { Closure, RProc } from "./proc.ts";
import { vm } from "./state.ts";
import { keyOfBlock } from "./symbol-proc.ts";
import { runTask } from "./task.ts";
import { ignoresBlock, warnOfUnusedBlock, warnsOfUnusedBlocks } from "./unused-block.ts";

/**
 * Interprets one instruction, whose operands start at `stack[base]`. It gives the value to push, unless it only
 * rearranges the stack, which it does in place. Calls also record the JIT's profile.
 */
export type Step = (op: Op, env: Env, stack: Value[], base: number, depth: number) => Result;

export function stepOperation(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  const { cached, pops } = op;
  return cached === undefined
    ? perform(op, pops === 0 ? [] : stack.slice(base, base + pops), env.self, env, depth)
    : cached;
}

export function stepGetVariable(op: Op, env: Env): Result {
  return op.variable!.read(env.self);
}

export function stepSetVariable(op: Op, env: Env, stack: Value[], base: number): Result {
  return op.variable!.write(env.self, stack[base]);
}

function capture(block: Code, env: Env): Closure {
  env.captured = true;
  return new Closure(block, env, env.self);
}

/** The block that a call is written with, or undefined. */
function givenBlock({ site, block }: Op, env: Env, stack: Value[], base: number): Value | undefined {
  if (site!.flags & CallFlag.ARGS_BLOCKARG) return stack[base + 1 + site!.argc];
  return block === null ? undefined : capture(block, env);
}

export function stepSend(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  const site = op.site!;
  const { argc } = site;
  const receiver = stack[base];
  const block = givenBlock(op, env, stack, base) ?? null;
  const { method, direct, usesCell } = site.targetOf(shapeOf(receiver));
  site.receiverKinds |= kindOf(receiver);
  site.argumentKinds |= kindOf(stack[base + argc]);
  if (site.mayForward) noteForwarding(op, receiver, stack[base + Math.min(argc, 1)]);
  if (usesCell || (method === null && world.cellMethodNames.has(site.name))) vm.cell = cellOf(env);

  if (block !== null && method !== null && warnsOfUnusedBlocks() && ignoresBlock(site, method)) {
    vm.depth = depth;
    return runTask(warnOfUnusedBlock(method, stepSend.bind(null, op, env, stack, base, depth)));
  }

  const result =
    direct !== null && (block === null || block instanceof Closure)
      ? callEntry(direct, receiver, block, depth, stack, base + 1, argc)
      : dispatchSend(site, env.self, receiver, stack.slice(base + 1, base + 1 + argc), block, depth);
  if (result !== UNWIND) site.resultKinds |= kindOf(result);
  return typeof result === "number" ? compact(result) : result;
}

function noteForwarding({ site }: Op, receiver: Value, first: Value): void {
  if (receiver instanceof RProc) site!.sawBlock(keyOfBlock(receiver));
  if (site!.sendFlags >= 0 && first instanceof RSymbol) site!.sending(first);
}

export function stepBlockGiven(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  if (env.code.sequence.builtin || isBuiltin(op.site!.resolve(env.self))) return homeOf(env).block !== null;
  return dispatchSend(op.site!, env.self, stack[base], [], null, depth);
}

export function stepSuper(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  const given = givenBlock(op, env, stack, base);
  const operands = stack.slice(base + 1, base + 1 + op.site!.argc);
  vm.cell = cellOf(env);
  return dispatchSuper(op.site!, env, operands, given === undefined ? homeOf(env).block : given, depth);
}

export function stepYield(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  const site = op.site!;
  const proc = homeOf(env).block;
  site.sawBlock(keyOfBlock(proc));
  if (site.argc > 0) site.argumentKinds |= kindOf(stack[base]);
  if (proc !== null && (proc.directCounts & site.countBit) !== 0) {
    return callEntry((proc as Closure).code, proc, null, depth, stack, base, site.argc);
  }
  return dispatchYield(site, proc, stack.slice(base, base + site.argc), depth);
}

export function stepThrow(op: Op, env: Env, stack: Value[], base: number, depth: number): Result {
  return throwFrom(env, (op.instruction as InstructionOf<"throw">).kind, stack[base], depth);
}

export function stepCheckKeyword({ a: index }: Op, { locals }: Env): Result {
  const isGiven = locals[index] !== undefined;
  locals[index] ??= null;
  return isGiven;
}

export function stepDupN({ a: count, pops }: Op, _env: Env, stack: Value[], base: number): Result {
  const top = base + pops;
  for (let index = 0; index < count; index++) stack[top + index] = stack[top - count + index];
  return null;
}

export function stepReverse({ a: count, pops }: Op, _env: Env, stack: Value[], base: number): Result {
  for (let low = base + pops - count, high = base + pops - 1; low < high; low++, high--) {
    const lower = stack[low];
    stack[low] = stack[high];
    stack[high] = lower;
  }
  return null;
}

export function stepSetN({ a: offset, pops }: Op, _env: Env, stack: Value[], base: number): Result {
  stack[base + pops - 1 - offset] = stack[base + pops - 1];
  return null;
}

export function stepExpandArray(op: Op, _env: Env, stack: Value[], base: number, depth: number): Result {
  const array = destructure(op, stack[base], depth);
  if (array === UNWIND) return array;
  const { count, splat, post } = op.instruction as InstructionOf<"expandarray">;
  const { elements } = array as RArray;
  const start = post ? Math.max(elements.length - count, 0) : 0;
  let sp = base;
  if (splat && !post) stack[sp++] = new RArray(elements.slice(count));
  for (let index = start + count - 1; index >= start; index--) {
    stack[sp++] = index < elements.length ? elements[index] : null;
  }
  if (splat && post) stack[sp] = new RArray(elements.slice(0, start));
  return null;
}
