import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import {
  DamagedBinary,
  InvalidBytecode,
  ListingError,
  assemble,
  fromBinary,
} from "../../src/bytecode/tools/bytecode-tools.ts";
import type { Runtime } from "../../src/bytecode/tools/runtime.ts";
import { compile } from "../../src/compiler/compile.ts";
import { FIXTURES, fixture } from "./support.ts";

// Set ROUNDS to damage more copies.
const ROUNDS = Number(process.env.ROUNDS ?? 150);
const HEADER_BYTES = 20;
const BINARY = readFileSync(join(FIXTURES, "features-version-1.bin"));
const runtime: Runtime = {
  inspect: String,
  hasEncoding: () => true,
  hasClass: () => true,
  checksum: (bytes) => crc32(bytes),
};

/** Gives numbers below a bound, the same ones for each seed. */
function randomOf(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => ((state = (Math.imul(state, 1103515245) + 12345) >>> 0) >>> 8) % bound;
}

/** Drops a token, or puts another of the text's tokens in its place. */
function damage(tokens: readonly string[], seed: number): string {
  const random = randomOf(seed);
  const position = random(tokens.length);
  const isNumber = /^\d+$/.test(tokens[position]);
  const other = isNumber ? String(random(4) === 0 ? 2 ** random(34) : random(40)) : tokens[random(tokens.length)];
  return tokens.with(position, random(5) === 0 ? "" : other).join("");
}

/** How many of the damaged copies `load` refuses. Any other error fails the test. */
function refusals(text: string, load: (damaged: string) => void, isRefusal: (thrown: unknown) => boolean): number {
  const tokens = text.match(/\w+|\W/g)!.filter((token, index, all) => token !== " " || all[index - 1] !== " ");
  let count = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    try {
      load(damage(tokens, seed));
    } catch (thrown) {
      if (!isRefusal(thrown)) throw new Error(`seed ${seed}`, { cause: thrown });
      count++;
    }
  }
  return count;
}

test("a damaged listing is accepted, or refused with a line", () => {
  const original = compile(Buffer.from(fixture("features.rb")), { kind: "main", path: "features.rb", realPath: null });
  const source = {
    path: "l.txt",
    realPathOf: () => null,
    compile: () => ("error" in original ? null : original.bytecode),
  };
  const load = (text: string): void => void assemble({ ...source, text }, runtime);
  const count = refusals(
    fixture("features.cruby"),
    load,
    (thrown) => thrown instanceof ListingError && thrown.line > 0,
  );
  expect(count).toBeGreaterThan(ROUNDS / 2);
  expect(count).toBeLessThan(ROUNDS);
});

test("a damaged binary is accepted or refused, even with a right checksum", () => {
  const load = (text: string): void => {
    const [header, payload] = [Buffer.from(BINARY.subarray(0, HEADER_BYTES)), Buffer.from(text)];
    header.writeUInt32LE(payload.length, 12);
    header.writeUInt32LE(crc32(payload), 16);
    fromBinary(Buffer.concat([header, payload]), runtime);
  };
  const isRefusal = (thrown: unknown): boolean => thrown instanceof DamagedBinary || thrown instanceof InvalidBytecode;
  const count = refusals(BINARY.subarray(HEADER_BYTES).toString(), load, isRefusal);
  expect(count).toBeGreaterThan(ROUNDS / 2);
  expect(count).toBeLessThan(ROUNDS);
});

test.for([
  [(binary: Buffer): Buffer => binary.subarray(0, 100), "it is cut short"],
  [(binary: Buffer): Buffer => binary.fill("x", 100, 101), "its checksum is wrong"],
  [(binary: Buffer): Buffer => binary.fill(9, 8, 9), "it has format version 9"],
  [(binary: Buffer): Buffer => binary.fill("YARB", 0, 4), "it was not made by rutile's to_binary"],
] as const)("a binary says what is wrong with it: %#", ([change, message]) => {
  expect(() => fromBinary(change(Buffer.from(BINARY)), runtime)).toThrow(message);
});
