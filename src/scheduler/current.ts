import type { Value } from "../object/value.ts";
import { vm } from "../vm/state.ts";
import type { RFiber } from "./fiber.ts";
import type { Scheduler } from "./scheduler.ts";
import type { RThread } from "./thread.ts";

/** The running VM's. `runMain` makes it. */
export function scheduler(): Scheduler {
  return vm.poller as Scheduler;
}

export function currentThread(): RThread {
  return scheduler().thread;
}

export function currentFiber(): RFiber {
  return vm.context as RFiber;
}

let localCount = 0;

/** State that each Ractor has its own of, made on first use. */
export function perRactor<T extends object>(create: () => T): () => T {
  const index = localCount++;
  return () => ((currentThread().gvl.locals ??= [])[index] ??= create()) as T;
}

/** The fiber scheduler whose hooks stand in for blocking here: nil without one, and in a blocking fiber. */
export function currentFiberScheduler(): Value {
  const fiber = currentFiber();
  return fiber.blocking ? null : fiber.thread.fiberScheduler;
}
