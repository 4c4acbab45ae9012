import { errorReport } from "../core/exception/report.ts";
import { flushEverything } from "../core/io/output.ts";
import { runAtExit } from "../core/loading/run.ts";
import { signalNamed } from "../core/signal/names.ts";
import { runExitTrap } from "../core/signal/trap.ts";
import { writeToStderr } from "../core/warning/index.ts";
import { realClassOf } from "../object/class-of.ts";
import { isError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import type { Task } from "../object/result.ts";
import { classNamed } from "../object/world.ts";
import { terminateRactors } from "../ractor/shutdown.ts";
import { closeFiberScheduler, terminateOtherThreads } from "../scheduler/lifecycle.ts";
import { vm } from "../vm/state.ts";
import type { Options } from "./options.ts";
import { runProgram } from "./program.ts";

/** How the process ends. */
export type Ending = { readonly status: number } | { readonly signal: number };

/** Gives the exception that ended the task, if one did. Killing the main thread is an ordinary end. */
function* failureOf(task: Task<unknown>): Task<RException | null> {
  try {
    yield* task;
    return null;
  } catch (thrown) {
    return thrown instanceof RException ? thrown : null;
  }
}

function endingFor(error: RException | null): Ending {
  if (error === null) return { status: 0 };
  const { status, signo, brokenPipe } = error.details ?? {};
  if (isError(error, "SystemExit")) return { status: Number(status ?? 0) & 0xff };
  if (brokenPipe === true) return { signal: signalNamed("PIPE") };
  return typeof signo === "number" ? { signal: signo } : { status: 1 };
}

function* report(error: RException | null): Task<void> {
  if (error === null || error.details?.brokenPipe === true) return;
  if (isError(error, "SystemExit") || realClassOf(error) === classNamed("SignalException")) return;
  yield* writeToStderr(yield* errorReport(error));
}

export function* runToTheEnd(options: Options, compiled?: () => void): Task<Ending> {
  return yield* windDown(yield* failureOf(runProgram(options, compiled)));
}

/** Everything that must happen however the program ended. */
export function* windDown(error: RException | null): Task<Ending> {
  let superseding: RException | null = null;
  vm.context.baseException = error;
  error = (yield* failureOf(closeFiberScheduler())) ?? error;
  error = (yield* failureOf(runExitTrap())) ?? error;
  yield* failureOf(
    (function* (): Task<void> {
      superseding = yield* runAtExit(error);
    })(),
  );
  yield* failureOf(terminateOtherThreads());
  yield* failureOf(terminateRactors());
  yield* failureOf(report(error));
  yield* failureOf(flushEverything());
  return endingFor(superseding ?? error);
}
