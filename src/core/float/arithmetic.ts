import { RArray } from "../../object/array.ts";
import { RFloat } from "../../object/float.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { type Integer, type Value, isInteger, isTruthy } from "../../object/value.ts";
import { checkSend } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { orderOf } from "../comparable/compare.ts";
import { newComplex } from "../complex/value.ts";
import { compareNumbers } from "../integer/functions.ts";
import {
  coerceComparison,
  coerceOperator,
  coerceRelation,
  reverseEqual,
  zeroDivisionError,
} from "../numeric/coerce.ts";
import { pow } from "../math/exponential.ts";
import { cos, sin } from "../math/trigonometry.ts";
import { floatModulo, floatToInteger } from "./functions.ts";

const float = core.class<RFloat>("Float");

/** The JavaScript number of a Float or an Integer. */
export function doubleOf(value: Value): number | undefined {
  return value instanceof RFloat ? value.value : isInteger(value) ? Number(value) : undefined;
}

/** What JavaScript can compare exactly. */
export function comparandOf(value: Value): Integer | undefined {
  return isInteger(value) ? value : value instanceof RFloat ? value.value : undefined;
}

export function floatRemainder(dividend: number, divisor: number): RFloat {
  if (divisor === 0) throw zeroDivisionError();
  return new RFloat(floatModulo(dividend, divisor));
}

export function floatDivmod(dividend: number, divisor: number): RArray {
  if (divisor === 0) throw zeroDivisionError();
  const remainder = dividend % divisor;
  const modulus = floatModulo(dividend, divisor);
  const quotient = Number.isFinite(dividend) || !Number.isFinite(divisor) ? (dividend - remainder) / divisor : dividend;
  return new RArray([floatToInteger(Math.round(quotient) - (modulus === remainder ? 0 : 1)), new RFloat(modulus)]);
}

/** A negative base and a fractional exponent give a Complex. */
export function floatPower(base: number, exponent: number): Value {
  if (base < 0 && !Number.isInteger(exponent) && Math.abs(exponent) !== Infinity) {
    const magnitude = pow(-base, exponent);
    const turns = exponent % 2;
    if (Math.abs(turns % 1) === 0.5) {
      return newComplex(new RFloat(0), new RFloat(turns === 0.5 || turns === -1.5 ? magnitude : -magnitude));
    }
    const angle = exponent * Math.PI;
    return newComplex(new RFloat(magnitude * cos(angle)), new RFloat(magnitude * sin(angle)));
  }
  return new RFloat(pow(base, exponent));
}

float.method("+", [param.value], (self, other) => {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "+", other) : new RFloat(self.value + right);
});

float.method("-", [param.value], (self, other) => {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "-", other) : new RFloat(self.value - right);
});

float.method("*", [param.value], (self, other) => {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "*", other) : new RFloat(self.value * right);
});

function divideFloat(self: RFloat, other: Value): Outcome {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "/", other) : new RFloat(self.value / right);
}

float.method("/", [param.value], divideFloat);
float.method(["quo", "fdiv"], [param.value], divideFloat);

float.method(["%", "modulo"], [param.value], (self, other) => {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "%", other) : floatRemainder(self.value, right);
});

float.method("divmod", [param.value], (self, other) => {
  const right = doubleOf(other);
  return right === undefined ? coerceOperator(self, "divmod", other) : floatDivmod(self.value, right);
});

float.method(
  "**",
  [param.value],
  (self, other) => {
    const right = doubleOf(other);
    return right === undefined ? coerceOperator(self, "**", other) : floatPower(self.value, right);
  },
  { formula: (base, exponent) => (base === -Infinity ? NaN : pow(base, exponent)) },
);

float.method("-@", [], (self) => new RFloat(-self.value));
float.method(["abs", "magnitude"], [], (self) => new RFloat(Math.abs(self.value)));

float.method("<", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, "<", other) : self.value < right;
});

float.method("<=", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, "<=", other) : self.value <= right;
});

float.method(">", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, ">", other) : self.value > right;
});

float.method(">=", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, ">=", other) : self.value >= right;
});

float.method(["==", "==="], [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? reverseEqual(self, other) : compareNumbers(self.value, right) === 0;
});

float.method("eql?", [param.value], (self, other) => other instanceof RFloat && self.value === other.value);

float.method("<=>", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? compareWithUnknown(self, other) : compareNumbers(self.value, right);
});

function* compareWithUnknown(self: RFloat, other: Value): Task {
  const infinite = Math.abs(self.value) === Infinity ? yield* checkSend(other, "infinite?") : undefined;
  if (infinite === undefined) return yield* coerceComparison(self, "<=>", other);
  const sign = Math.sign(self.value);
  if (!isTruthy(infinite)) return sign;
  return (yield* orderOf(infinite, self, other)) < 0 === sign < 0 ? 0 : sign;
}
