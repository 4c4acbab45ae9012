import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder } from "../../scripts/paths.ts";
import { Sequence } from "../../src/bytecode/sequence.ts";
import { verify } from "../../src/bytecode/tools/verifier.ts";
import { compile, type CompileOptions, type CompileResult } from "../../src/compiler/compile.ts";
import { compilePrelude } from "../../src/compiler/prelude.ts";
import { standardLibraryDirectory } from "../../src/host/assets.ts";

function compileText(source: string | Buffer, options: Partial<CompileOptions> = {}): CompileResult {
  return compile(Buffer.from(source), { kind: "top", path: "t.rb", realPath: null, ...options });
}

function sequenceOf(source: string | Buffer, options?: Partial<CompileOptions>): Sequence {
  const result = compileText(source, options);
  if ("error" in result) throw new Error(result.error.message);
  if (options?.kind !== "eval") verify(result.bytecode);
  return new Sequence(result.bytecode);
}

function opcodes(source: string): string[] {
  return sequenceOf(source).instructions.map(({ op }) => op);
}

test("the whole standard library compiles to code that verifies", () => {
  const files = filesUnder(standardLibraryDirectory(), ".rb");
  expect(files.length).toBeGreaterThan(500);
  for (const file of files) sequenceOf(readFileSync(join(standardLibraryDirectory(), file)), { path: file });
});

test("the verifier rejects paths that disagree about the stack", () => {
  const { bytecode } = sequenceOf("p(a ? b : c)");
  const instructions = bytecode.instructions.map((each) =>
    each.op === "jump" ? { op: "dup" as const, line: 1 } : each,
  );
  expect(() => verify({ ...bytecode, instructions })).toThrow(/is reached with a stack of/);
});

test("a parallel assignment allocates nothing", () => {
  expect(opcodes("a, b = 1, 2; a, b = b, a; a")).not.toContain("newarray");
});

test("a loop tests at the top and has one backward jump", () => {
  const { instructions } = sequenceOf("i = 0; while i < 9; i += 1; next if i == 2; p i; end");
  expect(instructions.filter((each, position) => "target" in each && each.target <= position)).toHaveLength(1);
});

test("literals keep their bytes and all their digits", () => {
  const [{ values }] = sequenceOf('[2147483648, -9007199254740993, :"\\uFEFFa"]').instructions as unknown as [
    { values: [] },
  ];
  expect(values).toEqual([
    2147483648,
    { kind: "bignum", digits: "-9007199254740993" },
    { kind: "symbol", name: "\uFEFFa" },
  ]);
});

test("an eval finds the locals of enclosing scopes", () => {
  const { instructions } = sequenceOf("é", { kind: "eval", scopes: [["%0", "é"], ["b"]] });
  expect(instructions[0]).toMatchObject({ op: "getlocal", index: 1, level: 2 });
});

test("a syntax error shows the source as CRuby does", () => {
  const message = "t.rb:2: syntax error found\n  1 | a = 1\n> 2 | break\n    | ^~~~~ Invalid break\n  3 | a\n";
  expect(compileText("a = 1\nbreak\na\n")).toEqual({ error: { className: "SyntaxError", message } });
});

test("nesting too deep is an error that leaves the parser usable", () => {
  expect(compileText("[".repeat(100_000) + "]".repeat(100_000))).toHaveProperty("error");
  expect(opcodes("[".repeat(300) + "]".repeat(300))).toHaveLength(301);
});

test("a long chain of operators compiles", () => {
  expect(opcodes(Array(3000).fill("1").join(" + "))).toHaveLength(6000);
});

test("the prelude may only declare", () => {
  expect(() => compilePrelude(Buffer.from("class A\n  X = 1\nend"), "a.rb")).toThrow(/^a\.rb:2: /);
});
