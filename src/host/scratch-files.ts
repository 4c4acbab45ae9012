import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

let written = 0;

/** The absolute path of `wanted`, which is made if need be, or else of a new temporary folder. */
export function scratchDirectory(wanted: string | null): string {
  if (wanted === null) return mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "rutile-"));
  mkdirSync(wanted, { recursive: true });
  return resolve(wanted);
}

/** Gives the file's path. Its name starts with numbers that keep it apart from other workers' files, and in order. */
export function writeNewFile(directory: string, name: string, text: string): string {
  const { threadId } = process.getBuiltinModule("node:worker_threads");
  const path = join(directory, `${threadId}-${String(++written).padStart(4, "0")}-${name}`);
  writeFileSync(path, text);
  return path;
}
