import { divide } from "../../object/integer.ts";
import type { Integer, Value } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import { gcd, negate } from "../integer/functions.ts";
import { zeroDivisionError } from "../numeric/coerce.ts";
import { type Pair, isPair, newPair, pairShape } from "../numeric/pair.ts";

/** `s0` is the numerator, and `s1` the denominator, which is positive. They have no common factor. */
export type Rational = Pair<"Rational", Integer>;

export const rational = core.class<Rational>("Rational", { superclass: "Numeric", allocate: null });

const shape = pairShape("Rational", "%numerator", "%denominator");

/** For parts that are in lowest terms already. */
export function reducedRational(numerator: Integer, denominator: Integer): Rational {
  if (denominator === 0) throw zeroDivisionError();
  return denominator < 0
    ? newPair(shape(), negate(numerator), negate(denominator))
    : newPair(shape(), numerator, denominator);
}

export function newRational(numerator: Integer, denominator: Integer): Rational {
  const common = denominator === 0 ? 1 : gcd(numerator, denominator);
  if (common === 1) return reducedRational(numerator, denominator);
  return reducedRational(divide(numerator, common), divide(denominator, common));
}

export function isRational(value: Value): value is Rational {
  return isPair(value, shape());
}
