import { RBasic } from "../../object/basic.ts";
import { instanceShapeOf } from "../../object/allocation.ts";
import type { Result, Task } from "../../object/result.ts";
import { isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { currentFiber, currentThread } from "../../scheduler/current.ts";
import { RMutex, threadError } from "../../scheduler/mutex.ts";
import { afterWaking } from "../../scheduler/wait.ts";
import { callProc, send } from "../../vm/call.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { ensuring } from "../../vm/results.ts";

class RMonitor extends RBasic {
  readonly mutex: RMutex = new RMutex(instanceShapeOf(classNamed("Thread::Mutex")));
  /** How many times the owner has entered. */
  entries: number = 0;

  get isOwned(): boolean {
    return this.mutex.owner === currentFiber();
  }

  checkOwner(): null {
    if (this.isOwned) return null;
    throw threadError("current fiber not owner");
  }

  tryEnter(): boolean {
    if (this.isOwned) this.entries++;
    else if (this.mutex.tryLock(currentThread())) this.entries = 1;
    return this.isOwned;
  }

  *enter(): Task {
    if (this.isOwned) {
      this.entries++;
    } else {
      yield this.mutex.lock();
      this.entries = 1;
    }
    return null;
  }

  runEntered(block: RProc | null): Result {
    return ensuring(callProc(block, []), () => this.exit());
  }

  *waitAndRun(block: RProc | null): Task {
    yield* this.enter();
    return yield this.runEntered(block);
  }

  exit(): Result {
    this.checkOwner();
    if (--this.entries === 0) this.mutex.release(currentThread());
    return afterWaking(null);
  }
}

declarePortable(RMonitor, { kind: "copied", create: (_facts, shape) => new RMonitor(shape) });

defineExtension("monitor", (library) => {
  const monitor = library.class<RMonitor>("Monitor", { allocate: (shape) => new RMonitor(shape) });

  monitor.method(["try_enter", "try_mon_enter", "mon_try_enter"], [], (self) => self.tryEnter());
  monitor.method(["enter", "mon_enter"], [], (self) => self.enter());
  monitor.method(["exit", "mon_exit"], [], (self) => self.exit());
  monitor.method("mon_locked?", [], (self) => self.mutex.owner !== null);
  monitor.method("mon_owned?", [], (self) => self.isOwned);
  monitor.method("mon_check_owner", [], (self) => self.checkOwner());

  monitor.method(["synchronize", "mon_synchronize"], [param.block], (self, block) =>
    !currentThread().inTrap && self.tryEnter() ? self.runEntered(block) : self.waitAndRun(block),
  );

  monitor.method("wait_for_cond", [param.value, param.value], function* (self, condition, timeout) {
    const entries = self.entries;
    try {
      return isTruthy(yield send(condition, "wait", self.mutex, timeout));
    } finally {
      self.entries = entries;
    }
  });
});
