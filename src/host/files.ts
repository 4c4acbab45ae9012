import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { anchoredText } from "./guest.ts";

export { dirname as directoryOf } from "node:path";

// What the loader needs from the file system. Paths are text. A failure is thrown as Node's error, for `errorCode`.

export function readFile(path: string): Uint8Array {
  return readFileSync(anchoredText(path));
}

/** Follows symbolic links. Null if there is nothing there, or it cannot be reached. */
export function fileKind(path: string): "file" | "directory" | "other" | null {
  try {
    const stats = statSync(anchoredText(path), { throwIfNoEntry: false });
    return stats === undefined ? null : stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other";
  } catch {
    return null;
  }
}

/** Null if the path does not resolve. */
export function realPath(path: string): string | null {
  try {
    return realpathSync.native(anchoredText(path));
  } catch {
    return null;
  }
}

/** Without `.` and `..`. A leading `~` is the home directory, unless there is a `base`. */
export function absolutePath(path: string, base?: string): string {
  return resolve(anchoredText(base ?? "."), base === undefined ? path.replace(/^~(?=\/|$)/, homedir) : path);
}

export function currentDirectory(): string {
  return absolutePath(".");
}
