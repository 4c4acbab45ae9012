import { RBasic } from "../object/basic.ts";
import { rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { jump, raise } from "../vm/unwind.ts";
import type { Thrown } from "../vm/frame.ts";
import { currentFiberScheduler, currentThread, scheduler } from "./current.ts";
import type { RFiber } from "./fiber.ts";
import { reasons } from "./reason.ts";
import type { RThread } from "./thread.ts";
import { WaitList } from "./wait-list.ts";
import { Wait, afterWaking } from "./wait.ts";

export function threadError(message: string): RException {
  return rubyError("ThreadError", message);
}

/** As in CRuby, unlocking wakes a waiter but does not hand the lock over. */
export class RMutex extends RBasic {
  owner: RFiber | null = null;
  readonly waiters: WaitList = new WaitList();
  /** The next older mutex that the owner's thread holds. */
  nextHeld: RMutex | null = null;

  tryLock(thread: RThread): boolean {
    if (this.owner !== null) return false;
    this.owner = thread.fiber;
    this.nextHeld = thread.held;
    thread.held = this;
    return true;
  }

  /** Gives the mutex. */
  lock(): Result {
    const thread = currentThread();
    return !thread.inTrap && this.tryLock(thread) ? this : this.contend(thread);
  }

  /** Locks whatever interrupts arrive, and then gives `value` or throws `thrown`. */
  relock(value: Value, thrown: Thrown | null): Result {
    if (!this.tryLock(currentThread())) return new RelockWait(this, value, thrown).block();
    return thrown === null ? value : jump(thrown);
  }

  /** Gives the mutex. */
  unlock(): Result {
    const thread = currentThread();
    if (this.owner !== thread.fiber) return raise(this.notOwnedError());
    this.release(thread);
    return afterWaking(this);
  }

  /** The caller goes on to `afterWaking`. */
  release(thread: RThread): void {
    let newer = thread.held!;
    if (newer === this) {
      thread.held = this.nextHeld;
    } else {
      while (newer.nextHeld !== this) newer = newer.nextHeld!;
      newer.nextHeld = this.nextHeld;
    }
    this.owner = this.nextHeld = null;
    if (this.waiters.first !== null) this.waiters.wakeOne();
  }

  notOwnedError(): RException {
    const state = this.owner === null ? "not locked" : "locked by another thread/fiber";
    return threadError(`Attempt to unlock a mutex which is ${state}`);
  }

  private contend(thread: RThread): Result {
    if (thread.inTrap) return raise(threadError("can't be called from trap context"));
    if (this.owner === thread.fiber) return raise(threadError("deadlock; recursive locking"));
    if (this.owner!.thread === thread && currentFiberScheduler() === null) {
      return raise(threadError("deadlock; lock already owned by another fiber belonging to the same thread"));
    }
    return new LockWait(this).block();
  }
}

class LockWait extends Wait {
  constructor(mutex: RMutex) {
    super(reasons.mutex, mutex, mutex.waiters, Infinity);
  }

  protected override attempt(): Result | undefined {
    if (!(this.blocker as RMutex).tryLock(this.fiber.thread)) return undefined;
    this.report(true);
    return this.blocker;
  }

  protected override callHook(hooks: Value): Result {
    this.report(false);
    return super.callHook(hooks);
  }

  protected override abandon(thrown: Thrown): Result {
    this.report(true);
    return super.abandon(thrown);
  }

  private report(isOver: boolean): void {
    if (this.hookedBy !== null) scheduler().observer?.fiberLockWait?.(this, isOver);
  }
}

class RelockWait extends LockWait {
  private readonly value: Value;
  private readonly thrown: Thrown | null;

  constructor(mutex: RMutex, value: Value, thrown: Thrown | null) {
    super(mutex);
    this.value = value;
    this.thrown = thrown;
  }

  override get interruptible(): boolean {
    return false;
  }

  protected override attempt(): Result | undefined {
    if (super.attempt() === undefined) return undefined;
    return this.thrown === null ? this.value : jump(this.thrown);
  }
}
