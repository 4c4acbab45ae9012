import prelude from "rutile:prelude";
import "./core/index.ts";
import "./ext/index.ts";
import { enableJit } from "./jit/index.ts";
import { jitWatch } from "./jit/observer.ts";
import "./lab/api.ts";
import "./lab/explore/api.ts";
import { JitLog } from "./lab/jit/log.ts";
import { world } from "./object/world.ts";
import { Journal } from "./ractor/replication/journal.ts";
import { bootVM } from "./vm/boot.ts";
import { core } from "./vm/library.ts";
import type { VMOptions } from "./vm/state.ts";

let hasPrelude = false;

/** Makes a VM that is ready to run Ruby, and enters it. */
export function createVM(options: VMOptions): void {
  if (!hasPrelude) core.addPrelude(prelude);
  hasPrelude = true;
  bootVM(options);
  world.replicator = new Journal();
  if (options.jit) enableJit();
  if (options.jitLog) jitWatch().observer = new JitLog(options.jitLog);
}
