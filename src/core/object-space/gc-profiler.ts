import { RArray } from "../../object/array.ts";
import { RFloat } from "../../object/float.ts";
import { symbolHash } from "../../object/hash.ts";
import { type RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { gcTotals } from "./gc-totals.ts";

const profiler = core.module("GC::Profiler");

for (const name of ["enable", "disable"]) {
  profiler.singletonMethod(name, [], () => {
    gcTotals().isProfiling = name === "enable";
    return null;
  });
}

profiler.singletonMethod("enabled?", [], () => gcTotals().isProfiling);

profiler.singletonMethod("clear", [], () => {
  gcTotals().profile = [];
  return null;
});

profiler.singletonMethod(
  "total_time",
  [],
  () => new RFloat(gcTotals().profile.reduce((sum, { milliseconds }) => sum + milliseconds / 1000, 0)),
);

profiler.singletonMethod("raw_data", [], () => {
  const { isProfiling, profile } = gcTotals();
  const keys = ["GC_TIME", "HEAP_USE_SIZE", "HEAP_TOTAL_SIZE"].map(symbol);
  const rows = profile.map(({ milliseconds, used, total }) =>
    symbolHash(keys, [new RFloat(milliseconds / 1000), used, total]),
  );
  return isProfiling ? new RArray(rows) : null;
});

function table(): RString {
  const { isProfiling, profile } = gcTotals();
  if (!isProfiling || profile.length === 0) return newString("");
  const rows = [
    ["Index", "Kind", "Use Size(byte)", "Total Size(byte)", "GC Time(ms)"],
    ...profile.map(({ isMajor, milliseconds, used, total }, index) => [
      index + 1,
      isMajor ? "major" : "minor",
      used,
      total,
      milliseconds.toFixed(3),
    ]),
  ];
  const lines = rows.map((row) => row.map((cell, column) => `${cell}`.padStart(column === 0 ? 5 : 20)).join(""));
  return newString(`GC ${profile.length} invokes.\n${lines.join("\n")}\n`);
}

profiler.singletonMethod("result", [], table);

profiler.singletonMethod("report", [param.optionalValue], function* (_, output) {
  yield output === undefined ? send(vm.main, "print", table()) : send(output, "<<", table());
  return null;
});
