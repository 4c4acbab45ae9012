import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { identityCode, mixCode } from "../../object/hash-code.ts";
import type { Outcome } from "../../object/result.ts";
import { asciiString } from "../../object/string.ts";
import { type Value, isInteger } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { isComplex, newComplex } from "../complex/value.ts";
import { floatPower } from "../float/arithmetic.ts";
import { absolute, compareNumbers, negate, power } from "../integer/functions.ts";
import { coerceComparison, coerceOperator, reverseEqual, zeroDivisionError } from "../numeric/coerce.ts";
import { defineRound } from "../numeric/rounding.ts";
import "./conversion.ts";
import {
  type Exact,
  addExact,
  compareExact,
  divideExact,
  exactToDouble,
  isExact,
  multiplyExact,
  numeratorOf,
  roundExact,
  simplify,
  subtractExact,
} from "./exact.ts";
import { type Rational, isRational, rational, reducedRational } from "./value.ts";

rational.undefineSingleton("new", "allocate");

function defineOperator(
  names: string[],
  exact: (left: Exact, right: Exact) => Rational,
  inexact: (left: number, right: number) => number,
): void {
  rational.method(names, [param.value], (self, other) => {
    if (isExact(other)) return exact(self, other);
    return other instanceof RFloat
      ? new RFloat(inexact(exactToDouble(self), other.value))
      : coerceOperator(self, names[0], other);
  });
}

defineOperator(["+"], addExact, (left, right) => left + right);
defineOperator(["-"], subtractExact, (left, right) => left - right);
defineOperator(["*"], multiplyExact, (left, right) => left * right);
defineOperator(["/", "quo"], divideExact, (left, right) => left / right);

function raiseTo(self: Rational, other: Value): Outcome {
  if (other instanceof RFloat) return floatPower(exactToDouble(self), other.value);
  if (!isExact(other)) return coerceOperator(self, "**", other);
  const exponent = simplify(other);
  if (!isInteger(exponent)) {
    if (self.s0 === 0 && exponent.s0 < 0) throw zeroDivisionError();
    return self.s0 === 0 || simplify(self) === 1 ? self : floatPower(exactToDouble(self), exactToDouble(exponent));
  }
  if (typeof exponent === "bigint" && self.s1 !== 1) throw argumentError("exponent is too large");
  const top = power(self.s0, absolute(exponent));
  const bottom = power(self.s1, absolute(exponent));
  return exponent < 0 ? reducedRational(bottom, top) : reducedRational(top, bottom);
}

rational.method("**", [param.value], raiseTo);
rational.method("-@", [], (self) => reducedRational(negate(self.s0), self.s1));
rational.method(["abs", "magnitude"], [], (self) => reducedRational(absolute(self.s0), self.s1));

rational.method("<=>", [param.value], (self, other) => {
  if (isExact(other)) return compareExact(self, other);
  return other instanceof RFloat
    ? compareNumbers(exactToDouble(self), other.value)
    : coerceComparison(self, "<=>", other);
});

rational.method("==", [param.value], (self, other) => {
  if (isInteger(other)) return self.s1 === 1 && self.s0 === other;
  if (isRational(other)) return self.s0 === other.s0 && self.s1 === other.s1;
  return other instanceof RFloat ? exactToDouble(self) === other.value : reverseEqual(self, other);
});

rational.method("coerce", [param.value], (self, other) => {
  if (other instanceof RFloat) return new RArray([other, new RFloat(exactToDouble(self))]);
  if (isComplex(other)) {
    if (!isExact(other.s0) || !isExact(other.s1) || numeratorOf(other.s1) !== 0)
      return new RArray([other, newComplex(self, 0)]);
    other = other.s0;
  }
  if (isExact(other)) return new RArray([isInteger(other) ? reducedRational(other, 1) : other, self]);
  throw typeError(`${className(other)} can't be coerced into ${className(self)}`);
});

rational.method("numerator", [], (self) => self.s0);
rational.method("denominator", [], (self) => self.s1);
rational.method("positive?", [], (self) => self.s0 > 0);
rational.method("negative?", [], (self) => self.s0 < 0);
rational.method("hash", [], (self) => mixCode(identityCode(self.s0), identityCode(self.s1)));
rational.method("to_i", [], (self) => roundExact(self, "truncate"));
rational.method("to_f", [], (self) => new RFloat(exactToDouble(self)));
rational.method("to_r", [], (self) => self);
rational.method("to_s", [], (self) => asciiString(`${self.s0}/${self.s1}`));
rational.method("inspect", [], (self) => asciiString(`(${self.s0}/${self.s1})`));

defineRound(rational, param.value, (self, digits, rounding) => {
  if (digits === undefined) return roundExact(self, rounding);
  if (!isInteger(digits)) throw typeError("not an integer");
  const scale = digits < 0 ? reducedRational(1, power(10, -digits)) : power(10, digits);
  const rounded = divideExact(roundExact(multiplyExact(self, scale), rounding), scale);
  return digits < 1 ? rounded.s0 : rounded;
});
