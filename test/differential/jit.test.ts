import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, test } from "vitest";
import { RUTILE } from "../../scripts/paths.ts";
import { run } from "../../scripts/subprocess.ts";
import { BuiltinCallGenerator } from "./builtin-calls.ts";
import { ProgramGenerator } from "./generator.ts";

// FIRST_SEED and SEEDS choose a longer search.
const first = Number(process.env.FIRST_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.SEEDS ?? 8) }, (_, index) => first + index);
const folder = mkdtempSync(join(tmpdir(), "rutile-differential-"));
afterAll(() => rmSync(folder, { recursive: true }));

const programs = seeds.flatMap((seed) => [
  { kind: "control", seed, generator: new ProgramGenerator(seed), threshold: 100 },
  ...(seed % 4 === 1 ? [{ kind: "builtins", seed, generator: new BuiltinCallGenerator(seed), threshold: 10 }] : []),
]);

test.concurrent.for(programs)("the JIT agrees with the interpreter on $kind $seed", async (program, { expect }) => {
  const path = join(folder, `${program.kind}-${program.seed}.rb`);
  writeFileSync(path, program.generator.program());
  const expected = await run([RUTILE, "--disable-jit", path], { cwd: folder, timeoutSeconds: 60 });
  expect(expected.status, expected.stderr).toBe(0);
  for (const flags of [[`--jit-call-threshold=${program.threshold}`], ["--stress"]]) {
    const actual = await run([RUTILE, ...flags, path], { cwd: folder, timeoutSeconds: 60 });
    expect(actual.stdout, actual.stderr).toBe(expected.stdout);
  }
});
