import { RBasic } from "../object/basic.ts";
import type { RException } from "../object/exception.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import type { Thrown } from "../vm/frame.ts";
import type { RProc } from "../vm/proc.ts";
import { RFiber } from "./fiber.ts";
import type { Gvl } from "./gvl.ts";
import type { InterruptMask } from "./interrupts.ts";
import type { RMutex } from "./mutex.ts";
import type { SymbolTable } from "./symbol-table.ts";
import type { WaitList } from "./wait-list.ts";
import type { Wait } from "./wait.ts";

/**
 * A thread is in exactly one state, and only `Scheduler#transition` changes it.
 *
 *   new     -> ready     it was given its block
 *   ready   -> running   the scheduler gave it the GVL
 *   running -> ready     its quantum ended, or it called Thread.pass
 *   running -> blocked   it parked in a Wait
 *   running -> dead      its block finished or unwound
 *   blocked -> ready     its wait ended, or an unmasked interrupt arrived
 *
 * At most one thread per Ractor is running. A thread is in the run queue exactly when it is ready, so time spent
 * ready is time spent waiting for the GVL.
 */
export const enum ThreadState {
  New,
  Ready,
  Running,
  Blocked,
  Dead,
}

export class RThread extends RBasic {
  ownSerial: number | undefined = undefined;
  readonly gvl: Gvl;
  state: ThreadState = ThreadState.New;
  /** Its place in the order that its GVL's threads started, and in that GVL's list. */
  number: number = 0;
  position: number = -1;
  readonly rootFiber: RFiber;
  /** The fiber that runs when the thread does. */
  fiber: RFiber;
  /** What it is blocked in, or was until it has run again. */
  wait: Wait | null = null;
  priority: number = 0;
  /** The profiler's record of it. */
  track: object | null = null;

  /** Exceptions and the kill that it has yet to take, oldest first. Null when there are none. */
  interrupts: Thrown[] | null = null;
  mask: InterruptMask | null = null;
  /** Whether it has taken a kill and is running its `ensure` clauses. */
  dying: boolean = false;
  inTrap: boolean = false;
  /** Set just before it dies, as it still has to tell the fiber schedulers of its joiners. */
  finished: boolean = false;

  fiberScheduler: Value = null;
  /** The mutexes that it holds, linked from the newest. */
  held: RMutex | null = null;
  joiners: WaitList | null = null;
  block: RProc | null = null;
  value: Value = null;
  error: RException | null = null;

  name: Value = null;
  /** Null stands for the default group. */
  group: RBasic | null = null;
  variables: SymbolTable | null = null;
  reportsException: boolean = true;
  abortsOnException: boolean = false;

  constructor(shape: Shape, gvl: Gvl) {
    super(shape);
    this.gvl = gvl;
    this.fiber = this.rootFiber = RFiber.root(this);
  }

  get isAlive(): boolean {
    return !this.finished;
  }
}
