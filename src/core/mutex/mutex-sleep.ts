import { methodOf } from "../../object/class-of.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentThread, scheduler } from "../../scheduler/current.ts";
import type { RMutex } from "../../scheduler/mutex.ts";
import type { WaitReason } from "../../scheduler/reason.ts";
import type { WaitList } from "../../scheduler/wait-list.ts";
import { Wait, afterWaking } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import type { Thrown } from "../../vm/frame.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import { runTask } from "../../vm/task.ts";
import { raise } from "../../vm/unwind.ts";

/** Sleeps without a mutex, and has it again however the sleep ends. It gives the seconds slept, or nil on timeout. */
export class MutexSleep extends Wait {
  private readonly mutex: RMutex;
  private readonly duration: Value;
  private readonly showsSleep: boolean;
  private readonly startedAt: number = scheduler().coarseNow;

  /** `waiters` are a condition variable's. `duration` is the timeout as the fiber scheduler is to see it. */
  constructor(reason: WaitReason, mutex: RMutex, waiters: WaitList | null, duration: Value, timeoutMs: number) {
    super(reason, mutex, waiters, timeoutMs);
    this.mutex = mutex;
    this.duration = duration;
    this.showsSleep = waiters !== null;
  }

  /** In CRuby a condition variable waits by calling `Mutex#sleep`. */
  override get place(): NativeMethod | null {
    const body = this.showsSleep ? methodOf(this.mutex, "sleep")?.body : null;
    return body instanceof NativeMethod ? body : null;
  }

  start(): Result {
    if (this.mutex.owner !== this.fiber) return raise(this.mutex.notOwnedError());
    this.mutex.release(currentThread());
    return scheduler().unblocks.size === 0 ? this.block() : runTask(this.unblockFirst());
  }

  protected override attempt(): Result | undefined {
    if (!this.woken && this.hookedBy === null) return undefined;
    return this.relock(Math.round((scheduler().coarseNow - this.startedAt) / 1000), null);
  }

  protected override expire(): Result {
    return this.relock(null, null);
  }

  protected override abandon(thrown: Thrown): Result {
    return this.relock(null, thrown);
  }

  protected override callHook(hooks: Value): Result {
    return send(hooks, "kernel_sleep", this.duration);
  }

  private relock(value: Value, thrown: Thrown | null): Result {
    this.list?.remove(this);
    return this.mutex.relock(value, thrown);
  }

  /** Other threads may run during `unblock`, so it is in line for a signal before that. */
  private *unblockFirst(): Task {
    this.enlist();
    try {
      yield afterWaking(null);
    } catch (thrown) {
      return yield this.abandon(thrown as Thrown);
    }
    return yield this.woken ? this.attempt()! : this.block();
  }
}
