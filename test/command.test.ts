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

describe("source files", () => {
  test.for([
    ["\ufeffp __ENCODING__", "#<Encoding:UTF-8>\n"],
    ['p "a\r\nb", <<E, DATA.read\r\nx\r\nE\r\n__END__\r\ny\r\n', '"a\\nb"\n"x\\n"\n"y\\r\\n"\n'],
    ["#!/usr/bin/ruby -w\np __LINE__, $VERBOSE", "2\ntrue\n"],
    ["p DATA.class, DATA.read\n__END__\n(((", 'File\n"((("\n'],
    ["p defined?(DATA)", "nil\n"],
    ['# encoding: iso-8859-1\nputs __ENCODING__, "".encoding', "ISO-8859-1\nISO-8859-1\n"],
    ["#!ruby\n# encoding: iso-8859-1\nputs __ENCODING__", "ISO-8859-1\n"],
    ["\n# encoding: iso-8859-1\nputs __ENCODING__", "UTF-8\n"],
  ])("%j", async ([source, stdout]) => {
    expect(await shell("rutile t.rb", source)).toMatchObject({ stdout, stderr: "", status: 0 });
  });

  test("an invalid byte is refused in a literal and accepted in a comment", async () => {
    expect(await shell(`printf 'p 1\\np "\\377"' > t.rb; rutile t.rb`)).toMatchObject({
      stdout: "",
      stderr: "t.rb: t.rb:2: syntax error found (SyntaxError)\nt.rb:2: invalid multibyte character 0xFF\n",
      status: 1,
    });
    expect(await shell(`printf '# \\377\\np 1' > t.rb; rutile t.rb`)).toMatchObject({ stdout: "1\n", status: 0 });
  });

  test("a non-ASCII name is shown as it is", async () => {
    const result = await shell("cp t.rb 'héllo 日本.rb'; rutile h*.rb", 'puts __FILE__, $0\nraise "é"');
    expect(result).toMatchObject({
      stdout: "héllo 日本.rb\nhéllo 日本.rb\n",
      stderr: "héllo 日本.rb:2:in '<main>': é (RuntimeError)\n",
    });
  });
});

const THREAD_ERROR = String.raw`t\.rb:1:in 'block in <main>': boom \(RuntimeError\)\n`;
const THREAD_REPORT = String.raw`#<Thread:0x\w+ t\.rb:1 run> terminated with exception \(report_on_exception is true\):\n${THREAD_ERROR}`;

describe("endings", () => {
  test.for<[string, number, string | RegExp]>([
    ['def f = raise("boom")\nf', 1, "t.rb:1:in 'Object#f': boom (RuntimeError)\n\tfrom t.rb:2:in '<main>'\n"],
    ["at_exit { warn 2 }\nbegin; exit 3; ensure; warn 1; end", 3, "1\n2\n"],
    ['at_exit { warn 2 }\nabort "bye"', 1, "bye\n2\n"],
    ['"a".upcsae', 1, /\(NoMethodError\)\n\n"a"\.upcsae\n {3}\^{7}\nDid you mean\? {2}upcase\n$/],
    ["foo = 1; puts fooo", 1, /\^{4}\nDid you mean\? {2}foo\n$/],
    ["puts 1\nfoo(1, ))", 1, /^t\.rb: --> t\.rb\n[^]*t\.rb:2: syntax errors found \(SyntaxError\)/],
    [
      'begin\n  raise IOError, "inner"\nrescue\n  raise "outer"\nend',
      1,
      "t.rb:4:in '<main>': outer (RuntimeError)\nt.rb:2:in '<main>': inner (IOError)\n",
    ],
    ['t = Thread.new { raise "boom" }\nThread.pass while t.alive?', 0, new RegExp(`^${THREAD_REPORT}$`)],
    ['Thread.report_on_exception = false\nt = Thread.new { raise "boom" }\nThread.pass while t.alive?', 0, ""],
    ['Thread.new { raise "boom" }.join', 1, new RegExp(`^${THREAD_REPORT}${THREAD_ERROR}$`)],
    [
      "Thread.new { Thread.stop }.join",
      1,
      /^t\.rb:1:in 'Thread#join': No live threads left\. Deadlock\? \(fatal\)\n2 threads, 2 sleeps current:0x\w+ main thread:0x\w+\n(\* #<Thread:.* sleep_forever>\n( {3}.*\n)+){2}\n\tfrom t\.rb:1:in '<main>'\n$/,
    ],
    [
      "def f = f\nf",
      1,
      /^t\.rb:1:in 'Object#f': stack level too deep \(SystemStackError\)\n(\tfrom .*\n){8}\t \.\.\. \d+ levels\.\.\.\n(\tfrom .*\n){4}$/,
    ],
    ["abort", 1, ""],
    [
      "# encoding: nope\nputs 1",
      1,
      /^t\.rb: t\.rb:1: unknown or invalid encoding in the magic comment \(ArgumentError\)\n> 1 \| # encoding: nope\n/,
    ],
    ["#!/usr/bin/ruby\r\n", 0, "t.rb:1: warning: shebang line ending with \\r may cause problems\n"],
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

  test("a broken pipe can be rescued", async () => {
    const source = "begin; loop { puts 1 }; rescue Errno::EPIPE; end";
    expect(await shell("(rutile t.rb; echo $? >&2) | head -1", source)).toMatchObject({ stdout: "1\n", stderr: "0\n" });
  });

  test.for([
    ["INT", "t.rb:2:in 'Kernel#sleep': Interrupt\n\tfrom t.rb:2:in '<main>'\n"],
    ["TERM", ""],
  ])("the report of SIG%s", async ([signal, stderr]) => {
    const source = `Thread.new { Thread.pass until Thread.main.stop?; system "kill -${signal} #$$" }\nbegin; sleep; ensure; print 1; end`;
    expect(await shell(`exec "$RUTILE" t.rb`, source)).toMatchObject({ stdout: "1", stderr });
  });

  test.for([
    ["SIGINT", "loop {}", "Interrupt"],
    ["SIGINT", "gets", "Interrupt"],
    ["SIGINT", "sleep", "Interrupt"],
    ["SIGINT", "('a' * 60).match?(/(a|aa)*(a*)*\\2\\1b/)", "Interrupt"],
    ["SIGINT", "[*1..20].permutation(&:size)", "Interrupt"],
    ["SIGINT", "require 'rutile/scheduler'; Fiber.schedule { sleep }; sleep", "Interrupt"],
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
