import type { CompiledProgram } from "../../compiler/compile.ts";
import { argumentError, isError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { callProc } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { type RProc, escape } from "../../vm/proc.ts";
import { topScope } from "../../vm/scope.ts";
import { perVM, vm } from "../../vm/state.ts";
import { runEnv, topEnv, topLevelBinding } from "../binding/environment.ts";
import { errorReport } from "../exception/report.ts";
import { runAllFinalizers } from "../object-space/finalizers.ts";
import { writeToStderr } from "../warning/index.ts";
import { sequenceFor } from "./compile.ts";

// The steps of a program's life, for the command and the embedding API.

export { compileDefaults, compileSource } from "./compile.ts";
export { requireFeature } from "./require.ts";

/** Runs a compiled main script, whose variables are those of TOPLEVEL_BINDING. */
export function* runCompiledMain({ bytecode }: CompiledProgram): Task {
  const env = topEnv(sequenceFor(bytecode), vm.main, topScope());
  topLevelBinding().env = env;
  return yield runEnv(env);
}

const exitHandlers = perVM<RProc[]>(() => []);

function* addExitHandler(_self: unknown, block: RProc | null): Task {
  if (block === null) throw argumentError("called without a block");
  if (vm.isolation === null) exitHandlers().push(escape(block));
  else yield* vm.isolation.askMain("at_exit", vm.isolation.share(block));
  return block;
}

core.module("Kernel").moduleFunction("at_exit", [param.block], addExitHandler);
primitives.method("core#set_postexe", [param.block], addExitHandler);

/**
 * Runs the `at_exit` blocks, newest first, with `ending` as `$!`, and reports the errors that they raise.
 * Gives the last exception that one raised, which decides the exit status in place of `ending`.
 */
export function* runAtExit(ending: RException | null = vm.context.baseException): Task<RException | null> {
  let raised: RException | null = null;
  for (let handler = exitHandlers().pop(); handler !== undefined; handler = exitHandlers().pop()) {
    vm.context.baseException = raised ?? ending;
    try {
      yield callProc(handler, []);
    } catch (thrown) {
      if (!(thrown instanceof RException)) throw thrown;
      raised = thrown;
      if (!isError(thrown, "SystemExit")) yield* writeToStderr(yield* errorReport(thrown));
    }
  }
  yield* runAllFinalizers();
  return raised;
}
