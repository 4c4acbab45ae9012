import { READABLE, type Watcher } from "../../host/descriptor/descriptor.ts";
import { afterNextPoll } from "../../host/descriptor/poll.ts";
import { rubyError } from "../../object/errors.ts";
import type { Result, Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { reasons } from "../../scheduler/reason.ts";
import { Wait, wait } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { type RIO, descriptorOf, ioError, removeWatcher } from "./io.ts";
import { interruptibleByClose } from "./hooks.ts";

export interface Interest {
  readonly io: RIO;
  readonly events: number;
}

/** A thread's wait for one IO. */
class ReadinessWait extends Wait implements Watcher {
  readonly events: number;

  constructor(events: number, timeoutMs: number) {
    super(reasons.io, null, null, timeoutMs);
    this.events = events;
  }

  notify(): void {
    this.wake();
  }
}

export function closedMeanwhile(): never {
  throw ioError("stream closed in another thread");
}

/** Waits after a call has found that it would block. The call should then be tried again. */
export function* awaitReady(io: RIO, events: number, timeout: Value = io.timeout): Task<void> {
  let isReady: boolean;
  if (currentFiberScheduler() !== null) {
    isReady = isTruthy(yield waitInScheduler(io, events, timeout));
  } else {
    const watcher = new ReadinessWait(events, timeout === null ? Infinity : yield* toInterval(timeout));
    const stop = watch(io, watcher);
    try {
      isReady = watcher.woken || (yield watcher.block()) === true;
    } finally {
      stop();
    }
    if (io.descriptor === null) closedMeanwhile();
  }
  if (!isReady) timedOut();
}

export function timedOut(): never {
  throw rubyError("IO::TimeoutError", "Blocking operation timed out!");
}

export function waitInScheduler(io: RIO, events: number, timeout: Value): Result {
  return interruptibleByClose(io, () => send(currentFiberScheduler(), "io_wait", io, events, timeout));
}

/** Which of the events are known to hold, counting input that has been read ahead. */
export function readyEvents({ io, events }: Interest): number {
  return (descriptorOf(io).ready | (io.input === "" ? 0 : READABLE)) & events;
}

/** Tells the watcher of readiness and of `close`, until the function that it gives is called. */
export function watch(io: RIO, watcher: Watcher): () => void {
  const descriptor = descriptorOf(io);
  io.watchers.push(watcher);
  descriptor.watch(watcher);
  return () => {
    descriptor.unwatch(watcher);
    removeWatcher(io, watcher);
  };
}

function isSatisfied(interests: readonly Interest[]): boolean {
  return interests.some((interest) => !interest.io.descriptor || readyEvents(interest) !== 0);
}

/** The kernel is asked only in a turn of the event loop, so even a wait that need not block sees one out. */
function needsPoll(interest: Interest): boolean {
  return (interest.events & ~readyEvents(interest) & READABLE) !== 0 && interest.io.descriptor!.needsPolling;
}

/** Blocks the thread until at least one is ready, or the time is up. `readyEvents` then tells which are. */
export function* awaitAny(interests: readonly Interest[], timeoutMs: number): Task<void> {
  for (const { io } of interests) descriptorOf(io);
  const returnsAtOnce = timeoutMs === 0 || isSatisfied(interests);
  const polls = interests.some(needsPoll);
  if (returnsAtOnce && !polls) return;
  let wakeUp = (): void => {};
  const notify = (): void => wakeUp();
  const stops: (() => void)[] = [];
  for (const interest of interests) {
    const { io, events } = interest;
    if (returnsAtOnce ? needsPoll(interest) : readyEvents(interest) !== events)
      stops.push(watch(io, { events, notify }));
  }
  try {
    if (!returnsAtOnce && !isSatisfied(interests)) yield* wait("io", (wake) => void (wakeUp = wake), timeoutMs);
    wakeUp = (): void => {};
    if (polls && (returnsAtOnce || !isSatisfied(interests))) yield* wait("io", afterNextPoll);
  } finally {
    for (const stop of stops) stop();
  }
  if (interests.length === 1 && interests[0].io.descriptor === null) closedMeanwhile();
}
