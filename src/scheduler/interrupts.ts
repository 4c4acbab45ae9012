import { classOf } from "../object/class-of.ts";
import { RException } from "../object/exception.ts";
import type { RModule } from "../object/module.ts";
import { type Outcome, type Result, type Task, settle } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { interruptWith } from "../vm/drive.ts";
import { Jump, type Thrown, ValueFrame } from "../vm/frame.ts";
import { Stop } from "../vm/state.ts";
import { runTask } from "../vm/task.ts";
import { jump, raise, saveFrame, unwind } from "../vm/unwind.ts";
import { currentThread, scheduler } from "./current.ts";
import { type RThread, ThreadState } from "./thread.ts";

export type InterruptTiming = "immediate" | "on_blocking" | "never";

/** One `Thread.handle_interrupt`, inside those of `outer`. A new thread shares its creator's. */
export interface InterruptMask {
  /** Masks are made far more often than they are asked, so this is no Map. */
  readonly rules: readonly { readonly kind: Value; readonly timing: InterruptTiming }[];
  readonly outer: InterruptMask | null;
}

function timingOf(interrupt: Thrown, innermost: InterruptMask | null): InterruptTiming {
  // In CRuby a kill is an Integer in the queue, which is why masking Object defers it and masking Exception does not.
  const ancestors: readonly RModule[] = (interrupt instanceof Jump ? classes.Integer : classOf(interrupt)).ancestors;
  for (let mask = innermost; mask !== null; mask = mask.outer) {
    for (const ancestor of ancestors) {
      const rule = mask.rules.find(({ kind }) => kind === ancestor);
      if (rule !== undefined) return rule.timing;
    }
  }
  return "immediate";
}

/** The position of the first interrupt that the thread's masks let through, or -1. */
function deliverableIndex({ interrupts, mask, wait }: RThread): number {
  if (interrupts === null) return -1;
  return interrupts.findIndex((interrupt) => {
    const timing = timingOf(interrupt, mask);
    return timing === "immediate" || (timing === "on_blocking" && wait !== null);
  });
}

function hasTrap(thread: RThread): boolean {
  const { traps, mainThread } = thread.gvl.scheduler;
  return traps.size > 0 && thread === mainThread && !thread.inTrap;
}

/** Whether the thread must run something else before it goes on. */
export function isInterrupted(thread: RThread): boolean {
  if (thread.interrupts === null && thread.gvl.scheduler.traps.size === 0) return false;
  return (hasTrap(thread) || deliverableIndex(thread) >= 0) && thread.wait?.interruptible !== false;
}

/** Makes a stopped thread that `isInterrupted` take one interrupt first. */
export function deliverInterrupt(thread: RThread): void {
  const context = thread.fiber;
  if (hasTrap(thread)) {
    const handler = thread.gvl.scheduler.traps.shift();
    interruptWith(context, () => runTask(runTrap(thread, handler)));
    return;
  }
  const [interrupt] = thread.interrupts!.splice(deliverableIndex(thread), 1);
  if (interrupt instanceof Jump) thread.dying = true;
  if (interrupt instanceof Jump || thread.interrupts!.length === 0) thread.interrupts = null;
  interruptWith(context, () => (interrupt instanceof RException ? raise(interrupt) : jump(interrupt)));
}

function* runTrap(thread: RThread, handler: () => Outcome): Task {
  thread.inTrap = true;
  try {
    yield* settle(handler());
  } finally {
    thread.inTrap = false;
  }
  return yield checkInterrupts(null);
}

function alert(thread: RThread): void {
  if (thread.state === ThreadState.Blocked && isInterrupted(thread)) thread.gvl.scheduler.unpark(thread);
}

/** Queues an exception or a kill. The thread takes it when it next runs, unless it is masked. */
export function interrupt(thread: RThread, thrown: Thrown): void {
  if (!thread.isAlive) return;
  (thread.interrupts ??= []).push(thrown);
  alert(thread);
}

/** What unwinds a thread that is killed. */
export function killOf(thread: RThread): Jump {
  return new Jump(null, null, thread);
}

/** Runs a signal's handler on the main thread, in trap context. A host callback may call it once it has entered the VM. */
export function interruptMain(handler: () => Outcome): void {
  scheduler().traps.push(handler);
  alert(scheduler().mainThread);
}

/** As `Thread.main.raise`, which is what a signal without a handler does. */
export function raiseInMain(exception: RException): void {
  interrupt(scheduler().mainThread, exception);
}

/** Gives `value`, once the running thread has taken any interrupt that is not masked. */
export function checkInterrupts(value: Value): Result {
  if (!isInterrupted(currentThread())) return value;
  unwind(Stop.Suspend);
  return saveFrame(new ValueFrame(value));
}
