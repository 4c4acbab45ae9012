import { configuredTimeslice } from "../host/event-loop.ts";
import type { Deque } from "./deque.ts";
import type { RThread } from "./thread.ts";

/** Who gets a GVL next, and for how long. */
export interface Policy {
  /** Removes one of the ready threads, which are in the order that they became ready. */
  next(ready: Deque<RThread>): RThread;
  /** The milliseconds that a thread may keep the GVL. */
  quantum(thread: RThread): number;
}

const DEFAULT_TIMESLICE_MS = 100;
/** CRuby counts a thread's time in ticks of its timer thread. */
const TICK_MS = 10;

/** First in, first out. Each step of priority doubles the quantum. */
export class CRubyPolicy implements Policy {
  private readonly timeslice: number = configuredTimeslice() ?? DEFAULT_TIMESLICE_MS;

  next(ready: Deque<RThread>): RThread {
    return ready.shift();
  }

  quantum(thread: RThread): number {
    return Math.max(Math.ceil((this.timeslice * 2 ** thread.priority) / TICK_MS), 1) * TICK_MS;
  }
}
