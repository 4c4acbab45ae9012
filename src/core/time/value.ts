import { readZoneFile, wallClock } from "../../host/calendar-time.ts";
import { zoneSetting } from "../../host/environment.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { add, divide, modulo } from "../../object/integer.ts";
import type { RClass } from "../../object/module.ts";
import { RObject, objectConstructor } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Integer, Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { core } from "../../vm/library.ts";
import { perVM } from "../../vm/state.ts";
import {
  type Exact,
  addExact,
  divideExact,
  multiplyExact,
  roundExact,
  simplify,
  subtractExact,
} from "../rational/exact.ts";
import { type CivilDate, DAY, civilFromDays } from "./calendar.ts";
import type { Moment } from "./strftime.ts";
import { SECONDS_PER_ERA, type Zone, zoneFromFile, zoneFromRule } from "./zone.ts";

export const BILLION = 1_000_000_000;

/** The prelude uses the same numbers. */
export const enum Mode {
  Local = 0,
  Utc = 1,
  Fixed = 2,
}

const VARIABLES = ["%seconds", "%nanoseconds", "%mode", "%offset", "%zone", "%dst"];

/** A plain object whose first slots are hidden instance variables, so `dup` and Ractors copy it like any other. */
export interface Time extends RObject {
  /** Whole seconds since the epoch, or nil before `initialize`. */
  s0: Integer;
  /** Nanoseconds into that second. */
  s1: Exact;
  s2: Mode;
  /** Seconds east of UTC. A local time has nil here until something needs its zone. */
  s3: Exact | null;
  /** The zone's abbreviation as a Symbol, a timezone object, or nil. */
  s4: Value;
  /** Whether daylight saving is in force. */
  s5: boolean | null;
}

const shapes = perVM(() => new WeakMap<RClass, Shape>());

function allocateTime(klass: RClass): Time {
  let shape = shapes().get(klass);
  if (shape === undefined) {
    shape = VARIABLES.reduce((parent, name) => parent.withVariable(name), klass.rootShape(8));
    shapes().set(klass, shape);
  }
  return new (objectConstructor(8))(shape) as Time;
}

export const time = core.class<Time>("Time", {
  includes: ["Comparable"],
  allocate: (shape) => allocateTime(shape.klass),
});

const timeClass = perVM(() => classNamed("Time"));

export function isTime(value: Value): value is Time {
  return value instanceof RObject && (value.klass === timeClass() || value.klass.inherits(timeClass()));
}

export function initialized(self: Time): Time {
  if (self.s0 === null) throw typeError(`uninitialized ${className(self)}`);
  return self;
}

/** `nanoseconds` may be of any size or sign. */
export function setInstant(self: Time, seconds: Integer, nanoseconds: Exact): Time {
  self.s2 = Mode.Local;
  self.s3 = self.s4 = self.s5 = null;
  if (typeof nanoseconds === "number" && nanoseconds >= 0 && nanoseconds < BILLION) {
    self.s0 = seconds;
    self.s1 = nanoseconds;
    return self;
  }
  const carry = divide(roundExact(nanoseconds, "floor"), BILLION);
  self.s0 = add(seconds, carry);
  self.s1 =
    typeof nanoseconds === "object"
      ? simplify(subtractExact(nanoseconds, multiplyExact(carry, BILLION)))
      : modulo(nanoseconds, BILLION);
  return self;
}

/** A local time. */
export function newTime(seconds: Integer, nanoseconds: Exact, klass: RClass = timeClass()): Time {
  return setInstant(allocateTime(klass), seconds, nanoseconds);
}

export function currentTime(klass: RClass = timeClass()): Time {
  const [seconds, nanoseconds] = wallClock();
  return newTime(seconds, nanoseconds, klass);
}

export function secondsOf(self: Time): Exact {
  return initialized(self).s1 === 0 ? self.s0 : addExact(self.s0, divideExact(self.s1, BILLION));
}

const zones = new Map<string | undefined, Zone>();

/** The zone that `TZ` names now. */
export function localZone(): Zone {
  const setting = zoneSetting();
  let zone = zones.get(setting);
  if (zone === undefined) {
    const name = setting?.replace(/^:/, "");
    const file = name === "" ? null : readZoneFile(name);
    zones.set(setting, (zone = (file && zoneFromFile(file)) ?? zoneFromRule(name || "UTC")));
  }
  return zone;
}

/** Brings a huge count within reach of a zone's rules, at the same point in the calendar's cycle. */
export function zoneSeconds(seconds: Integer): number {
  if (typeof seconds === "number") return seconds;
  return (modulo(seconds, SECONDS_PER_ERA) as number) + (seconds < 0 ? -10 : 10) * SECONDS_PER_ERA;
}

/** Settles the zone of a local time, which keeps it from then on. */
export function offsetOf(self: Time): Exact {
  if (self.s3 !== null) return self.s3;
  const { offset, name, isDst } = localZone()(zoneSeconds(initialized(self).s0));
  self.s4 = symbol(name);
  self.s5 = isDst;
  return (self.s3 = offset);
}

export function hasZoneObject(self: Time): boolean {
  return self.s4 !== null && !(self.s4 instanceof RSymbol);
}

/** The seconds since the epoch of a UTC time that reads the same. */
export function wallSeconds(self: Time): Integer {
  const offset = offsetOf(self);
  return typeof offset === "object" ? roundExact(addExact(secondsOf(self), offset), "floor") : add(self.s0, offset);
}

/** An offset may have a fraction of a second. */
function wallNanoseconds(self: Time, wall: Integer): Exact {
  return simplify(multiplyExact(subtractExact(addExact(secondsOf(self), self.s3!), wall), BILLION));
}

/** Small enough that floating-point division by a day rounds to the right one. */
function isModest(seconds: Integer): seconds is number {
  return typeof seconds === "number" && Math.abs(seconds) < 1e14;
}

let recentDay: Integer = 0;
let recentDate: CivilDate | null = null;

/** A program mostly asks for several fields of one day in turn. */
export function dateAt(wall: Integer): CivilDate {
  const day = isModest(wall) ? Math.floor(wall / DAY) : divide(wall, DAY);
  return day === recentDay && recentDate !== null ? recentDate : (recentDate = civilFromDays((recentDay = day)));
}

export function secondOfDayAt(wall: Integer): number {
  return isModest(wall) ? (wall - Math.floor(wall / DAY) * DAY) | 0 : (modulo(wall, DAY) as number);
}

export function momentOf(self: Time, zoneName?: string): Moment {
  const wall = wallSeconds(self);
  return {
    date: dateAt(wall),
    secondOfDay: secondOfDayAt(wall),
    nanoseconds: typeof self.s3 === "object" ? wallNanoseconds(self, wall) : self.s1,
    epochSeconds: self.s0,
    offset: typeof self.s3 === "number" ? self.s3 : (roundExact(self.s3!, "up") as number),
    isUtc: self.s2 === Mode.Utc,
    zoneName: zoneName ?? (self.s4 instanceof RSymbol ? self.s4.name : ""),
  };
}
