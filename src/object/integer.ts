import { productError } from "./double-double.ts";
import type { Integer } from "./value.ts";

// The arithmetic that Integer's methods and compiled code share. Divisors must not be zero.

const WORD = 2 ** 32;

// V8 calls into C++ for `BigInt(number)` and `Number(bigint)`, while these views of one cell convert in line.
const halves = new Int32Array(2);
const signed = new BigInt64Array(halves.buffer);
const unsigned = new BigUint64Array(halves.buffer);

export function toBigInt(value: Integer): bigint {
  if (typeof value === "bigint") return value;
  halves[0] = value;
  halves[1] = Math.floor(value / WORD);
  return signed[0];
}

export function normalize(value: bigint): Integer {
  if (value > 9007199254740991n || value < -9007199254740991n) return value;
  signed[0] = value;
  return compact(halves[1] * WORD + (halves[0] >>> 0));
}

/** The same for one that is known to fit 64 bits without a sign. */
export function normalizeUnsigned(value: bigint): Integer {
  unsigned[0] = value;
  return halves[1] >>> 21 === 0 ? compact(halves[1] * WORD + (halves[0] >>> 0)) : value;
}

function isSafe(value: number): boolean {
  return value <= Number.MAX_SAFE_INTEGER && value >= -Number.MAX_SAFE_INTEGER;
}

/**
 * The same number, without -0, and as V8's small integer if it can be. Unoptimized code leaves the result of floating-point
 * arithmetic in a box. One such box turns the Array that it is stored in, and each sum that it meets, to floating point for good.
 */
export function compact(value: number): number {
  return (value | 0) === value ? value | 0 : value;
}

/** V8 leaves compiled code to compare a BigInt with a number, though its sign settles that for any safe one. */
export function isLess(left: Integer, right: Integer): boolean {
  if (typeof left === "bigint" && typeof right === "bigint") return left < right;
  if (typeof left === "bigint") return isSafe(right as number) ? left < 0n : left < right;
  return isSafe(left) && typeof right === "bigint" ? right > 0n : left < right;
}

export function add(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left + right)) return compact(left + right);
  return normalize(toBigInt(left) + toBigInt(right));
}

export function subtract(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left - right)) return compact(left - right);
  return normalize(toBigInt(left) - toBigInt(right));
}

export function multiply(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left * right)) return compact(left * right);
  return normalize(toBigInt(left) * toBigInt(right));
}

/** Rounds down. A double's rounding never carries the quotient of safe integers across a whole number. */
export function divide(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number") return compact(Math.floor(left / right));
  const dividend = toBigInt(left);
  const divisor = toBigInt(right);
  const quotient = dividend / divisor;
  return normalize(dividend < 0n !== divisor < 0n && quotient * divisor !== dividend ? quotient - 1n : quotient);
}

/** The result has the divisor's sign. */
export function modulo(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number") {
    // Once a `%` has seen a wide number, V8 makes it a call of the C library's `fmod`.
    if (left >= 0 && right > 0) return compact(left - Math.floor(left / right) * right);
    const remainder = left % right;
    return compact(remainder !== 0 && remainder < 0 !== right < 0 ? remainder + right : remainder);
  }
  const divisor = toBigInt(right);
  const remainder = toBigInt(left) % divisor;
  return normalize(remainder !== 0n && remainder < 0n !== divisor < 0n ? remainder + divisor : remainder);
}

/** `left * right % modulus`, for a positive modulus. Up to 50 bits, what rounding takes from the product is enough. */
export function productModulo(left: Integer, right: Integer, modulus: number): number {
  if (typeof left === "number" && typeof right === "number" && modulus < 2 ** 50) {
    const product = left * right;
    const quotient = Math.floor(product / modulus);
    if (quotient >= 0 && quotient < 2 ** 51) {
      const whole = quotient * modulus;
      const rest = product - whole + (productError(left, right, product) - productError(quotient, modulus, whole));
      return compact(rest < 0 ? rest + modulus : rest >= modulus ? rest - modulus : rest);
    }
  }
  return modulo(multiply(left, right), modulus) as number;
}

/** Bits 0 to 31, with a sign. */
export function lowWord(value: Integer): number {
  if (typeof value === "number") return value | 0;
  signed[0] = value;
  return halves[0];
}

/** Bits 32 to 63. */
export function highWord(value: Integer): number {
  if (typeof value === "number") return Math.floor(value / WORD) | 0;
  signed[0] = value;
  return halves[1];
}

/** Whether its two words, read without a sign, are all of it. */
function isUnsigned(value: Integer): boolean {
  return typeof value === "number" ? value >= 0 : BigInt.asUintN(64, value) === value;
}

function fromWords(high: number, low: number): Integer {
  if (high === 0 && low >= 0) return low;
  if (high >>> 21 === 0) return high * WORD + (low >>> 0);
  halves[0] = low;
  halves[1] = high;
  return unsigned[0];
}

export function bitAnd(left: Integer, right: Integer): Integer {
  if (!isUnsigned(right) && !isUnsigned(left)) return normalize(toBigInt(left) & toBigInt(right));
  return fromWords(highWord(left) & highWord(right), lowWord(left) & lowWord(right));
}

export function bitOr(left: Integer, right: Integer): Integer {
  if (!isUnsigned(left) || !isUnsigned(right)) return normalize(toBigInt(left) | toBigInt(right));
  return fromWords(highWord(left) | highWord(right), lowWord(left) | lowWord(right));
}

export function bitXor(left: Integer, right: Integer): Integer {
  if (!isUnsigned(left) || !isUnsigned(right)) return normalize(toBigInt(left) ^ toBigInt(right));
  return fromWords(highWord(left) ^ highWord(right), lowWord(left) ^ lowWord(right));
}

/** From `2 ** -64`, so that `2 ** 0` is at 64. */
export const POWERS_OF_TWO = Float64Array.from({ length: 128 }, (_, index) => 2 ** (index - 64));

/** A negative count shifts right. The caller bounds a positive one. */
export function shiftLeft(value: Integer, count: number): Integer {
  if (count <= 0) return shiftRight(value, 0 - count);
  if (typeof value === "bigint") return value << toBigInt(count);
  if (count < 64) {
    const shifted = value * POWERS_OF_TWO[64 + count];
    if (isSafe(shifted)) return compact(shifted);
    const high = Math.floor(shifted / WORD);
    if (high > 0 && high < WORD) return fromWords(high | 0, (shifted - high * WORD) | 0);
  }
  return normalize(toBigInt(value) << toBigInt(count));
}

/** The count is not negative. */
export function shiftRight(value: Integer, count: number): Integer {
  if (typeof value === "number") return compact(Math.floor(value * POWERS_OF_TWO[64 - Math.min(count, 64)]));
  if (count === 0 || count > 63 || !isUnsigned(value)) return normalize(value >> toBigInt(count));
  const high = highWord(value);
  if (count >= 32) return fromWords(0, (high >>> (count - 32)) | 0);
  return fromWords(high >>> count, (lowWord(value) >>> count) | (high << (32 - count)));
}

/** The index is not negative. */
export function bitAt(value: Integer, index: number): number {
  if (index > 63) return lowWord(shiftRight(value, index)) & 1;
  return ((index < 32 ? lowWord(value) : highWord(value)) >> (index & 31)) & 1;
}
