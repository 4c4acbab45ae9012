import { typeName } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { identityCode, mixCode } from "../../object/hash-code.ts";
import { add, multiply, subtract } from "../../object/integer.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { checkSend, respondsTo } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { inverseComparison } from "../comparable/compare.ts";
import { power } from "../integer/functions.ts";
import {
  type Exact,
  addExact,
  compareExact,
  divideExact,
  exactToDouble,
  floatToRational,
  isExact,
  multiplyExact,
  numeratorOf,
  roundExact,
  simplify,
  subtractExact,
} from "../rational/exact.ts";
import { BILLION, Mode, type Time, hasZoneObject, initialized, isTime, newTime, secondsOf, time } from "./value.ts";

function plainlyExact(value: Value): Exact | undefined {
  return isExact(value)
    ? simplify(value)
    : value instanceof RFloat
      ? simplify(floatToRational(value.value))
      : undefined;
}

/** `to_r` counts only beside `to_int`, since Strings and Times have it too. */
function* toExact(value: Value): Task<Exact> {
  if (value !== null && !(value instanceof RString)) {
    const rational = yield* checkSend(value, "to_r");
    const converted =
      rational === undefined ? yield* checkSend(value, "to_int") : (yield* respondsTo(value, "to_int")) && rational;
    if (converted !== undefined && isExact(converted)) return simplify(converted);
  }
  throw typeError(`can't convert ${value === null ? "NilClass" : typeName(value)} into an exact number`);
}

export const exact = param.converted(plainlyExact, toExact);

/** Another instant in the same zone. */
function sibling(self: Time, seconds: Integer, nanoseconds: Exact): Result {
  const result = newTime(seconds, nanoseconds);
  if (hasZoneObject(self)) return send(result, "__move_to", self.s4);
  if (self.s2 === Mode.Local) return result;
  result.s2 = self.s2;
  result.s3 = self.s3;
  result.s4 = self.s2 === Mode.Utc ? self.s4 : null;
  return result;
}

function shifted(self: Time, amount: Exact, sign: 1 | -1): Result {
  initialized(self);
  if (isInteger(amount)) return sibling(self, add(self.s0, multiply(amount, sign)), self.s1);
  return sibling(self, self.s0, addExact(self.s1, multiplyExact(amount, sign * BILLION)));
}

function shift(self: Time, amount: Value, sign: 1 | -1): Outcome {
  const plain = plainlyExact(amount);
  return plain === undefined ? convertAndShift(self, amount, sign) : shifted(self, plain, sign);
}

function* convertAndShift(self: Time, amount: Value, sign: 1 | -1): Task {
  return yield shifted(self, yield* toExact(amount), sign);
}

function secondsBetween(seconds: Integer, nanoseconds: Exact, earlier: Exact): RFloat {
  if (typeof nanoseconds === "number" && typeof earlier === "number") {
    // CRuby rounds twice too: the count of nanoseconds, and then the quotient.
    const rest = nanoseconds - earlier;
    const total =
      seconds < 2 ** 32 && seconds > -(2 ** 32)
        ? (seconds as number) * BILLION + rest
        : Number(add(multiply(seconds, BILLION), rest));
    return new RFloat(total / BILLION);
  }
  const whole = multiply(seconds, BILLION);
  return new RFloat(exactToDouble(divideExact(addExact(whole, subtractExact(nanoseconds, earlier)), BILLION)));
}

time.method("+", [param.value], (self, amount) => {
  if (isTime(amount)) throw typeError("time + time?");
  return shift(self, amount, 1);
});

time.method("-", [param.value], (self, other) => {
  if (!isTime(other)) return shift(self, other, -1);
  return secondsBetween(subtract(initialized(self).s0, initialized(other).s0), self.s1, other.s1);
});

function compareTimes(left: Time, right: Time): number {
  if (initialized(left).s0 === initialized(right).s0) return compareExact(left.s1, right.s1);
  return left.s0 < right.s0 ? -1 : 1;
}

time.method("<=>", [param.value], (self, other) =>
  isTime(other) ? compareTimes(self, other) : inverseComparison(self, other),
);
time.method("eql?", [param.value], (self, other) => isTime(other) && compareTimes(self, other) === 0);
time.method("hash", [], (self) => mixCode(identityCode(initialized(self).s0), identityCode(numeratorOf(self.s1))));

time.method(["to_i", "tv_sec"], [], (self) => initialized(self).s0);
time.method("to_f", [], (self) => secondsBetween(initialized(self).s0, self.s1, 0));
time.method("to_r", [], (self) => addExact(secondsOf(self), 0));
time.method(["nsec", "tv_nsec"], [], (self) => roundExact(initialized(self).s1, "floor"));
time.method(["usec", "tv_usec"], [], (self) => Math.floor(Number(roundExact(initialized(self).s1, "floor")) / 1000));
time.method("subsec", [], (self) => simplify(divideExact(initialized(self).s1, BILLION)));

for (const [name, rounding] of [
  ["round", "up"],
  ["floor", "floor"],
  ["ceil", "ceil"],
] as const) {
  time.method(name, [param.optional(param.nullable(param.long))], (self, digits) => {
    if (digits && digits < 0) throw argumentError("negative ndigits given");
    const unit = divideExact(BILLION, power(10, digits ?? 0));
    return sibling(self, self.s0, multiplyExact(roundExact(divideExact(initialized(self).s1, unit), rounding), unit));
  });
}
