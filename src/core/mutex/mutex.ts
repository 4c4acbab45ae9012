import type { Task } from "../../object/result.ts";
import { classNamed } from "../../object/world.ts";
import { currentFiber, currentThread } from "../../scheduler/current.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { RMutex, threadError } from "../../scheduler/mutex.ts";
import { reasons } from "../../scheduler/reason.ts";
import { core, primitives } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { raise } from "../../vm/unwind.ts";
import { MutexSleep } from "./mutex-sleep.ts";

const mutex = core.class<RMutex>("Thread::Mutex", { allocate: (shape) => new RMutex(shape) });
core.class("Object").constant("Mutex", () => classNamed("Thread::Mutex"));

mutex.method("lock", [], (self) => self.lock(), DIRECT);
mutex.method("unlock", [], (self) => self.unlock(), DIRECT);
mutex.method("try_lock", [], (self) => self.tryLock(currentThread()));
mutex.method("locked?", [], (self) => self.owner !== null);
mutex.method("owned?", [], (self) => self.owner === currentFiber());

mutex.method("sleep", [param.optionalValue], function* (self, duration = null): Task {
  const timeoutMs = yield* toInterval(duration);
  return yield new MutexSleep(
    duration === null ? reasons.condition : reasons.sleep,
    self,
    null,
    duration,
    timeoutMs,
  ).start();
});

primitives.method(
  "mutex_enter",
  [param.value, param.value],
  (_core, self, hasBlock) =>
    hasBlock === false ? raise(threadError("must be called with a block")) : (self as RMutex).lock(),
  DIRECT,
);

primitives.method("mutex_leave", [param.value], (_core, self) => (self as RMutex).unlock(), DIRECT);
