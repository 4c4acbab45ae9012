import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { RUTILE } from "../../../scripts/paths.ts";
import { type Finished, run } from "../../../scripts/subprocess.ts";
import type { Exploration } from "../../../src/lab/explore/report/result.ts";

export const cwd = mkdtempSync(join(tmpdir(), "rutile-explore-"));
afterAll(() => rmSync(cwd, { recursive: true }));

export const TIMEOUT_SECONDS = 300;
/** Searches are bounded by their runs, so that a loaded machine finds the same. */
const BOUNDS = ["--time-limit", "250", "--max-schedules", "60", "--workers", "1"];

export function rutile(...args: string[]): Promise<Finished> {
  return run([RUTILE, ...args], { cwd, timeoutSeconds: TIMEOUT_SECONDS });
}

export function race(name: string): string {
  return join(import.meta.dirname, "races", `${name}.rb`);
}

export function explore(...args: string[]): Promise<Finished> {
  return rutile("explore", ...BOUNDS, ...args);
}

export async function resultFor(...args: string[]): Promise<Exploration> {
  return JSON.parse((await explore("--json", ...args)).stdout) as Exploration;
}

export function script(name: string, source: string): string {
  writeFileSync(join(cwd, name), source);
  return name;
}
