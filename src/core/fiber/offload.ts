import { RBasic } from "../../object/basic.ts";
import { methodOf } from "../../object/class-of.ts";
import { runtimeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { classNamed } from "../../object/world.ts";
import { currentFiberScheduler, currentThread } from "../../scheduler/current.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";

// The two hooks through which a fiber scheduler gets a turn during work that does not wait.

const OPERATION = "Fiber::BlockingOperation";

class RBlockingOperation extends RBasic {
  /** Null once it has begun, or is no longer wanted. */
  work: (() => void) | null = null;
}

core.class<RBlockingOperation>(OPERATION, { hidden: true, allocate: null }).method("call", [], (self) => {
  const { work } = self;
  if (work === null) throw runtimeError("Blocking operation has already been executed!");
  self.work = null;
  work();
  return null;
});

/** Lets `blocking_operation_wait` choose when `work` runs, and on which thread. What it throws is thrown here. */
export function* offload<T>(work: () => T): Task<T> {
  const hooks = currentFiberScheduler();
  if (hooks === null || methodOf(hooks, "blocking_operation_wait") === null) return work();
  const operation = new RBlockingOperation(classNamed(OPERATION).rootShape());
  let conclude = work;
  operation.work = () => {
    try {
      const value = work();
      conclude = () => value;
    } catch (thrown) {
      conclude = () => {
        throw thrown;
      };
    }
  };
  try {
    yield send(hooks, "blocking_operation_wait", operation);
  } finally {
    operation.work = null;
  }
  return conclude();
}

/** A scheduler defers interrupts until its loop can take them, which a fiber whose I/O never waits would prevent. */
export function isSchedulerInterrupted(): boolean {
  return currentThread().interrupts !== null && currentFiberScheduler() !== null;
}

export function* yieldToScheduler(): Task<void> {
  const hooks = currentFiberScheduler();
  yield methodOf(hooks, "yield") === null ? send(hooks, "kernel_sleep", 0) : send(hooks, "yield");
}
