import { isFrozen } from "../object/class-of.ts";
import { rubyError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import { type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { type Frame, Jump, type Thrown, ValueFrame } from "./frame.ts";
import { Stop, vm } from "./state.ts";

/** Starts moving the stack to the heap. Once it is driven again, the caller's call gives the context's `value`. */
export function unwind(stop: Stop): typeof UNWIND {
  vm.stop = stop;
  return UNWIND;
}

/** Adds a frame outside those saved so far. */
export function saveFrame(frame: Frame): typeof UNWIND {
  if (vm.savedBottom === null) vm.savedTop = frame;
  else vm.savedBottom.caller = frame;
  vm.savedBottom = frame;
  return UNWIND;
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
  vm.jump = vm.savedTop = vm.savedBottom = null;
  return raise(translateFault(caught));
}

function translateFault(fault: unknown): RException {
  if (fault instanceof RangeError) {
    if (fault.message.includes("call stack")) return rubyError("SystemStackError", "stack level too deep");
    if (/Invalid (string|array|typed array) length|too big|allocation failed|maximum size/.test(fault.message)) {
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

/** Call when `vm.ticks` drops below zero. On true, save the frame and return UNWIND. */
export function mustStop(): boolean {
  if (vm.poller === null) vm.ticks = 1 << 20;
  const suspends = vm.poller?.poll() ?? false;
  if (vm.options.stress) vm.ticks = 0;
  if (!suspends && !vm.staleCode && !vm.options.stress) return false;
  vm.stop = suspends ? Stop.Suspend : Stop.Flush;
  return true;
}

/** The switch point of a method or block that is returning `value`. */
export function pollOnReturn(value: Value): Result {
  return mustStop() ? saveFrame(new ValueFrame(value)) : value;
}
