import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiberScheduler, currentThread, scheduler } from "../../scheduler/current.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { threadError } from "../../scheduler/mutex.ts";
import { reasons } from "../../scheduler/reason.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { Wait, wakeUp } from "../../scheduler/wait.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import { DIRECT, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { StandIn } from "../../vm/stand-in.ts";
import { Stop } from "../../vm/state.ts";
import { unwind } from "../../vm/unwind.ts";

const HOOKED_SLEEP = new StandIn("__sleep");

function* sleep(duration: Value | undefined): Task {
  const hooks = currentFiberScheduler();
  const clock = scheduler().clock;
  const start = clock.now();
  if (hooks !== null) yield send(hooks, "kernel_sleep");
  else yield new Wait(reasons.sleep, null, null, yield* toInterval(duration)).block();
  return Math.round((clock.now() - start) / 1000);
}

core
  .module("Kernel")
  .moduleFunction(
    "sleep",
    [param.optionalValue],
    (self, duration) =>
      duration === undefined || currentFiberScheduler() === null
        ? sleep(duration)
        : HOOKED_SLEEP.call(self, [duration]),
    { standIn: HOOKED_SLEEP },
  );

primitives.method("sleep", [param.value], (_core, duration) => sleep(duration));
primitives.method("fiber_scheduler", [], currentFiberScheduler, LEAF);
// Eighths of a second are fine enough for a result in whole seconds, and stay a small Integer for years.
primitives.method("coarse_time", [], () => Math.floor(scheduler().coarseNow / 125), LEAF);

const thread = core.class<RThread>("Thread");

function pass(): Result {
  return scheduler().pass() ? unwind(Stop.Suspend) : null;
}

thread.singletonMethod("pass", [], pass, DIRECT);

thread.singletonMethod("stop", [], function* () {
  if (currentThread().gvl.threadCount === 1) {
    throw threadError("stopping only thread\n\tnote: use sleep to stop forever");
  }
  yield new Wait(reasons.stop, null, null, Infinity).block();
  return null;
});

function wakeup(self: RThread): Value {
  if (!self.isAlive) throw threadError("killed thread");
  wakeUp(self);
  return self;
}

thread.method("wakeup", [], wakeup);

thread.method("run", [], function* (self) {
  wakeup(self);
  yield pass();
  return self;
});
