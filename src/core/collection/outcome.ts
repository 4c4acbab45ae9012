import { type Outcome, type Task, isTask, settle } from "../../object/result.ts";

/** Goes on with a value that may first take a Task, without making one when it does not. */
export function andThen<T>(first: T | Task<T>, next: (value: T) => Outcome): Outcome {
  return isTask<T>(first) ? finish(first, next) : next(first);
}

function* finish<T>(first: Task<T>, next: (value: T) => Outcome): Task {
  return yield* settle(next(yield* first));
}
