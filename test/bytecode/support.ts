import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { RUTILE } from "../../scripts/paths.ts";
import { type Finished, run } from "../../scripts/subprocess.ts";

export const FIXTURES = join(import.meta.dirname, "fixtures");

const scratch = mkdtempSync(join(tmpdir(), "rutile-bytecode-"));
afterAll(() => rmSync(scratch, { recursive: true }));

export function fixture(name: string): string {
  return readFileSync(join(FIXTURES, name), "utf8");
}

/** Runs rutile among the fixtures. */
export function rutile(...args: string[]): Promise<Finished> {
  return run([RUTILE, ...args], { cwd: FIXTURES, timeoutSeconds: 120 });
}

/** Runs a listing as `l.txt`, in a folder that has no source file. */
export function assemble(listing: string, ...args: string[]): Promise<Finished> {
  writeFileSync(join(scratch, "l.txt"), listing);
  return run([RUTILE, "asm", "l.txt", ...args], { cwd: scratch, timeoutSeconds: 120 });
}
