import { add, divide, multiply } from "../../object/integer.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { floatToFraction } from "../float/functions.ts";
import { compareNumbers, floatQuotient, gcd, negate } from "../integer/functions.ts";
import { type Rounding, roundedQuotient } from "../numeric/rounding.ts";
import { type Rational, isRational, reducedRational } from "./value.ts";

/** A number without rounding error. Arithmetic on two of them gives a Rational, which `simplify` may make an Integer. */
export type Exact = Integer | Rational;

export function isExact(value: Value): value is Exact {
  return isInteger(value) || isRational(value);
}

export function numeratorOf(value: Exact): Integer {
  return typeof value === "object" ? value.s0 : value;
}

export function denominatorOf(value: Exact): Integer {
  return typeof value === "object" ? value.s1 : 1;
}

export function simplify(value: Exact): Exact {
  return denominatorOf(value) === 1 ? numeratorOf(value) : value;
}

export function floatToRational(value: number): Rational {
  if (Number.isSafeInteger(value)) return reducedRational(value + 0, 1);
  return reducedRational(...floatToFraction(value));
}

export function exactToDouble(value: Exact): number {
  return floatQuotient(numeratorOf(value), denominatorOf(value));
}

export function roundExact(value: Exact, rounding: Rounding): Integer {
  return typeof value === "object" ? roundedQuotient(value.s0, value.s1, rounding) : value;
}

// Common factors are taken out before multiplying, which keeps the operands of each gcd small (Knuth, 4.5.1).

function sum(left: Exact, numerator: Integer, denominator: Integer): Rational {
  const shared = gcd(denominatorOf(left), denominator);
  const leftPart = divide(denominatorOf(left), shared);
  const top = add(multiply(numeratorOf(left), divide(denominator, shared)), multiply(numerator, leftPart));
  const common = gcd(top, shared);
  return reducedRational(divide(top, common), multiply(leftPart, divide(denominator, common)));
}

function product(left: Exact, numerator: Integer, denominator: Integer): Rational {
  if (denominator === 0) return reducedRational(1, 0);
  const first = gcd(numeratorOf(left), denominator);
  const second = gcd(numerator, denominatorOf(left));
  return reducedRational(
    multiply(divide(numeratorOf(left), first), divide(numerator, second)),
    multiply(divide(denominatorOf(left), second), divide(denominator, first)),
  );
}

export function addExact(left: Exact, right: Exact): Rational {
  return sum(left, numeratorOf(right), denominatorOf(right));
}

export function subtractExact(left: Exact, right: Exact): Rational {
  return sum(left, negate(numeratorOf(right)), denominatorOf(right));
}

export function multiplyExact(left: Exact, right: Exact): Rational {
  return product(left, numeratorOf(right), denominatorOf(right));
}

export function divideExact(left: Exact, right: Exact): Rational {
  return product(left, denominatorOf(right), numeratorOf(right));
}

export function compareExact(left: Exact, right: Exact): number {
  const scaledLeft = multiply(numeratorOf(left), denominatorOf(right));
  return compareNumbers(scaledLeft, multiply(numeratorOf(right), denominatorOf(left)))!;
}
