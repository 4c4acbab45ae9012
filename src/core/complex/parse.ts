import { RFloat } from "../../object/float.ts";
import type { Value } from "../../object/value.ts";
import { parseFloat, parseInteger, scanNumeral, skipDigits, skipSpace } from "../numeric/parse.ts";
import { parseRational } from "../rational/parse.ts";

export interface ComplexParts {
  readonly first: Value;
  readonly second: Value;
  /** The parts are a magnitude and an angle. */
  readonly polar: boolean;
  /** The text held this number and nothing else. */
  readonly whole: boolean;
}

/** Reads as much of `1+2i`, `3/4i`, `-i` or `1@2` as there is. */
export function parseComplex(text: string): ComplexParts {
  let index = skipSpace(text, 0);
  const atSign = (): boolean => text[index] === "+" || text[index] === "-";
  const takeUnit = (): boolean => /[ij]/i.test(text[index] ?? "") && ++index > 0;
  const finish = (first: Value, second: Value, valid: boolean, polar: boolean = false): ComplexParts => {
    return { first, second, polar, whole: valid && skipSpace(text, index) === text.length };
  };
  /** A bare sign before `i` counts as one. */
  const takeNumber = (): Value | undefined => {
    const start = index;
    if (atSign()) index++;
    const numeral = scanNumeral(text, index);
    if (numeral === undefined) return /[ij]/i.test(text[index] ?? "") ? (text[start] === "-" ? -1 : 1) : undefined;
    // Here a point counts only before a digit.
    const barePoint = numeral.fraction === "";
    index = barePoint ? skipDigits(text, index) : numeral.end;
    const denominatorEnd = text[index] === "/" ? skipDigits(text, index + 1) : index;
    if (denominatorEnd > index + 1) return parseRational(text.slice(start, (index = denominatorEnd)), false);
    const written = text.slice(start, index);
    const isWhole = barePoint || (numeral.fraction === undefined && numeral.exponent === undefined);
    return isWhole ? parseInteger(written, 10, false) : new RFloat(parseFloat(written, false));
  };

  const first = takeNumber();
  if (first === undefined) return finish(0, 0, false);
  if (takeUnit()) return finish(0, first, true);
  if (text[index] === "@") {
    index++;
    const angle = takeNumber();
    return angle === undefined || !/\d/.test(text[index - 1])
      ? finish(first, 0, false)
      : finish(first, angle, true, true);
  }
  if (!atSign()) return finish(first, 0, true);
  const second = takeNumber();
  return second !== undefined && takeUnit() ? finish(first, second, true) : finish(first, 0, false);
}
