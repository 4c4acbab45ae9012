import { RArray } from "../../object/array.ts";
import { rangeError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { add, divide, modulo, multiply, normalize, subtract } from "../../object/integer.ts";
import { type Outcome, type Task, settle } from "../../object/result.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raise } from "../../vm/unwind.ts";
import { comparandOf, floatDivmod, floatPower, floatRemainder } from "../float/arithmetic.ts";
import { floatToInteger } from "../float/functions.ts";
import {
  coerceComparison,
  coerceOperator,
  coerceRelation,
  reverseEqual,
  zeroDivisionError,
} from "../numeric/coerce.ts";
import { numericRemainder } from "../numeric/remainder.ts";
import { reducedRational } from "../rational/value.ts";
import { absolute, compareNumbers, floatQuotient, modularPower, negate, power } from "./functions.ts";

const integer = core.class<Integer>("Integer");

integer.method("+", [param.value], (self, other) => {
  if (isInteger(other)) return add(self, other);
  return other instanceof RFloat ? new RFloat(Number(self) + other.value) : coerceOperator(self, "+", other);
});

integer.method("-", [param.value], (self, other) => {
  if (isInteger(other)) return subtract(self, other);
  return other instanceof RFloat ? new RFloat(Number(self) - other.value) : coerceOperator(self, "-", other);
});

integer.method("*", [param.value], (self, other) => {
  if (isInteger(other)) return multiply(self, other);
  return other instanceof RFloat ? new RFloat(Number(self) * other.value) : coerceOperator(self, "*", other);
});

integer.method("/", [param.value], (self, other) => {
  if (isInteger(other)) return other === 0 ? raise(zeroDivisionError()) : divide(self, other);
  return other instanceof RFloat ? new RFloat(Number(self) / other.value) : coerceOperator(self, "/", other);
});

integer.method("div", [param.value], (self, other) => {
  if (comparandOf(other) === 0) return raise(zeroDivisionError());
  if (isInteger(other)) return divide(self, other);
  if (other instanceof RFloat) return floatToInteger(Math.floor(Number(self) / other.value));
  return coerceOperator(self, "div", other);
});

integer.method(["%", "modulo"], [param.value], (self, other) => {
  if (isInteger(other)) return other === 0 ? raise(zeroDivisionError()) : modulo(self, other);
  return other instanceof RFloat ? floatRemainder(Number(self), other.value) : coerceOperator(self, "%", other);
});

integer.method("divmod", [param.value], (self, other) => {
  if (other === 0) return raise(zeroDivisionError());
  if (other instanceof RFloat) return floatDivmod(Number(self), other.value);
  if (!isInteger(other)) return coerceOperator(self, "divmod", other);
  const quotient = divide(self, other);
  return new RArray([
    quotient,
    typeof self === "number" ? modulo(self, other) : subtract(self, multiply(quotient, other)),
  ]);
});

integer.method("remainder", [param.value], (self, other) => {
  if (!isInteger(other)) return numericRemainder(self, other);
  if (other === 0) return raise(zeroDivisionError());
  return typeof self === "number" && typeof other === "number"
    ? (self % other) + 0
    : normalize(BigInt(self) % BigInt(other));
});

integer.method("fdiv", [param.value], (self, other) => {
  if (isInteger(other)) return new RFloat(floatQuotient(self, other));
  return other instanceof RFloat ? new RFloat(Number(self) / other.value) : coercedFdiv(self, other);
});

function* coercedFdiv(self: Integer, other: Value): Task {
  return yield send(yield* settle(coerceOperator(self, "fdiv", other)), "to_f");
}

function raiseTo(self: Integer, other: Value): Outcome {
  if (isInteger(other)) return other < 0 ? reducedRational(1, power(self, -other)) : power(self, other);
  return other instanceof RFloat ? floatPower(Number(self), other.value) : coerceOperator(self, "**", other);
}

integer.method("**", [param.value], raiseTo);

integer.method("pow", [param.value, param.optionalValue], (self, exponent, modulus) => {
  if (modulus === undefined) return raiseTo(self, exponent);
  if (!isInteger(exponent)) throw typeError("Integer#pow() 2nd argument not allowed unless a 1st argument is integer");
  if (exponent < 0) throw rangeError("Integer#pow() 1st argument cannot be negative when 2nd argument specified");
  if (!isInteger(modulus)) throw typeError("Integer#pow() 2nd argument not allowed unless all arguments are integers");
  if (modulus === 0) throw zeroDivisionError();
  return modularPower(self, exponent, modulus);
});

integer.method("-@", [], negate);
integer.method(["abs", "magnitude"], [], absolute);
integer.method(["succ", "next"], [], (self) => add(self, 1));
integer.method("pred", [], (self) => subtract(self, 1));

integer.method("<", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, "<", other) : self < right;
});

integer.method("<=", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, "<=", other) : self <= right;
});

integer.method(">", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, ">", other) : self > right;
});

integer.method(">=", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceRelation(self, ">=", other) : self >= right;
});

integer.method("<=>", [param.value], (self, other) => {
  const right = comparandOf(other);
  return right === undefined ? coerceComparison(self, "<=>", other) : compareNumbers(self, right);
});

integer.method(["==", "==="], [param.value], (self, other) => {
  if (isInteger(other)) return self === other;
  return other instanceof RFloat ? compareNumbers(self, other.value) === 0 : reverseEqual(self, other);
});
