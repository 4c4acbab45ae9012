import { type Outcome, type Result, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { ActionFrame, Frame, type Thrown, ValueFrame } from "./frame.ts";
import { vm } from "./state.ts";
import { runOutcome } from "./task.ts";
import { jump, saveFrame } from "./unwind.ts";

// For hot builtins that make one call and then have next to nothing left to do, which spares them a generator.

class ContinuingFrame extends Frame {
  private readonly next: (value: Value) => Outcome;

  constructor(next: (value: Value) => Outcome) {
    super();
    this.next = next;
  }

  override resume(value: Value, depth: number): Result {
    vm.depth = depth;
    return runOutcome(this.next(value));
  }
}

/** Applies `map`, which may raise but calls no Ruby, to the value of a call whenever that arrives. */
export function mapResult(result: Result, map: (value: Value) => Result): Result {
  if (result !== UNWIND) return map(result);
  return vm.jump === null ? saveFrame(new ContinuingFrame(map)) : UNWIND;
}

/** The same for a `next` that goes on to call Ruby. It throws only from within a Task that it gives. */
export function continueWith(result: Result, next: (value: Value) => Outcome): Outcome {
  if (result !== UNWIND) return next(result);
  return vm.jump === null ? saveFrame(new ContinuingFrame(next)) : UNWIND;
}

/** Gives `value` once the call has returned. */
export function replaceResult(result: Result, value: Value): Result {
  if (result !== UNWIND) return value;
  return vm.jump === null ? saveFrame(new ValueFrame(value)) : UNWIND;
}

class EnsureFrame extends Frame {
  private readonly cleanUp: () => Result;

  constructor(cleanUp: () => Result) {
    super();
    this.cleanUp = cleanUp;
  }

  override resume(value: Value, depth: number): Result {
    vm.depth = depth;
    return replaceResult(this.cleanUp(), value);
  }

  override abort(thrown: Thrown, depth: number): Result {
    vm.depth = depth;
    if (this.cleanUp() !== UNWIND) return jump(thrown);
    return vm.jump === null ? saveFrame(new ActionFrame(() => jump(thrown))) : UNWIND;
  }
}

/** Calls `cleanUp` however the call ends, as `ensure` does. */
export function ensuring(result: Result, cleanUp: () => Result): Result {
  if (result !== UNWIND) return replaceResult(cleanUp(), result);
  const thrown = vm.jump;
  vm.jump = null;
  return thrown === null ? saveFrame(new EnsureFrame(cleanUp)) : new EnsureFrame(cleanUp).abort(thrown, vm.depth);
}
