import { type Ending, windDown } from "./cli/shutdown.ts";
import { topLevelBinding } from "./core/binding/environment.ts";
import { errorReport } from "./core/exception/report.ts";
import { flushEverything } from "./core/io/output.ts";
import { RArray } from "./object/array.ts";
import { className } from "./object/describe.ts";
import { argumentError } from "./object/errors.ts";
import { RException } from "./object/exception.ts";
import { RFloat } from "./object/float.ts";
import { RHash } from "./object/hash.ts";
import type { Task } from "./object/result.ts";
import { RString, newString } from "./object/string.ts";
import { RSymbol } from "./object/symbol.ts";
import type { Value } from "./object/value.ts";
import { closeWorkers } from "./ractor/pool.ts";
import { createVM } from "./runtime.ts";
import { scheduler } from "./scheduler/current.ts";
import { runMain } from "./scheduler/scheduler.ts";
import { send } from "./vm/call.ts";
import { asString, inspect } from "./vm/conversion.ts";
import { type VM, enterVM } from "./vm/state.ts";

/** A copy of a Ruby value. A Symbol is its name, and an object of any other class is what `inspect` gives. */
export type Exported = null | boolean | number | bigint | string | Exported[] | Map<Exported, Exported>;

export interface RubyOptions {
  /** On by default. */
  readonly jit?: boolean;
  /** Compile at once, and unwind at every chance. */
  readonly stress?: boolean;
}

/** A Ruby exception that nothing rescued. */
export class RubyError extends Error {
  readonly rubyClass: string;
  /** What the command would have printed, with the Ruby backtrace. */
  readonly report: string;

  constructor(rubyClass: string, message: string, report: string) {
    super(message);
    this.name = "RubyError";
    this.rubyClass = rubyClass;
    this.report = report;
  }
}

const MAX_NESTING = 500;

function* exported(value: Value, depth: number): Task<Exported> {
  if (value === null || typeof value !== "object") return value;
  if (value instanceof RFloat) return value.value;
  if (value instanceof RSymbol) return value.name;
  if (value instanceof RString) return value.text;
  if (!(value instanceof RArray || value instanceof RHash)) return (yield* inspect(value)).text;
  if (depth === MAX_NESTING) throw argumentError(`the result nests deeper than ${MAX_NESTING} levels`);
  const items: Exported[] = [];
  for (const item of value instanceof RArray ? value.elements : value.entries().map((entry) => new RArray(entry))) {
    items.push(yield* exported(item, depth + 1));
  }
  return value instanceof RArray ? items : new Map(items as [Exported, Exported][]);
}

function* evaluate(code: string, path: string): Task<Exported | RubyError> {
  try {
    return yield* exported(yield send(topLevelBinding(), "eval", newString(code), newString(path), 1), 0);
  } catch (thrown) {
    if (!(thrown instanceof RException)) return null;
    const message = yield* asString(yield send(thrown, "message"));
    return new RubyError(className(thrown), message.text, (yield* errorReport(thrown)).text);
  } finally {
    yield* flushEverything();
  }
}

/** A Ruby runtime inside a Node program, with classes and globals of its own. It leaves signals to its host. */
export class Ruby {
  private readonly vm: VM;
  private latest: Promise<unknown> = Promise.resolve();

  constructor({ jit = true, stress = false }: RubyOptions = {}) {
    this.vm = createVM({ jit, stress });
  }

  /** Runs code at the top level, where local variables last from one call to the next. Calls take turns. */
  async evaluate(code: string, path: string = "(embedded)"): Promise<Exported> {
    const result = await this.run(() => evaluate(code, path));
    if (result instanceof RubyError) throw result;
    return result;
  }

  /** Runs the `at_exit` blocks, ends the other threads and Ractors, and flushes all output. */
  async close(): Promise<void> {
    await this.run((): Task<Ending> => windDown(null));
    enterVM(this.vm);
    await closeWorkers();
  }

  private run<T>(task: () => Task<T>): Promise<T> {
    let result!: T;
    function* main(): Task {
      // The host's timers and sockets need turns of the event loop while Ruby runs.
      scheduler().hostInterest++;
      try {
        result = yield* task();
      } finally {
        scheduler().hostInterest--;
      }
      return null;
    }
    const finished = this.latest.then(() => {
      enterVM(this.vm);
      return runMain(main);
    });
    this.latest = finished.catch(() => {});
    return finished.then(() => result);
  }
}
