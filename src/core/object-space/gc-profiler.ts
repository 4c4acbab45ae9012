import { RArray } from "../../object/array.ts";
import { RFloat } from "../../object/float.ts";
import { symbolHash } from "../../object/hash.ts";
import { type RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM, vm } from "../../vm/state.ts";

/** One collection that the program asked for. Times are in seconds and sizes in bytes. */
interface Collection {
  readonly seconds: number;
  readonly startedAt: number;
  readonly used: number;
  readonly total: number;
}

const profiler = core.module("GC::Profiler");
const state = perVM(() => ({ enabled: false, collections: [] as Collection[] }));

export function recordCollection(collection: Collection): void {
  if (state().enabled) state().collections.push(collection);
}

for (const name of ["enable", "disable"]) {
  profiler.singletonMethod(name, [], () => {
    state().enabled = name === "enable";
    return null;
  });
}

profiler.singletonMethod("enabled?", [], () => state().enabled);

profiler.singletonMethod("clear", [], () => {
  state().collections = [];
  return null;
});

profiler.singletonMethod(
  "total_time",
  [],
  () => new RFloat(state().collections.reduce((sum, { seconds }) => sum + seconds, 0)),
);

profiler.singletonMethod("raw_data", [], () => {
  const keys = ["GC_TIME", "GC_INVOKE_TIME", "HEAP_USE_SIZE", "HEAP_TOTAL_SIZE"].map(symbol);
  const rows = state().collections.map(({ seconds, startedAt, used, total }) =>
    symbolHash(keys, [new RFloat(seconds), new RFloat(startedAt), used, total]),
  );
  return state().enabled ? new RArray(rows) : null;
});

function table(): RString {
  const { enabled, collections } = state();
  if (!enabled || collections.length === 0) return newString("");
  const rows = [
    ["Index", "Invoke Time(sec)", "Use Size(byte)", "Total Size(byte)", "GC Time(ms)"],
    ...collections.map(({ seconds, startedAt, used, total }, index) => [
      index + 1,
      startedAt.toFixed(3),
      used,
      total,
      (seconds * 1000).toFixed(3),
    ]),
  ];
  const lines = rows.map((row) => row.map((cell, column) => `${cell}`.padStart(column === 0 ? 5 : 20)).join(""));
  return newString(`GC ${collections.length} invokes.\n${lines.join("\n")}\n`);
}

profiler.singletonMethod("result", [], table);

profiler.singletonMethod("report", [param.optionalValue], function* (_, output) {
  yield output === undefined ? send(vm.main, "print", table()) : send(output, "<<", table());
  return null;
});
