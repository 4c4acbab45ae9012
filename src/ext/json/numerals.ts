import { sheet, sheetWords } from "./sheet.ts";
import { firstMarked } from "./words.ts";

// Numbers are written to the sheet four digits at a time. Each writer gives the position after its last byte.

const ZEROS = 0x30303030;

/** The digits of a value below 10,000, one in each byte. The two pairs are divided by ten at once. */
function fourDigits(value: number): number {
  const hundreds = Math.imul(value, 5243) >> 19;
  const pairs = hundreds | ((value - Math.imul(hundreds, 100)) << 16);
  const tens = (Math.imul(pairs, 103) >> 10) & 0x000f000f;
  return tens | ((pairs - Math.imul(tens, 10)) << 8);
}

/** For a value from 0 to 2³¹ - 1. */
export function writeDigits(value: number, at: number): number {
  const high = ((value | 0) / 10_000) | 0;
  const digits = fourDigits((value - Math.imul(high, 10_000)) | 0);
  const skipped = high > 0 ? 0 : firstMarked(digits | 0x01000000);
  if (high > 0) at = writeDigits(high, at);
  sheetWords.setInt32(at, (digits | ZEROS) >> (skipped << 3), true);
  return at + 4 - skipped;
}

/** Four decimals without the zeros at their end, but for the first. */
function writeLastDecimals(value: number, at: number): number {
  const digits = fourDigits(value);
  sheetWords.setInt32(at, digits | ZEROS, true);
  return at + 4 - (Math.clz32(digits | 1) >> 3);
}

/** Most Floats have few decimals, and then no search for the shortest digits is needed. Gives -1 for the others. */
export function writeDecimal(magnitude: number, at: number): number {
  if (!(magnitude > 0 && magnitude < 1e9)) return -1;
  // No two decimals of up to fifteen digits read as the same Float.
  const scale = magnitude < 1e7 ? 1e8 : 1e4;
  const scaled = Math.floor(magnitude * scale + 0.5);
  if (scaled / scale !== magnitude) return -1;
  const whole = magnitude | 0;
  const fraction = ((scaled - whole * scale) * (magnitude < 1e7 ? 1 : 1e4)) | 0;
  const high = (fraction / 10_000) | 0;
  const low = (fraction - Math.imul(high, 10_000)) | 0;
  at = writeDigits(whole, at);
  sheet[at] = 0x2e;
  const end = writeLastDecimals(high, at + 1);
  return low === 0 ? end : writeLastDecimals(low, at + 5);
}

/** The shortest digits that read back the same, laid out as the json library does. */
export function formatFloat(value: number): string {
  const magnitude = Math.abs(value);
  if (magnitude === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (!Number.isFinite(value)) return `${value}`;
  if (Number.isInteger(value)) return magnitude < 1e15 ? `${value}.0` : value.toExponential();
  if (magnitude >= 1e-6 || magnitude < 1e-9) return `${value}`;
  const [digits, exponent] = magnitude.toExponential().split("e-");
  return `${value < 0 ? "-" : ""}0.${"0".repeat(Number(exponent) - 1)}${digits.replace(".", "")}`;
}
