import { add, divide, modulo, multiply } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";

// The proleptic Gregorian calendar. It repeats every 400 years, so only the count of those eras can be large.

export const DAY = 86400;
export const DAYS_PER_ERA = 146097;
/** From 0000-03-01, where a year's leap day comes last, to 1970-01-01. */
const EPOCH_DAY = 719468;

export interface CivilDate {
  readonly year: Integer;
  readonly month: number;
  readonly day: number;
  /** Sunday is zero. */
  readonly weekday: number;
  /** From one. */
  readonly yearDay: number;
}

export function isLeapYear(year: Integer): boolean {
  const inEra = modulo(year, 400) as number;
  return inEra % 4 === 0 && (inEra % 100 !== 0 || inEra === 0);
}

function daysBeforeYear(yearOfEra: number): number {
  return 365 * yearOfEra + (yearOfEra >> 2) - ((yearOfEra / 100) | 0) + ((yearOfEra / 400) | 0);
}

function daysBeforeMonth(monthsSinceMarch: number): number {
  return ((153 * monthsSinceMarch + 2) / 5) | 0;
}

/** Days since 1970-01-01. A day beyond the month's end runs on into the next. */
export function daysFromCivil(year: Integer, month: number, day: number): Integer {
  const shifted = month > 2 ? year : add(year, -1);
  const dayOfEra = daysBeforeYear(modulo(shifted, 400) as number) + daysBeforeMonth((month + 9) % 12) + day - 1;
  return add(multiply(divide(shifted, 400), DAYS_PER_ERA), dayOfEra - EPOCH_DAY);
}

export function civilFromDays(days: Integer): CivilDate {
  const shifted = add(days, EPOCH_DAY);
  const dayOfEra = modulo(shifted, DAYS_PER_ERA) as number;
  let yearOfEra = (dayOfEra / 365) | 0;
  if (daysBeforeYear(yearOfEra) > dayOfEra) yearOfEra--;
  const sinceMarch = dayOfEra - daysBeforeYear(yearOfEra);
  const months = ((5 * sinceMarch + 2) / 153) | 0;
  return {
    year: add(multiply(divide(shifted, DAYS_PER_ERA), 400), months < 10 ? yearOfEra : yearOfEra + 1),
    month: ((months + 2) % 12) + 1,
    day: sinceMarch - daysBeforeMonth(months) + 1,
    weekday: (dayOfEra + 3) % 7,
    yearDay: months < 10 ? sinceMarch + (isLeapYear(yearOfEra) ? 61 : 60) : sinceMarch - 305,
  };
}
