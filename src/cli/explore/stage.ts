import type { CompiledProgram } from "../../compiler/compile.ts";
import { sharedPrograms } from "../../core/loading/compile.ts";
import { takeOverSignals } from "../../core/signal/trap.ts";
import type { Stage } from "../../lab/explore/perform.ts";
import type { Ending, Run } from "../../lab/explore/run/run.ts";
import { restartSerials } from "../../object/describe.ts";
import { isError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { type ClusterMemory, MAIN_NODE, allocateCluster, clearCluster } from "../../ractor/cluster.ts";
import { becomeNode } from "../../ractor/node.ts";
import { world } from "../../object/world.ts";
import { createVM } from "../../runtime.ts";
import { type VMHandle, runningVM, vm } from "../../vm/state.ts";
import { type Options, parseOptions } from "../options.ts";
import { runToTheEnd } from "../shutdown.ts";

export function optionsFor(args: readonly string[]): Options {
  return parseOptions(args, process.env.RUBYOPT ?? "");
}

/** Runs a script from its first line in a new VM each time. Only compiled code is carried over. */
export class ScriptStage implements Stage {
  readonly isDisposable: boolean = true;
  /** Called before the script's first line. */
  onStart: () => void = () => {};
  private readonly args: readonly string[];
  private readonly programs: Map<string, CompiledProgram> = new Map();
  private readonly cluster: ClusterMemory = allocateCluster(0);

  constructor(args: readonly string[]) {
    this.args = args;
  }

  open(): VMHandle {
    restartSerials();
    createVM({ jit: false, stress: false, disposable: true });
    world.replicator = null;
    sharedPrograms().table = this.programs;
    return runningVM();
  }

  *main(run: Run): Task<Ending> {
    becomeNode(MAIN_NODE, clearCluster(this.cluster));
    takeOverSignals();
    let hasStarted = false;
    const ending = yield* runToTheEnd(optionsFor(this.args), () => {
      hasStarted = true;
      this.onStart();
    });
    const error = vm.context.baseException;
    const cannotLoad =
      run.scheduler.actors.length === 1 && (isError(error, "LoadError") || isError(error, "SyntaxError"));
    if (!hasStarted || cannotLoad) run.refuse(`it does not load\n${run.outside.printed.trimEnd()}`);
    return { error, status: "status" in ending ? ending.status : 128 + ending.signal };
  }
}
