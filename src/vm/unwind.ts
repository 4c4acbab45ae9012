import { isFrozen } from "../object/class-of.ts";
import { rubyError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import type { Code } from "./code.ts";
import { type Frame, Jump, MarkerFrame, type Thrown, ValueFrame } from "./frame.ts";
import type { NativeMethod } from "./native-method.ts";
import { Stop, vm } from "./state.ts";

/** Starts moving the stack to the heap. Once it is driven again, the caller's call gives the context's `value`. */
export function unwind(stop: Stop): typeof UNWIND {
  vm.stop = stop;
  return UNWIND;
}

/** Adds a frame outside those saved so far. */
export function saveFrame(frame: Frame): typeof UNWIND {
  if (vm.leftBuiltin !== null) saveLeftBuiltin();
  frame.caller = vm.saved;
  vm.saved = frame;
  return UNWIND;
}

/** Gives the builtin a frame of its own. A PackedFrame saves that, by showing the builtin itself. */
export function saveLeftBuiltin(): void {
  const marker = new MarkerFrame(vm.leftBuiltin!);
  vm.leftBuiltin = null;
  saveFrame(marker);
}

/** Leaves frames without saving them, up to one that handles `thrown`. */
export function jump(thrown: Thrown): typeof UNWIND {
  vm.jump = thrown;
  return UNWIND;
}

/** The same as throwing the exception from a builtin, without the microsecond that a JavaScript throw costs. */
export function raise(exception: RException): typeof UNWIND {
  const complete = exception.cause !== undefined && (exception.trace !== null || Boolean(exception.backtrace));
  if (complete || isFrozen(exception)) return jump(exception);
  vm.raised = exception;
  return unwind(Stop.Raise);
}

/** Passes on whatever TypeScript threw. */
export function raiseCaught(caught: unknown): typeof UNWIND {
  if (caught instanceof Jump) return jump(caught);
  if (caught instanceof RException) return raise(caught);
  // The fault may have interrupted an unwinding.
  vm.jump = vm.saved = vm.leftBuiltin = null;
  return raise(translateFault(caught));
}

function translateFault(fault: unknown): RException {
  if (fault instanceof RangeError) {
    if (fault.message.includes("call stack")) return rubyError("SystemStackError", "stack level too deep");
    if (
      /Invalid (string|array|typed array) length|too big|allocation failed|maximum size|Maximum BigInt/.test(
        fault.message,
      )
    ) {
      return rubyError("NoMemoryError", "failed to allocate memory");
    }
  }
  const where = fault instanceof Error ? fault.stack?.split("\n", 3).join(" ").replace(/\s+/g, " ") : String(fault);
  return rubyError("Rutile::InternalError", `a fault in rutile itself: ${where}`);
}

/** Gives `value`, first clearing the JavaScript stack if it may hold invalidated code. */
export function returnPastStaleCode(value: Value): Result {
  if (!vm.staleCode) return value;
  vm.stop = Stop.Flush;
  return saveFrame(new ValueFrame(value));
}

/** Call when `vm.ticks` drops below zero, or a sample is due. On true, save the frame and return UNWIND. */
export function mustStop(): boolean {
  if (vm.sampler !== null && vm.sampler.due[0] !== 0) {
    vm.stop = Stop.Sample;
    return true;
  }
  let suspends = false;
  if (vm.heldTicks + vm.ticks >= 0 && vm.heldTicks > 0) vm.ticks += vm.heldTicks;
  else if (vm.poller === null) vm.ticks = 1 << 20;
  else suspends = vm.poller.poll();
  vm.heldTicks = 0;
  if (vm.options.stress) vm.ticks = 0;
  else if (vm.eagerPolls > 0) holdTicks();
  if (!suspends && !vm.staleCode && !vm.options.stress) return false;
  vm.stop = suspends ? Stop.Suspend : Stop.Flush;
  return true;
}

/**
 * V8 reoptimizes a function when a call in it first runs, and a poll may not come round for a long time.
 * So after a compilation the ticks are handed out a few at a time, until every busy loop has polled.
 */
export function pollOftenForAWhile(): void {
  vm.eagerPolls = 4000;
  if (vm.heldTicks === 0 && vm.ticks > 0) holdTicks();
}

function holdTicks(): void {
  const given = Math.min(vm.ticks, --vm.eagerPolls % 13);
  vm.heldTicks = vm.ticks - given;
  vm.ticks = given;
}

/** The switch point of a method or block that is returning `value`. */
export function pollOnReturn(value: Value, code: Code | null): Result {
  if (!mustStop()) return value;
  return vm.stop === Stop.Sample ? sampleOnReturn(value, code) : saveFrame(new ValueFrame(value));
}

/** Gives `value` once the sampler has seen the stack, with the body that is returning still on it. */
export function sampleOnReturn(value: Value, body: Code | NativeMethod | null): typeof UNWIND {
  saveFrame(new ValueFrame(value));
  if (body !== null) saveFrame(new MarkerFrame(body));
  return unwind(Stop.Sample);
}
