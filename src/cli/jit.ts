import { exitProcess, writeDirectly } from "../host/process.ts";
import { scratchDirectory } from "../host/scratch-files.ts";
import { commandStackMb } from "../host/stack.ts";
import { jitWatch } from "../jit/observer.ts";
import type { JitLog } from "../lab/jit/log.ts";
import type { VMOptions } from "../vm/state.ts";
import type { Options } from "./options.ts";

function announceDirectory(wanted: string | null): string {
  try {
    const directory = scratchDirectory(wanted);
    writeDirectly(2, `rutile: saving compiled code in ${directory}\n`);
    return directory;
  } catch (failure) {
    writeDirectly(2, `rutile: cannot save compiled code: ${(failure as Error).message}\n`);
    return exitProcess(1);
  }
}

export function vmOptionsFor({ features, stress, jit }: Options): VMOptions {
  const { verbose = false, stats, saveTemps, callThreshold } = jit;
  const directory = saveTemps === undefined ? null : announceDirectory(saveTemps);
  const jitLog = verbose || stats || directory !== null ? { verbose, directory } : undefined;
  return { jit: features.get("jit") ?? true, stress, callThreshold, jitLog, stackMb: commandStackMb() };
}

export function printJitStatistics(): void {
  writeDirectly(2, (jitWatch().observer as JitLog).statistics());
}
