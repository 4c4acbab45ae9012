import { byteOf, sizeOf } from "../../encoding/text.ts";
import { normalize } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import { EXACT_DIGITS, decimalValue } from "./decimal-value.ts";

// The number syntaxes of `Integer()`, `Float()`, `String#to_i` and `String#to_f`, over a String's bytes.

const PREFIX_RADIX: Readonly<Record<string, number | undefined>> = { b: 2, o: 8, d: 10, x: 16 };
const BIGINT_PREFIX: Readonly<Record<number, string | undefined>> = { 2: "0b", 8: "0o", 10: "", 16: "0x" };
const UNDERSCORE = 0x5f;
const NO_DIGIT = 36;

function digitAt(text: string, index: number): number {
  const code = index < sizeOf(text) ? byteOf(text, index) : 0;
  if (code >= 0x30 && code <= 0x39) return code - 0x30;
  const letter = code | 0x20;
  return code >= 0x41 && letter >= 0x61 && letter <= 0x7a ? letter - 0x57 : NO_DIGIT;
}

export function skipSpace(text: string, index: number): number {
  for (let code; (code = text.charCodeAt(index)) === 0x20 || (code >= 9 && code <= 13);) index++;
  return index;
}

/** `digits` holds nothing else. Long ones are halved, which keeps the work near that of one multiplication. */
export function integerFromDigits(digits: string, radix: number): Integer {
  if (digits.length <= 10) return parseInt(digits, radix);
  const prefix = BIGINT_PREFIX[radix];
  if (prefix !== undefined) return normalize(BigInt(prefix + digits));
  const half = digits.length >> 1;
  const high = BigInt(integerFromDigits(digits.slice(0, -half), radix));
  return normalize(high * BigInt(radix) ** BigInt(half) + BigInt(integerFromDigits(digits.slice(-half), radix)));
}

/** The value of a few digits with nothing around them. Otherwise -1. */
function plainDigits(text: string, radix: number): number {
  const size = sizeOf(text);
  if (size === 0 || size > (radix === 2 ? 30 : radix === 10 ? 9 : 7) || radix > 16) return -1;
  let value = 0;
  for (let index = 0; index < size; index++) {
    const code = byteOf(text, index);
    const digit = code <= 0x39 ? code - 0x30 : (code | 0x20) >= 0x61 ? (code | 0x20) - 0x57 : -1;
    if (digit < 0 || digit >= radix) return -1;
    value = (Math.imul(value, radix) + digit) | 0;
  }
  return value;
}

/**
 * `radix` is 2 to 36. Zero lets a prefix choose, and so does a negative one, whose magnitude is the default.
 * A strict parse gives undefined for anything but one whole number; the other kind reads as far as it can.
 */
export function parseInteger(text: string, radix: number, strict: false): Integer;
export function parseInteger(text: string, radix: number, strict: boolean): Integer | undefined;
export function parseInteger(text: string, radix: number, strict: boolean): Integer | undefined {
  const isDecimal = radix === 0 && sizeOf(text) > 0 && byteOf(text, 0) !== 0x30;
  const plain = plainDigits(text, isDecimal ? 10 : radix);
  return plain >= 0 ? plain : parseAnyInteger(text, radix, strict);
}

function parseAnyInteger(text: string, radix: number, strict: boolean): Integer | undefined {
  let index = skipSpace(text, 0);
  const negative = text[index] === "-";
  if (negative || text[index] === "+") index++;
  const startsWithZero = text[index] === "0" && index + 1 < text.length;
  const prefixed = startsWithZero ? PREFIX_RADIX[text[index + 1].toLowerCase()] : undefined;
  if (radix <= 0) radix = prefixed ?? (startsWithZero ? 8 : radix < -1 ? -radix : 10);
  if (prefixed === radix) index += 2;

  const start = index;
  let small = 0;
  for (; ; index++) {
    const digit = digitAt(text, index);
    if (digit < radix) small = small * radix + digit;
    else if (text.charCodeAt(index) !== UNDERSCORE || index === start || digitAt(text, index + 1) >= radix) break;
  }
  if (strict && (index === start || skipSpace(text, index) < text.length)) return undefined;
  const magnitude = small < 2 ** 52 ? small : integerFromDigits(text.slice(start, index).replaceAll("_", ""), radix);
  return negative && magnitude !== 0 ? -magnitude : magnitude;
}

/** Where a run of digits with single underscores between them ends. */
export function skipDigits(text: string, start: number, radix: number = 10): number {
  let index = start;
  while (
    digitAt(text, index) < radix ||
    (index > start && text.charCodeAt(index) === UNDERSCORE && digitAt(text, index + 1) < radix)
  ) {
    index++;
  }
  return index;
}

/** An unsigned number such as `1_0.5e-3`, in parts without their underscores. */
export interface Numeral {
  readonly whole: string;
  /** Undefined when there is no point. */
  readonly fraction: string | undefined;
  readonly exponent: string | undefined;
  readonly end: number;
}

export function scanNumeral(text: string, start: number, radix: 10 | 16 = 10): Numeral | undefined {
  let end = start;
  const take = (from: number, to: number): string => {
    const part = text.slice(from, (end = to));
    return part.includes("_") ? part.replaceAll("_", "") : part;
  };
  const whole = take(start, skipDigits(text, start, radix));
  const fraction = text[end] === "." ? take(end + 1, skipDigits(text, end + 1, radix)) : undefined;
  if (whole === "" && !fraction) return undefined;
  let exponent: string | undefined;
  if (text[end]?.toLowerCase() === (radix === 10 ? "e" : "p")) {
    const digits = text[end + 1] === "+" || text[end + 1] === "-" ? end + 2 : end + 1;
    if (digitAt(text, digits) < 10) exponent = take(end + 1, skipDigits(text, digits));
  }
  return { whole, fraction, exponent, end };
}

/** `value * 2 ** exponent`, in steps, since the power alone may be out of range. */
export function scaleByPowerOfTwo(value: number, exponent: number): number {
  const bounded = Math.max(-2200, Math.min(2200, exponent));
  const rest = bounded % 1000;
  value *= 2 ** rest;
  for (let left = bounded - rest; left !== 0; left -= Math.sign(left) * 1000) value *= 2 ** (Math.sign(left) * 1000);
  return value;
}

function hexadecimalValue({ whole, fraction = "", exponent = "0" }: Numeral): number {
  const digits = (whole + fraction).replace(/^0+/, "");
  const kept = digits.slice(0, 32);
  return scaleByPowerOfTwo(
    Number(`0x0${kept}`),
    Number(exponent) + 4 * (digits.length - kept.length - fraction.length),
  );
}

/** The value of a text that from `start` on is only digits and perhaps a point between them, or NaN. */
function plainDecimal(text: string, start: number): number {
  let high = 0;
  let low = 0;
  let count = 0;
  let point = -1;
  for (let index = start, size = sizeOf(text); index < size; index++) {
    const digit = byteOf(text, index) - 0x30;
    if (digit === -2 && point < 0) point = count;
    else if (digit < 0 || digit > 9) return NaN;
    else if (count++ < EXACT_DIGITS) high = high * 10 + digit;
    else low = low * 10 + digit;
  }
  if (count === 0 || point === 0 || point === count) return NaN;
  return decimalValue(high, low, Math.max(0, count - EXACT_DIGITS), point < 0 ? 0 : count - point);
}

/** Only a strict parse reads hexadecimal, and it gives undefined for anything but one whole number. */
export function parseFloat(text: string, strict: false): number;
export function parseFloat(text: string, strict: boolean): number | undefined;
export function parseFloat(text: string, strict: boolean): number | undefined {
  const isNegative = sizeOf(text) > 0 && byteOf(text, 0) === 0x2d;
  const plain = plainDecimal(text, isNegative ? 1 : 0);
  if (!Number.isNaN(plain)) return isNegative ? -plain : plain;
  let index = skipSpace(text, 0);
  const sign = text[index] === "-" ? -1 : 1;
  if (sign < 0 || text[index] === "+") index++;
  const hexadecimal = strict && text[index] === "0" && text[index + 1]?.toLowerCase() === "x";
  const numeral = hexadecimal ? scanNumeral(text, index + 2, 16) : scanNumeral(text, index);
  if (numeral === undefined) return strict ? undefined : 0;
  if (strict && skipSpace(text, numeral.end) < text.length) return undefined;
  if (hexadecimal) return sign * hexadecimalValue(numeral);
  return sign * Number(`${numeral.whole}.${numeral.fraction ?? ""}e${numeral.exponent ?? 0}`);
}
