import { instanceShapeOf } from "../../object/allocation.ts";
import { RBasic } from "../../object/basic.ts";
import { type Result, UNWIND } from "../../object/result.ts";
import { classNamed } from "../../object/world.ts";
import { currentFiber, currentThread } from "../../scheduler/current.ts";
import { RMutex, threadError } from "../../scheduler/mutex.ts";
import { afterWaking } from "../../scheduler/wait.ts";
import { primitives } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { mapResult } from "../../vm/results.ts";
import { StandIn } from "../../vm/stand-in.ts";
import { raise } from "../../vm/unwind.ts";

/** The `monitor` library's class. It is here because only the core has a prelude, which `synchronize` needs. */
export class RMonitor extends RBasic {
  readonly mutex: RMutex = new RMutex(instanceShapeOf(classNamed("Thread::Mutex")));
  /** How many times the owner has entered. */
  entries: number = 0;

  get isOwned(): boolean {
    return this.mutex.owner === currentFiber();
  }

  checkOwner(): Result {
    return this.isOwned ? null : raise(threadError("current fiber not owner"));
  }

  tryEnter(): boolean {
    if (this.isOwned) this.entries++;
    else if (this.mutex.tryLock(currentThread())) this.entries = 1;
    return this.isOwned;
  }

  enter(): Result {
    if (this.isOwned) this.entries++;
    else if (this.mutex.lock() === UNWIND) return this.enterLater();
    else this.entries = 1;
    return null;
  }

  exit(): Result {
    if (!this.isOwned) return this.checkOwner();
    if (--this.entries > 0) return null;
    this.mutex.release(currentThread());
    return afterWaking(null);
  }

  private enterLater(): Result {
    return mapResult(UNWIND, () => ((this.entries = 1), null));
  }
}

export const SYNCHRONIZE = new StandIn("__synchronize");

primitives.method("monitor_enter", [param.value], (_core, self) => (self as RMonitor).enter(), DIRECT);
primitives.method("monitor_leave", [param.value], (_core, self) => (self as RMonitor).exit(), DIRECT);
