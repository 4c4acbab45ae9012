import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { copyFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { ROOT } from "../scripts/paths.ts";
import { Ruby, RubyError, RubyObject, type RubyOptions } from "../src/index.ts";

const shared = new Ruby();
afterAll(() => shared.close());

function start(options?: RubyOptions): Ruby {
  const ruby = new Ruby(options);
  onTestFinished(() => ruby.terminate());
  return ruby;
}

function temporaryDirectory(): string {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "rutile-")));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

/** A promise that Ruby can resolve, by calling `reached`. */
function milestone(): { reached: () => void; promise: Promise<void> } {
  let reached!: () => void;
  const promise = new Promise<void>((resolve) => (reached = resolve));
  return { reached, promise };
}

describe("values", () => {
  test("evaluate gives plain copies, and variables last between calls", async () => {
    await shared.evaluate("big = 2**70");
    expect(await shared.evaluate('[big, 1.5, :a, "é", "b".b, { nil => 1..2 }]')).toEqual([
      2n ** 70n,
      1.5,
      "a",
      "é",
      "b",
      new Map([[null, "1..2"]]),
    ]);
    expect(await shared.evaluate("__FILE__", "named.rb")).toBe("named.rb");
  });

  test("JavaScript's become Ruby's", async () => {
    const value = [
      undefined,
      1,
      -0,
      2 ** 53,
      5n,
      -(2n ** 64n),
      "é",
      Buffer.from([255]),
      Symbol("s"),
      { a: new Set([1]) },
    ];
    expect(await shared.run("value.inspect", { locals: { value } })).toBe(
      '[nil, 1, -0.0, 9.007199254740992e+15, 5, -18446744073709551616, "é", "\\xFF", :s, {a: Set[1]}]',
    );
  });

  test.each([
    [null, true, 2 ** 53 - 1, 2n ** 53n, NaN, "\ufeff😀", new Uint8Array([0, 200]), new Uint8Array()],
    [new Date(-1001), new Date(1700000000123), new Set([[1], "a"]), new Map([[[1], new Map()]])],
  ])("a round trip changes nothing", async (...value) => {
    expect(await shared.run("value", { locals: { value } })).toEqual(value);
  });

  test("cycles and shared parts survive both ways", async () => {
    const value: unknown[] = [[]];
    value.push(value, value[0]);
    const copy = await shared.run<unknown[]>("value << value[1].equal?(value)", { locals: { value } });
    expect([copy[1] === copy, copy[2] === copy[0], copy[3]]).toEqual([true, true, true]);
  });

  test("nesting has a limit", async () => {
    const nested = (depth: number): unknown[] => (depth === 0 ? [] : [nested(depth - 1)]);
    expect(await shared.run("value", { locals: { value: nested(490) } })).toEqual(nested(490));
    await expect(shared.call("p", nested(600))).rejects.toThrow(RangeError);
    await expect(shared.run("600.times.reduce([]) { [it] }")).rejects.toMatchObject({ rubyClass: "ArgumentError" });
  });

  test("locals hide the top level's, and must have variables' names", async () => {
    await shared.run("name = 1");
    expect(await shared.run("name += 1", { locals: { name: 5 } })).toBe(6);
    expect(await shared.run("name")).toBe(1);
    await expect(shared.run("1", { locals: { "a = exit": 1 } })).rejects.toMatchObject({ rubyClass: "NameError" });
  });

  test("other objects are handles", async () => {
    const list = await shared.run<RubyObject>("[3, 1]", { reference: true });
    await list.call("push", 2);
    expect(await list.invoke("sort_by", { block: (n: number) => -n })).toEqual([3, 2, 1]);
    const range = await shared.run<RubyObject>("1..7");
    expect([range instanceof RubyObject, range.rubyClass]).toEqual([true, "Range"]);
    expect(await shared.invoke("Integer", { args: [range], keywords: { exception: false } })).toBe(null);
    await expect(range.call("puts")).rejects.toMatchObject({ rubyClass: "NoMethodError" });
    await expect(start().call("p", range)).rejects.toThrow("another Ruby");

    const double = await shared.run<(n: number) => Promise<number>>("->(n) { n * 2 }");
    expect(await double(4)).toBe(8);
    const url = new URL("file:///a");
    const result = await shared.run<unknown[]>("[url, url[:pathname], url.call(:toJSON)]", { locals: { url } });
    expect([result[0] === url, ...result.slice(1)]).toEqual([true, "/a", "file:///a"]);
  });
});

describe("errors", () => {
  test("Ruby's arrive with their class, backtrace and cause", async () => {
    const code = "def fails\n  1 / 0\nrescue\n  raise KeyError.new('no', key: :k)\nend\nfails";
    const error = (await shared.run(code, { path: "app.rb" }).catch((thrown: unknown) => thrown)) as RubyError;
    expect(error).toBeInstanceOf(RubyError);
    expect([error.rubyClass, error.message, error.backtrace[0]]).toEqual([
      "KeyError",
      "no",
      "app.rb:4:in 'Object#fails'",
    ]);
    expect((error.cause as RubyError).rubyClass).toBe("ZeroDivisionError");
    expect(error.report).toContain("no (KeyError)");
    expect(await error.exception!.call("key")).toBe("k");
    await expect(shared.run("def")).rejects.toMatchObject({ rubyClass: "SyntaxError" });
    await expect(shared.run("Queue.new.pop")).rejects.toMatchObject({ rubyClass: "fatal" });
  });

  test("JavaScript's can be rescued, and otherwise come back as the cause", async () => {
    const thrown = new RangeError("too far");
    await shared.define("explode", () => Promise.reject(thrown));
    expect(
      await shared.run("begin; explode; rescue => e; [e.class.name, e.name, e.message, e.backtrace[0]]; end"),
    ).toEqual(["Rutile::JavaScriptError", "RangeError", "too far", expect.stringMatching(/embedding.test.ts:\d+:in /)]);
    await expect(shared.call("explode").catch((error: Error) => error.cause)).resolves.toBe(thrown);
  });

  test("a Ruby exception passes through a callback as itself", async () => {
    await shared.define("reenter", (code: string) => shared.run(code));
    expect(await shared.run("begin; reenter('raise $e = IOError.new'); rescue IOError; $!.equal?($e); end")).toBe(true);
  });
});

describe("waiting", () => {
  test("a promise blocks only its thread", async () => {
    const { reached, promise } = milestone();
    const code = "t = Thread.new { promise.await; :done }; Thread.pass until t.stop?; reached.(); t.value";
    expect(await shared.run(code, { locals: { promise, reached } })).toBe("done");
  });

  test.each([
    ["the built-in scheduler", "require 'rutile/scheduler'; Rutile::Scheduler.new"],
    [
      "one written in Ruby",
      `Class.new do
        def initialize = (@ready, @blocked = Queue.new, 0)
        def fiber(&) = Fiber.new(&).tap(&:resume)
        def block(*) = (@blocked += 1; Fiber.yield; @blocked -= 1)
        def unblock(_, fiber) = @ready << fiber
        def close = (@ready.pop.resume while @blocked > 0)
        def io_wait(*) = raise
        def kernel_sleep(*) = raise
        def fiber_interrupt(*) = raise
      end.new`,
    ],
  ])("a promise blocks only its fiber under %s", async (_, scheduler) => {
    const { reached, promise } = milestone();
    const code = `log = []
      Thread.new do
        Fiber.set_scheduler((${scheduler}))
        Fiber.schedule { promise.await; log << :first }
        Fiber.schedule { log << :second; reached.() }
      end.join
      log`;
    expect(await shared.run(code, { locals: { promise, reached } })).toEqual(["second", "first"]);
  });

  test("evaluations take turns, and calls overlap", async () => {
    const abandon = "Thread.new { never.await }.tap { Thread.pass until it.stop? }.kill.join";
    await shared.run(abandon, { locals: { never: new Promise(() => {}) } });
    const [, seen] = await Promise.all([shared.run("sleep 0.01; $turn = 1"), shared.run("$turn")]);
    const queue = await shared.run<RubyObject>("Queue.new");
    const [popped] = await Promise.all([queue.call("pop"), queue.call("push", 2)]);
    expect([seen, popped]).toEqual([1, 2]);
  });

  test("a signal cancels a busy call through its ensure clauses, and no rescue stops that", async () => {
    const controller = new AbortController();
    const { signal } = controller;
    const code = "begin; started.(); loop {}; rescue Exception; retry; ensure; $cleaned = true; end";
    const busy = shared.run(code, {
      signal,
      locals: { started: () => void setTimeout(() => controller.abort("enough")) },
    });
    const queued = shared.run("$ran = true", { signal });
    await expect(Promise.allSettled([busy, queued])).resolves.toMatchObject([
      { reason: "enough" },
      { reason: "enough" },
    ]);
    await expect(shared.invoke("sleep", { signal })).rejects.toBe("enough");
    await expect(shared.invoke("sleep", { signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
    expect(await shared.run("[$cleaned, $ran, Thread.current.status]")).toEqual([true, null, "run"]);
  });
});

describe("the host", () => {
  test("output is captured in order, from children and Ractors too", async () => {
    const text = { out: "", err: "" };
    const ruby = start({
      stdout: (more) => (text.out += more),
      stderr: { write: (bytes) => (text.err += bytes.length) },
    });
    await ruby.run(`Warning[:experimental] = false
      at_exit { puts "last" }
      STDOUT.sync = true
      "é".each_byte { putc it }
      system "echo child"
      R = Ractor.new { puts Ractor.receive }
      $stderr.write "abc"`);
    await ruby.run("R.send('ractor').join; print 'x' * 400_000");
    expect(text).toEqual({ out: `échild\nractor\n${"x".repeat(400_000)}`, err: "3" });
    await ruby.close();
    expect(text.out.slice(-6)).toBe("xlast\n");
  });

  test("the environment, the directory and signals are the VM's own", async () => {
    const [cwd, before] = [temporaryDirectory(), process.cwd()];
    mkdirSync(join(cwd, "lib"));
    writeFileSync(join(cwd, "lib/greeting.rb"), "$greetings = $greetings.to_i + 1");
    const ruby = start({ cwd, env: { PATH: process.env.PATH, GIVEN: "1" }, loadPath: ["lib"] });
    expect(await ruby.require("greeting")).toBe(true);
    await ruby.run("ENV['GIVEN'] += '2'; Dir.chdir('lib'); File.symlink('greeting.rb', 'link.rb')");
    await ruby.load("link.rb");
    expect(await ruby.run("[$greetings, Dir.pwd, Dir['*'], `echo $GIVEN *`]")).toEqual([
      2,
      join(cwd, "lib"),
      ["greeting.rb", "link.rb"],
      "12 greeting.rb link.rb\n",
    ]);
    expect([process.cwd(), process.env.GIVEN, readlinkSync(join(cwd, "lib/link.rb"))]).toEqual([
      before,
      undefined,
      "greeting.rb",
    ]);
    expect(await shared.run("[$greetings, ENV['GIVEN'], Dir.pwd]")).toEqual([null, null, before]);
    await expect(ruby.run("Dir.chdir('link.rb')")).rejects.toMatchObject({ rubyClass: "Errno::ENOTDIR" });
    await expect(ruby.run("Process.kill(:TERM, $$); sleep")).rejects.toMatchObject({ rubyClass: "SignalException" });
    await expect(ruby.run("Process.kill(:WINCH, $$)")).rejects.toMatchObject({ rubyClass: "Errno::EPERM" });
  });

  test("exit ends a call, and exit! the VM, whose files are closed", async () => {
    const cwd = temporaryDirectory();
    const ruby = start({ cwd });
    await expect(ruby.run("exit 3")).rejects.toMatchObject({ rubyClass: "SystemExit", status: 3 });
    await expect(ruby.call("exit", 4)).rejects.toMatchObject({ status: 4 });
    await expect(ruby.run("$file = File.open('kept', 'w'); exit! 5")).rejects.toMatchObject({ status: 5 });
    await expect(ruby.run("1")).rejects.toThrow("closed");
    const targets = readdirSync("/proc/self/fd").map((fd) => {
      try {
        return readlinkSync(`/proc/self/fd/${fd}`);
      } catch {
        return null;
      }
    });
    expect([ruby.closed, targets.includes(join(cwd, "kept"))]).toEqual([true, false]);
  });

  test("running out of memory ends only the VM", async () => {
    const growing = start({ memoryLimit: 40 }).run("all = []; loop { all << [all.size] }");
    await expect(growing).rejects.toMatchObject({ rubyClass: "NoMemoryError" });
  });

  test("close ends the calls that are still running, and terminate whatever is", async () => {
    const [first, second] = [start(), start()];
    const { reached, promise } = milestone();
    const stuck = second.run("begin; reached.(); loop {}; ensure; loop {}; end", { locals: { reached } });
    const results = Promise.allSettled([first.call("sleep"), first.run("1"), stuck]);
    await Promise.all([first.close(), promise.then(() => second.terminate())]);
    const closed = { reason: { message: "this Ruby is closed" } };
    expect(await results).toMatchObject([closed, { value: 1 }, closed]);
  });
});

test("the manual's example passes the type checker, runs, and lets the process end", () => {
  const cwd = temporaryDirectory();
  const installed = join(cwd, "node_modules");
  const node = (...args: string[]): string => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", timeout: 120_000 });
    expect([status, stderr], stdout).toEqual([0, ""]);
    return stdout;
  };
  mkdirSync(installed);
  symlinkSync(ROOT, join(installed, "rutile"));
  symlinkSync(join(ROOT, "node_modules/@types"), join(installed, "@types"));
  copyFileSync(join(ROOT, "docs/examples/embedding.mts"), join(cwd, "example.mts"));
  const options = "--strict --module nodenext --target es2022 --types node --skipLibCheck".split(" ");
  node(join(ROOT, "node_modules/typescript/bin/tsc"), ...options, "example.mts");
  expect(node("example.mjs")).toBe(
    ["[ruby] 2 × tea", "[ruby] 1 × cake", "total 11.5", "KeyError: no price for caviar", "TimeoutError", ""].join("\n"),
  );
  const forgetful = 'import { Ruby } from "rutile"; await new Ruby().evaluate("Thread.new { loop {} }; puts 1")';
  expect(node("--input-type=module", "-e", forgetful)).toBe("1\n");
});
