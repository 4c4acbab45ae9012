import { collectGarbage } from "../host/collector.ts";
import { heapFullness } from "../host/memory.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";

// V8 ends the process when its heap is full, so NoMemoryError has to come shortly before that.

/** Beyond this share of the heap, a collection tells how much of it is garbage. */
const ALARM = 0.85;
/** With more than this alive, V8 would do little but collect, and soon give up. */
const MOST_ALIVE = 0.78;
/** What is smaller cannot fill the rest of the heap before the scheduler next looks. */
const LARGE_BYTES = 1 << 20;

/** It rises after each error, so that a `rescue` has room to run while the objects are still alive. */
let alarm = ALARM;

export function noMemoryError(): RException {
  return rubyError("NoMemoryError", "failed to allocate memory");
}

function isTooFull(added: number): boolean {
  const fullness = heapFullness(added);
  if (fullness < MOST_ALIVE) alarm = ALARM;
  if (fullness < alarm) return false;
  collectGarbage();
  return heapFullness(added) > MOST_ALIVE;
}

/** Asked every few milliseconds while Ruby runs. */
export function isHeapExhausted(): boolean {
  if (!isTooFull(0)) return false;
  alarm = (1 + Math.max(alarm, heapFullness(0))) / 2;
  return true;
}

/** Call before one builtin allocates about that much. */
export function reserveMemory(bytes: number): void {
  if (bytes > LARGE_BYTES && isTooFull(bytes)) throw noMemoryError();
}
