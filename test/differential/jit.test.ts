import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { RUTILE } from "../../scripts/paths.ts";
import { run } from "../../scripts/subprocess.ts";
import { ProgramGenerator } from "./generator.ts";

// FIRST_SEED and SEEDS choose a longer search.
const first = Number(process.env.FIRST_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, index) => first + index);
const folder = mkdtempSync(join(tmpdir(), "rutile-differential-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.concurrent.for(seeds)("the JIT agrees with the interpreter on program %i", async (seed, { expect }) => {
  const path = join(folder, `${seed}.rb`);
  writeFileSync(path, new ProgramGenerator(seed).program());
  const expected = await run([RUTILE, "--disable-jit", path], { cwd: folder, timeoutSeconds: 60 });
  expect(expected.status, expected.stderr).toBe(0);
  for (const flags of [["--jit-call-threshold=100"], ["--stress"]]) {
    const actual = await run([RUTILE, ...flags, path], { cwd: folder, timeoutSeconds: 60 });
    expect(actual.stdout, actual.stderr).toBe(expected.stdout);
  }
});
