import { rubyError } from "../object/errors.ts";
import { type Result, type Task, UNWIND, isTask } from "../object/result.ts";
import type { Value } from "../object/value.ts";

/** A Task that may also yield another of its kind, to have it run as a call that uses no JavaScript stack. */
export type Nested<T = Value> = Generator<Result | Nested, T, Value>;

export const MAX_NESTING = 100_000;

/** Runs a recursion over data of any depth. An exception leaves every level at once, so none can catch it. */
export function* runNested(outermost: Result | Nested): Task {
  const callers: Nested[] = [];
  let running: Nested | undefined;
  let step: IteratorResult<Result | Nested, Value> = { done: false, value: outermost };
  for (;;) {
    let value: Value = null;
    if (step.done) {
      value = step.value;
      running = callers.pop();
    } else if (typeof step.value === "object" && isTask<Value>(step.value as Value)) {
      if (running !== undefined && callers.push(running) > MAX_NESTING)
        throw rubyError("SystemStackError", "stack level too deep");
      running = step.value as Nested;
    } else {
      value = step.value === UNWIND ? yield UNWIND : (step.value as Value);
    }
    if (running === undefined) return value;
    step = running.next(value);
  }
}
