import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { declarePortable } from "../../ractor/transfer/portable.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { RMutex } from "../../scheduler/mutex.ts";
import { reasons } from "../../scheduler/reason.ts";
import { WaitList } from "../../scheduler/wait-list.ts";
import { Wait, afterWaking, wakeUp } from "../../scheduler/wait.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { MutexSleep } from "./mutex-sleep.ts";

class RConditionVariable extends RBasic {
  readonly waiters: WaitList = new WaitList();
}

declarePortable(RConditionVariable, { kind: "result", create: (_facts, shape) => new RConditionVariable(shape) });

/** Stands in line for a fiber that is in some other object's `sleep`, and ends that sleep. */
class SleepProxy extends Wait {
  override wake(): boolean {
    if (this.hookedBy === null) wakeUp(this.fiber.thread);
    return super.wake();
  }
}

const condition = core.class<RConditionVariable>("Thread::ConditionVariable", {
  allocate: (shape) => new RConditionVariable(shape),
});
core.class("Object").constant("ConditionVariable", () => classNamed("Thread::ConditionVariable"));

const sleepsAsMutex = builtinFinderByShape("sleep", { "Thread::Mutex#sleep": true });

condition.method("wait", [param.value, param.optionalValue], (self, mutex, duration = null) => {
  if (!(mutex instanceof RMutex && sleepsAsMutex(mutex.shape))) return waitThroughSleep(self, mutex, duration);
  if (duration !== null) return waitWithTimeout(self, mutex, duration);
  return new MutexSleep(reasons.condition, mutex, self.waiters, null, Infinity).start();
});

function* waitWithTimeout(self: RConditionVariable, mutex: RMutex, duration: Value): Task {
  return yield new MutexSleep(reasons.condition, mutex, self.waiters, duration, yield* toInterval(duration)).start();
}

function* waitThroughSleep(self: RConditionVariable, mutex: Value, duration: Value): Task {
  const proxy = new SleepProxy(reasons.condition, mutex, null, Infinity);
  proxy.hookedBy = currentFiberScheduler();
  self.waiters.add(proxy);
  try {
    return yield send(mutex, "sleep", duration);
  } finally {
    proxy.list?.remove(proxy);
  }
}

condition.method(
  "signal",
  [],
  (self) => {
    if (self.waiters.first === null) return self;
    self.waiters.wakeOne();
    return afterWaking(self);
  },
  DIRECT,
);

condition.method(
  "broadcast",
  [],
  (self) => {
    self.waiters.wakeAll();
    return afterWaking(self);
  },
  DIRECT,
);

export function refuseDump(self: Value): never {
  throw typeError(`can't dump ${className(self)}`);
}

condition.method("marshal_dump", [], refuseDump);
condition.undefine("initialize_copy");
