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
import { RIO, descriptorOf, toIO, writerOf } from "./io.ts";
import { checkWritable } from "./output.ts";
import { type Interest, awaitAny, readyEvents, waitInScheduler } from "./wait.ts";

const PRIORITY = 2;
const io = core.class<RIO>("IO");

io.constant("READABLE", () => READABLE);
io.constant("PRIORITY", () => PRIORITY);
io.constant("WRITABLE", () => WRITABLE);

interface Selected extends Interest {
  readonly given: Value;
}

const SELECTED_EVENTS = [READABLE, WRITABLE, PRIORITY];

function readyLists(interests: readonly Selected[]): Value {
  let lists: RArray[] | null = null;
  for (const interest of interests) {
    if (readyEvents(interest) === 0) continue;
    lists ??= [new RArray([]), new RArray([]), new RArray([])];
    lists[SELECTED_EVENTS.indexOf(interest.events)].elements.push(interest.given);
  }
  return lists && new RArray(lists);
}

function* select(_self: Value, ...given: (Value | undefined)[]): Task {
  if (hasSchedulerHook("io_select")) {
    return yield send(currentFiberScheduler(), "io_select", ...given.filter((argument) => argument !== undefined));
  }
  const timeout = given[3] ?? null;
  const isEndless = timeout === null || (timeout instanceof RFloat && timeout.value === Infinity);
  const timeoutMs = isEndless ? Infinity : yield* toInterval(timeout);
  const interests: Selected[] = [];
  for (let place = 0; place < SELECTED_EVENTS.length; place++) {
    const list = given[place] ?? null;
    if (list === null) continue;
    if (!(list instanceof RArray)) throw typeError(`wrong argument type ${typeName(list)} (expected Array)`);
    const events = SELECTED_EVENTS[place];
    for (let index = 0; index < list.elements.length; index++) {
      const item = list.elements[index];
      const converted = item instanceof RIO ? item : yield* toIO(item);
      interests.push({ given: item, events, io: events === WRITABLE ? writerOf(converted) : converted });
    }
  }
  yield* awaitAny(interests, timeoutMs);
  return readyLists(interests);
}

const selectParams = [param.value, param.optionalValue, param.optionalValue, param.optionalValue] as const;
io.singletonMethod("select", selectParams, select);
core.module("Kernel").moduleFunction("select", selectParams, select);

/** Gives the events that hold, or nil when the time is up. */
function* waitForEvents(self: RIO, events: number, given: Value): Task {
  descriptorOf(self);
  if ((events & READABLE) !== 0 && self.input !== "") return true;
  if (currentFiberScheduler() !== null) return (yield waitInScheduler(self, events, given)) || null;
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
