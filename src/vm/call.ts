import { RArray } from "../object/array.ts";
import { methodOf } from "../object/class-of.ts";
import { localJumpError } from "../object/errors.ts";
import type { RHash } from "../object/hash.ts";
import type { Argument, MethodBody } from "../object/method-entry.ts";
import { type Result, type Task, UNWIND } from "../object/result.ts";
import { MAX_DIRECT_ARGUMENTS } from "../object/signature.ts";
import type { Value } from "../object/value.ts";
import { bindArguments } from "./arguments.ts";
import { Code } from "./code.ts";
import { mayConvert, tryArray } from "./conversion.ts";
import { MarkerFrame } from "./frame.ts";
import { codeOf } from "./method-bodies.ts";
import { callMissing } from "./method-missing.ts";
import { NativeMethod } from "./native-method.ts";
import { Closure, NativeProc, type RProc } from "./proc.ts";
import { BUILTIN_WEIGHT, vm } from "./state.ts";
import { runOutcome, runTask } from "./task.ts";
import { pollOnReturn, raise, raiseCaught, saveFrame } from "./unwind.ts";

// How TypeScript calls Ruby. None of these throws: each gives a Result, for a Task to yield or a builtin to return.
// The callee takes over `args` and `keywords`, so pass copies of any that Ruby can see.

/** Calls a method of any visibility. */
export function send(receiver: Value, name: string, ...args: Value[]): Result {
  return pollAfter(sendWith(receiver, name, args, undefined, null));
}

/** The switch point after a call that may have run only builtins or compiled leaves, which have none of their own. */
export function pollAfter(result: Result): Result {
  return --vm.ticks < 0 && result !== UNWIND ? pollOnReturn(result, null) : result;
}

export function sendWith(
  receiver: Value,
  name: string,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
): Result {
  const method = methodOf(receiver, name);
  if (method === null) return callMissing(receiver, name, "undefined", args, keywords, block);
  return invoke(method.body, receiver, args, keywords, block);
}

export function sendPublic(
  receiver: Value,
  name: string,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
): Result {
  const method = methodOf(receiver, name);
  if (method?.visibility === "public") return invoke(method.body, receiver, args, keywords, block);
  return callMissing(receiver, name, method?.visibility ?? "undefined", args, keywords, block);
}

/** Runs a method that has been found already. */
export function invoke(
  body: MethodBody,
  self: Value,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
): Result {
  return enter(body, body.signature.directCounts, true, self, args, keywords, block);
}

function enter(
  body: MethodBody,
  directCounts: number,
  strict: boolean,
  self: Value,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
): Result {
  let slots: Argument[] = args;
  if (keywords?.size === 0) keywords = undefined;
  if (keywords !== undefined || args.length > MAX_DIRECT_ARGUMENTS || (directCounts & (1 << args.length)) === 0) {
    try {
      slots = bindArguments(body.signature, args, keywords, strict);
    } catch (caught) {
      raiseCaught(caught);
      const origin = codeOf(body) ?? body;
      return origin instanceof Code || origin instanceof NativeMethod ? saveFrame(new MarkerFrame(origin)) : UNWIND;
    }
  }
  const depth = vm.depth;
  const result = callEntry(body, self, block, depth + BUILTIN_WEIGHT, slots, 0, slots.length);
  vm.depth = depth;
  return result;
}

/** Calls with `slots[start...start + count]`, which already fit the signature. */
export function callEntry(
  body: MethodBody,
  self: Value,
  block: RProc | null,
  depth: number,
  slots: Argument[],
  start: number,
  count: number,
): Result {
  switch (count) {
    case 0:
      return body.entry(self, block, depth);
    case 1:
      return body.entry(self, block, depth, slots[start]);
    case 2:
      return body.entry(self, block, depth, slots[start], slots[start + 1]);
    case 3:
      return body.entry(self, block, depth, slots[start], slots[start + 1], slots[start + 2]);
    case 4:
      return body.entry(self, block, depth, slots[start], slots[start + 1], slots[start + 2], slots[start + 3]);
    default:
      return body.entry(self, block, depth, ...slots.slice(start, start + count));
  }
}

/** `yield value` */
export function yieldValue(proc: RProc | null, value: Value): Result {
  const depth = vm.depth;
  const result = yieldValueAt(proc, value, depth);
  vm.depth = depth;
  return result;
}

/** The same for compiled code. The usual ways to take one value need no list of arguments. */
export function yieldValueAt(proc: RProc | null, value: Value, depth: number): Result {
  if (proc instanceof Closure) {
    const { code, directCounts } = proc;
    if ((directCounts & 0b10) !== 0) return code.entry(proc, null, depth, value);
    if (code.signature.onlyCollects) return code.entry(proc, null, depth + BUILTIN_WEIGHT, new RArray([value]));
    const isPair = value instanceof RArray && value.elements.length === 2 && code.signature.spreads && !proc.isLambda;
    if (isPair && (directCounts & 0b100) !== 0)
      return code.entry(proc, null, depth, value.elements[0], value.elements[1]);
  }
  vm.depth = depth;
  const unary = proc instanceof NativeProc ? proc.unary : null;
  return unary === null ? callProc(proc, [value]) : pollAfter(unary(value));
}

/** `yield first, second` */
export function yieldPair(proc: RProc | null, first: Value, second: Value): Result {
  if (proc === null || (proc.directCounts & 0b100) === 0) return callProc(proc, [first, second]);
  const depth = vm.depth;
  const result = (proc as Closure).code.entry(proc, null, depth, first, second);
  vm.depth = depth;
  return result;
}

/** Calls a block in any way. A missing one raises LocalJumpError. */
export function callProc(proc: RProc | null, args: Value[], keywords?: RHash, block: RProc | null = null): Result {
  if (proc === null) return raise(localJumpError("no block given (yield)"));
  if (!(proc instanceof Closure)) return callNative(proc as NativeProc, args, keywords, block);
  if (keywords === undefined && proc.code.signature.onlyCollects) return callCollecting(proc, args, block);
  if (args.length === 1 && proc.code.signature.spreads && !proc.isLambda && !keywords?.size) {
    const lone = args[0];
    if (lone instanceof RArray) args = lone.elements.slice();
    else if (mayConvert(lone, "to_ary")) return runTask(spreadAndCall(proc, lone, block));
  }
  return enter(proc.code, proc.directCounts, proc.isLambda, proc, args, keywords, block);
}

/** Every block of Enumerable is `{ |*values| }`, so this is hot wherever an `each` was not inlined. */
function callCollecting(closure: Closure, args: Value[], block: RProc | null): Result {
  const depth = vm.depth;
  const result = closure.code.entry(closure, block, depth + BUILTIN_WEIGHT, new RArray(args));
  vm.depth = depth;
  return result;
}

function* spreadAndCall(closure: Closure, lone: Value, block: RProc | null): Task {
  const args = (yield* tryArray(lone))?.elements.slice() ?? [lone];
  return yield enter(closure.code, closure.directCounts, false, closure, args, undefined, block);
}

function callNative(proc: NativeProc, args: Value[], keywords: RHash | undefined, block: RProc | null): Result {
  if (proc.unary !== null && args.length === 1 && keywords === undefined && block === null) {
    return pollAfter(proc.unary(args[0]));
  }
  const depth = vm.depth;
  vm.depth = depth + BUILTIN_WEIGHT;
  try {
    return pollAfter(runOutcome(proc.body(args, keywords?.size === 0 ? undefined : keywords, block)));
  } catch (caught) {
    return raiseCaught(caught);
  } finally {
    vm.depth = depth;
  }
}
