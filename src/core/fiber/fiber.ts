import { RArray } from "../../object/array.ts";
import { anyToString } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { currentFiber, currentThread } from "../../scheduler/current.ts";
import { description, placeOf } from "../../scheduler/describe.ts";
import {
  FiberState,
  RFiber,
  fiberError,
  killFiber,
  raiseInFiber,
  resumeFiber,
  resumeFiberWith,
  transferFiber,
  yieldFiber,
} from "../../scheduler/fiber.ts";
import { yieldValue } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import { Calling, DIRECT, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { raise } from "../../vm/unwind.ts";
import { declareBacktraces } from "./backtrace.ts";
import { exceptionToSend } from "./raise.ts";
import { storageFrom } from "./storage.ts";
import { takeKeywords } from "../../vm/arguments.ts";

const fiber = core.class<RFiber>("Fiber", { allocate: (shape) => new RFiber(shape, currentThread()) });
core.class("FiberError", { superclass: "StandardError" });

fiber.method("initialize", [param.keywords, param.block], (self, options, block) => {
  if (block === null) throw argumentError("tried to create Proc object without a block");
  if (self.state !== FiberState.Uninitialized) throw fiberError("cannot initialize twice");
  self.prepare(block, false);
  return options === undefined ? self : configure(self, options);
});

function configure(self: RFiber, options: RHash): Value {
  const [blocking = false, storage = true] = takeKeywords(options, ["blocking", "storage"]);
  self.blocking = isTruthy(blocking);
  if (storage !== true) self.storage = storageFrom(storage);
  return self;
}

fiber.method(
  "resume",
  [param.optionalValue, param.rest, param.keywords],
  (self, first, rest, keywords) =>
    rest.length === 0 && keywords === undefined
      ? resumeFiberWith(self, first)
      : resumeFiber(self, allOf(first, rest), keywords),
  DIRECT,
);
fiber.method(
  "transfer",
  [param.optionalValue, param.rest, param.keywords],
  (self, first, rest, keywords) => transferFiber(self, allOf(first, rest), keywords),
  DIRECT,
);
fiber.singletonMethod(
  "yield",
  [param.optionalValue, param.rest],
  (_class, first = null, rest) => yieldFiber(rest.length === 0 ? first : new RArray([first, ...rest])),
  { calling: Calling.Stopping },
);
fiber.singletonMethod("current", [], currentFiber, LEAF);

function allOf(first: Value | undefined, rest: readonly Value[]): Value[] {
  return first === undefined ? [] : rest.length === 0 ? [first] : [first, ...rest];
}

fiber.method("raise", [param.rest, param.keywords], function* (self, args, keywords) {
  return yield raiseInFiber(self, yield* exceptionToSend(args, keywords));
});

fiber.method("kill", [], function* (self) {
  if (self.killed) return false;
  self.killed = true;
  yield killFiber(self);
  return self;
});

function isAlive(self: RFiber): boolean {
  if (self.state === FiberState.Uninitialized) throw fiberError("uninitialized Fiber");
  return self.state !== FiberState.Terminated && !(self === self.thread.rootFiber && self.thread.finished);
}

fiber.method(
  "alive?",
  [],
  (self) => (self.state === FiberState.Uninitialized ? raise(fiberError("uninitialized Fiber")) : isAlive(self)),
  DIRECT,
);
fiber.method("blocking?", [], (self) => self.blocking);
fiber.singletonMethod("blocking?", [], () => currentFiber().blocking && 1);

fiber.singletonMethod("blocking", [param.block], function* (_class, block) {
  const self = currentFiber();
  const before = self.blocking;
  self.blocking = true;
  try {
    return yield yieldValue(block, self);
  } finally {
    self.blocking = before;
  }
});

function stateName(self: RFiber): string {
  if (!isAlive(self)) return "terminated";
  if (self.state === FiberState.Created) return "created";
  if (self.state === FiberState.Running) return "resumed";
  return self.resuming === null ? "suspended" : "suspended by resuming";
}

fiber.method(["to_s", "inspect"], [], (self) => {
  return description(`${anyToString(self).slice(0, -1)}${placeOf(self.block)} (${stateName(self)})>`);
});

declareBacktraces(fiber, (self) => (isAlive(self) ? self : null));
