import { READABLE, WRITABLE } from "../../host/descriptor/descriptor.ts";
import { RArray } from "../../object/array.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { send } from "../../vm/call.ts";
import { toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { hasSchedulerHook } from "./hooks.ts";
import { isReadyToRead } from "./input.ts";
import { toInterval } from "../../scheduler/interval.ts";
import { type RIO, descriptorOf, toIO, writerOf } from "./io.ts";
import { checkWritable } from "./output.ts";
import { type Interest, awaitAny, readyEvents, waitInScheduler } from "./wait.ts";

const PRIORITY = 2;
const io = core.class<RIO>("IO");

io.constant("READABLE", () => READABLE);
io.constant("PRIORITY", () => PRIORITY);
io.constant("WRITABLE", () => WRITABLE);

function* interestsIn(list: Value, events: number): Task<(Interest & { readonly given: Value })[]> {
  if (list === null) return [];
  if (!(list instanceof RArray)) throw typeError(`wrong argument type ${typeName(list)} (expected Array)`);
  const interests = [];
  for (const given of list.elements.slice()) {
    const converted = yield* toIO(given);
    interests.push({ given, events, io: events === WRITABLE ? writerOf(converted) : converted });
  }
  return interests;
}

function* select(_self: Value, ...given: (Value | undefined)[]): Task {
  if (hasSchedulerHook("io_select")) {
    return yield send(currentFiberScheduler(), "io_select", ...given.filter((argument) => argument !== undefined));
  }
  const [readers = null, writers = null, others = null, timeout = null] = given;
  const timeoutMs = timeout instanceof RFloat && timeout.value === Infinity ? Infinity : yield* toInterval(timeout);
  const groups = [
    yield* interestsIn(readers, READABLE),
    yield* interestsIn(writers, WRITABLE),
    yield* interestsIn(others, PRIORITY),
  ];
  yield* awaitAny(groups.flat(), timeoutMs);
  const ready = groups.map((group) =>
    group.filter((interest) => readyEvents(interest) !== 0).map(({ given }) => given),
  );
  return ready.some((group) => group.length > 0) ? new RArray(ready.map((group) => new RArray(group))) : null;
}

const selectParams = [param.value, param.optionalValue, param.optionalValue, param.optionalValue] as const;
io.singletonMethod("select", selectParams, select);
core.module("Kernel").moduleFunction("select", selectParams, select);

/** Gives the events that hold, or nil when the time is up. */
function* waitForEvents(self: RIO, events: number, given: Value): Task {
  descriptorOf(self);
  if ((events & READABLE) !== 0 && self.input !== "") return true;
  if (currentFiberScheduler() !== null) return (yield* waitInScheduler(self, events, given)) || null;
  const timeout = given ?? self.timeout;
  const interest = { io: self, events };
  yield* awaitAny([interest], yield* toInterval(timeout));
  return readyEvents(interest) || null;
}

function* waitAndGive(self: RIO, waited: RIO, events: number, timeout: Value): Task {
  const ready = yield* waitForEvents(waited, events, timeout);
  return ready === true && waited.input !== "" ? true : isTruthy(ready) ? self : null;
}

io.method("wait_readable", [param.optionalValue], (self, timeout) => {
  isReadyToRead(self);
  return waitAndGive(self, self, READABLE, timeout ?? null);
});

io.method("wait_priority", [param.optionalValue], (self, timeout) => {
  isReadyToRead(self);
  return waitAndGive(self, self, PRIORITY, timeout ?? null);
});

io.method("wait_writable", [param.optionalValue], (self, timeout) =>
  waitAndGive(self, checkWritable(self), WRITABLE, timeout ?? null),
);

function eventsNamed(name: string): number {
  if (["r", "read", "readable"].includes(name)) return READABLE;
  if (["w", "write", "writable"].includes(name)) return WRITABLE;
  if (["rw", "read_write", "readable_writable"].includes(name)) return READABLE | WRITABLE;
  throw argumentError(`unsupported mode: ${name}`);
}

io.method("wait", [param.rest], function* (self, args) {
  const modes = args.filter((argument) => argument instanceof RSymbol);
  if (args.length === 2 && modes.length === 0) {
    const events = yield* toInt(args[0]);
    if (events <= 0) throw argumentError("Events must be positive integer!");
    const ready = yield* waitForEvents(self, events, args[1]);
    return ready === true ? READABLE : ready;
  }
  const timeouts = args.filter((argument) => !(argument instanceof RSymbol));
  if (timeouts.length > 1) throw argumentError("timeout given more than once");
  const events = modes.reduce((all, mode) => all | eventsNamed(mode.name), 0);
  return yield* waitAndGive(self, self, events || READABLE, timeouts[0] ?? null);
});
