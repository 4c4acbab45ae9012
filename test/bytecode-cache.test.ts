import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { RUBY_ENVIRONMENT, RUTILE } from "../scripts/paths.ts";
import { CacheDirectory } from "../src/host/cache-directory.ts";

let root: string;
let cache: string;

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), "rutile-cache-"));
  cache = join(root, "cache");
});
afterEach(() => fs.rmSync(root, { recursive: true }));

/** Every version of the library has the same times. */
function writeLibrary(source: string): void {
  fs.writeFileSync(join(root, "library.rb"), source);
  fs.utimesSync(join(root, "library.rb"), 1000, 1000);
}

function run(...switches: string[]): string {
  const env = { ...RUBY_ENVIRONMENT, RUTILE_CACHE: cache };
  const { stdout, stderr } = spawnSync(RUTILE, [...switches, "-r./library", "-e", ""], { cwd: root, env });
  return `${stderr.toString()}${stdout.toString()}`;
}

function entries(): string[] {
  return fs.readdirSync(cache).map((name) => join(cache, name));
}

function inodes(): number[] {
  return entries().map((path) => fs.statSync(path).ino);
}

test("a second run compiles nothing, and behaves and warns as the first did", () => {
  writeLibrary(`Object.class_eval "def made = 'é'"; def unused; x = 1; end; p made, 2**70, /é/, __FILE__.size > 0`);
  const first = run("-w");
  expect(first).toMatch(/unused variable - x\n"é"\n1180591620717411303424\n\/é\/\ntrue\n$/);
  const written = inodes();
  expect(written).toHaveLength(2);
  expect(run("-w")).toBe(first);
  expect(inodes()).toEqual(written);
});

test("an edit that keeps the size and the times is seen, and so are other options", () => {
  writeLibrary("p 1, ''.frozen?");
  expect(run()).toBe("1\nfalse\n");
  writeLibrary("p 2, ''.frozen?");
  expect(run()).toBe("2\nfalse\n");
  expect(run("--enable=frozen-string-literal")).toBe("2\ntrue\n");
});

test("an eval that defines no method is not stored", () => {
  writeLibrary("p eval('40 + 2')");
  expect(run()).toBe("42\n");
  expect(entries()).toHaveLength(1);
});

test("a directory that others can write to, or that cannot be made, is not used", () => {
  writeLibrary("p 1");
  fs.mkdirSync(cache);
  fs.chmodSync(cache, 0o777);
  expect(run()).toBe("1\n");
  expect(entries()).toEqual([]);
  cache = join(root, "library.rb/cache");
  expect(run()).toBe("1\n");
});

test("a damaged entry, or another build's, is a miss", () => {
  fs.mkdirSync(cache);
  const directory = new CacheDirectory(cache, "one");
  directory.write("key", [Buffer.from("value")]);
  expect(directory.read("key")?.toString()).toBe("value");
  expect(new CacheDirectory(cache, "two").read("key")).toBeNull();
  const [path] = entries();
  const intact = fs.readFileSync(path);
  for (let index = 0; index < intact.length; index++) {
    for (const damaged of [intact.subarray(0, index), intact.with(index, intact[index] ^ 1)]) {
      fs.writeFileSync(path, damaged);
      expect(directory.read("key")).toBeNull();
    }
  }
});

test("trimming keeps to the limit, and removes only entries", () => {
  fs.mkdirSync(cache);
  fs.writeFileSync(join(cache, "notes.txt"), "");
  const directory = new CacheDirectory(cache, "one", 100_000);
  for (let index = 0; index < 50; index++) directory.write(`${index}`, [Buffer.alloc(5000)]);
  directory.trim();
  expect(entries()).toContain(join(cache, "notes.txt"));
  expect(entries().length).toBeGreaterThan(1);
  expect(entries().reduce((sum, path) => sum + fs.statSync(path).size, 0)).toBeLessThan(100_000);
});
