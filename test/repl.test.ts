import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { RUBY_ENVIRONMENT, RUTILE } from "../scripts/paths.ts";

const [CTRL_C, CTRL_D, UP] = ["\x03", "\x04", "\x1b[A"];
const directory = mkdtempSync(join(tmpdir(), "rutile-repl-"));
afterAll(() => rmSync(directory, { recursive: true }));

/** The command on a pseudo-terminal, which util-linux's `script` provides. */
class Terminal {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<unknown[]>;
  private output: string = "";

  constructor(history: string, args: string = "") {
    const env = { ...RUBY_ENVIRONMENT, SHELL: "/bin/sh", TERM: "xterm", RUTILE, RUTILE_HISTORY: history };
    const command = `stty cols 80; exec "$RUTILE" ${args}`;
    this.child = spawn("script", ["-qefc", command, "/dev/null"], { cwd: directory, env });
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => (this.output += text));
    this.closed = once(this.child, "close");
    onTestFinished(() => void this.child.kill("SIGKILL"));
  }

  /** Waits for the output since these keys to match. */
  async type(keys: string, expected: RegExp): Promise<void> {
    this.output = "";
    this.child.stdin.write(keys);
    const shown = (): string => stripVTControlCharacters(this.output).replaceAll("\r", "");
    await vi.waitFor(() => expect(shown()).toMatch(expected), { timeout: 30_000, interval: 5 });
  }

  async statusAfter(keys: string): Promise<unknown> {
    this.child.stdin.write(keys);
    return (await this.closed)[0];
  }
}

async function start(history: string = ""): Promise<Terminal> {
  const terminal = new Terminal(history);
  await terminal.type("", />> $/);
  return terminal;
}

test("input goes on until it is complete, and errors end nothing", async () => {
  const repl = await start();
  await repl.type("def half(n)\r", /\.\. $/);
  await repl.type("\t10 /\r n\rend\r", /=> :half\n>> $/);
  await repl.type('é = <<A + "ü"\r#{half(2)}\rA\r', /=> "5\\nü"\n>> $/);
  await repl.type("_.size + é.size\r", /=> 6\n>> $/);
  await repl.type("half(0)\r", /\(repl\):2:in 'Integer#\/': divided by 0 [^]*\(repl\):9:in '<main>'\n>> $/);
  await repl.type("1 + )\r", /syntax errors? found[^]*>> $/);
  await repl.type("BasicObject.new\r", /=> #<BasicObject:0x\w+>\n>> $/);
  await repl.type("Queue.new.pop\r", /Deadlock[^]*>> $/);
  await repl.type("puts :name?; gets\r", /\nname\?\n$/);
  await repl.type("typed\r", /=> "typed\\n"\n>> $/);
  expect(await repl.statusAfter("exit 3\r")).toBe(3);
});

test("threads run at the prompt, and Ctrl-C stops only the input or the evaluation", async () => {
  const repl = await start();
  await repl.type("main = Thread.main; busy = Thread.new { loop {} };\r", /;\n>> $/);
  await repl.type("Thread.new { Thread.pass until main.stop?; puts :ran.upcase };\r", />> RAN\n$/);
  await repl.type("[1,\r", /\.\. $/);
  await repl.type(`2${CTRL_C}`, /\^C\n>> $/);
  for (const forever of ["loop {}", "sleep"]) {
    await repl.type(`begin; puts :go.upcase; ${forever}; ensure; cleaned = true; end\r`, /GO\n$/);
    await repl.type(CTRL_C, /Interrupt\n>> $/);
  }
  await repl.type("[cleaned, busy.alive?]\r", /=> \[true, true\]\n>> $/);
  expect(await repl.statusAfter(CTRL_D)).toBe(0);
});

test("Tab completes names", async () => {
  const repl = await start();
  await repl.type("numbers = [3, 4]\r", /=> .*\n>> $/);
  await repl.type("numb\t", /numbers$/);
  await repl.type(".minmax_\t", /minmax_by$/);
  await repl.type(" { it } + [File::SEPAR\t", /SEPARATOR$/);
  await repl.type(', "a".swapc\t', /swapcase$/);
  await repl.type("\t", /swapcase +swapcase!/);
  await repl.type("]\r", /=> \[3, 4, "\/", "A"\]\n>> $/);
});

test("history comes back in the next session", async () => {
  const first = await start("history");
  await first.type("6 * 7\r", /=> 42\n>> $/);
  await first.type(`${UP}0\r`, /=> 420\n>> $/);
  await first.statusAfter(CTRL_D);
  const path = join(directory, "history");
  expect([readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual(["6 * 7\n6 * 70\n", 0o600]);
  await (await start("history")).type(`${UP}${UP}\r`, /=> 42\n>> $/);
});

test("a closed input ends the session", async () => {
  expect(await (await start()).statusAfter("STDIN.close\r")).toBe(0);
});

test("a dash reads the terminal as a script", async () => {
  await new Terminal("", "-").type(`puts 6 * 7\r${CTRL_D}`, /^[^>]*\n42\n$/);
});
