import { lineCoverage } from "../../core/loading/coverage.ts";
import { typeName } from "../../object/describe.ts";
import { notImplementedError, runtimeError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { toHash } from "../../vm/conversion.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { Measurement, type Mode } from "./measurement.ts";

const SUPPORTED = ["lines", "oneshot_lines", "eval"];

function current(): Measurement | null {
  return lineCoverage().current as Measurement | null;
}

function isSet(options: RHash | null, name: string): boolean {
  return isTruthy(options?.getSymbol(symbol(name)) ?? null);
}

function modeOf(options: RHash | null): Mode {
  const [lines, oneshot] = [isSet(options, "lines"), isSet(options, "oneshot_lines")];
  if (lines && oneshot) throw runtimeError("cannot enable lines and oneshot_lines simultaneously");
  return lines ? "lines" : oneshot ? "oneshot_lines" : isSet(options, "eval") ? "none" : "plain";
}

function* setUp(_self: Value, given: Value | undefined): Task {
  if (current() !== null) throw runtimeError("coverage measurement is already setup");
  const wantsAll = given === symbol("all");
  const options = given === undefined || wantsAll ? null : yield* toHash(given);
  if (wantsAll || isSet(options, "branches") || isSet(options, "methods")) {
    throw notImplementedError("rutile measures the coverage of lines, but not of branches or methods");
  }
  lineCoverage().current = new Measurement(modeOf(options), isSet(options, "eval"));
  return null;
}

function resume(): null {
  const measurement = current();
  if (measurement === null) throw runtimeError("coverage measurement is not set up yet");
  if (measurement.isRunning) throw runtimeError("coverage measurement is already running");
  measurement.isRunning = true;
  return null;
}

function suspend(): null {
  const measurement = current();
  if (!measurement?.isRunning) throw runtimeError("coverage measurement is not running");
  measurement.isRunning = false;
  return null;
}

function enabled(): Measurement {
  const measurement = current();
  if (measurement === null) throw runtimeError("coverage measurement is not enabled");
  return measurement;
}

function* result(_self: Value, given: Value | undefined): Task {
  const measurement = enabled();
  const options = given === undefined ? null : yield* toHash(given);
  const [stops, clears] = ["stop", "clear"].map((name) => options === null || isSet(options, name));
  const counts = measurement.result();
  if (stops) lineCoverage().current = null;
  else if (clears) measurement.clear();
  if (stops && !clears) yield* warn("stop implies clear");
  return counts;
}

defineExtension("coverage", (library) => {
  const coverage = library.module("Coverage");
  coverage.moduleFunction("setup", [param.optionalValue], setUp);
  coverage.moduleFunction("start", [param.optionalValue], function* (self, options) {
    yield* setUp(self, options);
    return resume();
  });
  coverage.moduleFunction("resume", [], resume);
  coverage.moduleFunction("suspend", [], suspend);
  coverage.moduleFunction("running?", [], () => current()?.isRunning ?? false);
  coverage.moduleFunction("peek_result", [], () => enabled().result());
  coverage.moduleFunction("result", [param.optionalValue], result);
  coverage.singletonMethod("supported?", [param.value], (_, mode) => {
    if (!(mode instanceof RSymbol)) throw typeError(`wrong argument type ${typeName(mode)} (expected Symbol)`);
    return SUPPORTED.includes(mode.name);
  });
});
