import type { Integer } from "./value.ts";

// The arithmetic that Integer's methods and compiled code share. Divisors must not be zero.

export function normalize(value: bigint): Integer {
  return value <= 9007199254740991n && value >= -9007199254740991n ? Number(value) : value;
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

export function add(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left + right)) return compact(left + right);
  return normalize(BigInt(left) + BigInt(right));
}

export function subtract(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left - right)) return compact(left - right);
  return normalize(BigInt(left) - BigInt(right));
}

export function multiply(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number" && isSafe(left * right)) return compact(left * right);
  return normalize(BigInt(left) * BigInt(right));
}

/** Rounds down. A double's rounding never carries the quotient of safe integers across a whole number. */
export function divide(left: Integer, right: Integer): Integer {
  if (typeof left === "number" && typeof right === "number") return compact(Math.floor(left / right));
  const dividend = BigInt(left);
  const divisor = BigInt(right);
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
  const divisor = BigInt(right);
  const remainder = BigInt(left) % divisor;
  return normalize(remainder !== 0n && remainder < 0n !== divisor < 0n ? remainder + divisor : remainder);
}

const WORD = 2 ** 32;

function highWord(value: number): number {
  return Math.floor(value / WORD);
}

/** The one unsafe result of a bitwise operation on safe integers is -2**53. */
function fromWords(high: number, low: number): Integer {
  const value = high * WORD + (low >>> 0);
  return isSafe(value) ? compact(value) : BigInt(value);
}

export function bitAnd(left: Integer, right: Integer): Integer {
  if (typeof left !== "number" || typeof right !== "number") return normalize(BigInt(left) & BigInt(right));
  return fromWords(highWord(left) & highWord(right), left & right);
}

export function bitOr(left: Integer, right: Integer): Integer {
  if (typeof left !== "number" || typeof right !== "number") return normalize(BigInt(left) | BigInt(right));
  return fromWords(highWord(left) | highWord(right), left | right);
}

export function bitXor(left: Integer, right: Integer): Integer {
  if (typeof left !== "number" || typeof right !== "number") return normalize(BigInt(left) ^ BigInt(right));
  return fromWords(highWord(left) ^ highWord(right), left ^ right);
}

/** A negative count shifts right. The caller bounds a positive one. */
export function shiftLeft(value: Integer, count: number): Integer {
  if (typeof value === "number" && count > -64 && count < 64) {
    const shifted = Math.floor(value * POWERS_OF_TWO[count + 64]);
    if (isSafe(shifted)) return shifted;
  }
  return normalize(BigInt(value) << BigInt(count));
}

const POWERS_OF_TWO = Float64Array.from({ length: 128 }, (_, index) => 2 ** (index - 64));
