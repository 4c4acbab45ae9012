import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { RUTILE } from "../../scripts/paths.ts";
import { type Finished, run } from "../../scripts/subprocess.ts";
import { readRecording } from "../../src/lab/format/read.ts";
import type { Recording, ThreadRecord } from "../../src/lab/format/recording.ts";

export const FIXTURE = join(import.meta.dirname, "fixtures/version-1.json");
export const cwd = mkdtempSync(join(tmpdir(), "rutile-profile-"));
afterAll(() => rmSync(cwd, { recursive: true }));

export function profile(...args: string[]): Promise<Finished> {
  return run([RUTILE, "profile", ...args], { cwd, timeoutSeconds: 120 });
}

/** Runs the source as `t.rb`. Reading the recording back also checks it against the format. */
export async function record(source: string, ...switches: string[]): Promise<Finished & { recording: Recording }> {
  const path = join(cwd, "t.json");
  rmSync(path, { force: true });
  writeFileSync(join(cwd, "t.rb"), source);
  const finished = await profile("-o", "t.json", ...switches, "t.rb");
  const recording = readRecording(readFileSync(path, "utf8"));
  for (const { running_ms, stalled_ms, suspended_ms, lifetime_ms } of recording.threads) {
    expect(running_ms + stalled_ms + suspended_ms).toBeCloseTo(lifetime_ms, 2);
  }
  return { ...finished, recording };
}

export function threadNamed({ threads }: Recording, name: string): ThreadRecord {
  expect(threads.map((thread) => thread.name)).toContain(name);
  return threads.find((thread) => thread.name === name)!;
}
