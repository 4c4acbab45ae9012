import type { Done, Share } from "../src/cli/explore/crew.ts";
import { ScriptStage } from "../src/cli/explore/stage.ts";
import { performShare } from "../src/lab/explore/perform.ts";

let stage: ScriptStage | undefined;

/** A worker's part in one round of `rutile explore`. */
export function work({ args, round, cursor }: Share): Promise<Done> {
  return performShare((stage ??= new ScriptStage(args)), round, cursor);
}
