import { makeException } from "../../core/exception/raise.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiber, currentThread, scheduler } from "../../scheduler/current.ts";
import { Deque } from "../../scheduler/deque.ts";
import { type RFiber, fiberError, resumeFiber, setAside, takeUp, yieldFiber } from "../../scheduler/fiber.ts";
import { type ReasonName, type WaitReason, reasons } from "../../scheduler/reason.ts";
import { type Timer, Timers } from "../../scheduler/timers.ts";
import { WaitList } from "../../scheduler/wait-list.ts";
import { NativeFiberScheduler, type WaitStarter, waitIn } from "../../scheduler/wait.ts";

/** One wait of one fiber. */
class Parking implements Timer {
  readonly fiber: RFiber = currentFiber();
  /** The scheduled fiber that stops with it: itself, or one that resumed it. Null if there is none to stop. */
  readonly task: RFiber | null;
  readonly reason: WaitReason;
  readonly deadline: number;
  timerIndex: number = -1;
  /** Null while it waits, and false if the time ran out. */
  outcome: boolean | null = null;
  /** The arguments of a `raise` that ends it. */
  failure: Value[] | null = null;
  isOver: boolean = false;

  constructor(task: RFiber | null, reason: WaitReason, deadline: number) {
    this.task = task;
    this.reason = reason;
    this.deadline = deadline;
  }
}

/** One `timeout_after`. */
interface TimeLimit extends Timer {
  readonly fiber: RFiber;
  readonly failure: Value[];
}

function deadlineAfter(timeoutMs: number): number {
  return timeoutMs === Infinity ? Infinity : scheduler().clock.now() + timeoutMs;
}

function innermostOf(fiber: RFiber): RFiber {
  while (fiber.resuming !== null) fiber = fiber.resuming;
  return fiber;
}

/**
 * `Rutile::Scheduler`. It has no selector: the host's callbacks put fibers straight in the ready queue, and when that
 * is empty the thread blocks like any other.
 */
export class FiberLoop extends NativeFiberScheduler {
  private readonly tasks: WeakSet<RFiber> = new WeakSet();
  private readonly parked: Map<RFiber, Parking> = new Map();
  private readonly ready: Deque<Parking> = new Deque();
  private readonly timers: Timers<Parking | TimeLimit> = new Timers();
  /** Limits that ran out while their fibers were not waiting. */
  private readonly overdue: Set<TimeLimit> = new Set();
  private readonly idle: WaitList = new WaitList();

  /** Runs a new fiber until it first waits. */
  start(fiber: RFiber): Result {
    this.checkThread();
    this.tasks.add(fiber);
    return resumeFiber(fiber, []);
  }

  /** Runs fibers until none is waiting. */
  *run(): Task<void> {
    this.checkThread();
    if (this.enclosingTask() !== null) throw fiberError("the scheduler cannot be run from one of its own fibers");
    while (this.parked.size > 0) yield this.step();
  }

  override *wait(reason: ReasonName, start: WaitStarter, timeoutMs: number): Task<boolean> {
    this.checkThread();
    const parking = new Parking(this.enclosingTask(), reasons[reason], deadlineAfter(timeoutMs));
    const { fiber, task } = parking;
    const hostInterest = Number(parking.reason.endedBy === "host");
    const stop = start(() => this.settle(parking, true));
    this.parked.set(fiber, parking);
    if (timeoutMs !== Infinity) this.timers.add(parking);
    if (this.overdue.size > 0) for (const limit of this.overdue) this.enforce(limit);
    scheduler().hostInterest += hostInterest;
    try {
      // A fiber that was not scheduled has a resumer that expects a value, so it runs the others itself.
      while (parking.outcome === null)
        yield task === null ? this.step() : task === fiber ? yieldFiber(null) : setAside(task);
    } finally {
      scheduler().hostInterest -= hostInterest;
      parking.isOver = true;
      this.parked.delete(fiber);
      if (parking.timerIndex >= 0) this.timers.remove(parking);
      stop?.();
    }
    if (parking.failure !== null) throw yield* makeException(parking.failure, undefined);
    return parking.outcome;
  }

  /** Ends a `block` or a `kernel_sleep`. Any thread may call it. */
  unblock(fiber: RFiber): void {
    const parking = this.parked.get(fiber);
    if (parking !== undefined && parking.reason.hook !== null) this.settle(parking, true);
  }

  /** Makes the fiber's wait raise. False if it is not waiting, or has already been told to. */
  interrupt(fiber: RFiber, failure: Value[]): boolean {
    const parking = this.parked.get(fiber);
    if (parking === undefined || parking.failure !== null) return false;
    parking.failure = failure;
    this.settle(parking, false);
    return true;
  }

  /** Once the time is up, the first wait inside `body` raises. */
  *within(timeoutMs: number, failure: Value[], body: () => Result): Task {
    const limit: TimeLimit = { fiber: currentFiber(), failure, deadline: deadlineAfter(timeoutMs), timerIndex: -1 };
    this.timers.add(limit);
    try {
      return yield body();
    } finally {
      if (limit.timerIndex >= 0) this.timers.remove(limit);
      this.overdue.delete(limit);
    }
  }

  private checkThread(): void {
    if (currentThread().fiberScheduler !== this) throw fiberError("this is not the current thread's scheduler");
  }

  private enclosingTask(): RFiber | null {
    for (let fiber = currentFiber(); fiber.resumer !== null; fiber = fiber.resumer) {
      if (this.tasks.has(fiber)) return fiber;
    }
    return null;
  }

  /** Runs no Ruby, so a host callback may call it. */
  private settle(parking: Parking, outcome: boolean): void {
    if (parking.outcome !== null || parking.isOver) return;
    parking.outcome = outcome;
    if (parking.task !== null) this.ready.push(parking);
    this.idle.wakeAll();
  }

  /** A wait that has already been satisfied is left alone, as its wake-up would be lost to the next in line. */
  private enforce(limit: TimeLimit): void {
    const fiber = innermostOf(limit.fiber);
    if (this.parked.get(fiber)?.outcome === null && this.interrupt(fiber, limit.failure)) this.overdue.delete(limit);
    else this.overdue.add(limit);
  }

  /** Whether any was due. */
  private expireTimers(): boolean {
    const timers = this.timers;
    if (timers.nextDeadline === Infinity) return false;
    const now = scheduler().clock.now();
    const anyIsDue = timers.nextDeadline <= now;
    for (let due = timers.due(now); due !== null; due = timers.due(now)) {
      timers.remove(due);
      if (due instanceof Parking) this.settle(due, false);
      else this.enforce(due);
    }
    return anyIsDue;
  }

  /** Runs one ready fiber, or blocks the thread until there may be one. */
  private step(): Result {
    if (this.expireTimers()) return null;
    if (this.ready.size === 0) return waitIn(this.idle, "io", null, this.timers.nextDeadline - scheduler().clock.now());
    const { fiber, task, isOver } = this.ready.shift();
    if (isOver) return null;
    return task === fiber ? resumeFiber(fiber, []) : takeUp(task!, fiber);
  }
}
