import { shortDecimal } from "../../encoding/digits.ts";
import { rubyError } from "../../object/errors.ts";
import { multiply, shiftLeft } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import { floatQuotient, power, roundInteger } from "../integer/functions.ts";
import { type Rounding, roundedQuotient } from "../numeric/rounding.ts";

/** As `Float#to_s` gives it. JavaScript picks the same shortest digits. */
export function floatToString(value: number): string {
  const magnitude = Math.abs(value);
  const short = shortDecimal(magnitude);
  if (short !== undefined) return value < 0 ? `-${short}` : short;
  if (magnitude >= 1e-4 && !Number.isInteger(value)) return `${value}`;
  if (magnitude >= 1 && magnitude < 1e15) return `${value}.0`;
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (Number.isNaN(value)) return "NaN";
  const [digits, exponent] = value.toExponential().split("e");
  return `${digits}${digits.includes(".") ? "" : ".0"}e${exponent[0]}${exponent.slice(1).padStart(2, "0")}`;
}

export function checkFinite(value: number): void {
  if (!Number.isFinite(value)) throw rubyError("FloatDomainError", `${value}`);
}

/** Truncates. */
export function floatToInteger(value: number): Integer {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return Math.trunc(value) + 0;
  checkFinite(value);
  return BigInt(value);
}

const bits = new DataView(new ArrayBuffer(8));

/** The `e` for which a finite, nonzero value is `f * 2**e` with `0.5 <= |f| < 1`. */
export function binaryExponent(value: number): number {
  bits.setFloat64(0, value);
  const biased = (bits.getUint16(0) >> 4) & 0x7ff;
  return biased === 0 ? binaryExponent(value * 2 ** 64) - 64 : biased - 1022;
}

/** A finite, nonzero value as `significand * 2**exponent`, where the significand has 53 bits. */
function decompose(value: number): [significand: number, exponent: number] {
  const exponent = binaryExponent(value) - 53;
  const half = exponent >> 1;
  return [value * 2 ** -half * 2 ** (half - exponent), exponent];
}

/** The exact value, in lowest terms. */
export function floatToFraction(value: number): [numerator: Integer, denominator: Integer] {
  checkFinite(value);
  if (Number.isInteger(value)) return [floatToInteger(value), 1];
  let [significand, exponent] = decompose(value);
  for (; (significand & 1) === 0; exponent++) significand /= 2;
  return [significand, shiftLeft(1, -exponent)];
}

/** The adjacent Float towards positive (1) or negative (-1) infinity. */
export function nextFloat(value: number, direction: 1 | -1): number {
  if (Number.isNaN(value) || value === direction * Infinity) return value;
  if (value === 0) return direction * Number.MIN_VALUE;
  bits.setFloat64(0, value);
  bits.setBigInt64(0, bits.getBigInt64(0) + (value > 0 === direction > 0 ? 1n : -1n));
  return bits.getFloat64(0);
}

/** The result has the divisor's sign. */
export function floatModulo(dividend: number, divisor: number): number {
  const remainder = dividend % divisor;
  return remainder !== 0 && remainder < 0 !== divisor < 0 ? remainder + divisor : remainder;
}

/** Rounds `value * scale` to a whole number. Dividing back catches a product that was itself rounded across the edge. */
function roundScaled(value: number, scale: number, rounding: Rounding): number {
  if (rounding === "ceil" || (rounding === "truncate" && value < 0)) return Math.ceil(value * scale);
  if (rounding === "floor" || rounding === "truncate") {
    const below = Math.floor(value * scale);
    return (below + 1) / scale > value ? below : below + 1;
  }
  if (value < 0) return -roundScaled(-value, scale, rounding);
  const nearest = Math.round(value * scale);
  if (rounding === "up") return (nearest + 0.5) / scale <= value ? nearest + 1 : nearest;
  if (rounding === "down") return (nearest - 0.5) / scale >= value ? nearest - 1 : nearest;
  const fraction = (value % 1) * scale;
  const below = Math.trunc(value) * scale + Math.floor(fraction);
  if (fraction % 1 > 0.5) return below + 1;
  return fraction % 1 === 0.5 || (below + 0.5) / scale <= value ? below + (below % 2) : below;
}

const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/** `digits` is positive. */
export function roundToDecimals(value: number, digits: number, rounding: Rounding): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exponent = binaryExponent(value);
  // A double holds at most 17 significant digits, and a binary digit is between a quarter and a third of one.
  if (digits >= 17 - Math.trunc(exponent > 0 ? exponent / 4 : exponent / 3 - 1)) return value;
  const mayGrow = rounding === (value < 0 ? "floor" : "ceil");
  if (!mayGrow && exponent <= 0 && digits < -Math.trunc(exponent / 4)) return 0;
  if (digits < POWERS_OF_TEN.length) return roundScaled(value, POWERS_OF_TEN[digits], rounding) / POWERS_OF_TEN[digits];
  const [numerator, denominator] = floatToFraction(value);
  const scale = power(10, digits);
  return floatQuotient(roundedQuotient(multiply(numerator, scale), denominator, rounding), scale);
}

/** `digits` is not positive. */
export function roundToInteger(value: number, digits: number, rounding: Rounding): Integer {
  const first = digits === 0 || rounding === "floor" || rounding === "ceil" ? rounding : "truncate";
  const whole = Math.abs(value) < 2 ** 52 ? roundScaled(value, 1, first) : value;
  return roundInteger(floatToInteger(whole), digits, rounding);
}
