import { RBasic } from "../object/basic.ts";
import { shapeOf } from "../object/class-of.ts";
import { RFloat } from "../object/float.ts";
import { type Result, type Task, UNWIND } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { send } from "../vm/call.ts";
import type { CallSite } from "../vm/call-site.ts";
import { ActionFrame, Frame, type Thrown } from "../vm/frame.ts";
import { BUILTIN_WEIGHT, Stop, vm } from "../vm/state.ts";
import { jump, saveFrame, unwind } from "../vm/unwind.ts";
import { currentFiber, currentFiberScheduler, scheduler } from "./current.ts";
import type { RFiber } from "./fiber.ts";
import { type ReasonName, type WaitReason, reasons } from "./reason.ts";
import type { RThread } from "./thread.ts";
import type { WaitList } from "./wait-list.ts";

export { currentFiberScheduler } from "./current.ts";
export { checkInterrupts, interruptMain, raiseInMain } from "./interrupts.ts";

/**
 * One blocking operation. It is at once the waker, the link in a WaitList, the timer and the frame that continues the
 * operation, so blocking allocates one object and needs no generator. Every wait goes through `block`.
 *
 * As it stands it gives true once woken and false at its deadline. A subclass overrides `attempt` and `expire`.
 */
export class Wait extends Frame {
  readonly reason: WaitReason;
  readonly fiber: RFiber = currentFiber();
  /** What the fiber scheduler is told is being waited for. */
  readonly blocker: Value;
  /** By the scheduler's clock. Infinity for none. */
  readonly deadline: number;
  woken: boolean = false;
  /** The fiber scheduler that it waits in, or nil when it blocks its thread. */
  hookedBy: Value = null;

  list: WaitList | null = null;
  previous: Wait | null = null;
  next: Wait | null = null;
  timerIndex: number = -1;
  protected readonly home: WaitList | null;

  constructor(reason: WaitReason, blocker: Value, home: WaitList | null, timeoutMs: number) {
    super();
    this.reason = reason;
    this.blocker = blocker;
    this.home = home;
    this.deadline = timeoutMs === Infinity ? Infinity : scheduler().clock.now() + timeoutMs;
  }

  /** Whether `Thread#raise`, `Thread#kill` and signals reach it. */
  get interruptible(): boolean {
    return true;
  }

  /** Stops the running fiber until `attempt` succeeds or the deadline passes. */
  block(): Result {
    for (;;) {
      this.joinLine(this.reason.hook === null ? null : currentFiberScheduler());
      if (this.hookedBy === null) {
        scheduler().park(this);
        unwind(Stop.Suspend);
        return saveFrame(this);
      }
      if (this.callHook(this.hookedBy) === UNWIND) return this.unwinding();
      const result = this.conclude();
      if (result !== undefined) return result;
    }
  }

  /** Runs no Ruby, so a host callback may call it. False if nobody is left to notice. */
  wake(): boolean {
    const thread = this.fiber.thread;
    this.woken = true;
    this.list?.remove(this);
    if (thread.finished) return false;
    if (this.hookedBy !== null) thread.gvl.scheduler.unblocks.push(this);
    else if (thread.wait === this) thread.gvl.scheduler.unpark(thread);
    return true;
  }

  override resume(_value: Value, depth: number): Result {
    vm.depth = depth + BUILTIN_WEIGHT;
    const result = this.conclude();
    return result === undefined ? this.block() : result;
  }

  override abort(thrown: Thrown, depth: number): Result {
    vm.depth = depth + BUILTIN_WEIGHT;
    this.list?.remove(this);
    return this.abandon(thrown);
  }

  /** The operation's result, or undefined if it must wait on. */
  protected attempt(): Result | undefined {
    return this.woken || undefined;
  }

  /** The result when the deadline has passed. */
  protected expire(): Result {
    return false;
  }

  /** An exception or a kill has ended the wait. */
  protected abandon(thrown: Thrown): Result {
    this.passOnWakeUp();
    return jump(thrown);
  }

  /** One that it will not use belongs to the next in line. */
  protected passOnWakeUp(): void {
    if (this.woken && this.home?.first?.hookedBy === null) this.home.wakeOne();
  }

  protected joinLine(hooks: Value): void {
    this.woken = false;
    this.enlist();
    this.hookedBy = hooks;
  }

  protected callHook(hooks: Value): Result {
    const left = this.deadline - (this.deadline === Infinity ? 0 : scheduler().clock.now());
    return callWithPair(
      scheduler().blockSite,
      hooks,
      this.blocker,
      left === Infinity ? null : new RFloat(Math.max(left, 0) / 1000),
    );
  }

  protected enlist(): void {
    if (this.list === null) this.home?.add(this);
  }

  private conclude(): Result | undefined {
    const result = this.attempt();
    if (result === undefined && (this.deadline === Infinity || scheduler().clock.now() < this.deadline)) return result;
    this.list?.remove(this);
    return result === undefined ? this.expire() : result;
  }

  private unwinding(): Result {
    const thrown = vm.jump;
    if (thrown === null) return saveFrame(this);
    vm.jump = null;
    return this.abort(thrown, vm.depth);
  }
}

/** Arranges for `wake` to be called, and may give the function that undoes that. */
export type WaitStarter = (wake: () => void) => (() => void) | void;

/** A fiber scheduler that a host callback can wake, so that `wait` stops only the fiber. */
export abstract class NativeFiberScheduler extends RBasic {
  abstract wait(reason: ReasonName, start: WaitStarter, timeoutMs: number): Task<boolean>;
}

/**
 * Blocks the running thread until a host callback calls `wake`, which `start` may also do at once. It gives false if
 * the timeout came first. `Thread#raise` and `Thread#kill` arrive by throw, and a trap handler runs and lets it go on.
 * However it ends, the function that `start` returned is called, and a late `wake` does nothing.
 */
export function wait(reason: ReasonName, start: WaitStarter, timeoutMs: number = Infinity): Task<boolean> {
  const hooks = currentFiberScheduler();
  return hooks instanceof NativeFiberScheduler
    ? hooks.wait(reason, start, timeoutMs)
    : blockThread(reason, start, timeoutMs);
}

function* blockThread(reason: ReasonName, start: WaitStarter, timeoutMs: number): Task<boolean> {
  const pending = new Wait(reasons[reason], null, null, timeoutMs);
  const stop = start(() => void pending.wake());
  try {
    return pending.woken || (yield pending.block()) === true;
  } finally {
    stop?.();
  }
}

/** Blocks the running thread until the promise settles, and throws what it rejects with. */
export function* waitFor<T>(reason: ReasonName, promise: Promise<T>): Task<T> {
  let settled!: PromiseSettledResult<T>;
  yield* wait(reason, (wake) => {
    void Promise.allSettled([promise]).then((results) => {
      settled = results[0];
      wake();
    });
  });
  if (settled.status === "rejected") throw settled.reason;
  return settled.value;
}

/** Waits to be woken through `list`, by way of the fiber scheduler if the reason has a hook. Gives false on timeout. */
export function waitIn(list: WaitList, reason: ReasonName, blocker: Value, timeoutMs: number = Infinity): Result {
  return new Wait(reasons[reason], blocker, list, timeoutMs).block();
}

/** `Thread#wakeup` */
export function wakeUp({ wait: current }: RThread): void {
  if (current?.reason.wakeable) current.wake();
}

/** Gives `value`, first calling `unblock` for each wait in a fiber scheduler that has just been woken. */
export function afterWaking(value: Value): Result {
  return scheduler().unblocks.size === 0 ? value : unblockAll(value);
}

function unblockAll(value: Value): Result {
  const { unblocks, unblockSite } = scheduler();
  while (unblocks.size > 0) {
    const { hookedBy, blocker, fiber } = unblocks.shift();
    if (callWithPair(unblockSite, hookedBy, blocker, fiber) !== UNWIND) continue;
    return vm.jump === null ? saveFrame(unblockingFrame(value)) : UNWIND;
  }
  return value;
}

function unblockingFrame(value: Value): Frame {
  return new ActionFrame(() => unblockAll(value));
}

/** `send` through a cache, for the two hooks that every hand-over calls. */
function callWithPair(site: CallSite, hooks: Value, first: Value, second: Value): Result {
  const body = site.targetOf(shapeOf(hooks)).direct;
  if (body === null) return send(hooks, site.name, first, second);
  const depth = vm.depth;
  const result = body.entry(hooks, null, depth + BUILTIN_WEIGHT, first, second);
  vm.depth = depth;
  return result;
}
