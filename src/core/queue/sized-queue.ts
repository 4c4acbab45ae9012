import { argumentError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { threadError } from "../../scheduler/mutex.ts";
import { afterWaking } from "../../scheduler/wait.ts";
import { core } from "../../vm/library.ts";
import { Calling } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { runTask } from "../../vm/task.ts";
import { raise } from "../../vm/unwind.ts";
import { SIZED_PUSH, push } from "./stand-ins.ts";
import { type RQueue, plainTimeout, timeoutOption } from "./storage.ts";

const sized = core.class<RQueue>("Thread::SizedQueue", { superclass: "Thread::Queue" });
core.class("Object").constant("SizedQueue", () => classNamed("Thread::SizedQueue"));

function resize(self: RQueue, capacity: number): Result {
  if (capacity <= 0) throw argumentError("queue size must be positive");
  for (let gain = Math.min(capacity - self.capacity, self.producers.size); gain > 0; gain--) self.producers.wakeOne();
  self.capacity = capacity;
  return afterWaking(capacity);
}

sized.method("initialize", [param.long], resize);
sized.method("max=", [param.long], resize);
sized.method("max", [], (self) => Math.max(self.capacity, 0));

sized.method(
  ["push", "<<", "enq"],
  [param.value, param.optionalValue, param.keywords],
  (self, item, nonBlock, options) => {
    if (nonBlock === undefined && options === undefined) return push(self, item, SIZED_PUSH);
    const refuses = isTruthy(nonBlock ?? false);
    const timeout = plainTimeout(refuses, options);
    return timeout === undefined
      ? runTask(convertAndPush(self, item, refuses, options))
      : pushWithin(self, item, refuses, timeout);
  },
  { calling: Calling.Direct, standIn: SIZED_PUSH },
);

function pushWithin(self: RQueue, item: Value, nonBlock: boolean, timeoutMs: number): Result {
  return nonBlock && self.blocksPush ? raise(threadError("queue full")) : self.push(item, timeoutMs);
}

function* convertAndPush(self: RQueue, item: Value, nonBlock: boolean, options: RHash | undefined): Task {
  return yield pushWithin(self, item, nonBlock, yield* timeoutOption(nonBlock, options));
}
