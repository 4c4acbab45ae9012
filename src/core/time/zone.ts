import { DAY, DAYS_PER_ERA, civilFromDays, daysFromCivil, isLeapYear } from "./calendar.ts";

// Time zones, from TZif files (RFC 8536) and POSIX `TZ` rules.

/** What a zone's clocks show for some stretch of time. */
export interface Period {
  readonly offset: number;
  readonly isDst: boolean;
  readonly name: string;
}

/** The period at some seconds since the epoch. */
export type Zone = (seconds: number) => Period;

export const SECONDS_PER_ERA = DAYS_PER_ERA * DAY;

const NAME = "([A-Za-z]{3,}|<[\\w+-]{3,}>)";
const CLOCK = "([+-]?\\d+(?::\\d+){0,2})";
const CHANGE = `,(J?\\d+|M\\d+\\.\\d\\.\\d)(?:/${CLOCK})?`;
const RULE = `^${NAME}(?:${CLOCK}(?:${NAME}${CLOCK}?(?:${CHANGE}${CHANGE})?)?)?`;

function clockSeconds(clock: string): number {
  const [hours, minutes = 0, seconds = 0] = clock.split(":").map(Number);
  const total = Math.min(Math.abs(hours), 167) * 3600 + Math.min(minutes, 59) * 60 + Math.min(seconds, 59);
  return clock.startsWith("-") ? -total : total;
}

/** `Mmonth.week.weekday`, `Jday` without leap days, or a day from zero. */
function dayOfChange(rule: string, year: number): number {
  const newYear = daysFromCivil(year, 1, 1) as number;
  if (rule[0] === "J")
    return newYear + Number(rule.slice(1)) - (isLeapYear(year) && Number(rule.slice(1)) >= 60 ? 0 : 1);
  if (rule[0] !== "M") return newYear + Number(rule);
  const [month, week, weekday] = rule.slice(1).split(".").map(Number);
  const first = daysFromCivil(year, month, 1) as number;
  const day = first + ((weekday - civilFromDays(first).weekday + 7) % 7) + 7 * (week - 1);
  return civilFromDays(day).month === month ? day : day - 7;
}

/** Such as `EST5EDT,M3.2.0,M11.1.0`. As in the C library, what cannot be read means UTC. */
export function zoneFromRule(rule: string): Zone {
  const [
    ,
    name = "",
    clock = "0",
    dstName,
    dstClock,
    start = "M3.2.0",
    startClock = "2",
    end = "M11.1.0",
    endClock = "2",
  ] = (new RegExp(RULE).exec(rule) ?? []) as (string | undefined)[];
  const period = (label: string, west: number, isDst: boolean): Period => {
    return { offset: 0 - Math.max(-DAY, Math.min(DAY, west)), isDst, name: label.replace(/[<>]/g, "") };
  };
  const standard = period(name, clockSeconds(clock), false);
  if (dstName === undefined) return () => standard;
  const summer = period(dstName, dstClock === undefined ? clockSeconds(clock) - 3600 : clockSeconds(dstClock), true);
  let knownYear = NaN;
  let from = 0;
  let until = 0;
  return (seconds) => {
    const year = civilFromDays(Math.floor(seconds / DAY)).year as number;
    if (year !== knownYear) {
      knownYear = year;
      from = dayOfChange(start, year) * DAY + clockSeconds(startClock) - standard.offset;
      until = dayOfChange(end, year) * DAY + clockSeconds(endClock) - summer.offset;
    }
    return (from < until ? seconds >= from && seconds < until : seconds >= from || seconds < until) ? summer : standard;
  };
}

const HEADER_BYTES = 44;

/** Null unless it is a whole TZif file of version 2 or later. Leap seconds are ignored. */
export function zoneFromFile(file: Buffer): Zone | null {
  const section = (
    start: number,
    timeBytes: number,
  ): { changes: number; types: number; data: number; end: number } | null => {
    if (start + HEADER_BYTES > file.length || file.toString("latin1", start, start + 4) !== "TZif") return null;
    const [utc, standard, leaps, changes, types, chars] = [20, 24, 28, 32, 36, 40].map((at) =>
      file.readUInt32BE(start + at),
    );
    const data = start + HEADER_BYTES;
    const end = data + changes * (timeBytes + 1) + types * 6 + chars + leaps * (timeBytes + 4) + standard + utc;
    return end > file.length || types === 0 ? null : { changes, types, data, end };
  };
  const legacy = section(0, 4);
  const modern = legacy && section(legacy.end, 8);
  if (modern === null) return null;
  const { changes, types, data, end } = modern;
  const times = Array.from({ length: changes }, (_, index) => Number(file.readBigInt64BE(data + 8 * index)));
  const periods = Array.from({ length: types }, (_, index): Period => {
    const record = data + 9 * changes + 6 * index;
    const name = data + 9 * changes + 6 * types + file[record + 5];
    return {
      offset: file.readInt32BE(record),
      isDst: file[record + 4] !== 0,
      name: file.toString("latin1", name, file.indexOf(0, name)),
    };
  });
  const rule = file.toString("latin1", end).trim();
  const future = rule === "" ? null : zoneFromRule(rule);
  return (seconds) => {
    let low = 0;
    for (let high = changes; low < high;) {
      const middle = (low + high) >> 1;
      if (times[middle] <= seconds) low = middle + 1;
      else high = middle;
    }
    if (low === changes && future !== null) return future(seconds);
    return (low > 0 && periods[file[data + 8 * changes + low - 1]]) || periods[0];
  };
}

/**
 * The offset by which to read a wall-clock time. One that happens twice is the earlier unless `preferLater`,
 * and one that the clocks skip is read by the offset before the change.
 */
export function offsetOfWallClock(zone: Zone, wallClock: number, preferLater: boolean): number {
  const before = zone(wallClock - DAY).offset;
  const after = zone(wallClock + DAY).offset;
  const fits = (offset: number): boolean => zone(wallClock - offset).offset === offset;
  return before === after || !fits(after) || (fits(before) && !preferLater) ? before : after;
}
