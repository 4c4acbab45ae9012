import type { RFiber } from "../../scheduler/fiber.ts";
import type { RMutex } from "../../scheduler/mutex.ts";
import type { Wait } from "../../scheduler/wait.ts";
import { ensure } from "../format/tables.ts";
import { type Account, MAX_ACCOUNTS, type ThreadTrack } from "./account.ts";
import type { Tally } from "./stacks.ts";

/** Locks that are contended after this many share one account. */
export const MAX_LOCKS = 256;

function newShare(): { time: number } {
  return { time: 0 };
}

/** The waits for one mutex. A wait lasts until the waiter runs again, since unlocking does not hand the lock over. */
export class LockAccount {
  /** Where the first thread waited. */
  place: Tally | null = null;
  waits: number = 0;
  retries: number = 0;
  longestWait: number = 0;
  /** By account. */
  readonly waiters: Float64Array = new Float64Array(MAX_ACCOUNTS);
  readonly holders: Map<Tally, { time: number }> = new Map();
  /** Who was last seen holding it, and where. */
  holder: Tally | null = null;
  private holderShare: { time: number } = newShare();
  private waiting: number = 0;
  private since: number = 0;
  /** The waiting that has yet to be charged to a holder. */
  private owed: number = 0;

  count(change: number, now: number): void {
    this.owed += this.waiting * (now - this.since);
    this.since = now;
    this.waiting += change;
  }

  charge(holder: Tally, now: number): void {
    this.count(0, now);
    if (holder !== this.holder) this.holderShare = ensure(this.holders, holder, newShare);
    this.holderShare.time += this.owed;
    this.owed = 0;
    this.holder = holder;
  }
}

/** A thread that may wait for a lock, or a fiber that does so in a fiber scheduler. */
export interface LockWaiter {
  readonly account: Account;
  /** Where it waits. */
  stop: Tally;
  lock: LockAccount | null;
  lockWait: Wait | null;
  lockWaitStart: number;
}

/** Learns who holds a lock from the moments when stacks are read anyway, so locking and unlocking cost nothing. */
export class Locks {
  readonly all: LockAccount[] = [];
  private readonly byMutex: WeakMap<RMutex, LockAccount> = new WeakMap();
  /** The last one found, since one hot lock is the usual case. */
  private latest: { readonly mutex: RMutex; readonly lock: LockAccount } | null = null;

  /** The waiter has blocked, and the mutex's owner has stopped at `owner`. */
  beginWait(waiter: LockWaiter, wait: Wait, owner: Tally, now: number): void {
    const lock = (waiter.lock = this.accountOf(wait.blocker as RMutex));
    lock.charge(owner, now);
    lock.count(1, now);
    if (waiter.lockWait === wait) {
      lock.retries++;
      return;
    }
    lock.waits++;
    waiter.lockWait = wait;
    waiter.lockWaitStart = now;
  }

  /** The releaser is charged at the place where it was last seen with the lock, or else where it last stopped. */
  released(lock: LockAccount, releaser: ThreadTrack, now: number): void {
    lock.charge(lock.holder!.account === releaser.account ? lock.holder! : releaser.stop, now);
  }

  endWait(waiter: LockWaiter, lock: LockAccount, waited: number, now: number): void {
    lock.charge(lock.holder!, now);
    lock.count(-1, now);
    lock.place ??= waiter.stop;
    lock.longestWait = Math.max(lock.longestWait, now - waiter.lockWaitStart);
    lock.waiters[waiter.account.index] += waited;
    waiter.lock = null;
  }

  /** The fiber, which may hold some of its thread's locks, has been seen at `place`. */
  seen(fiber: RFiber, place: Tally, now: number): void {
    for (let mutex = fiber.thread.held; mutex !== null; mutex = mutex.nextHeld) {
      if (mutex.owner === fiber) this.find(mutex)?.charge(place, now);
    }
  }

  private find(mutex: RMutex): LockAccount | undefined {
    if (this.latest?.mutex === mutex) return this.latest.lock;
    const lock = this.byMutex.get(mutex);
    if (lock !== undefined) this.latest = { mutex, lock };
    return lock;
  }

  private accountOf(mutex: RMutex): LockAccount {
    let lock = this.find(mutex);
    if (lock !== undefined) return lock;
    if (this.all.length <= MAX_LOCKS) this.all.push(new LockAccount());
    this.byMutex.set(mutex, (lock = this.all[this.all.length - 1]));
    return lock;
  }
}
