import { READABLE, type Descriptor, type Watcher } from "../../host/descriptor/descriptor.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { isTruthy } from "../../object/value.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { reasons } from "../../scheduler/reason.ts";
import { Wait } from "../../scheduler/wait.ts";
import type { Thrown } from "../../vm/frame.ts";
import { runOutcome } from "../../vm/task.ts";
import { isSchedulerInterrupted } from "../fiber/offload.ts";
import { hasSchedulerHook } from "./hooks.ts";
import { isReadyToRead, mayWaitFirst, readSome } from "./input.ts";
import { type RIO, descriptorOf, removeWatcher } from "./io.ts";
import { closedMeanwhile, timedOut, waitInScheduler } from "./wait.ts";

// The usual way to wait for a message, without the four nested Tasks of the general one (bench/io).

/** Goes on once the buffer has had one read. It is still empty at the end of the stream. */
type Continuation = () => Outcome;

/** Whether the buffer is empty, and nothing but the descriptor has a say in filling it. */
export function canRefill(io: RIO): boolean {
  if (!isReadyToRead(io) || io.input !== "" || io.timeout !== null || io.number === 0) return false;
  return currentFiberScheduler() === null || !(hasSchedulerHook("io_read") || isSchedulerInterrupted());
}

export function refill(io: RIO, limit: number, proceed: Continuation): Outcome {
  const descriptor = descriptorOf(io);
  const hooks = currentFiberScheduler();
  if (!(descriptor.seemsEmpty && mayWaitFirst(hooks)) && tryRefill(io, limit)) return proceed();
  return hooks === null ? new InputWait(io, descriptor, limit, proceed).block() : refillInFiber(io, limit, proceed);
}

function* refillInFiber(io: RIO, limit: number, proceed: Continuation): Task {
  do {
    if (!isTruthy(yield waitInScheduler(io, READABLE, null))) timedOut();
  } while (!tryRefill(io, limit));
  return yield runOutcome(proceed());
}

function tryRefill(io: RIO, limit: number): boolean {
  const bytes = readSome(io, limit);
  if (bytes === null) return false;
  io.input += bytes;
  io.inputIsSpare = false;
  return true;
}

class InputWait extends Wait implements Watcher {
  readonly events: number = READABLE;
  private readonly io: RIO;
  private readonly descriptor: Descriptor;
  private readonly limit: number;
  private readonly proceed: Continuation;

  constructor(io: RIO, descriptor: Descriptor, limit: number, proceed: Continuation) {
    super(reasons.io, null, null, Infinity);
    this.io = io;
    this.descriptor = descriptor;
    this.limit = limit;
    this.proceed = proceed;
  }

  notify(): void {
    this.wake();
  }

  protected override enlist(): void {
    this.io.watchers.push(this);
    this.descriptor.watch(this);
  }

  protected override attempt(): Result | undefined {
    this.leave();
    if (this.io.descriptor === null) closedMeanwhile();
    return tryRefill(this.io, this.limit) ? runOutcome(this.proceed()) : undefined;
  }

  protected override abandon(thrown: Thrown): Result {
    this.leave();
    return super.abandon(thrown);
  }

  private leave(): void {
    this.descriptor.unwatch(this);
    removeWatcher(this.io, this);
  }
}
