import { digitsOf } from "../../encoding/digits.ts";
import { wallClock } from "../../host/calendar-time.ts";
import { checkFrozen, argumentError } from "../../object/errors.ts";
import { add, multiply, subtract } from "../../object/integer.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiBytes, asciiString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Integer, Value } from "../../object/value.ts";
import { send, sendWith } from "../../vm/call.ts";
import { asString } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { divideExact, multiplyExact, addExact } from "../rational/exact.ts";
import { exact } from "./arithmetic.ts";
import { type CivilDate, DAY, daysFromCivil } from "./calendar.ts";
import "./parse.ts";
import { DAY_NAMES, type Moment, fractionDigits, strftime } from "./strftime.ts";
import {
  BILLION,
  Mode,
  type Time,
  currentTime,
  dateAt,
  secondOfDayAt,
  hasZoneObject,
  initialized,
  localZone,
  momentOf,
  newTime,
  offsetOf,
  setInstant,
  time,
  wallSeconds,
  zoneSeconds,
} from "./value.ts";
import { offsetOfWallClock } from "./zone.ts";

time.singletonMethod("now", [param.keywords], (klass, options) =>
  options === undefined ? currentTime(klass) : sendWith(currentTime(klass), "__now", [], options, null),
);

primitives.method("exact", [exact], (_, value) => value);

primitives.method("time_at", [param.value, exact, exact], (_, klass, seconds, nanoseconds) => {
  if (typeof seconds !== "object") return newTime(seconds, nanoseconds, klass as RClass);
  return newTime(0, addExact(multiplyExact(seconds, BILLION), nanoseconds), klass as RClass);
});

primitives.method("time_set", [param.value, param.integer, exact], (_, self, seconds, nanoseconds) => {
  checkFrozen(self);
  return setInstant(self as Time, seconds, nanoseconds);
});

primitives.method("time_set_now", [param.value], (_, self) => setInstant(self as Time, ...wallClock()));

/** Seconds since the epoch, were these the fields of a UTC time. */
function civilSeconds(year: Integer, month: number, day: number, second: number): Integer {
  return add(multiply(daysFromCivil(year, month, day), DAY), second);
}

primitives.method("civil_seconds", [param.integer, param.long, param.long, param.long], (_, year, month, day, second) =>
  civilSeconds(year, month, day, second),
);

const LONGEST_MONTH = 31;

function isField(value: Value, least: number, most: number): value is number {
  return typeof value === "number" && value >= least && value <= most;
}

/** The same from fields as a program gives them, or nil unless they are ordinary Integers that need no checks. */
primitives.method(
  "plain_civil_seconds",
  [param.value, param.value, param.value, param.value, param.value, param.value],
  (_, year, month, day, hour, minute, second) => {
    month ??= 1;
    day ??= 1;
    hour ??= 0;
    minute ??= 0;
    second ??= 0;
    if (typeof year !== "number" || !isField(month, 1, 12) || !isField(day, 1, LONGEST_MONTH)) return null;
    if (!isField(hour, 0, 23) || !isField(minute, 0, 59) || !isField(second, 0, 59)) return null;
    return civilSeconds(year, month, day, hour * 3600 + minute * 60 + second);
  },
);

primitives.method("local_to_utc", [param.integer, param.value], (_, wall, preferLater) =>
  subtract(wall, offsetOfWallClock(localZone(), zoneSeconds(wall), preferLater === true)),
);

function dateOf(self: Time): CivilDate {
  return dateAt(wallSeconds(self));
}

time.method("year", [], (self) => dateOf(self).year);
time.method(["mon", "month"], [], (self) => dateOf(self).month);
time.method(["mday", "day"], [], (self) => dateOf(self).day);
time.method("wday", [], (self) => dateOf(self).weekday);
time.method("yday", [], (self) => dateOf(self).yearDay);
time.method("hour", [], (self) => (secondOfDayAt(wallSeconds(self)) / 3600) | 0);
time.method("min", [], (self) => ((secondOfDayAt(wallSeconds(self)) / 60) | 0) % 60);
time.method("sec", [], (self) => secondOfDayAt(wallSeconds(self)) % 60);
DAY_NAMES.forEach((name, index) => time.method(`${name.toLowerCase()}?`, [], (self) => dateOf(self).weekday === index));

time.method(["utc_offset", "gmt_offset", "gmtoff"], [], offsetOf);
time.method(["utc?", "gmt?"], [], (self) => initialized(self).s2 === Mode.Utc);

time.method(["utc", "gmtime"], [], (self) => {
  if (initialized(self).s2 === Mode.Utc) return self;
  checkFrozen(self);
  self.s2 = Mode.Utc;
  self.s3 = 0;
  self.s4 = symbol("UTC");
  self.s5 = false;
  return self;
});

time.method(["isdst", "dst?"], [], (self) => {
  offsetOf(self);
  return self.s5 === true;
});

time.method("zone", [], (self) => {
  offsetOf(self);
  return self.s4 instanceof RSymbol ? asciiString(self.s4.name) : self.s4;
});

function* formatWithZoneObject(self: Time, format: RString): Task {
  const name = yield* asString(yield send(self, "__zone_name"));
  return new RString(strftime(format.bytes, momentOf(self, name.bytes)), format.encoding);
}

time.method("strftime", [param.string], (self, format) => {
  if (!format.encoding.asciiCompatible) throw argumentError("format should have ASCII compatible encoding");
  if (hasZoneObject(self) && format.bytes.includes("Z")) return formatWithZoneObject(self, format);
  const text = strftime(format.bytes, momentOf(self));
  return format.isAscii ? asciiBytes(text, format.encoding) : new RString(text, format.encoding);
});

time.method(["ctime", "asctime"], [], (self) => asciiString(strftime("%c", momentOf(self))));

function tens(value: number): number {
  return 0x30 + (((value | 0) / 10) | 0);
}

function ones(value: number): number {
  return 0x30 + ((value | 0) % 10);
}

/** As `%F` and `%T` give them, which is several times slower. */
function dateAndTime(moment: Moment, separator: string): string {
  const { date, secondOfDay } = moment;
  const year = date.year >= 1000 ? digitsOf(date.year, 10) : strftime("%Y", moment);
  const minutes = (secondOfDay / 60) | 0;
  const hour = (minutes / 60) | 0;
  const minute = minutes % 60;
  const second = secondOfDay % 60;
  const { month, day } = date;
  // prettier-ignore
  return year + String.fromCharCode(
    0x2d, tens(month), ones(month), 0x2d, tens(day), ones(day), separator.charCodeAt(0),
    tens(hour), ones(hour), 0x3a, tens(minute), ones(minute), 0x3a, tens(second), ones(second),
  );
}

time.method("to_s", [], (self) => {
  const moment = momentOf(self);
  return asciiBytes(`${dateAndTime(moment, " ")} ${moment.isUtc ? "UTC" : strftime("%z", moment)}`);
});

function subsecondText({ nanoseconds }: Moment): string {
  if (typeof nanoseconds !== "object") return `.${fractionDigits(nanoseconds, 9)}`.replace(/\.?0*$/, "");
  const fraction = divideExact(nanoseconds, BILLION);
  return ` ${fraction.s0}/${fraction.s1}`;
}

time.method("inspect", [], (self) => {
  const moment = momentOf(self);
  const zone = moment.isUtc ? "UTC" : strftime(moment.offset % 60 === 0 ? "%z" : "%::z", moment).replaceAll(":", "");
  return asciiString(`${dateAndTime(moment, " ")}${subsecondText(moment)} ${zone}`);
});

time.method(["xmlschema", "iso8601"], [param.optional(param.int)], (self, digits = 0) => {
  const moment = momentOf(self);
  const fraction =
    digits > 9 ? strftime(`.%${digits}N`, moment) : digits > 0 ? `.${fractionDigits(moment.nanoseconds, digits)}` : "";
  return asciiBytes(dateAndTime(moment, "T") + fraction + (moment.isUtc ? "Z" : strftime("%:z", moment)));
});
