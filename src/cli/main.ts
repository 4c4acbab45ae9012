import { RUBY_COPYRIGHT, RUBY_DESCRIPTION } from "../core/kernel/version.ts";
import { takeOverSignals } from "../core/signal/trap.ts";
import { exitProcess, writeDirectly } from "../host/process.ts";
import { dieOf } from "../host/signals.ts";
import { tuneEngine } from "../host/v8-flags.ts";
import type { Task } from "../object/result.ts";
import { createVM } from "../runtime.ts";
import { runMain } from "../scheduler/scheduler.ts";
import { runExplorer } from "./explore/index.ts";
import { HELP } from "./help.ts";
import { printJitStatistics, vmOptionsFor } from "./jit.ts";
import { type Options, UsageError, parseOptions } from "./options.ts";
import { prepareProfile, runProfiled } from "./profile/index.ts";
import type { ProfileOptions } from "./profile/options.ts";
import { runToTheEnd } from "./shutdown.ts";

function readOptions(args: readonly string[]): Options {
  try {
    return parseOptions(args, process.env.RUBYOPT ?? "");
  } catch (thrown) {
    if (!(thrown instanceof UsageError)) throw thrown;
    writeDirectly(2, `rutile: ${thrown.message} (RuntimeError)\n`);
    return exitProcess(1);
  }
}

function* runAndExit(options: Options, profile: ProfileOptions | null): Task {
  takeOverSignals();
  const ending = yield* profile === null ? runToTheEnd(options) : runProfiled(options, profile);
  if (options.jit.stats) printJitStatistics();
  return "signal" in ending ? dieOf(ending.signal) : exitProcess(ending.status);
}

export function main(): void {
  const args = process.argv.slice(2);
  if (args[0] === "explore" || args[0] === "replay") return void runExplorer(args[0], args.slice(1));
  const profile = args[0] === "profile" ? prepareProfile(args.slice(1)) : null;
  const isListing = args[0] === "asm";
  const options = Object.assign(readOptions(profile?.rest ?? args.slice(Number(isListing))), { isListing });
  for (const notice of options.notices) writeDirectly(2, `rutile: warning: ${notice}\n`);
  if (options.information !== null) {
    return writeDirectly(
      1,
      { help: HELP, version: `${RUBY_DESCRIPTION}\n`, copyright: `${RUBY_COPYRIGHT}\n` }[options.information],
    );
  }
  tuneEngine();
  createVM(vmOptionsFor(options));
  void runMain(() => runAndExit(options, profile));
}
