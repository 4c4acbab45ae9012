import { SystemFailure } from "../errors.ts";
import { runUtility } from "../utility.ts";
import type { Descriptor } from "./descriptor.ts";

/** Reads or changes a terminal's settings. Node itself knows only "raw" and "not raw". */
export function runStty(terminal: Descriptor, args: readonly string[]): string {
  if (!terminal.isTerminal) throw new SystemFailure("ENOTTY");
  const { status, stdout } = runUtility("stty", args, terminal.share());
  if (status !== 0) throw new SystemFailure("EINVAL");
  return stdout.trim();
}
