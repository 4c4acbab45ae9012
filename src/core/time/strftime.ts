import { decimalOf } from "../../encoding/digits.ts";
import { runOf, sizeOf } from "../../encoding/text.ts";
import { argumentError, rubyError } from "../../object/errors.ts";
import { add, divide, modulo } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import { absolute, power } from "../integer/functions.ts";
import { POWERS_OF_TEN } from "../numeric/decimal-value.ts";
import { type Exact, multiplyExact, roundExact } from "../rational/exact.ts";
import { Memo } from "../string/memo.ts";
import { type CivilDate, isLeapYear } from "./calendar.ts";

/** Everything that a format can show. */
export interface Moment {
  readonly date: CivilDate;
  readonly secondOfDay: number;
  readonly nanoseconds: Exact;
  readonly epochSeconds: Integer;
  readonly offset: number;
  readonly isUtc: boolean;
  readonly zoneName: string;
  /** Directives that only Date has. */
  readonly extra?: Readonly<Record<string, Integer | string>>;
}

export const DAY_NAMES = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");

export const COMPOSITES: Readonly<Record<string, string | undefined>> = {
  c: "%a %b %e %H:%M:%S %Y",
  D: "%m/%d/%y",
  x: "%m/%d/%y",
  F: "%Y-%m-%d",
  T: "%H:%M:%S",
  X: "%H:%M:%S",
  R: "%H:%M",
  r: "%I:%M:%S %p",
  v: "%e-%^b-%4Y",
};

const MAX_WIDTH = 2 ** 20;

interface Directive {
  readonly letter: string;
  readonly flags: string;
  /** Zero when none is given. */
  readonly width: number;
  /** The last of the `0` and `_` flags, as the character to pad with. */
  readonly padding: string | undefined;
  readonly colons: number;
}

/** The year and number of the ISO 8601 week, which belongs to the year of its Thursday. */
export function isoWeek({ year, yearDay, weekday }: CivilDate): [year: Integer, week: number] {
  const thursday = yearDay + 3 - ((weekday + 6) % 7);
  if (thursday > (isLeapYear(year) ? 366 : 365)) return [add(year, 1), 1];
  if (thursday > 0) return [year, Math.ceil(thursday / 7)];
  return [add(year, -1), Math.ceil((thursday + (isLeapYear(add(year, -1)) ? 366 : 365)) / 7)];
}

function numeral(
  value: Integer,
  usualWidth: number,
  usualPadding: string,
  { flags, width, padding }: Directive,
): string {
  if (flags === "" && width === 0 && typeof value === "number" && value >= 0) {
    const digits = decimalOf(value);
    return sizeOf(digits) >= usualWidth ? digits : runOf(usualPadding, usualWidth - sizeOf(digits)) + digits;
  }
  if (flags.includes("-")) return `${value}`;
  if (value >= 0 || (padding ?? usualPadding) === " ")
    return `${value}`.padStart(width || usualWidth, padding ?? usualPadding);
  return `-${`${absolute(value)}`.padStart((width || usualWidth) - 1, "0")}`;
}

function word(text: string, { letter, flags, width, padding }: Directive): string {
  if (flags === "" && width === 0) return text;
  const swaps = flags.includes("#");
  if (swaps && (letter === "p" || letter === "Z")) text = text.toLowerCase();
  else if (swaps || flags.includes("^")) text = text.toUpperCase();
  return flags.includes("-") || text === "" ? text : text.padStart(width, padding ?? " ");
}

export function fractionDigits(nanoseconds: Exact, count: number): string {
  if (count <= 9) {
    const whole = typeof nanoseconds === "number" ? nanoseconds : (roundExact(nanoseconds, "floor") as number);
    const digits = decimalOf((whole / POWERS_OF_TEN[9 - count]) | 0);
    return runOf("0", count - sizeOf(digits)) + digits;
  }
  return `${roundExact(multiplyExact(nanoseconds, power(10, count - 9)), "floor")}`.padStart(count, "0");
}

function twoDigits(value: number): string {
  return value < 10 ? `0${decimalOf(value)}` : decimalOf(value);
}

function offsetText({ offset, isUtc }: Moment, { flags, width, padding, colons }: Directive): string {
  const size = Math.abs(offset);
  if (flags === "" && width === 0 && colons < 2) {
    const minutes = (size / 60) | 0;
    return (
      (offset < 0 ? "-" : "+") + twoDigits((minutes / 60) | 0) + (colons === 0 ? "" : ":") + twoDigits(minutes % 60)
    );
  }
  const minutes = `${Math.floor(size / 60) % 60}`.padStart(2, "0");
  const style = colons < 3 ? colons : size % 3600 === 0 ? 3 : size % 60 === 0 ? 1 : 2;
  const tail = [minutes, `:${minutes}`, `:${minutes}:${`${size % 60}`.padStart(2, "0")}`, ""][style];
  // RFC 3339 writes -00:00 for a time whose local offset is unknown.
  const sign = offset < 0 || (isUtc && flags.includes("-")) ? "-" : "+";
  const hours = `${Math.floor(size / 3600)}`;
  const hourWidth = Math.max(width - tail.length - 1, 2);
  return (padding === " " ? (sign + hours).padStart(hourWidth + 1) : sign + hours.padStart(hourWidth, "0")) + tail;
}

function expand(moment: Moment, directive: Directive): string | undefined {
  const { year, month, day, weekday, yearDay } = moment.date;
  const hour = (moment.secondOfDay / 3600) | 0;
  const letter = directive.letter;
  // prettier-ignore
  switch (letter) {
    case "Y": return numeral(year, year < 0 ? 5 : 4, "0", directive);
    case "C": return numeral(divide(year, 100), 2, "0", directive);
    case "y": return numeral(modulo(year, 100), 2, "0", directive);
    case "m": return numeral(month, 2, "0", directive);
    case "d": return numeral(day, 2, "0", directive);
    case "e": return numeral(day, 2, " ", directive);
    case "j": return numeral(yearDay, 3, "0", directive);
    case "H": return numeral(hour, 2, "0", directive);
    case "k": return numeral(hour, 2, " ", directive);
    case "I": return numeral(hour % 12 || 12, 2, "0", directive);
    case "l": return numeral(hour % 12 || 12, 2, " ", directive);
    case "M": return numeral(((moment.secondOfDay / 60) | 0) % 60, 2, "0", directive);
    case "S": return numeral(moment.secondOfDay % 60, 2, "0", directive);
    case "s": return numeral(moment.epochSeconds, 1, "0", directive);
    case "u": return numeral(weekday || 7, 1, "0", directive);
    case "w": return numeral(weekday, 1, "0", directive);
    case "U": return numeral(Math.floor((yearDay + 6 - weekday) / 7), 2, "0", directive);
    case "W": return numeral(Math.floor((yearDay + 6 - ((weekday + 6) % 7)) / 7), 2, "0", directive);
    case "G": return numeral(isoWeek(moment.date)[0], isoWeek(moment.date)[0] < 0 ? 5 : 4, "0", directive);
    case "g": return numeral(modulo(isoWeek(moment.date)[0], 100), 2, "0", directive);
    case "V": return numeral(isoWeek(moment.date)[1], 2, "0", directive);
    case "L": return fractionDigits(moment.nanoseconds, directive.width || 3);
    case "N": return fractionDigits(moment.nanoseconds, directive.width || 9);
    case "A": return word(DAY_NAMES[weekday], directive);
    case "a": return word(DAY_NAMES[weekday].slice(0, 3), directive);
    case "B": return word(MONTH_NAMES[month - 1], directive);
    case "b": case "h": return word(MONTH_NAMES[month - 1].slice(0, 3), directive);
    case "p": return word(hour < 12 ? "AM" : "PM", directive);
    case "P": return word(hour < 12 ? "am" : "pm", directive);
    case "Z": return word(moment.zoneName, directive);
    case "z": return offsetText(moment, directive);
    case "n": return word("\n", directive);
    case "t": return word("\t", directive);
    case "%": return word("%", directive);
  }
  const other = COMPOSITES[letter] ?? moment.extra?.[letter];
  if (typeof other !== "string") return other === undefined ? undefined : numeral(other, 1, "0", directive);
  const text = strftime(other, moment);
  return word(text, directive.flags === "" ? directive : { ...directive, flags: directive.flags.replace(/[#-]/g, "") });
}

const PADDINGS: Readonly<Record<string, string | undefined>> = { 0: "0", _: " " };
const FLAGGED = /([-_0^#]*)(\d*)(?:(:{1,3})(?=z)|E(?=[cCxXyY])|O(?=[deHkIlmMSuUVwWy]))?([A-Za-z%+]|$)/y;

/** Literal bytes, and the directive that follows them with its own text. */
interface Step {
  readonly before: string;
  readonly directive: Directive;
  readonly source: string;
}

interface Format {
  readonly steps: readonly Step[];
  readonly tail: string;
  /** It ends in the middle of a directive. */
  readonly isUnfinished: boolean;
}

function parseFormat(format: string): Format {
  const steps: Step[] = [];
  let copied = 0;
  for (let percent = format.indexOf("%"); percent >= 0; percent = format.indexOf("%", Math.max(copied, percent + 1))) {
    FLAGGED.lastIndex = percent + 1;
    const match = FLAGGED.exec(format);
    if (match === null) continue;
    const [, flags, width, colons = "", letter] = match;
    if (letter === "") return { steps, tail: format.slice(copied), isUnfinished: true };
    if (Number(width) > MAX_WIDTH) throw rubyError("Errno::ERANGE", `Numerical result out of range - ${format}`);
    const padding = PADDINGS[flags.replace(/[#^]/g, "").slice(-1)];
    const directive = { letter, flags, width: Number(width), padding, colons: colons.length };
    const before = format.slice(copied, percent);
    steps.push({ before, directive, source: format.slice(percent, (copied = FLAGGED.lastIndex)) });
  }
  return { steps, tail: format.slice(copied), isUnfinished: false };
}

const formats = new Memo(parseFormat);

/** Over bytes. What is not a directive is copied. */
export function strftime(format: string, moment: Moment): string {
  const { steps, tail, isUnfinished } = formats.get(format);
  // Date, which brings extra directives, copies an unfinished one.
  if (isUnfinished && moment.extra === undefined) throw argumentError(`invalid format: ${format}`);
  let result = "";
  for (let index = 0; index < steps.length; index++) {
    const { before, directive, source } = steps[index];
    result += before + (expand(moment, directive) ?? source);
  }
  return result + tail;
}
