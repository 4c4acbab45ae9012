import { multiply } from "../../object/integer.ts";
import { negate, power } from "../integer/functions.ts";
import { type Numeral, integerFromDigits, scanNumeral, skipSpace } from "../numeric/parse.ts";
import { divideExact } from "./exact.ts";
import { type Rational, newRational, reducedRational } from "./value.ts";

export function numeralToRational({ whole, fraction = "", exponent = "0" }: Numeral): Rational {
  const digits = integerFromDigits(whole + fraction, 10);
  const scale = digits === 0 ? 0 : Number(exponent) - fraction.length;
  return scale < 0 ? newRational(digits, power(10, -scale)) : reducedRational(multiply(digits, power(10, scale)), 1);
}

/** A strict parse gives undefined for anything but one whole number; the other kind reads as far as it can. */
export function parseRational(text: string, strict: boolean): Rational | undefined {
  const start = skipSpace(text, 0);
  const top = scanNumeral(text, text[start] === "-" || text[start] === "+" ? start + 1 : start);
  if (top === undefined) return strict ? undefined : reducedRational(0, 1);
  const bottom = text[top.end] === "/" ? scanNumeral(text, top.end + 1) : undefined;
  if (strict && skipSpace(text, (bottom ?? top).end) < text.length) return undefined;
  const value =
    bottom === undefined ? numeralToRational(top) : divideExact(numeralToRational(top), numeralToRational(bottom));
  return text[start] === "-" ? reducedRational(negate(value.s0), value.s1) : value;
}
