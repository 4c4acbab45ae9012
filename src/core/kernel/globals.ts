import { RArray } from "../../object/array.ts";
import { argumentError, nameError } from "../../object/errors.ts";
import { type Task, settle } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { matchPart } from "../../vm/defined.ts";
import { Cell, cellOf } from "../../vm/env.ts";
import { type GlobalAccessor, type GlobalVariable, defineGlobal, globalNamed } from "../../vm/globals.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { escape } from "../../vm/proc.ts";
import { callerFrame } from "../../vm/stack.ts";
import { perVM, vm } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { symbolArray } from "./names.ts";

const kernel = core.module("Kernel");

function* callerCell(): Task<Cell> {
  const frame = yield* callerFrame();
  return frame === null ? new Cell() : cellOf(frame.env);
}

/** The compiler handles these under their own names. The accessors serve aliases, such as those of `English`. */
function defineFrameGlobals(): void {
  defineGlobal("$~", {
    *get() {
      return (yield* callerCell()).lastMatch;
    },
    *set(match) {
      vm.cell = yield* callerCell();
      return yield send(vm.core, "core#set_last_match", match);
    },
  });
  defineGlobal("$_", {
    *get() {
      return (yield* callerCell()).lastLine;
    },
    *set(line) {
      return ((yield* callerCell()).lastLine = line);
    },
  });
  for (const part of "&`'+") {
    defineGlobal(`$${part}`, {
      *get() {
        return yield matchPart((yield* callerCell()).lastMatch, part);
      },
    });
  }
}

/** `$DEBUG` */
export const debugMode = perVM(() => ({ isOn: false }));

core.setup(() => {
  defineGlobal(["$DEBUG", "$-d"], {
    get: () => debugMode().isOn,
    set: (value) => (debugMode().isOn = isTruthy(value)),
  });
  defineGlobal(["$VERBOSE", "$-v", "$-w"], {
    get: () => vm.verbose,
    set: (value) => (vm.verbose = value === null ? null : isTruthy(value)),
  });
  defineGlobal("$-W", { get: () => (vm.verbose === null ? 0 : vm.verbose ? 2 : 1) });
  defineGlobal("$=", {
    *get() {
      yield* warn("variable $= is no longer effective", "deprecated");
      return false;
    },
    *set() {
      yield* warn("variable $= is no longer effective; ignored", "deprecated");
      return null;
    },
  });
  defineFrameGlobals();
});

primitives.method("core#set_variable_alias", [param.name, param.name], (_core, alias, original) => {
  globalNamed(alias).variable = globalNamed(original).variable;
  return null;
});

kernel.moduleFunction("global_variables", [], () =>
  symbolArray(new Set([...vm.globals.keys(), ...Array.from("123456789", (digit) => `$${digit}`)])),
);

/** Stands in for a variable's accessor while `trace_var` watches it. */
class Tracer implements GlobalAccessor {
  /** Newest first. */
  commands: Value[] = [];
  private readonly variable: GlobalVariable;
  private readonly traced: GlobalAccessor | null;
  private running: boolean = false;

  constructor(variable: GlobalVariable) {
    this.variable = variable;
    this.traced = variable.accessor;
  }

  get(): ReturnType<GlobalAccessor["get"]> {
    return this.traced === null ? (this.variable.value ?? null) : this.traced.get();
  }

  *set(value: Value, name: string): Task {
    if (this.traced === null) this.variable.value = value;
    else if (this.traced.set === undefined) throw nameError(`${name} is a read-only variable`, name);
    else yield* settle(this.traced.set(value, name));
    if (this.running) return value;
    this.running = true;
    try {
      for (const command of this.commands) {
        yield command instanceof RString ? send(vm.main, "eval", command) : send(command, "call", value);
      }
    } finally {
      this.running = false;
    }
    return value;
  }
}

function untrace(name: string, command: Value): Value {
  const variable = vm.globals.get(name)?.variable;
  if (variable === undefined) throw nameError(`undefined global variable ${name}`, name);
  const tracer = variable.accessor;
  if (!(tracer instanceof Tracer)) return command === null ? new RArray([]) : null;
  const removed = tracer.commands.filter((known) => command === null || known === command);
  tracer.commands = tracer.commands.filter((known) => !removed.includes(known));
  return command !== null && removed.length === 0 ? null : new RArray(removed);
}

kernel.moduleFunction("trace_var", [param.name, param.optionalValue, param.block], (_, name, command, block) => {
  if (command === null) return untrace(name, null);
  if (command === undefined && block === null) throw argumentError("tried to create Proc object without a block");
  const { variable } = globalNamed(name);
  const tracer = variable.accessor instanceof Tracer ? variable.accessor : new Tracer(variable);
  variable.accessor = tracer;
  tracer.commands = [command ?? escape(block), ...tracer.commands];
  return null;
});

kernel.moduleFunction("untrace_var", [param.name, param.optionalValue], (_, name, command = null) =>
  untrace(name, command),
);
