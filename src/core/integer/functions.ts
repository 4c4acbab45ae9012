import { argumentError, rangeError } from "../../object/errors.ts";
import { lowWord, modulo, multiply, normalize, productModulo, shiftLeft } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import { scaleByPowerOfTwo } from "../numeric/parse.ts";
import { type Rounding, roundedQuotient } from "../numeric/rounding.ts";

/** V8's limit on a BigInt. */
export const MAX_BITS = 2 ** 30;

const INT32_MAX = 2 ** 31 - 1;

export function negate(value: Integer): Integer {
  return value === 0 ? 0 : -value;
}

export function absolute(value: Integer): Integer {
  return value < 0 ? -value : value;
}

export function isOdd(value: Integer): boolean {
  return (lowWord(value) & 1) === 1;
}

/** JavaScript compares a BigInt with any number exactly. Null stands for NaN. */
export function compareNumbers(left: Integer, right: Integer): number | null {
  return left < right ? -1 : left > right ? 1 : left >= right ? 0 : null;
}

export function bitLength(value: Integer): number {
  if (typeof value === "bigint") {
    if (value > 0n && value < 0x1_0000_0000_0000_0000n) return 32 + bitLength(shiftLeft(value, -32));
    const digits = (value < 0n ? ~value : value).toString(16);
    return 4 * (digits.length - 1) + bitLength(parseInt(digits[0], 16));
  }
  const magnitude = value < 0 ? -value - 1 : value;
  return magnitude < 2 ** 32 ? 32 - Math.clz32(magnitude) : 64 - Math.clz32(magnitude / 2 ** 32);
}

/** A negative count shifts right. */
export function shift(value: Integer, count: Integer): Integer {
  if (count <= -MAX_BITS) return value < 0 ? -1 : 0;
  if (value === 0) return 0;
  if (count > 4096 && Number(count) + bitLength(value) > MAX_BITS - 64) throw rangeError("shift width too big");
  return shiftLeft(value, Number(count));
}

/** `exponent` is not negative. */
export function power(base: Integer, exponent: Integer): Integer {
  if (exponent === 0 || base === 1) return 1;
  if (base === 0) return 0;
  if (base === 2 && exponent < 64) return shiftLeft(1, exponent as number);
  if (base === -1) return isOdd(exponent) ? -1 : 1;
  if (typeof base === "number" && exponent < 54) {
    let product = base;
    for (let left = exponent as number; left > 1; left--) product *= base;
    if (Number.isSafeInteger(product)) return product;
  } else if (exponent > 8) {
    const bits = typeof base === "number" ? Math.log2(Math.abs(base)) : bitLength(base);
    if (bits * Number(exponent) > MAX_BITS - 64) throw argumentError("exponent is too large");
  }
  return normalize(BigInt(base) ** BigInt(exponent));
}

/** With a modulus of up to 31 bits the quotient need only be close, since the low words give the rest exactly. */
function multiplyModulo(left: number, right: number, modulus: number, reciprocal: number): number {
  if (modulus >= 2 ** 31) return productModulo(left, right, modulus);
  const rest = (Math.imul(left, right) - Math.imul(left * right * reciprocal + 0.5, modulus)) | 0;
  return rest + (modulus & (rest >> 31));
}

function smallModularPower(base: number, exponent: number, modulus: number): number {
  const reciprocal = 1 / modulus;
  let result = 1 % modulus;
  for (; exponent > 0; exponent = Math.floor(exponent / 2)) {
    if ((exponent & 1) === 1) result = multiplyModulo(result, base, modulus, reciprocal);
    base = multiplyModulo(base, base, modulus, reciprocal);
  }
  return result;
}

/** The result has the sign of `modulus`, which is not zero. */
export function modularPower(base: Integer, exponent: Integer, modulus: Integer): Integer {
  const size = absolute(modulus);
  if (typeof size === "number" && size < 2 ** 50 && typeof exponent === "number") {
    return modulo(smallModularPower(modulo(base, size) as number, exponent, size), modulus);
  }
  const bits = exponent.toString(2);
  const divisor = BigInt(size);
  const factor = BigInt(modulo(base, size));
  let result = 1n;
  for (let index = 0; index < bits.length; index++) {
    result = (result * result) % divisor;
    if (bits[index] === "1") result = (result * factor) % divisor;
  }
  return modulo(normalize(result), modulus);
}

/** Below this, one division costs no more than the four multiplications that stand for several. */
const LEHMER_BITS = 256;
const LONG_INTEGER = 1n << BigInt(LEHMER_BITS);
const LEADING_BITS = 50;

/** Lehmer's method: many of Euclid's steps on the leading bits, and then one on the whole. `large` is not the smaller. */
function shortenPair(large: bigint, small: bigint): [large: bigint, small: bigint] {
  for (let bits = bitLength(large); bits > LEHMER_BITS && small > 0n;) {
    const dropped = BigInt(bits - LEADING_BITS);
    let [x, y] = [Number(large >> dropped), Number(small >> dropped)];
    if (bitLength(x) < LEADING_BITS) {
      bits -= LEADING_BITS - bitLength(x);
      continue;
    }
    let [a, b, c, d] = [1, 0, 0, 1];
    while (y + c !== 0 && y + d !== 0) {
      const quotient = Math.floor((x + a) / (y + c));
      if (quotient !== Math.floor((x + b) / (y + d))) break;
      [a, b, c, d, x, y] = [c, d, a - quotient * c, b - quotient * d, y, x - quotient * y];
    }
    if (b === 0) [large, small] = [small, large % small];
    else [large, small] = [BigInt(a) * large + BigInt(b) * small, BigInt(c) * large + BigInt(d) * small];
  }
  return [large, small];
}

export function gcd(first: Integer, second: Integer): Integer {
  let left = absolute(first);
  let right = absolute(second);
  if (typeof left === "bigint" || typeof right === "bigint") {
    let [large, small] = left < right ? [BigInt(right), BigInt(left)] : [BigInt(left), BigInt(right)];
    if (small > LONG_INTEGER) [large, small] = shortenPair(large, small);
    while (small > 9007199254740991n) [large, small] = [small, large % small];
    if (small === 0n) return normalize(large);
    left = Number(small);
    right = Number(large % small);
  }
  while (right !== 0 && (left > INT32_MAX || right > INT32_MAX)) [left, right] = [right, left % right];
  return right === 0 ? left : smallGcd(left | 0, right | 0);
}

/** Apart from `gcd`, so that V8 sees only machine integers at this `%`. */
function smallGcd(left: number, right: number): number {
  while (right !== 0) {
    const remainder = (left % right) | 0;
    left = right;
    right = remainder;
  }
  return left;
}

/** `value` is not negative. Each step of Newton's method starts from the root of the upper half. */
export function integerSqrt(value: Integer): Integer {
  if (typeof value === "number") {
    const root = Math.floor(Math.sqrt(value));
    return root * root > value ? root - 1 : root;
  }
  const quarter = BigInt((bitLength(value) - 1) >> 2);
  const estimate = (BigInt(integerSqrt(normalize(value >> (2n * quarter)))) + 1n) << quarter;
  let root = (estimate + value / estimate) >> 1n;
  while (root * root > value) root--;
  return normalize(root);
}

/** The Float nearest to the quotient, even when the operands are beyond any Float. */
export function floatQuotient(dividend: Integer, divisor: Integer): number {
  if (divisor === 0 || dividend === 0) return Number(dividend) / (divisor < 0 ? -1 : divisor > 0 ? 1 : 0);
  if (typeof dividend === "number" && typeof divisor === "number") return dividend / divisor;
  const scale = 66 + bitLength(divisor) - bitLength(dividend);
  const top = BigInt(absolute(dividend)) << BigInt(Math.max(scale, 0));
  const bottom = BigInt(absolute(divisor)) << BigInt(Math.max(-scale, 0));
  const quotient = top / bottom;
  const sticky = quotient * bottom === top ? 0n : 1n;
  return (dividend < 0 === divisor < 0 ? 1 : -1) * scaleByPowerOfTwo(Number(quotient | sticky), -scale);
}

export function roundInteger(value: Integer, digits: number, rounding: Rounding): Integer {
  if (digits >= 0 || value === 0) return value;
  const mayGrow = rounding === (value < 0 ? "floor" : "ceil");
  if (!mayGrow && -digits > bitLength(value) / 3 + 2) return 0;
  const unit = power(10, -digits);
  return multiply(roundedQuotient(value, unit, rounding), unit);
}
