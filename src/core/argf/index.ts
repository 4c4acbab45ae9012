import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { applyChange } from "../../object/class-change.ts";
import { writeVariable } from "../../object/object.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed, world } from "../../object/world.ts";
import { send, sendWith } from "../../vm/call.ts";
import type { Cell } from "../../vm/env.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { endOfFile } from "../io/io.ts";
import { print, printf, putc, puts } from "../io/print.ts";

/** Its real name, `ARGF.class`, cannot be written in the prelude. */
const argfClass = core.class("ArgumentFiles", { hidden: true, includes: ["Enumerable"] });

/** ARGV */
export const argumentVector = perVM(() => new RArray([]));

const argf = perVM(() => {
  const object = allocate(classNamed("ArgumentFiles"));
  writeVariable(object, "%argv", argumentVector());
  writeVariable(object, "%lineno", 0);
  return object;
});

core.class("Object").constant("ARGV", argumentVector);
core.class("Object").constant("ARGF", argf);

core.setup(() => {
  applyChange({ kind: "name", target: classNamed("ArgumentFiles"), name: "ARGF.class", permanent: true });
  world.builtins.set("ARGF.class", classNamed("ArgumentFiles"));
  defineGlobal("$*", { get: argumentVector });
  defineGlobal("$<", { get: argf });
  defineGlobal("$FILENAME", { get: () => send(argf(), "filename") });
  defineGlobal("$-i", {
    get: () => send(argf(), "inplace_mode"),
    set: (suffix) => send(argf(), "inplace_mode=", suffix),
  });
});

const lineParams = [param.rest, param.keywords, param.cell] as const;

function* gets(self: Value, args: Value[], options: RHash | undefined, cell: Cell): Task {
  return (cell.lastLine = yield sendWith(self, "__gets", args, options, null));
}

argfClass.method("gets", lineParams, gets);

argfClass.method("readline", lineParams, function* (self, args, options, cell) {
  if ((yield* gets(self, args, options, cell)) === null) throw endOfFile();
  return cell.lastLine;
});

for (const name of ["gets", "readline"]) {
  core.module("Kernel").moduleFunction(name, lineParams, function* (_, args, options, cell) {
    return (cell.lastLine = yield sendWith(argf(), name, args, options, null));
  });
}

argfClass.method("puts", [param.rest], puts);
argfClass.method("print", [param.rest, param.cell], print);
argfClass.method("printf", [param.rest], printf);
argfClass.method("putc", [param.value], putc);
