import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { RUBY_ENVIRONMENT, RUTILE } from "../scripts/paths.ts";
import { type Finished, run } from "../scripts/subprocess.ts";

const cwd = mkdtempSync(join(tmpdir(), "rutile-command-"));
afterAll(() => rmSync(cwd, { recursive: true }));

/** Runs a shell command in which `rutile` is the built one, `t.rb` holds the source and `in` has two lines. */
function shell(command: string, source: string = ""): Promise<Finished> {
  writeFileSync(join(cwd, "t.rb"), source);
  writeFileSync(join(cwd, "in"), "a b\nc d\n");
  const script = `rutile() { "$RUTILE" "$@"; }; ${command}`;
  return run(["sh", "-c", script], { cwd, timeoutSeconds: 60, env: { RUTILE } });
}

describe("switches", () => {
  test.for([
    [`rutile -e 'p ARGV' -e 'p $0' a -b`, '["a", "-b"]\n"-e"\n'],
    [`printf 'p ARGV, DATA.read\\n__END__\\nx' | rutile - a`, '["a"]\n"x"\n'],
    [`rutile -I. -rt -e 'p LOADED'`, "1\n"],
    [`rutile -c t.rb`, "Syntax OK\n"],
    [`rutile -lane 'print $F[1], $.' in`, "b1\nd2\n"],
    [`rutile -pe 'gsub(/a/) { $& * 2 }' < in`, "aa b\nc d\n"],
    [`rutile -ne 'BEGIN { n = 0 }; n += 1; END { p n }' in in`, "4\n"],
    [`rutile -i.bak -pe '$_.upcase!' in; cat in in.bak`, "A B\nC D\na b\nc d\n"],
    [`rutile -s -e 'p $a, $b_c' -- -a -b-c=1`, 'true\n"1"\n'],
    [`printf 'junk\\n#!ruby -l\\nprint __LINE__' | rutile -x`, "3\n"],
    [`RUBYOPT='-w --enable=frozen-string-literal' rutile --yjit -e 'p $VERBOSE, "".frozen?'`, "true\ntrue\n"],
    [`rutile -Eeuc-jp:utf-8 -e 'puts Encoding.default_external, Encoding.default_internal'`, "EUC-JP\nUTF-8\n"],
    [`rutile -e 'puts 1; warn 2; system "echo 3"; print 4; exit! 0' 2>&1`, "1\n2\n3\n4"],
    [`rutile -e 'print "x" * 3_000_000' | (sleep 0.2; wc -c) | tr -d ' '`, "3000000\n"],
  ])("%s", async ([command, stdout]) => {
    expect(await shell(command, "LOADED = 1")).toMatchObject({ stdout, stderr: "", status: 0 });
  });

  test.for([
    ["rutile -Z", "rutile: invalid option -Z  (-h will show valid options) (RuntimeError)\n"],
    ["rutile -e", "rutile: no code specified for -e (RuntimeError)\n"],
    ["rutile nope.rb", "rutile: No such file or directory -- nope.rb (LoadError)\n"],
    ["RUBYOPT=-e1 rutile t.rb", "rutile: invalid switch in RUBYOPT: -e (RuntimeError)\n"],
  ])("%s fails", async ([command, stderr]) => {
    expect(await shell(command)).toMatchObject({ stdout: "", stderr, status: 1 });
  });
});

describe("endings", () => {
  test.for<[string, number, string | RegExp]>([
    ['def f = raise("boom")\nf', 1, "t.rb:1:in 'Object#f': boom (RuntimeError)\n\tfrom t.rb:2:in '<main>'\n"],
    ["at_exit { warn 2 }\nbegin; exit 3; ensure; warn 1; end", 3, "1\n2\n"],
    ['at_exit { warn 2 }\nabort "bye"', 1, "bye\n2\n"],
    ['"a".upcsae', 1, /\(NoMethodError\)\n\n"a"\.upcsae\n {3}\^{7}\nDid you mean\? {2}upcase\n$/],
    ["foo = 1; puts fooo", 1, /\^{4}\nDid you mean\? {2}foo\n$/],
    ["puts 1\nfoo(1, ))", 1, /^t\.rb: --> t\.rb\n[^]*t\.rb:2: syntax errors found \(SyntaxError\)/],
    ["#!/bin/sh\nputs 1", 1, "t.rb: no Ruby script found in input (LoadError)\n"],
  ])("%s", async ([source, status, stderr]) => {
    const expected = typeof stderr === "string" ? stderr : (expect.stringMatching(stderr) as string);
    expect(await shell("rutile t.rb", source)).toMatchObject({ stdout: "", stderr: expected, status });
  });

  test("a reader that goes away ends the program quietly", async () => {
    const source = 'at_exit { File.write("in", "ran") }\nloop { puts 1 }';
    expect(await shell("(rutile t.rb; echo $? >&2) | head -1", source)).toMatchObject({
      stdout: "1\n",
      stderr: "141\n",
    });
    expect(readFileSync(join(cwd, "in"), "utf8")).toBe("ran");
  });

  test.for([
    ["SIGINT", "loop {}", "Interrupt"],
    ["SIGINT", "gets", "Interrupt"],
    ["SIGTERM", "sleep", "SignalException"],
  ] as const)("%s during %s runs at_exit and then kills", async ([signal, code, className]) => {
    const source = `at_exit { print $!.class }; puts "ready"; $stdout.flush; ${code}`;
    const child = spawn(RUTILE, ["-e", source], { env: RUBY_ENVIRONMENT, timeout: 60_000, killSignal: "SIGKILL" });
    let stdout = "";
    child.stdout.on("data", (data: Buffer) => (stdout += data.toString())).once("data", () => child.kill(signal));
    const ending = await new Promise((resolve) => child.on("close", (_, killer) => resolve(killer)));
    expect([ending, stdout]).toEqual([signal, `ready\n${className}`]);
  });
});
