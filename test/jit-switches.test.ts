import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Script } from "node:vm";
import { afterAll, expect, test } from "vitest";
import { RUTILE } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

const cwd = mkdtempSync(join(tmpdir(), "rutile-jit-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function rutile(source, ...switches) {
  writeFileSync(join(cwd, "t.rb"), source);
  return run([RUTILE, ...switches, "t.rb"], { cwd, timeoutSeconds: 60 });
}

const TWICE = "def twice(x)\n  x + x\nend\n";

test("the call threshold decides what is compiled", async () => {
  const source = `${TWICE}5.times { twice(1) }`;
  expect((await rutile(source, "--jit-verbose")).stderr).toBe("");
  const { stderr } = await rutile(source, "--jit-verbose", "--jit-call-threshold=3");
  expect(stderr).toMatch(/^JIT compiled t.rb:1 in 'Object#twice' in [\d.]+ ms$/m);
  expect(await rutile(source, "--jit-call-threshold=0")).toMatchObject({ status: 1 });
});

test("statistics give each deoptimization's reason and line", async () => {
  const source = `${TWICE}twice(1); twice(2); twice(3); p twice("a"); class Integer; def +(o) = 0; end`;
  const { stdout, stderr } = await rutile(source, "--jit-stats", "--jit-call-threshold=2");
  expect(stdout).toBe('"aa"\n');
  expect(stderr).toMatch(/^ +1 {2}t.rb:2 in 'Object#twice': a new (type|class or shape)$/m);
  expect(stderr).toMatch(/^ +1 {2}t.rb:1 in 'Object#twice': it relied on \+, which changed$/m);
});

test("saved code is annotated JavaScript, in which Ruby's names stay text", async () => {
  const source = `define_method(:"a\\n}\\u2028}") { 1 }\ndef odd = send(:"a\\n}\\u2028}") + :"*/\\n".size\n9.times { odd }`;
  await rutile(source, "--jit-save-temps=saved", "--jit-call-threshold=3");
  const texts = readdirSync(join(cwd, "saved")).map((name) => readFileSync(join(cwd, "saved", name), "utf8"));
  expect(texts.join("")).toMatch(/^ +\/\/ .*opt_plus/m);
  for (const text of texts) expect(() => new Script(text)).not.toThrow();
});
