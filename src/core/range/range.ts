import { RArray } from "../../object/array.ts";
import { checkFrozen, nameError, rangeError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { freeze } from "../../object/instance-variables.ts";
import { add, divide, multiply, normalize, subtract } from "../../object/integer.ts";
import { RRange } from "../../object/range.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { RString, asciiString } from "../../object/string.ts";
import { type Integer, type Value, isInteger, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { asString, inspect } from "../../vm/conversion.ts";
import { byParts, declareCompositeKey, hashOfParts } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { continueWith } from "../../vm/results.ts";
import { filled } from "../array/storage.ts";
import { callComparison, quickCompare } from "../collection/compare.ts";
import { eqlParts, equalParts } from "../collection/equality.ts";
import { guardInspect } from "../collection/inspect.ts";
import { andThen } from "../collection/outcome.ts";
import { orderOf } from "../comparable/compare.ts";
import { checkEnds } from "./create.ts";

const range = core.class<RRange>("Range", {
  includes: ["Enumerable"],
  allocate: (shape) => new RRange(null, null, false, shape),
});

const initialized = new WeakSet<RRange>();

function initialize(self: RRange, begin: Value, end: Value, exclusive: boolean, freezes: boolean): RRange {
  checkFrozen(self);
  if (initialized.has(self)) throw nameError("'initialize' called twice", "initialize", self);
  self.begin = begin;
  self.end = end;
  self.exclusive = exclusive;
  if (freezes) return freeze(self);
  initialized.add(self);
  return self;
}

range.method(
  "initialize",
  [param.value, param.value, param.optionalValue],
  function* (self, begin, end, exclusive = false) {
    checkFrozen(self);
    yield* checkEnds(begin, end);
    return initialize(self, begin, end, isTruthy(exclusive), self.klass === classes.Range);
  },
);

range.method("initialize_copy", [param.value], (self, other) => {
  if (!(other instanceof RRange)) throw typeError("initialize_copy should take same class object");
  return initialize(self, other.begin, other.end, other.exclusive, false);
});

range.method("begin", [], (self) => self.begin);
range.method("end", [], (self) => self.end);
range.method("exclude_end?", [], (self) => self.exclusive);

primitives.method("range_begin", [param.value], (_core, self) => (self as RRange).begin);
primitives.method("range_end", [param.value], (_core, self) => (self as RRange).end);
primitives.method("range_exclusive?", [param.value], (_core, self) => (self as RRange).exclusive);

/** One past the last element of a Range from one Integer to another, and nil for any other Range. */
function integerLimit({ begin, end, exclusive }: RRange): Integer | null {
  return isInteger(begin) && isInteger(end) ? (exclusive ? end : add(end, 1)) : null;
}

primitives.method("range_limit", [param.value], (_core, self) => integerLimit(self as RRange));

/** Nil unless `self` is a Range of Integers and `initial` an Integer. */
primitives.method("range_sum", [param.value, param.value], (_core, self, initial) => {
  const limit = self instanceof RRange ? integerLimit(self) : null;
  if (limit === null || !isInteger(initial)) return null;
  const begin = (self as RRange).begin as Integer;
  if (limit <= begin) return initial;
  return add(initial, divide(multiply(subtract(limit, begin), subtract(add(begin, limit), 1)), 2));
});

range.method(["to_a", "entries"], [], (self) => {
  if (self.end === null) throw rangeError("cannot convert endless range to an array");
  const { begin } = self;
  const limit = integerLimit(self);
  if (typeof begin !== "number" || typeof limit !== "number" || !hasBuiltin(self, "each")) return send(self, "__items");
  const elements = filled(Math.max(limit - begin, 0), 0);
  for (let index = 0; index < elements.length; index++) elements[index] = begin + index;
  return new RArray(elements);
});

function partsOf({ begin, end, exclusive }: RRange): Value[] {
  return [exclusive, begin, end];
}

declareCompositeKey("Range", byParts(partsOf));
range.method("hash", [], (self) => hashOfParts(self, partsOf(self)));
range.method(
  "==",
  [param.value],
  (self, other) => other instanceof RRange && equalParts(self, other, partsOf(self), partsOf(other)),
);
range.method(
  "eql?",
  [param.value],
  (self, other) => other instanceof RRange && eqlParts(self, other, partsOf(self), partsOf(other)),
);

function dots({ exclusive }: RRange): RString {
  return asciiString(exclusive ? "..." : "..");
}

range.method("to_s", [], function* (self) {
  return (yield* asString(self.begin)).plus(dots(self)).plus(yield* asString(self.end));
});

function* inspectEnds(self: RRange): Task<RString> {
  const { begin, end } = self;
  const start = begin === null && end !== null ? dots(self) : (yield* inspect(begin)).plus(dots(self));
  return end === null && begin !== null ? start : start.plus(yield* inspect(end));
}

range.method("inspect", [], (self) =>
  guardInspect(self, self.exclusive ? "(... ... ...)" : "(... .. ...)", inspectEnds(self)),
);

/** What `looseOrder` gives for values that have no order. It counts as greater. */
const UNORDERED = 2;

function* looseSign(order: Value, left: Value, right: Value): Task<number> {
  return order === null ? UNORDERED : yield* orderOf(order, left, right);
}

function* looseOrder(left: Value, right: Value): Task<number> {
  return yield* looseSign(yield callComparison(left, right, null), left, right);
}

primitives.method(
  "loose_order",
  [param.value, param.value],
  (_core, left, right) => quickCompare(left, right) ?? looseOrder(left, right),
);

function covers(self: RRange, value: Value): Outcome {
  const { begin, end, exclusive } = self;
  const lower = begin === null ? 0 : quickCompare(begin, value);
  const upper = end === null ? -1 : quickCompare(value, end);
  if (lower === undefined || upper === undefined) return coversSlowly(self, value);
  return lower <= 0 && (exclusive ? upper < 0 : upper <= 0);
}

function coversSlowly(self: RRange, value: Value): Outcome {
  const order = self.begin === null ? 0 : callComparison(self.begin, value, null);
  if (typeof order === "number") return order <= 0 && isWithinEnd(self, value);
  return withSign(order, self.begin, value, (sign) => sign <= 0 && isWithinEnd(self, value));
}

function isWithinEnd({ end, exclusive }: RRange, value: Value): Outcome {
  if (end === null) return true;
  const limit = exclusive ? -1 : 0;
  const order = callComparison(value, end, null);
  return typeof order === "number" ? order <= limit : withSign(order, value, end, (sign) => sign <= limit);
}

/** For a `<=>` that has stopped, or has given anything but an Integer. */
function withSign(order: Result, left: Value, right: Value, next: (sign: number) => Outcome): Outcome {
  return continueWith(order, (given) => andThen(looseSign(given, left, right), next));
}

range.method("===", [param.value], covers);
range.method("cover?", [param.value], (self, value) =>
  value instanceof RRange ? send(self, "__cover_range?", value) : covers(self, value),
);

function isNumber(value: Value): boolean {
  return isInteger(value) || value instanceof RFloat;
}

function isCharacter(value: Value): boolean {
  return value instanceof RString && value.byteLength === 1 && value.isAscii;
}

range.method(["include?", "member?"], [param.value], (self, value) => {
  const { begin, end } = self;
  const isLinear = isNumber(begin) || isNumber(end) || (isCharacter(begin) && isCharacter(end) && isCharacter(value));
  return isLinear ? covers(self, value) : send(self, "__include?", value);
});

// `bsearch` over Floats bisects Integers that are in the same order as they are.

const DOUBLE = new Float64Array(1);
const DOUBLE_BITS = new BigInt64Array(DOUBLE.buffer);

primitives.method("float_rank", [param.double], (_core, value) => {
  DOUBLE[0] = Math.abs(value);
  return normalize(value < 0 ? -DOUBLE_BITS[0] : DOUBLE_BITS[0]);
});

primitives.method("float_of_rank", [param.integer], (_core, rank) => {
  DOUBLE_BITS[0] = BigInt(rank < 0 ? -rank : rank);
  return new RFloat(rank < 0 ? -DOUBLE[0] : DOUBLE[0]);
});
