import { instanceShapeOf } from "../object/allocation.ts";
import { RArray } from "../object/array.ts";
import { RHash } from "../object/hash.ts";
import type { MethodBody } from "../object/method-entry.ts";
import { methodFinder } from "../object/method-finder.ts";
import type { RClass } from "../object/module.ts";
import { RRange } from "../object/range.ts";
import type { Result } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { shapes } from "../object/world.ts";
import type { CallSite } from "../vm/call-site.ts";
import { callProc } from "../vm/call.ts";
import { dispatchSend } from "../vm/dispatch.ts";
import { NativeMethod, isUnsupported } from "../vm/native-method.ts";
import type { RProc } from "../vm/proc.ts";
import { vm } from "../vm/state.ts";

// What compiled code calls where it knows nothing about the callee.

export function sendDynamically(
  site: CallSite,
  self: Value,
  receiver: Value,
  block: RProc | null,
  depth: number,
  args: Value[],
): Result {
  return dispatchSend(site, self, receiver, args, block, depth);
}

/** The body that `send` would call with the rest of its arguments as they are, or null. */
export function sentBody(site: CallSite, name: Value, shape: Shape): MethodBody | null {
  const body = name instanceof RSymbol ? (site.sending(name)?.targetOf(shape).direct ?? null) : null;
  return body === null || body.usesCell ? null : body;
}

const initializerOf = methodFinder("initialize", (method) =>
  method === null || method.body.usesCell ? null : method.body,
);

/** The `initialize` that the builtin `new` would call with a site's arguments as they are, or null. */
export function directInitializer(klass: RClass, countBit: number): MethodBody | null {
  const body = klass.allocator === null ? null : initializerOf(instanceShapeOf(klass));
  return body !== null && (body.signature.directCounts & countBit) !== 0 ? body : null;
}

/** What `respond_to?` gives, or undefined if that takes a call. `fallback` finds `respond_to_missing?`. */
export function quicklyResponds(probe: CallSite, fallback: CallSite, shape: Shape): boolean | undefined {
  const { method } = probe.targetOf(shape);
  if (method !== null) return method.body instanceof NativeMethod ? !isUnsupported(method) : true;
  return fallback.targetOf(shape).direct instanceof NativeMethod ? false : undefined;
}

export function callProcAt(
  proc: RProc | null,
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
  depth: number,
): Result {
  vm.depth = depth;
  return callProc(proc, args, keywords, block);
}

const LONG_ITERATION = 64;

/** Whether an iterator of this receiver is likely to run its block many times. */
export function isLongToIterate(receiver: Value, takesArguments: boolean): boolean {
  // With a limit, as in `upto`, a number says nothing of how long the loop is.
  if (typeof receiver === "number") return !takesArguments && receiver >= LONG_ITERATION;
  if (receiver instanceof RArray) return receiver.shape !== shapes.queue && receiver.elements.length >= LONG_ITERATION;
  if (receiver instanceof RHash) return receiver.size >= LONG_ITERATION;
  if (!(receiver instanceof RRange)) return false;
  const { begin, end } = receiver;
  return typeof begin === "number" && typeof end === "number" && end - begin >= LONG_ITERATION;
}
