import { isError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import type { RHash } from "../object/hash.ts";
import { type Result, type Task, settle } from "../object/result.ts";
import { newString } from "../object/string.ts";
import { type Value, isTruthy } from "../object/value.ts";
import { send } from "../vm/call.ts";
import { checkSend } from "../vm/conversion.ts";
import { Frame, type Thrown } from "../vm/frame.ts";
import { getGlobal } from "../vm/globals.ts";
import { type RProc, escape } from "../vm/proc.ts";
import { BUILTIN_WEIGHT, perVM, vm } from "../vm/state.ts";
import { runTask } from "../vm/task.ts";
import { currentThread, scheduler } from "./current.ts";
import { describeThread } from "./describe.ts";
import { StartFrame } from "./fiber.ts";
import { interrupt, killOf } from "./interrupts.ts";
import { type RThread, ThreadState } from "./thread.ts";
import { WaitList } from "./wait-list.ts";
import { afterWaking, waitIn } from "./wait.ts";

/** `Thread.report_on_exception` and `Thread.abort_on_exception` */
export const threadDefaults = perVM(() => ({ reportsException: true, abortsOnException: false }));

/** Makes a new thread ready to call `block`. It inherits from the running one, which keeps the GVL. */
export function startThread(thread: RThread, block: RProc, args: Value[], keywords?: RHash): void {
  const creator = currentThread();
  thread.priority = creator.priority;
  thread.mask = creator.mask;
  thread.group = creator.group;
  thread.reportsException = threadDefaults().reportsException;
  thread.rootFiber.storage = creator.fiber.storage;
  thread.block = escape(block);
  launch(thread, new StartFrame(block, args, keywords));
}

/** Makes a new thread ready, with `body` as its outermost call. */
export function launch(thread: RThread, body: Frame): void {
  thread.rootFiber.push(new ExitFrame());
  thread.rootFiber.push(body);
  thread.gvl.scheduler.transition(thread, ThreadState.Ready);
}

/** The bottom of every thread's stack but the main one's. */
class ExitFrame extends Frame {
  override resume(value: Value, depth: number): Result {
    currentThread().value = value;
    return exit(null, depth);
  }

  override abort(thrown: Thrown, depth: number): Result {
    return exit(thrown instanceof RException ? thrown : null, depth);
  }
}

function exit(error: RException | null, depth: number): Result {
  const thread = currentThread();
  vm.depth = depth + BUILTIN_WEIGHT;
  return error === null && thread.fiberScheduler === null ? retire(thread) : runTask(windUp(thread, error));
}

function retire(thread: RThread): Result {
  thread.finished = true;
  thread.interrupts = null;
  while (thread.held !== null) thread.held.release(thread);
  thread.joiners?.wakeAll();
  return afterWaking(null);
}

function* windUp(thread: RThread, error: RException | null): Task {
  // A fiber scheduler reads `$!` to decide whether to finish its work.
  vm.context.baseException = error;
  try {
    yield* closeFiberScheduler();
  } catch (thrown) {
    if (thrown instanceof RException) error = thrown;
  }
  thread.error = error;
  try {
    if (error !== null) yield* announce(thread, error);
  } catch {
    // A report that fails has nowhere to go, and the joiners must still be woken.
  }
  return yield retire(thread);
}

function* announce(thread: RThread, error: RException): Task<void> {
  const exits = isError(error, "SystemExit");
  if (!exits && thread.reportsException) yield* reportException(thread, error);
  const aborts = exits || thread.abortsOnException || threadDefaults().abortsOnException;
  if (aborts || isTruthy(yield* settle(getGlobal("$DEBUG")))) interrupt(thread.gvl.main, error);
}

export function* reportException(thread: RThread, error: RException): Task<void> {
  const heading = newString(`${describeThread(thread)} terminated with exception (report_on_exception is true):\n`);
  const stderr = yield* settle(getGlobal("$stderr"));
  const details = yield send(error, "full_message");
  yield send(stderr, "write", heading);
  yield send(stderr, "write", details);
}

/** Lets the running thread's fiber scheduler finish its work. The main thread does so before its `at_exit` blocks. */
export function* closeFiberScheduler(): Task<void> {
  const thread = currentThread();
  const hooks = thread.fiberScheduler;
  if (hooks === null) return;
  try {
    if ((yield* checkSend(hooks, "scheduler_close")) === undefined) yield* checkSend(hooks, "close");
  } finally {
    thread.fiberScheduler = null;
  }
}

/** Kills the Ractor's other threads and waits for their `ensure` clauses. The main thread does so after `at_exit`. */
export function* terminateOtherThreads(): Task<void> {
  const self = currentThread();
  const others = (): RThread[] => self.gvl.listThreads().filter((thread) => thread !== self);
  scheduler().willTerminateThreads();
  while (self.held !== null) self.held.release(self);
  scheduler().unblocks.clear();
  for (let living = others(); living.length > 0; living = others()) {
    for (const thread of living) if (!thread.dying) interrupt(thread, killOf(thread));
    try {
      for (const thread of living)
        if (!thread.finished) yield waitIn((thread.joiners ??= new WaitList()), "exit", thread);
    } catch (thrown) {
      // Ctrl-C gives up on threads that will not end. What the dying threads raise here is too late to matter.
      if (isError(thrown, "SignalException")) return;
    }
  }
}
