import type { SpawnSyncReturns } from "node:child_process";
import { SystemFailure } from "./errors.ts";
import { anchoredText } from "./guest.ts";

/** Runs one of the system's small programs, which stand in for the calls that Node lacks. They never wait for long. */
export function runUtility(
  name: string,
  args: readonly string[],
  input: number | "ignore" = "ignore",
): SpawnSyncReturns<string> {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}`, LC_ALL: "C" };
  const result = spawnSync(name, args, {
    env,
    cwd: anchoredText("."),
    stdio: [input, "pipe", "pipe"],
    encoding: "utf8",
  });
  if (result.error !== undefined) throw new SystemFailure("ENOSYS");
  return result;
}
