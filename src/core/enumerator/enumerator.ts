import { instanceShapeOf } from "../../object/allocation.ts";
import type { RArray } from "../../object/array.ts";
import { methodOf, realClassOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { argumentError, checkFrozen, frozenError, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { getInstanceVariable } from "../../object/instance-variables.ts";
import { RRange } from "../../object/range.ts";
import { type Outcome, type Task, settle } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { sendWith } from "../../vm/call.ts";
import { checkSend, inspect, respondsTo, toName } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import { DIRECT } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { type RProc, escape } from "../../vm/proc.ts";
import { callerCell } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { raise } from "../../vm/unwind.ts";
import { guardInspect, inspectList } from "../collection/inspect.ts";
import { andThen } from "../collection/outcome.ts";
import type { RArithmeticSequence } from "./arithmetic.ts";
import { REnumerator, enumeratorFor } from "./create.ts";
import { Cursor, type Reading } from "./cursor.ts";

const enumerator = core.class<REnumerator>("Enumerator", {
  includes: ["Enumerable"],
  allocate: (shape) => new REnumerator(shape),
});

for (const name of ["Lazy", "Chain", "Product"]) core.class(`Enumerator::${name}`, { superclass: "Enumerator" });

function receiverOf(self: REnumerator): Value {
  if (self.receiver === undefined) throw argumentError("uninitialized enumerator");
  return self.receiver;
}

core
  .module("Kernel")
  .method(["to_enum", "enum_for"], [param.rest, param.keywords, param.block], (self, args, keywords, size) => {
    const given = args.shift() ?? symbol("each");
    const create = (name: string): Value => enumeratorFor(self, name, args, escape(size), keywords);
    return given instanceof RSymbol ? create(given.name) : andThen(toName(given), create);
  });

primitives.method(
  "enumerator_initialize",
  [param.value, param.value, param.name, param.value],
  (_core, self, receiver, name, size) => {
    checkFrozen(self);
    (self as REnumerator).setCall(receiver, name, []).size = size;
    return self;
  },
);

enumerator.method("initialize_copy", [param.value], (self, other) => {
  if (self === other) return self;
  checkFrozen(self);
  if (!(other instanceof REnumerator) || realClassOf(other) !== realClassOf(self)) {
    throw typeError("initialize_copy should take same class object");
  }
  if (other.cursor?.hasStarted) throw typeError("can't copy execution context");
  self.setCall(receiverOf(other), other.method, other.args, other.keywords).size = other.size;
  return self;
});

/** A method such as `scan` sets `$~` for the code that runs the enumerator, as in `to_enum(:scan, pattern).map { $~ }`. */
function run(receiver: Value, name: string, args: Value[], keywords: RHash | undefined, block: RProc): Outcome {
  if (!methodOf(receiver, name)?.body.usesCell) return sendWith(receiver, name, args, keywords, block);
  return andThen(callerCell(), (cell) => {
    vm.cell = cell;
    return sendWith(receiver, name, args, keywords, block);
  });
}

primitives.method("enumerator_run", [param.value, param.block], (_core, given, block) => {
  const self = given as REnumerator;
  const receiver = receiverOf(self);
  return block === null ? self : run(receiver, self.method, self.args.slice(), self.keywords?.copy(), block);
});

primitives.method(
  "enumerator_run_with",
  [param.value, param.array, param.hash, param.block],
  (_core, given, { elements: extra }, keywords, block) => {
    const self = given as REnumerator;
    const receiver = receiverOf(self);
    const extraKeywords = keywords.size === 0 ? undefined : keywords;
    const args = [...self.args, ...(self.keywords === undefined ? [] : [self.keywords.copy()]), ...extra];
    if (block !== null) return run(receiver, self.method, args, extraKeywords, block);
    return new REnumerator(instanceShapeOf(realClassOf(self))).setCall(receiver, self.method, args, extraKeywords);
  },
);

enumerator.method("size", [], function* (self) {
  const { size, args, keywords } = self;
  const receiver = receiverOf(self);
  if (typeof size === "string") return yield sendWith(receiver, size, args.slice(), undefined, null);
  if (typeof size === "function") return yield* settle(size());
  if (size === null || !(yield* respondsTo(size, "call"))) return size;
  return yield sendWith(size, "call", args.slice(), keywords?.copy(), null);
});

function cursorOf(self: REnumerator): Cursor {
  if (self.shape.frozen) throw frozenError(self);
  return (self.cursor ??= new Cursor(self));
}

const READINGS: Record<string, Reading> = {
  next: { consumes: true, packs: true },
  peek: { consumes: false, packs: true },
  next_values: { consumes: true, packs: false },
  peek_values: { consumes: false, packs: false },
};

for (const [name, reading] of Object.entries(READINGS))
  enumerator.method(
    name,
    [],
    (self) => (self.shape.frozen ? raise(frozenError(self)) : (self.cursor ??= new Cursor(self)).read(reading)),
    DIRECT,
  );

enumerator.method("feed", [param.value], (self, value) => {
  cursorOf(self).feed(value);
  return null;
});

enumerator.method("rewind", [], function* (self) {
  checkFrozen(self);
  yield* checkSend(receiverOf(self), "rewind");
  self.cursor = null;
  return self;
});

primitives.method("enumerator_forget", [param.value], (_core, self) => {
  (self as REnumerator).cursor = null;
  return self;
});

/** `name(arguments)`, where a last Hash with Symbols as keys is shown as keywords. */
function* inspectCall(name: string, given: readonly Value[], keywords: RHash | undefined): Task<RString> {
  const args = keywords === undefined ? [...given] : [...given, keywords];
  if (args.length === 0) return newString(name);
  const last = args[args.length - 1];
  const endsInKeywords = last instanceof RHash && last.size > 0 && last.keys().every((key) => key instanceof RSymbol);
  if (!endsInKeywords) return yield* inspectList(`${name}(`, args, ")");
  const text = yield* inspectList(`${name}(`, args.slice(0, -1), args.length > 1 ? ", " : "");
  const braced = yield* inspect(last);
  return text.plus(braced.substring(1, braced.byteLength - 1)).plus(newString(")"));
}

/** A lazy enumerator's `%shown` has the receiver, name and arguments that made it, in place of the call it makes. */
function* inspectEnumerator(self: REnumerator): Task<RString> {
  const shown = (getInstanceVariable(self, "%shown") as RArray | undefined)?.elements;
  const text = newString(`#<${className(self)}: `).plus(yield* inspect(shown ? shown[0] : self.receiver!));
  if (shown === undefined) text.append(yield* inspectCall(`:${self.method}`, self.args, self.keywords));
  else if (shown[1] instanceof RSymbol) text.append(yield* inspectCall(`:${shown[1].name}`, shown.slice(2), undefined));
  return text.plus(newString(">"));
}

enumerator.method("inspect", [], (self) => {
  if (self.receiver === undefined) return newString(`#<${className(self)}: uninitialized>`);
  return guardInspect(self, `#<${className(self)}: ...>`, inspectEnumerator(self));
});

/** `#<Class: [members]>`, for Chain and Product. */
primitives.method("inspect_members", [param.value, param.value], (_core, self, members) => {
  const opening = `#<${className(self)}: `;
  if (members === null) return newString(`${opening}uninitialized>`);
  return guardInspect(self, `${opening}...>`, inspectList(opening, [members], ">"));
});

const sequence = core.class<RArithmeticSequence>("Enumerator::ArithmeticSequence", {
  superclass: "Enumerator",
  allocate: null,
});

sequence.undefineSingleton("new");
sequence.method("begin", [], (self) => self.begin);
sequence.method("end", [], (self) => self.end);
sequence.method("step", [], (self) => self.step);
sequence.method("exclude_end?", [], (self) => self.exclusive);

sequence.method(["inspect", "to_s"], [], function* (self) {
  const receiver = yield* inspect(self.receiver!);
  const [opening, closing] = self.receiver instanceof RRange ? ["((", ")"] : ["(", ""];
  const call = yield* inspectCall(`${closing}.${self.method}`, self.args, self.keywords);
  return newString(`${opening}${receiver.text}${call.text})`);
});
