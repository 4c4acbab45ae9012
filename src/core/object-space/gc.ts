import { type CollectionKind, collectGarbage, heapFigures, heapSpaces } from "../../host/collector.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { wait } from "../../scheduler/wait.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { runDueFinalizers } from "./finalizers.ts";
import "./gc-profiler.ts";
import { gcSettings, gcTotals } from "./gc-totals.ts";

const gc = core.module("GC");
const objectSpace = core.module("ObjectSpace");

function eventLoopTurn(): Task<boolean> {
  return wait("host", (wake) => void setImmediate(wake));
}

/** Gives the heap's size just before and just after. */
function* collect(kind: CollectionKind): Task<Record<"before" | "after", ReturnType<typeof heapFigures>>> {
  // WeakRefs hold on to their targets, and finalizers are announced, only between turns of the event loop.
  yield* eventLoopTurn();
  const totals = gcTotals();
  const before = heapFigures();
  collectGarbage(kind);
  const after = heapFigures();
  if (kind === "compacting") totals.compactions++;
  yield* eventLoopTurn();
  yield* runDueFinalizers();
  return { before, after };
}

function* start(_self: Value, keywords: RHash | undefined): Task {
  const fullMark = keywords?.getSymbol(symbol("full_mark"));
  yield* collect(fullMark === undefined || isTruthy(fullMark) ? "major" : "minor");
  return null;
}

gc.singletonMethod("start", [param.keywords], start);
gc.method("garbage_collect", [param.keywords], start);
objectSpace.moduleFunction("garbage_collect", [param.keywords], start);

// V8 does not say which objects it moved.
gc.singletonMethod("compact", [], function* () {
  const { before, after } = yield* collect("compacting");
  return answer({ before: answer(sizesOf(before), null), after: answer(sizesOf(after), null) }, null);
});

gc.singletonMethod("count", [], () => gcTotals().count);
gc.singletonMethod("total_time", [], () => Math.round(gcTotals().milliseconds * 1e6));

for (const name of ["enable", "disable"]) {
  gc.singletonMethod(name, [], () => {
    const wasDisabled = gcSettings().disabled;
    gcSettings().disabled = name === "disable";
    return wasDisabled;
  });
}

for (const name of ["stress", "measure_total_time"]) {
  gc.singletonMethod(name, [], () => gcSettings()[name]);
  gc.singletonMethod(`${name}=`, [param.value], (_, value) => (gcSettings()[name] = value));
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

function sizesOf({ used, total }: Record<"used" | "total", number>): Record<string, number> {
  return { heap_used_bytes: used, heap_total_bytes: total };
}

gc.singletonMethod("stat", [param.optionalValue], (_, given = null) => {
  const { count, majorCount, compactions, milliseconds, freed } = gcTotals();
  const heap = heapFigures();
  const figures = {
    count,
    time: Math.round(milliseconds),
    minor_gc_count: count - majorCount,
    major_gc_count: majorCount,
    compact_count: compactions,
    ...sizesOf(heap),
    heap_limit_bytes: heap.limit,
    external_bytes: heap.external,
    total_allocated_bytes: freed + heap.used,
    total_freed_bytes: freed,
  };
  return answer(figures, given);
});

gc.singletonMethod("stat_heap", [param.optionalValue, param.optionalValue], (_, space = null, given = null) => {
  const spaces = heapSpaces().map(([name, bytes]) => {
    const figures = { ...sizesOf(bytes), heap_available_bytes: bytes.available };
    return [name, answer(figures, space === symbol(name) ? given : null)] as const;
  });
  if (space !== null && !(space instanceof RSymbol)) throw typeError("a heap is named by a Symbol, such as :new_space");
  return answer(Object.fromEntries(spaces), space ?? given);
});

gc.singletonMethod("latest_gc_info", [param.optionalValue], (_, given = null) => {
  const { latest } = gcTotals();
  // V8 does not say why it collects.
  const major_by = latest?.isMajor ? symbol(latest.isForced ? "force" : "v8") : null;
  const gc_by = latest && symbol(latest.isForced ? "method" : "v8");
  return answer({ major_by, gc_by, state: symbol("none") }, given);
});
