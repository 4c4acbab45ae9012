import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "vitest";
import { RUTILE } from "../scripts/paths.ts";
import { run } from "../scripts/subprocess.ts";

// What CRuby does not do, and so has no expected output under test/ruby.

function rutile(program: string, ...nodeOptions: string[]): ReturnType<typeof run> {
  const command = [process.execPath, ...nodeOptions, RUTILE, "-W:no-experimental", "--ractor-workers=2", "-e", program];
  return run(command, { timeoutSeconds: 150 });
}

test.concurrent("Ractor.yield and Ractor#take meet, also in select", async ({ expect }) => {
  const { stdout } = await rutile(`
    counter = Ractor.new { 2.times { Ractor.yield it }; :done }
    p Array.new(3) { counter.take }, (counter.take rescue $!.class)
    pipe = Ractor.new { loop { Ractor.yield Ractor.receive } }
    doublers = Array.new(3) { Ractor.new(pipe) { |jobs| loop { Ractor.yield jobs.take * 2 } } }
    6.times { pipe << it }
    p Array.new(6) { Ractor.select(*doublers).last }.sort`);
  expect(stdout).toBe("[0, 1, :done]\nRactor::ClosedError\n[0, 2, 4, 6, 8, 10]\n");
});

test.concurrent("Ractors that all wait for one another are named", async ({ expect }) => {
  const { stderr, status } = await rutile(`
    listener = Ractor.new(name: "listener") { Ractor.receive }
    Ractor.new(listener, name: "joiner") { it.join }.join`);
  expect(stderr).toMatch(/Deadlock\?[^]*#2 listener[^]*#3 joiner/);
  expect(status).toBe(1);
});

test.concurrent("a Ractor that fills its worker's heap fails alone", async ({ expect }) => {
  const program = `
    bystanders = Array.new(2) { Ractor.new { Ractor.receive } }
    hoarder = Ractor.new { kept = []; loop { kept << Array.new(1000) } }
    p((hoarder.value rescue [$!.class, $!.cause.class]), bystanders.map { it.send(1).value })`;
  const { stdout } = await rutile(program, "--max-old-space-size=200");
  expect(stdout).toBe("[Ractor::RemoteError, NoMemoryError]\n[1, 1]\n");
});

test.concurrent(
  "a worker that dies fails its own Ractors and is replaced, and their children go on",
  async ({ expect }) => {
    const program = `
    parent = Ractor.new { Ractor.main << Ractor.new { Ractor.receive }; Ractor.receive }
    child = Ractor.receive
    ends = Ractor::Port.new
    [parent, child].each { it.monitor(ends) }
    ENV["END_FIRST_WORKER"] = "1"
    p ends.receive, (parent.value rescue [$!.class, $!.cause.message[/worker died/]]), (parent << 1 rescue $!.class)
    p child.send([1]).value, ends.receive, Array.new(4) { Ractor.new { 2 } }.map(&:value), Ractor.count`;
    const { stdout } = await rutile(program, "--require", join(import.meta.dirname, "end-first-worker.cjs"));
    expect(stdout.split("\n")).toEqual([
      ":aborted",
      '[Ractor::RemoteError, "worker died"]',
      "Ractor::ClosedError",
      "[1]",
      ":exited",
      "[2, 2, 2, 2]",
      "1",
      "",
    ]);
  },
);

test.concurrent("lines stay whole and in causal order behind a slow reader", async ({ expect }) => {
  const program = `
    turns = Ractor::Port.new
    partner = Ractor.new(turns) { |turns| while (n = Ractor.receive) do puts "#{n + 1} #{"x" * 200}"; turns << n end }
    1000.times { puts "#{it * 2} #{"x" * 200}"; partner << it * 2; turns.receive }`;
  const { stdout } = await rutile(`
    lines = IO.popen([${JSON.stringify(RUTILE)}, "-W0", "-e", <<~'RUBY']) { sleep 1; it.readlines }
      ${program}
    RUBY
    p lines == Array.new(2000) { "#{it} #{"x" * 200}\\n" }`);
  expect(stdout).toBe("true\n");
});

test.concurrent("a deadlock names the Ractors that workers made", async ({ expect }) => {
  const { stderr } = await rutile(`Ractor.new { Ractor.new(name: "nested") { Ractor.receive }.join }.join`);
  expect(stderr).toMatch(/#1 blocking[^]*#2 -e:1 blocking[^]*#3 nested/);
});

test.concurrent(
  "at exit the other Ractors run their ensure clauses and write out their files",
  async ({ expect, onTestFinished }) => {
    const path = join(mkdtempSync(join(tmpdir(), "rutile-")), "log");
    onTestFinished(() => rmSync(dirname(path), { recursive: true }));
    const { stdout } = await rutile(`
    Ractor.new { file = File.open(${JSON.stringify(path)}, "w"); file.puts "buffered"; Ractor.main << 1; sleep }
    Ractor.new { begin; Ractor.main << 2; loop {}; ensure; puts "ensured"; end }
    2.times { Ractor.receive }`);
    expect([stdout, readFileSync(path, "utf8")]).toEqual(["ensured\n", "buffered\n"]);
  },
);

test.concurrent("exit! in a Ractor ends the process", async ({ expect }) => {
  expect(await rutile(`Ractor.new { puts 1; exit! 4 }; sleep`)).toMatchObject({ stdout: "1\n", status: 4 });
});

test.concurrent(
  "Ractors from a block that has been brief still all start, and get their messages",
  async ({ expect }) => {
    const { stdout } = await rutile(`
    def start(job) = Ractor.new(job) { |job| job == :spin ? loop {} : job == :listen ? Ractor.receive : job }
    p Array.new(3) { |round|
      3000.times { start(it).join }
      start(:spin) if round == 0
      listeners = Array.new(4) { start(:listen) }
      quick = Array.new(4) { start(it) }
      listeners.map { it.send(1).value } + quick.map(&:value)
    }.uniq, Ractor.count`);
    expect(stdout).toBe("[[1, 1, 1, 1, 0, 1, 2, 3]]\n2\n");
  },
);

test.concurrent("a Ractor that has ended can be joined from anywhere, and its value taken once", async ({ expect }) => {
  const { stdout } = await rutile(`
    def elsewhere(ractor, verb) = Ractor.new(ractor, verb) { |other, verb| other.public_send(verb).class rescue $!.class }.value
    Thread.report_on_exception = false
    [Ractor.new { nil }, Ractor.new { [] }, Ractor.new { raise }].each do |ractor|
      p %i[join value value join].map { elsewhere(ractor, it) }
    end`);
  expect(stdout.split("\n")).toEqual([
    "[Ractor, NilClass, Ractor::Error, Ractor]",
    "[Ractor, Array, Ractor::Error, Ractor]",
    "[Ractor::RemoteError, Ractor::RemoteError, Ractor::Error, Ractor::RemoteError]",
    "",
  ]);
});

test.concurrent("the copy of a Hash that compares by identity finds its keys", async ({ expect }) => {
  const { stdout } = await rutile(`
    p Ractor.new({}.compare_by_identity.tap { it[[]] = 1 }) { |hash| hash[hash.keys.first] }.value`);
  expect(stdout).toBe("1\n");
});

test.concurrent("shareable messages that each hold a part of the last are collected", async ({ expect }) => {
  const program = `
    sink = Ractor.new { loop { Ractor.main << :ready if Ractor.receive == :pause } }
    last = nil
    60.times do
      1000.times { |n| sink << [last, last = "#{n}#{"." * 1500}".freeze].freeze }
      sink << :pause
      Ractor.receive
    end
    p last.size`;
  const { stdout } = await rutile(program, "--max-old-space-size=80");
  expect(stdout).toBe("1503\n");
});
