import { allocate } from "../../object/allocation.ts";
import { isKindOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { descriptorNumbered } from "../../host/descriptor/open.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed, shapes } from "../../object/world.ts";
import { perRactor, scheduler } from "../../scheduler/current.ts";
import { respondsTo, toInt, tryString } from "../../vm/conversion.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core } from "../../vm/library.ts";
import { perVM, vm } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import type { RIO } from "./io.ts";

interface Separators {
  /** The default of `input`. */
  readonly newline: RString;
  /** `$/`, `$\`, `$,` and `$;` */
  input: RString | null;
  output: RString | null;
  field: RString | null;
  split: Value;
}

export const separators = perVM((): Separators => {
  const newline = freeze(asciiString("\n"));
  return { newline, input: newline, output: null, field: null, split: null };
});

/** `$.` */
export const lastLineNumber = perVM(() => ({ value: 0 }));

const STREAM_NAMES = ["STDIN", "STDOUT", "STDERR"] as const;
type StreamNumber = 0 | 1 | 2;

export function openStandardStream(number: StreamNumber): RIO {
  const io = allocate(classNamed("IO")) as RIO;
  io.descriptor = descriptorNumbered(number).retain();
  io.number = number;
  io.path = newString(`<${STREAM_NAMES[number]}>`);
  io.readable = number === 0;
  io.writable = number !== 0;
  io.sync = number === 2;
  io.interactive = number === 1 && io.descriptor.isTerminal;
  io.closeOnExec = false;
  return io;
}

const originals = perVM((): (RIO | undefined)[] => []);
const assigned = perRactor((): (Value | undefined)[] => []);

/** STDIN, STDOUT or STDERR. */
export function standardStream(number: StreamNumber): RIO {
  return (originals()[number] ??= openStandardStream(number));
}

/** `$stdin`, `$stdout` or `$stderr`. */
export function currentStream(number: StreamNumber): Value {
  const stream = assigned()[number];
  if (stream !== undefined) return stream;
  // The Ractors of a worker must not share an object.
  const isOnWorker = vm.isolation !== null && scheduler().mailbox !== null;
  return isOnWorker ? (assigned()[number] = openStandardStream(number)) : standardStream(number);
}

function defineStream(names: readonly string[], number: StreamNumber): void {
  defineGlobal(names, {
    get: () => currentStream(number),
    *set(value): Task {
      if (number !== 0 && !(yield* respondsTo(value, "write"))) {
        throw typeError(`${names[0]} must have write method, ${className(value)} given`);
      }
      return (assigned()[number] = value);
    },
  });
}

function defineSeparator(names: readonly string[], role: "input" | "output" | "field"): void {
  defineGlobal(names, {
    get: () => separators()[role],
    *set(value, name): Task {
      if (value !== null && !(value instanceof RString)) throw typeError(`value of ${name} must be String`);
      if (value !== null) yield* warn(`non-nil '${name}' is deprecated`, "deprecated");
      const copies = role === "input" && value !== null && value.shape !== shapes.string.asFrozen();
      return (separators()[role] = copies ? freeze(value.copy()) : value);
    },
  });
}

for (const number of [0, 1, 2] as const)
  core.class("Object").constant(STREAM_NAMES[number], () => standardStream(number));

core.setup(() => {
  defineStream(["$stdin"], 0);
  defineStream(["$stdout", "$>"], 1);
  defineStream(["$stderr"], 2);
  defineSeparator(["$/", "$-0"], "input");
  defineSeparator(["$\\"], "output");
  defineSeparator(["$,"], "field");
  defineGlobal(["$;", "$-F"], {
    get: () => separators().split,
    *set(value, name): Task {
      const pattern = value === null || isKindOf(value, classNamed("Regexp")) ? value : yield* tryString(value);
      if (value !== null && pattern === null) throw typeError(`value of ${name} must be String or Regexp`);
      if (value !== null) yield* warn("non-nil '$;' is deprecated", "deprecated");
      return (separators().split = pattern);
    },
  });
  defineGlobal("$.", {
    get: () => lastLineNumber().value,
    *set(value): Task {
      return (lastLineNumber().value = yield* toInt(value));
    },
  });
});
