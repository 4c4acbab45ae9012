import { readFileSync, realpathSync, statSync } from "node:fs";

// What the loader needs from the file system. Paths are text. A failure is thrown as Node's error, for `errorCode`.

export function readFile(path: string): Uint8Array {
  return readFileSync(path);
}

/** Follows symbolic links. Null if there is nothing there, or it cannot be reached. */
export function fileKind(path: string): "file" | "directory" | "other" | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats === undefined ? null : stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other";
  } catch {
    return null;
  }
}

/** Null if the path does not resolve. */
export function realPath(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

export function currentDirectory(): string {
  return process.cwd();
}
