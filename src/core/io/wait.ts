import { type Descriptor, READABLE, type Watcher } from "../../host/descriptor/descriptor.ts";
import { afterNextPoll } from "../../host/descriptor/poll.ts";
import { rubyError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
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
  const descriptor = descriptorOf(io);
  let isReady: boolean;
  if (currentFiberScheduler() !== null) {
    isReady = isTruthy(yield* waitInScheduler(io, events, timeout));
  } else {
    const watcher = new ReadinessWait(events, timeout === null ? Infinity : yield* toInterval(timeout));
    io.watchers.push(watcher);
    descriptor.watch(watcher);
    try {
      isReady = watcher.woken || (yield watcher.block()) === true;
    } finally {
      descriptor.unwatch(watcher);
      removeWatcher(io, watcher);
    }
    if (io.descriptor === null) closedMeanwhile();
  }
  if (!isReady) throw rubyError("IO::TimeoutError", "Blocking operation timed out!");
}

export function waitInScheduler(io: RIO, events: number, timeout: Value): Task {
  return interruptibleByClose(io, () => send(currentFiberScheduler(), "io_wait", io, events, timeout));
}

/** Which of the events are known to hold, counting input that has been read ahead. */
export function readyEvents({ io, events }: Interest): number {
  return (descriptorOf(io).ready | (io.input === "" ? 0 : READABLE)) & events;
}

/** Blocks the thread until at least one is ready, or the time is up. `readyEvents` then tells which are. */
export function* awaitAny(interests: readonly Interest[], timeoutMs: number): Task<void> {
  const unknown = interests.filter((interest) => readyEvents(interest) !== interest.events);
  const isSatisfied = (): boolean =>
    interests.some((interest) => !interest.io.descriptor || readyEvents(interest) !== 0);
  // The kernel is asked only in a turn of the event loop, so even a wait that need not block sees one out.
  const needsPoll = unknown.some(({ io, events }) => io.descriptor!.needsPolling && (events & READABLE) !== 0);
  const returnsAtOnce = timeoutMs === 0 || isSatisfied();
  if (returnsAtOnce && !needsPoll) return;
  let wakeUp = (): void => {};
  const watching = unknown.map(({ io, events }): [RIO, Descriptor, Watcher] => {
    return [io, io.descriptor!, { events, notify: () => wakeUp() }];
  });
  for (const [io, descriptor, watcher] of watching) {
    io.watchers.push(watcher);
    descriptor.watch(watcher);
  }
  try {
    if (!returnsAtOnce && !isSatisfied()) yield* wait("io", (wake) => void (wakeUp = wake), timeoutMs);
    wakeUp = (): void => {};
    if (needsPoll && (returnsAtOnce || !isSatisfied())) yield* wait("io", afterNextPoll);
  } finally {
    for (const [io, descriptor, watcher] of watching) {
      descriptor.unwatch(watcher);
      removeWatcher(io, watcher);
    }
  }
  if (interests.length === 1 && interests[0].io.descriptor === null) closedMeanwhile();
}
