import { collectGarbage, heapUsage } from "../../host/memory.ts";
import { monotonicClock } from "../../host/clock.ts";
import { processorTimes } from "../../host/process.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { wait } from "../../scheduler/wait.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { runDueFinalizers } from "./finalizers.ts";
import { recordCollection } from "./gc-profiler.ts";

// V8 collects when it sees fit and tells nobody. The figures here are about the collections that the program asked for.

const gc = core.module("GC");
const objectSpace = core.module("ObjectSpace");

const state = perVM(() => ({ count: 0, milliseconds: 0, disabled: false }));
const settings = perVM<Record<string, Value>>(() => ({ stress: false, measure_total_time: true }));

function eventLoopTurn(): Task<boolean> {
  return wait("host", (wake) => void setImmediate(wake));
}

function* collect(): Task {
  // WeakRefs hold on to their targets, and finalizers are announced, only between turns of the event loop.
  yield* eventLoopTurn();
  const start = monotonicClock.now();
  collectGarbage();
  state().count++;
  const elapsed = monotonicClock.now() - start;
  if (isTruthy(settings().measure_total_time)) state().milliseconds += elapsed;
  recordCollection({ seconds: elapsed / 1000, startedAt: processorTimes().user, ...heapUsage() });
  yield* eventLoopTurn();
  yield* runDueFinalizers();
  return null;
}

gc.singletonMethod("start", [param.keywords], collect);
gc.method("garbage_collect", [param.keywords], collect);
objectSpace.moduleFunction("garbage_collect", [param.keywords], collect);

gc.singletonMethod("count", [], () => state().count);
gc.singletonMethod("total_time", [], () => Math.round(state().milliseconds * 1e6));

for (const name of ["enable", "disable"]) {
  gc.singletonMethod(name, [], () => {
    const wasDisabled = state().disabled;
    state().disabled = name === "disable";
    return wasDisabled;
  });
}

for (const name of ["stress", "measure_total_time"]) {
  gc.singletonMethod(name, [], () => settings()[name]);
  gc.singletonMethod(`${name}=`, [param.value], (_, value) => (settings()[name] = value));
}

/** V8's collector has no option that a program can set, and unknown ones are ignored. */
gc.singletonMethod("config", [param.optionalValue], (_, options = null) => {
  if (options !== null && !(options instanceof RHash)) throw argumentError("expected keyword arguments");
  if (options?.getSymbol(symbol("implementation")) !== undefined) {
    throw argumentError('Attempting to set read-only key "Implementation"');
  }
  return symbolHash([symbol("implementation")], [newString("v8")]);
});

/** One figure for a Symbol, or else all of them in the given Hash or a new one. */
function answer(figures: Record<string, Value>, given: Value): Value {
  if (given instanceof RSymbol) {
    if (!Object.hasOwn(figures, given.name)) throw argumentError(`unknown key: ${given.name}`);
    return figures[given.name];
  }
  const hash = given ?? new RHash();
  if (!(hash instanceof RHash)) throw typeError("non-hash or symbol given");
  checkFrozen(hash);
  for (const [name, figure] of Object.entries(figures)) hash.setSymbol(symbol(name), figure);
  return hash;
}

gc.singletonMethod("stat", [param.optionalValue], (_, given = null) => {
  const { count, milliseconds } = state();
  const { used, total } = heapUsage();
  const counts = { count, time: Math.round(milliseconds), minor_gc_count: 0, major_gc_count: count };
  return answer({ ...counts, heap_used_bytes: used, heap_total_bytes: total }, given);
});

gc.singletonMethod("latest_gc_info", [param.optionalValue], (_, given = null) => {
  const [major_by, gc_by] = state().count === 0 ? [null, null] : [symbol("force"), symbol("method")];
  return answer({ major_by, gc_by, state: symbol("none") }, given);
});
