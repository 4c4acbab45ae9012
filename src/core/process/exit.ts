import { exitProcess } from "../../host/process.ts";
import { rubyError } from "../../object/errors.ts";
import { type Task, settle } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { toInt } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { savedFrames, handledException } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { currentStream } from "../io/globals.ts";
import { flushStandardOutput } from "../io/output.ts";
import { puts } from "../io/print.ts";
import type { RString } from "../../object/string.ts";

function* statusOf(given: Value): Task<number> {
  return typeof given === "boolean" ? Number(!given) : yield* toInt(given);
}

function* exit(_self: Value, given: Value | undefined): Task {
  throw rubyError("SystemExit", "exit", { status: yield* statusOf(given === undefined ? true : given) });
}

function* exitAtOnce(_self: Value, given: Value | undefined): Task {
  const status = yield* statusOf(given === undefined ? false : given);
  yield* flushStandardOutput();
  return vm.isolation === null ? exitProcess(status & 0xff) : yield* vm.isolation.askMain("exit!", status);
}

function* abort(_self: Value, message: RString | undefined): Task {
  const error = rubyError("SystemExit", "exit", { status: 1 });
  const handled = message === undefined ? handledException(yield* savedFrames()) : null;
  if (handled !== null) yield send(currentStream(2), "write", yield send(handled, "full_message"));
  if (message !== undefined) yield* settle(puts(currentStream(2), [(error.message = message)]));
  throw error;
}

const kernel = core.module("Kernel");
const processModule = core.module("Process");

kernel.moduleFunction("exit", [param.optionalValue], exit);
kernel.moduleFunction("exit!", [param.optionalValue], exitAtOnce);
kernel.moduleFunction("abort", [param.optional(param.string)], abort);
processModule.singletonMethod("exit", [param.optionalValue], exit);
processModule.singletonMethod("exit!", [param.optionalValue], exitAtOnce);
processModule.singletonMethod("abort", [param.optional(param.string)], abort);
