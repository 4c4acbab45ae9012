import { windDown } from "../../cli/shutdown.ts";
import { RBinding, emptySequence, nestedEnv, openEnv, topLevelBinding } from "../../core/binding/environment.ts";
import { evaluate } from "../../core/binding/eval.ts";
import { errorReport } from "../../core/exception/report.ts";
import { exitProcess } from "../../host/process.ts";
import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { isError, typeError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { type RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send, sendPublic, sendWith } from "../../vm/call.ts";
import { asString } from "../../vm/conversion.ts";
import { RProc } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import type { Job, RubyFailure } from "../protocol.ts";
import type { ServerValues } from "./values.ts";

const MAX_CAUSES = 20;

/** `locals` get a scope of their own, so that they hide the top level's variables and last only for this call. */
function* bindingWith(locals: RHash): Task<RBinding> {
  const top = topLevelBinding();
  const entries = locals.entries() as [RSymbol, Value][];
  // This refuses whatever is not the name of a variable.
  for (const [name] of entries) yield send(top, "local_variable_defined?", name);
  const env = nestedEnv(
    emptySequence(
      "eval",
      entries.map(([name]) => name.name),
    ),
    yield* openEnv(top),
  );
  entries.forEach(([, value], index) => (env.locals[index] = value));
  return new RBinding(env, top.position);
}

function* call(name: string, isTopLevel: boolean, operands: RArray): Task {
  const [receiver, args, keywords, block] = operands.elements;
  if (block !== null && !(block instanceof RProc)) throw typeError("the block must be a function");
  const rest = [name, (args as RArray).elements, (keywords as RHash | null) ?? undefined, block] as const;
  return yield isTopLevel ? sendWith(vm.main, ...rest) : sendPublic(receiver, ...rest);
}

export function* perform(job: Job, values: ServerValues): Task {
  switch (job.op) {
    case "evaluate": {
      const locals = (yield* values.read(job.locals)) as RHash | null;
      const binding = locals === null ? topLevelBinding() : yield* bindingWith(locals);
      return yield* evaluate(binding, { source: newString(job.code), file: newString(job.path) });
    }
    case "load":
    case "require":
      return yield send(vm.main, job.op, newString(job.path));
    case "define":
      yield send(classes.Object, "define_method", symbol(job.name), yield* values.read(job.body));
      yield send(classes.Object, "private", symbol(job.name));
      return null;
    case "call":
      return yield* call(job.name, job.isTopLevel, (yield* values.read(job.operands)) as RArray);
    case "close":
      yield* windDown(null);
      return exitProcess(0);
  }
}

/** An exception's own methods may raise in their turn. */
function* attempt(task: Task): Task {
  try {
    return yield* task;
  } catch {
    return null;
  }
}

function* ask(error: RException, name: string): Task {
  const answer = yield send(error, name);
  return name === "message" ? yield* asString(answer) : answer;
}

const textOf = (value: Value): string => (value instanceof RString ? value.text : "");

export function* describeFailure(error: RException, values: ServerValues, depth: number = 0): Task<RubyFailure> {
  const backtrace = yield* attempt(ask(error, "backtrace"));
  const thrown = isError(error, "Rutile::JavaScriptError") ? error.details?.thrown : undefined;
  let cause: RubyFailure["cause"] = thrown === undefined ? null : { thrown: yield* values.write(thrown, "value") };
  if (cause === null && error.cause instanceof RException && depth < MAX_CAUSES) {
    cause = { failure: yield* describeFailure(error.cause, values, depth + 1) };
  }
  return {
    rubyClass: className(error),
    message: textOf(yield* attempt(ask(error, "message"))),
    report: textOf(yield* attempt(errorReport(error))),
    backtrace: backtrace instanceof RArray ? backtrace.elements.map(textOf) : [],
    status: isError(error, "SystemExit") ? Number(error.details?.status ?? 0) : undefined,
    exception: values.reference(error),
    cause,
  };
}
