import { decimalWithPoint, digitsOf } from "../../encoding/digits.ts";
import { POWERS_OF_TEN } from "../numeric/decimal-value.ts";

// The digits of Floats for `%f`, `%e`, `%g` and `%a`. Every function takes a finite number that is not negative.

/** CRuby's quick conversion handles this many digits. */
const QUICK_DIGITS = 14;

/** `value` is exactly `mantissa * 2 ** exponent`. */
function decompose(value: number): { mantissa: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0];
  const biased = Number(bits >> 52n);
  const fraction = bits & 0xfffffffffffffn;
  return { mantissa: biased === 0 ? fraction : fraction | (1n << 52n), exponent: Math.max(biased, 1) - 1075 };
}

function divideToEven(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  const excess = (dividend % divisor) * 2n - divisor;
  return excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** For a value that has been scaled to between 1 and `QUICK_DIGITS` digits. */
function roundQuickly(scaled: number): number {
  const whole = Math.floor(scaled);
  const aboveHalf = scaled - whole - 0.5;
  if (Math.abs(aboveHalf) > scaled * 1e-14) return aboveHalf > 0 ? whole + 1 : whole;
  // Within its own error bound, CRuby takes the value for a tie: 5.015 and 5.025 both print as 5.02.
  const tolerance = (2 * scaled + 7 * POWERS_OF_TEN[digitsOf(whole, 10).length - 1]) * Number.EPSILON;
  return whole + (Math.abs(aboveHalf) <= tolerance ? whole % 2 : aboveHalf > 0 ? 1 : 0);
}

/** The digits of `value * 10 ** places`, rounded to a whole number. */
function scaledDigits(value: number, places: number): string {
  const scaled = places >= 0 ? value * POWERS_OF_TEN[places] : value / POWERS_OF_TEN[-places];
  if (scaled >= 1 && scaled < POWERS_OF_TEN[QUICK_DIGITS]) return digitsOf(roundQuickly(scaled), 10);
  if (value === 0 || scaled < 0.49) return "0";
  if (scaled > 0.51 && scaled < 1) return "1";
  // No Float has a non-zero digit after this many places.
  const exactPlaces = Math.min(places, 1100);
  const { mantissa, exponent } = decompose(value);
  const up = (mantissa << BigInt(Math.max(exponent, 0))) * 10n ** BigInt(Math.max(exactPlaces, 0));
  const down = (1n << BigInt(Math.max(-exponent, 0))) * 10n ** BigInt(Math.max(-exactPlaces, 0));
  return divideToEven(up, down).toString() + "0".repeat(places - exactPlaces);
}

/** Puts a decimal point before the last `places` digits. */
export function placePoint(digits: string, places: number, keepPoint: boolean): string {
  if (places === 0) return keepPoint ? `${digits}.` : digits;
  const padded = digits.length > places ? digits : digits.padStart(places + 1, "0");
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

export function fixed(value: number, places: number, keepPoint: boolean): string {
  const scaled = places >= 1 && places <= 3 ? value * POWERS_OF_TEN[places] : 0;
  if (scaled >= 1 && scaled < 2e9) return decimalWithPoint(roundQuickly(scaled) | 0, places);
  return placePoint(scaledDigits(value, places), places, keepPoint);
}

/** `count` significant digits, and the power of ten of the first. */
function significant(value: number, count: number): { digits: string; exponent: number } {
  if (value === 0) return { digits: "0".repeat(count), exponent: 0 };
  const logarithm = Math.log10(value);
  const isNearPower = Math.abs(logarithm - Math.round(logarithm)) < 1e-9;
  const exponent = isNearPower ? Number(value.toExponential(20).split("e")[1]) : Math.floor(logarithm);
  const digits = scaledDigits(value, count - 1 - exponent);
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

function exponentSuffix(letter: string, exponent: number, width: number): string {
  return letter + (exponent < 0 ? "-" : "+") + String(Math.abs(exponent)).padStart(width, "0");
}

export function scientific(value: number, places: number, keepPoint: boolean): string {
  const { digits, exponent } = significant(value, places + 1);
  return placePoint(digits, places, keepPoint) + exponentSuffix("e", exponent, 2);
}

export function general(value: number, precision: number, keepZeros: boolean): string {
  const count = Math.max(precision, 1);
  const { digits, exponent } = significant(value, count);
  const asScientific = exponent < -4 || exponent >= count;
  const places = asScientific ? count - 1 : count - 1 - exponent;
  let dropped = 0;
  while (!keepZeros && dropped < places && digits[count - 1 - dropped] === "0") dropped++;
  const number = placePoint(digits.slice(0, count - dropped), places - dropped, keepZeros);
  return asScientific ? number + exponentSuffix("e", exponent, 2) : number;
}

/** Without the `0x`. A negative `places` asks for as many as are needed. */
export function hexadecimal(value: number, places: number, keepPoint: boolean): string {
  let { mantissa, exponent } = value === 0 ? { mantissa: 0n, exponent: -52 } : decompose(value);
  for (; mantissa !== 0n && mantissa < 1n << 52n; exponent--) mantissa <<= 1n;
  const kept = places < 0 ? mantissa.toString(16).replace(/0+$/, "").slice(1).length : places;
  const rounded = kept >= 13 ? mantissa : divideToEven(mantissa, 1n << BigInt(52 - kept * 4));
  const digits = rounded.toString(16).padEnd(kept + 1, "0");
  const carried = digits[0] === "2";
  const number = placePoint(carried ? `1${digits.slice(1)}` : digits, kept, keepPoint);
  return number + exponentSuffix("p", exponent + (carried ? 53 : 52), 1);
}
