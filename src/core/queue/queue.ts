import { RArray } from "../../object/array.ts";
import { typeError, withInspected } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { threadError } from "../../scheduler/mutex.ts";
import { afterWaking } from "../../scheduler/wait.ts";
import { convert } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { Calling, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { runTask } from "../../vm/task.ts";
import { raise } from "../../vm/unwind.ts";
import { refuseDump } from "../mutex/condition-variable.ts";
import { POP, PUSH, pop, push } from "./stand-ins.ts";
import { RQueue, plainTimeout, timeoutOption } from "./storage.ts";

const queue = core.class<RQueue>("Thread::Queue", { allocate: (shape) => new RQueue(shape) });
core.class("Object").constant("Queue", () => classNamed("Thread::Queue"));
core.class("ClosedQueueError", { superclass: "StopIteration" });

queue.method("initialize", [param.optionalValue], (self, items) => (items === undefined ? self : fill(self, items)));

function* fill(self: RQueue, items: Value): Task {
  const array = yield* convert(items, "to_a", "Array", (value) => value instanceof RArray);
  for (const item of array.elements) self.items.push(item);
  return self;
}

queue.method(["push", "<<", "enq"], [param.value], (self, item) => push(self, item, PUSH), {
  calling: Calling.Direct,
  standIn: PUSH,
});

queue.method(
  ["pop", "shift", "deq"],
  [param.optionalValue, param.keywords],
  (self, nonBlock, options) => {
    if (nonBlock === undefined && options === undefined) return pop(self);
    const refuses = isTruthy(nonBlock ?? false);
    const timeout = plainTimeout(refuses, options);
    return timeout === undefined ? runTask(convertAndPop(self, refuses, options)) : popWithin(self, refuses, timeout);
  },
  { calling: Calling.Direct, standIn: POP },
);

function popWithin(self: RQueue, nonBlock: boolean, timeoutMs: number): Result {
  return nonBlock && self.items.size === 0 ? raise(threadError("queue empty")) : self.pop(timeoutMs);
}

function* convertAndPop(self: RQueue, nonBlock: boolean, options: RHash | undefined): Task {
  return yield popWithin(self, nonBlock, yield* timeoutOption(nonBlock, options));
}

queue.method("close", [], (self) => {
  self.closed = true;
  self.consumers.wakeAll();
  self.producers.wakeAll();
  return afterWaking(self);
});

queue.method("clear", [], (self) => {
  self.items.clear();
  self.producers.wakeAll();
  return afterWaking(self);
});

queue.method("closed?", [], (self) => self.closed, LEAF);
queue.method("empty?", [], (self) => self.items.size === 0, LEAF);
queue.method(["length", "size"], [], (self) => self.items.size, LEAF);
queue.method("num_waiting", [], (self) => self.waiting);
queue.method("marshal_dump", [], refuseDump);
queue.undefine("initialize_copy");

queue.method("freeze", [], (self) => {
  throw withInspected(typeError("cannot freeze "), self);
});
