import { wallClock } from "../../host/calendar-time.ts";
import { processorTimes } from "../../host/process.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { normalize } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { scheduler } from "../../scheduler/current.ts";
import { toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { systemError } from "../errno/system-error.ts";

/** In the order of their numbers. */
const CLOCKS = [
  ..."REALTIME MONOTONIC PROCESS_CPUTIME_ID THREAD_CPUTIME_ID MONOTONIC_RAW".split(" "),
  ..."REALTIME_COARSE MONOTONIC_COARSE BOOTTIME REALTIME_ALARM BOOTTIME_ALARM".split(" "),
];
const MONOTONIC = 1;

const NANOSECONDS_IN: Readonly<Record<string, number | undefined>> = {
  second: 1e9,
  millisecond: 1e6,
  microsecond: 1e3,
  nanosecond: 1,
};

/** The emulated clocks of CRuby, with their resolutions in nanoseconds. */
const EMULATED: Readonly<Record<string, number | undefined>> = {
  GETTIMEOFDAY_BASED_CLOCK_REALTIME: 1e3,
  TIME_BASED_CLOCK_REALTIME: 1e9,
  TIMES_BASED_CLOCK_MONOTONIC: 1e7,
  GETRUSAGE_BASED_CLOCK_PROCESS_CPUTIME_ID: 1e3,
  TIMES_BASED_CLOCK_PROCESS_CPUTIME_ID: 1e7,
  CLOCK_BASED_CLOCK_PROCESS_CPUTIME_ID: 1e3,
};

function* clockName(given: Value, call: string): Task<string> {
  const name = given instanceof RSymbol ? given.name : `CLOCK_${CLOCKS[yield* toInt(given)]}`;
  if (Object.hasOwn(EMULATED, name) || CLOCKS.some((clock) => name === `CLOCK_${clock}`)) return name;
  throw systemError("EINVAL", call);
}

function read(clock: string): bigint {
  if (clock.includes("REALTIME")) {
    const [seconds, nanoseconds] = wallClock().map(BigInt);
    return seconds * 1_000_000_000n + nanoseconds;
  }
  const times = clock.includes("CPUTIME") ? processorTimes() : null;
  return BigInt(Math.round(times === null ? scheduler().clock.now() * 1e6 : (times.user + times.system) * 1e9));
}

function inUnit(nanoseconds: bigint, unit: Value | undefined): Value {
  const name = unit === undefined || unit === null ? "float_second" : unit instanceof RSymbol ? unit.name : "";
  const isFloat = name.startsWith("float_") && name !== "float_nanosecond";
  const scale = NANOSECONDS_IN[isFloat ? name.slice("float_".length) : name];
  if (typeof scale !== "number") {
    throw name === ""
      ? withInspected(argumentError("unexpected unit: "), unit!)
      : argumentError(`unexpected unit: ${name}`);
  }
  return isFloat ? new RFloat(Number(nanoseconds) / scale) : normalize(nanoseconds / BigInt(scale));
}

function* readClock(given: Value, unit: Value | undefined): Task {
  const clock = yield* clockName(given, "clock_gettime");
  const now = read(clock);
  return inUnit(now - (now % BigInt(EMULATED[clock] ?? 1)), unit);
}

const processModule = core.module("Process");

CLOCKS.forEach((name, number) => processModule.constant(`CLOCK_${name}`, () => number));

processModule.moduleFunction("clock_gettime", [param.value, param.optionalValue], (_, clock, unit) =>
  clock === MONOTONIC && unit === undefined ? new RFloat(scheduler().clock.now() / 1000) : readClock(clock, unit),
);

processModule.moduleFunction("clock_getres", [param.value, param.optionalValue], function* (_, given, unit) {
  const clock = yield* clockName(given, "clock_getres");
  const resolution = EMULATED[clock] ?? (/CPUTIME|REALTIME/.test(clock) ? 1e3 : 1);
  return unit instanceof RSymbol && unit.name === "hertz"
    ? new RFloat(1e9 / resolution)
    : inUnit(BigInt(resolution), unit);
});
