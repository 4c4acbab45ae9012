import { collectGarbage, heapUsage } from "../../host/memory.ts";
import { monotonicClock } from "../../host/clock.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { wait } from "../../scheduler/wait.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { runDueFinalizers } from "./finalizers.ts";

// V8 collects when it sees fit and tells nobody. The figures here are about the collections that the program asked for.

const gc = core.module("GC");
const objectSpace = core.module("ObjectSpace");

const state = perVM(() => ({ count: 0, milliseconds: 0, disabled: false }));

function eventLoopTurn(): Task<boolean> {
  return wait("host", (wake) => void setImmediate(wake));
}

function* collect(): Task {
  // WeakRefs hold on to their targets, and finalizers are announced, only between turns of the event loop.
  yield* eventLoopTurn();
  const start = monotonicClock.now();
  collectGarbage();
  state().count++;
  state().milliseconds += monotonicClock.now() - start;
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

gc.singletonMethod("stat", [param.optionalValue], (_, given = null) => {
  const { count, milliseconds } = state();
  const { used, total } = heapUsage();
  const figures = {
    count,
    time: Math.round(milliseconds),
    major_gc_count: count,
    heap_used_bytes: used,
    heap_total_bytes: total,
  };
  if (given instanceof RSymbol) {
    if (!Object.hasOwn(figures, given.name)) throw argumentError(`unknown key: ${given.name}`);
    return figures[given.name as keyof typeof figures];
  }
  const hash = given ?? new RHash();
  if (!(hash instanceof RHash)) throw typeError("non-hash or symbol given");
  for (const [name, figure] of Object.entries(figures)) hash.setSymbol(symbol(name), figure);
  return hash;
});
