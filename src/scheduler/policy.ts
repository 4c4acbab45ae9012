import { configuredTimeslice } from "../host/event-loop.ts";
import type { Deque } from "./deque.ts";
import type { RThread } from "./thread.ts";

/** Who gets a GVL next, and for how long. */
export interface Policy {
  /** Removes one of the ready threads, which are in the order that they became ready. */
  next(ready: Deque<RThread>): RThread;
  /** The milliseconds that a thread may keep the GVL. */
  quantum(thread: Pick<RThread, "priority">): number;
  /** Whether one of the ready threads should have the GVL before the holder's quantum ends. */
  preempts(ready: Deque<RThread>): boolean;
  /** Whether a read or write that completes at once gives the GVL away. */
  readonly yieldsOnIo: boolean;
}

const DEFAULT_TIMESLICE_MS = 100;
/** CRuby counts a thread's time in ticks of its timer thread. */
const TICK_MS = 10;

/** First in, first out. Each step of priority doubles the quantum. */
export class CRubyPolicy implements Policy {
  timeslice: number = configuredTimeslice() ?? DEFAULT_TIMESLICE_MS;
  yieldsOnIo: boolean = false;

  next(ready: Deque<RThread>): RThread {
    return ready.shift();
  }

  preempts(_ready: Deque<RThread>): boolean {
    return false;
  }

  quantum(thread: Pick<RThread, "priority">): number {
    return Math.max(Math.ceil((this.timeslice * 2 ** thread.priority) / TICK_MS), 1) * TICK_MS;
  }
}
