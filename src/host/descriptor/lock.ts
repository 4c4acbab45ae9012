import { SystemFailure } from "../errors.ts";
import { runUtility } from "../utility.ts";

const SWITCHES = { SH: "--shared", EX: "--exclusive", UN: "--unlock" };

/**
 * False if another holds the lock. Node has no `flock`, so the program of that name locks our descriptor,
 * and the lock lasts until the file is closed.
 */
export function tryLock(fd: number, kind: keyof typeof SWITCHES): boolean {
  const { status } = runUtility("flock", ["--nonblock", SWITCHES[kind], "0"], fd);
  if (status !== 0 && status !== 1) throw new SystemFailure("ENOLCK");
  return status === 0;
}
