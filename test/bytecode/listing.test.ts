import { describe, expect, test } from "vitest";
import { assemble, fixture, rutile } from "./support.ts";

// The files that end in .cruby are CRuby 4.0.6's, from record.rb.

const EXPECTED = { status: 0, stdout: fixture("features.expected"), stderr: "" };

describe("--dump", () => {
  test("insns prints CRuby's listing of each snippet", async () => {
    const script = `puts File.foreach("snippets.txt", chomp: true).map {
      RubyVM::InstructionSequence.compile(it, "-e").disasm.gsub("<compiled>", "<main>")
    }.join("\\f\\n")`;
    const listings = (await rutile("-W0", "-e", script)).stdout.split("\f\n");
    // CRuby prints a keyword's address, and not its name. The other label moves the line number.
    const hide = (listing: string): string =>
      listing.replace(/kw:\[.*?\]/g, "kw:[]").replace(/(<main>.*?) *\( +1\)/g, "$1");
    const expected = fixture("snippets.cruby").split("\f\n");
    expect(expected.length).toBeGreaterThan(50);
    expect(listings.map(hide)).toEqual(expected.map(hide));
    expect((await rutile("--dump=insns", "-e", "def three = 1+2; three; three")).stdout).toBe(expected[0]);
  });

  test("parsetree prints CRuby's tree", async () => {
    expect((await rutile("--dump=parsetree", "tree.rb")).stdout).toBe(fixture("tree.cruby"));
  });
});

describe("rutile asm", () => {
  test.for(["--disable-jit", "--stress"])("runs CRuby's listing with %s", async (mode) => {
    expect(await rutile("asm", mode, "features.cruby")).toMatchObject(EXPECTED);
  });

  test.for(["nil", "true", "false"])("runs our own listing without its source, compiled with %s", async (option) => {
    const { stdout } = await rutile(
      "-e",
      `puts RubyVM::InstructionSequence.compile_file("features.rb", ${option}).disasm`,
    );
    expect(await assemble(`\uFEFF${stdout.replaceAll("\n", "\r\n")}`)).toMatchObject(EXPECTED);
  });

  test("says what CRuby's listing lacks when the source is gone", async () => {
    const { status, stderr } = await assemble(fixture("features.cruby"));
    expect(status).toBe(1);
    expect(stderr).toMatch(/l\.txt:\d+: the listing leaves out the default of unit: and features\.rb cannot be read/);
  });

  test("passes on arguments", async () => {
    const listing = "putself\nopt_getconstant_path <ic:0 ARGV>\nsend <calldata!mid:p, argc:1, FCALL>\nleave";
    expect((await assemble(listing, "a", "-b")).stdout).toBe('["a", "-b"]\n');
  });

  test.for([
    ["putnil\nfly\nleave", "2: unknown instruction 'fly'"],
    ["putobject 1\nopt_plus <calldata!mid:+, argc:1>\nleave", "2: opt_plus needs 2 on the stack, which has 1"],
    [
      "putnil\nbranchif end\nputnil\nend: putnil\nleave",
      "4: putnil is reached with a stack of 0 on one path and 1 on another",
    ],
    ["putnil", "1: putnil runs past the end, where `leave` is missing"],
    ["jump nowhere", "1: no instruction is at nowhere"],
    ["getlocal_WC_0 x\nleave", "1: the local table has no x"],
    ['putobject "open\nleave', "1: expected a closing quote, but found the end of the line"],
    ["definemethod :a, a\nputnil\nleave", "1: no body is called a"],
    ["putnil\nthrow 4", "2: throw has no retry entry in any catch table"],
    ["putobject 1\nintern\nleave", "2: intern needs an operand that is sure to be a String"],
    ["", "1: the listing is empty"],
  ])("refuses %j", async ([listing, message]) => {
    expect(await assemble(listing)).toMatchObject({ status: 1, stderr: `l.txt: l.txt:${message} (SyntaxError)\n` });
  });
});

test("a binary of format version 1 runs", async () => {
  const script = 'RubyVM::InstructionSequence.load_from_binary(File.binread("features-version-1.bin")).eval';
  expect(await rutile("-e", script)).toMatchObject(EXPECTED);
});
