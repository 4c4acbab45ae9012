import type { Value } from "./value.ts";

/** Returned in place of a value when the JavaScript stack has to unwind. Whoever receives it must pass it on. */
export const UNWIND: unique symbol = Symbol("UNWIND");

/** What calling Ruby gives. */
export type Result = Value | typeof UNWIND;

/** TypeScript that calls Ruby. It yields each call's Result and is given back the value, however much later. */
export type Task<T = Value> = Generator<Result, T, Value>;

/** What a builtin may return: a value, the Result of a tail call, or a Task that the VM runs for it. */
export type Outcome = Result | Task;

export const GENERATOR_PROTOTYPE = Object.getPrototypeOf(function* () {}.prototype) as Task;

export function isTask<T>(outcome: T | Task<T> | Outcome): outcome is Task<T> {
  return GENERATOR_PROTOTYPE.isPrototypeOf(outcome as object);
}

/** Inside a Task, `yield* settle(outcome)` gives the value of any Outcome. */
export function* settle(outcome: Outcome): Task {
  if (isTask<Value>(outcome)) return yield* outcome;
  return outcome === UNWIND ? yield outcome : outcome;
}
