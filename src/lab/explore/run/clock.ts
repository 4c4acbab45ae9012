import type { Clock } from "../../../host/clock.ts";

/** About a microsecond. As a power of two it adds up without rounding. */
const STEP_MS = 2 ** -10;
/** A loop that only waits for the clock must not take as long as it says, so after this many steps they lengthen. */
const STEADY_STEPS = 250_000;
const DOUBLING_STEPS = 100_000;
const LONGEST_STEP_MS = 1024;
/** Programs subtract from the monotonic clock, so it does not start at zero. */
const START_MS = 1_000_000;

/** Time passes as the program takes steps, and jumps when every thread waits. */
export class VirtualClock implements Clock {
  time: number = START_MS;
  private readonly onRead: () => void;
  private stepMs: number = STEP_MS;
  private untilDoubling: number = STEADY_STEPS;

  constructor(onRead: () => void) {
    this.onRead = onRead;
  }

  get elapsedMs(): number {
    return this.time - START_MS;
  }

  now(): number {
    this.onRead();
    return this.time;
  }

  tick(steps: number): void {
    this.time += steps * this.stepMs;
    if ((this.untilDoubling -= steps) > 0) return;
    this.stepMs = Math.min(this.stepMs * 2, LONGEST_STEP_MS);
    this.untilDoubling = DOUBLING_STEPS;
  }

  /** Nothing ran until then. */
  jumpTo(time: number): void {
    this.time = Math.max(this.time, time);
    this.stepMs = STEP_MS;
    this.untilDoubling = STEADY_STEPS;
  }
}
