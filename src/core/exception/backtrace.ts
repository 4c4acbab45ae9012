import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError, localJumpError } from "../../object/errors.ts";
import type { Location } from "../../object/exception.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { innermostLocations } from "../../vm/backtrace.ts";
import { callProc } from "../../vm/call.ts";
import { inspect, toLong } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { savedFrames } from "../../vm/stack.ts";
import { perVM } from "../../vm/state.ts";

export class RLocation extends RBasic {
  readonly location: Location;

  constructor(location: Location) {
    super(classNamed("Thread::Backtrace::Location").rootShape());
    this.location = location;
  }
}

function describe({ path, line, label }: Location): string {
  return `${path}${line === 0 ? "" : `:${line}`}:in '${label}'`;
}

export function locationStrings(locations: readonly Location[]): RArray {
  return new RArray(locations.map((location) => newString(describe(location))));
}

export function locationObjects(locations: readonly Location[]): RArray {
  return new RArray(locations.map((location) => new RLocation(location)));
}

/** The part that `caller`'s arguments select, or null if it starts beyond the end. */
export function* selectLocations(
  all: readonly Location[],
  start: Value,
  length: Value = null,
): Task<readonly Location[] | null> {
  if (start instanceof RRange && length === null) {
    const fromEnd = (index: number): number => (index < 0 ? index + all.length : index);
    const first = fromEnd(yield* toLong(start.begin ?? 0));
    const end = start.end === null ? all.length : fromEnd(yield* toLong(start.end)) + Number(!start.exclusive);
    return first < 0 || first > all.length ? null : all.slice(first, Math.max(end, 0));
  }
  const level = yield* toLong(start);
  const count = length === null ? all.length : yield* toLong(length);
  if (level < 0) throw argumentError(`negative level (${level})`);
  if (count < 0) throw argumentError(`negative size (${count})`);
  return level > all.length ? null : all.slice(level, level + count);
}

/** The running fiber's backtrace from the caller of the running builtin outwards, or at least `count` lines of it. */
export function* callerLocations(count: number): Task<readonly Location[]> {
  return innermostLocations(yield* savedFrames(), count);
}

function* selectCallers(start: Value, length: Value = null): Task<readonly Location[] | null> {
  const [first, extent] = start instanceof RRange ? [start.begin ?? 0, start.end] : [start, length];
  const isBounded = typeof first === "number" && typeof extent === "number" && first >= 0 && extent >= 0;
  return yield* selectLocations(yield* callerLocations(isBounded ? first + extent + 1 : Infinity), start, length);
}

for (const [name, present] of [
  ["caller", locationStrings],
  ["caller_locations", locationObjects],
] as const) {
  core.module("Kernel").moduleFunction(name, [param.optionalValue, param.optionalValue], function* (_, start, length) {
    const selected = yield* selectCallers(start ?? 1, length);
    return selected && present(selected);
  });
}

core
  .class("Thread")
  .singletonMethod(
    "each_caller_location",
    [param.optionalValue, param.optionalValue, param.keywords, param.block],
    function* (_, start, length, keywords, block) {
      takeKeywords(keywords, []);
      if (block === null) throw localJumpError("no block given");
      const selected = yield* selectCallers(start ?? 1, length);
      for (const location of selected ?? []) yield callProc(block, [new RLocation(location)]);
      return null;
    },
  );

/** `--backtrace-limit`, where -1 is none. */
export const backtraceOptions = perVM(() => ({ limit: -1 }));

const backtrace = core.class("Thread::Backtrace", { allocate: null });
backtrace.undefineSingleton("new");
backtrace.singletonMethod("limit", [], () => backtraceOptions().limit);

const location = core.class<RLocation>("Thread::Backtrace::Location", { allocate: null });
location.undefineSingleton("new");
location.method("lineno", [], (self) => self.location.line);
location.method("path", [], (self) => newString(self.location.path));
location.method("absolute_path", [], ({ location: { realPath } }) => (realPath === null ? null : newString(realPath)));
location.method("label", [], (self) => newString(self.location.label));
location.method("base_label", [], (self) => newString(self.location.baseLabel));
location.method("to_s", [], (self) => newString(describe(self.location)));
location.method("inspect", [], (self) => inspect(newString(describe(self.location))));
