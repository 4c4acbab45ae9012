import { digitsOf } from "../../encoding/digits.ts";
import { runOf } from "../../encoding/text.ts";
import { RFloat } from "../../object/float.ts";
import { type Integer, isInteger, type Value } from "../../object/value.ts";
import { fixed, general, hexadecimal, placePoint, scientific } from "./decimal.ts";
import type { Field } from "./template.ts";

function signOf(negative: boolean, field: Field): string {
  return negative ? "-" : field.sign;
}

function padWithSpaces(text: string, field: Field): string {
  if (text.length >= field.width) return text;
  const padding = runOf(" ", field.width - text.length);
  return field.leftAligned ? text + padding : padding + text;
}

/** Zeros go between the sign and the digits; spaces go outside both. */
function pad(prefix: string, digits: string, field: Field): string {
  const zeros = field.zeroPadded && !field.leftAligned;
  return zeros
    ? prefix + runOf("0", field.width - prefix.length - digits.length) + digits
    : padWithSpaces(prefix + digits, field);
}

/** The digits of a negative number's two's complement, starting with one of its endless leading digits. */
function complementDigits(value: Integer, radix: number, leading: string): string {
  const bits = ((-value).toString(radix).length + 1) * Math.log2(radix);
  const digits = BigInt.asUintN(bits, BigInt(value)).toString(radix);
  let start = 0;
  while (digits[start] === leading) start++;
  return leading + digits.slice(start);
}

function formatInteger(value: Integer, field: Field): string {
  const { conversion, precision, radix } = field;
  const negative = value < 0;
  const complemented = negative && radix !== 10 && field.sign === "";
  const filler = complemented ? (radix - 1).toString(radix) : "0";
  let digits = complemented ? complementDigits(value, radix, filler) : digitsOf(negative ? -value : value, radix);
  if (precision === 0 && value === 0) digits = "";

  let prefix = complemented ? "" : signOf(negative, field);
  if (field.alternate && radix === 8) {
    if (!complemented && digits !== "0" && precision <= digits.length) prefix += "0";
  } else if (field.alternate && radix !== 10 && value !== 0) {
    prefix += `0${conversion}`;
  }
  if (complemented) prefix += "..";

  const fillsWidth = field.zeroPadded && !field.leftAligned && precision < 0;
  const length = fillsWidth ? field.width - prefix.length : complemented ? precision - 2 : precision;
  if (length > digits.length) digits = runOf(filler, length - digits.length) + digits;
  return padWithSpaces(prefix + (conversion === "X" ? digits.toUpperCase() : digits), field);
}

function formatFloat(value: number, field: Field): string {
  const sign = signOf(value < 0 || Object.is(value, -0), field);
  if (!Number.isFinite(value)) return padWithSpaces(sign + (Number.isNaN(value) ? "NaN" : "Inf"), field);
  const { conversion, alternate } = field;
  const magnitude = Math.abs(value);
  const precision = field.precision < 0 ? 6 : field.precision;
  switch (conversion) {
    case "f":
      return pad(sign, fixed(magnitude, precision, alternate), field);
    case "a":
      return pad(`${sign}0x`, hexadecimal(magnitude, field.precision, alternate), field);
    case "A":
      return pad(`${sign}0X`, hexadecimal(magnitude, field.precision, alternate).toUpperCase(), field);
    default: {
      const digits = ("eE".includes(conversion) ? scientific : general)(magnitude, precision, alternate);
      return pad(sign, conversion < "a" ? digits.toUpperCase() : digits, field);
    }
  }
}

/** `%f` of an Integer or a Rational, which is exact and rounds a half up. */
export function formatFraction(numerator: Integer, denominator: Integer, field: Field): string {
  const places = field.precision < 0 ? 6 : field.precision;
  if (denominator === 1) {
    const digits = `${numerator < 0 ? -numerator : numerator}`;
    return pad(signOf(numerator < 0, field), places === 0 ? digits : `${digits}.${runOf("0", places)}`, field);
  }
  const magnitude = BigInt(numerator < 0 ? -numerator : numerator);
  const divisor = BigInt(denominator);
  const digits = (magnitude * 10n ** BigInt(places) + divisor / 2n) / divisor;
  return pad(signOf(numerator < 0, field), placePoint(digits.toString(), places, false), field);
}

/** Undefined unless the field is for a number, and the value is one that it takes with no conversion. */
export function formatNumber(value: Value, field: Field): string | undefined {
  const { conversion } = field;
  if (field.radix !== 0) return isInteger(value) ? formatInteger(value, field) : undefined;
  if (conversion === "f" && isInteger(value)) return formatFraction(value, 1, field);
  const wantsFloat = conversion !== "s" && conversion !== "p" && conversion !== "c";
  return wantsFloat && value instanceof RFloat ? formatFloat(value.value, field) : undefined;
}
