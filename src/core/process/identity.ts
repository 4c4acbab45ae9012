import * as host from "../../host/process.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, notImplementedError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { normalize } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { toInt, toInteger, toStr, tryString } from "../../vm/conversion.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";
import { newString } from "../../object/string.ts";
import { freeze } from "../../object/instance-variables.ts";
import { moduleNamed } from "../../object/world.ts";
import { autoloadBuiltin } from "../loading/autoload.ts";
import { systemCall } from "../errno/system-error.ts";

const processModule = core.module("Process");

/** `$0`, and what it was at the start. */
export const programName = perVM(() => ({ current: newString("rutile"), original: freeze(newString("rutile")) }));

core.setup(() => {
  autoloadBuiltin(moduleNamed("Process"), "Tms", "process/tms");
  defineGlobal("$$", { get: host.processId });
  defineGlobal(["$0", "$PROGRAM_NAME"], {
    get: () => programName().current,
    *set(value): Task {
      programName().current = (yield* toStr(value)).copy();
      host.setTitle(programName().current.text);
      return value;
    },
  });
});

processModule.moduleFunction("pid", [], host.processId);
processModule.moduleFunction("ppid", [], host.parentProcessId);
processModule.moduleFunction("argv0", [], () => programName().original);
processModule.moduleFunction("warmup", [], () => true);
processModule.moduleFunction("getpgrp", [], () => systemCall(() => host.processStatistics(0).group));
processModule.moduleFunction("getpgid", [param.int], (_, pid) => systemCall(() => host.processStatistics(pid).group));

processModule.moduleFunction("getsid", [param.optional(param.nullable(param.int))], (_, pid) =>
  systemCall(() => host.processStatistics(pid ?? 0).session),
);

processModule.moduleFunction("setproctitle", [param.string], (_, title) => {
  host.setTitle(title.text);
  return title;
});

["PROCESS", "PGRP", "USER"].forEach((name, number) => processModule.constant(`PRIO_${name}`, () => number));

function checkPriorityKind(kind: number): void {
  if (kind !== 0) throw notImplementedError("only the priority of a process is available");
}

processModule.moduleFunction("getpriority", [param.int, param.int], (_, kind, pid) => {
  checkPriorityKind(kind);
  return systemCall(() => host.getPriority(pid), "getpriority");
});

processModule.moduleFunction("setpriority", [param.int, param.int, param.int], (_, kind, pid, priority) => {
  checkPriorityKind(kind);
  systemCall(() => host.setPriority(pid, priority), "setpriority");
  return 0;
});

const UNLIMITED_NAMES = ["INFINITY", "SAVED_MAX", "SAVED_CUR"];

host.RESOURCES.forEach((name, number) => {
  if (name !== "LOCKS") processModule.constant(`RLIMIT_${name}`, () => number);
});
for (const name of UNLIMITED_NAMES) processModule.constant(`RLIM_${name}`, () => host.UNLIMITED);

function* nameIn(given: Value, names: readonly string[], what: string): Task<number | null> {
  const name = given instanceof RSymbol ? given.name : isInteger(given) ? undefined : (yield* tryString(given))?.text;
  if (name === undefined) return null;
  if (!names.includes(name)) throw argumentError(`invalid resource ${what}: ${name}`);
  return names.indexOf(name);
}

function* toResource(given: Value): Task<number> {
  return (yield* nameIn(given, host.RESOURCES, "name")) ?? (yield* toInt(given));
}

function* toLimit(given: Value): Task<bigint> {
  return (yield* nameIn(given, UNLIMITED_NAMES, "value")) === null ? BigInt(yield* toInteger(given)) : host.UNLIMITED;
}

processModule.moduleFunction("getrlimit", [param.value], function* (_, given) {
  const resource = yield* toResource(given);
  return new RArray(systemCall(() => host.resourceLimit(resource), "getrlimit").map(normalize));
});

processModule.moduleFunction(
  "setrlimit",
  [param.value, param.value, param.optionalValue],
  function* (_, given, first, second) {
    const [soft, hard, resource] = [yield* toLimit(first), yield* toLimit(second ?? first), yield* toResource(given)];
    systemCall(() => host.setResourceLimit(resource, soft, hard), "setrlimit");
    return null;
  },
);

primitives.method("processor_times", [], () => {
  const { user, system } = host.processorTimes();
  const children = host.platform().system === "linux" ? host.processStatistics(0) : { childUser: 0, childSystem: 0 };
  return new RArray([user, system, children.childUser, children.childSystem].map((seconds) => new RFloat(seconds)));
});
