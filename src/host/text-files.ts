import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { anchoredText } from "./guest.ts";

// Whole files of UTF-8, for the profiler. A failure is thrown as Node's error.

const BATCH_LENGTH = 1 << 20;

export function readText(path: string): string {
  return readFileSync(path, "utf8");
}

export function writePieces(path: string, pieces: Iterable<string>): void {
  const file = openSync(anchoredText(path), "w");
  try {
    let batch = "";
    for (const piece of pieces) {
      if ((batch += piece).length < BATCH_LENGTH) continue;
      writeFileSync(file, batch);
      batch = "";
    }
    writeFileSync(file, batch);
  } finally {
    closeSync(file);
  }
}

/** Throws what writing the file would, and leaves it as it is. */
export function checkWritable(path: string): void {
  if (existsSync(path)) closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
  else accessSync(`${dirname(path)}/`, constants.W_OK);
}

export function withTemporaryDirectory<T>(use: (path: string) => T): T {
  const path = mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "rutile-"));
  try {
    return use(path);
  } finally {
    rmSync(path, { recursive: true });
  }
}
