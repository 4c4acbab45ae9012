import { type ByteString, decodeUtf8 } from "../encoding/text.ts";
import { SystemFailure } from "./errors.ts";
import { canAccess, fileModeMask, tryStat } from "./file-system.ts";
import { anchored } from "./guest.ts";
import { systemConstants } from "./process.ts";

export interface ChildRequest {
  /** Already found on the PATH. */
  readonly program: ByteString;
  /** Starting with the name that the program sees as its own. */
  readonly args: readonly ByteString[];
  readonly environment: ReadonlyMap<ByteString, ByteString>;
  readonly directory: ByteString | null;
  /** For each of the child's descriptors, ours. The first three read and write nothing if null. */
  readonly descriptors: readonly (number | null)[];
  readonly ownGroup: boolean;
  readonly umask: number | null;
}

/** Where `execvp` would find a program. */
export function findProgram(name: ByteString, searchPath: ByteString | undefined): ByteString {
  const isRunnable = (path: ByteString): boolean => tryStat(path, true)?.isFile() === true && canAccess(path, 1);
  if (name.includes("/")) return name;
  const directories = name === "" ? [] : (searchPath ?? "/usr/local/bin:/usr/bin:/bin").split(":");
  const found = directories.map((directory) => `${directory || "."}/${name}`).find(isRunnable);
  if (found === undefined) throw new SystemFailure("ENOENT");
  return found;
}

/** Gives the process id. `ended` receives the status in the form of `waitpid`. */
export function startChild(request: ChildRequest, ended: (pid: number, status: number) => void): number {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const [argv0, ...args] = request.args.map(decodeUtf8);
  const umask = request.umask === null ? null : fileModeMask(request.umask);
  try {
    const child = spawn(decodeUtf8(request.program), args, {
      argv0,
      cwd: decodeUtf8(anchored(request.directory ?? ".")),
      env: Object.fromEntries(Array.from(request.environment, (pair) => pair.map(decodeUtf8))),
      stdio: Array.from(request.descriptors, (fd) => fd ?? "ignore"),
      detached: request.ownGroup,
    });
    // Node repeats a failure to start as an event, after the one thrown below.
    child.on("error", () => {});
    const pid = child.pid;
    if (pid === undefined) throw startFailure(request);
    child.on("exit", (code, signal) => ended(pid, signal === null ? code! << 8 : systemConstants("signals")[signal]!));
    return pid;
  } finally {
    if (umask !== null) fileModeMask(umask);
  }
}

/** Node tells the reason only on a later turn of its loop. */
function startFailure({ program, directory }: ChildRequest): SystemFailure {
  const path = directory === null || program.startsWith("/") ? program : `${directory}/${program}`;
  const status = tryStat(path, true);
  if (status === null) return new SystemFailure("ENOENT");
  return new SystemFailure(status.isFile() && canAccess(path, 1) ? "ENOENT" : "EACCES");
}
