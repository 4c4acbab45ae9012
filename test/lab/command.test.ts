import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readRecording } from "../../src/lab/format/read.ts";
import type { Recording } from "../../src/lab/format/recording.ts";
import { FIXTURE, cwd, profile, record } from "./support.ts";

const fixture = (): Recording => readRecording(readFileSync(FIXTURE, "utf8"));
const readJson = <T>(name: string): T => JSON.parse(readFileSync(join(cwd, name), "utf8")) as T;

describe("a report comes however the program ends", () => {
  test.for<[string, string, number | null]>([
    ["exit 3", "exit 3", 3],
    ["exit! 4", "exit 4", 4],
    ["raise 'boom'", "exit 1", 1],
    ["Thread.new { Thread.stop }.join", "exit 1", 1],
    ["Process.kill(:INT, $$); sleep", "SIGINT", null],
    ["Dir.chdir('/')", "exit 0", 0],
  ])("%s", async ([source, ending, status]) => {
    const finished = await record(`puts 1; ${source}`);
    expect(finished).toMatchObject({ stdout: "1\n", status, recording: { ending } });
    expect(finished.stderr).toContain("Profile of t.rb");
  });
});

test("the interpreter's switches and the script's arguments pass through", async () => {
  const finished = await profile("-I", "lib", "-q", "--env", "SIZE=2", "-e", "p ARGV, ENV['SIZE']", "a", "-o");
  expect(finished).toMatchObject({ stdout: '["a", "-o"]\n"2"\n', stderr: "", status: 0 });
});

test("several values give a table of runs", async () => {
  const { stdout, status } = await profile(
    "--quantum=10,50",
    "--env=N=1,2",
    "-e",
    "Rutile.span('x') { puts ENV['N'] }",
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^1\n2\n1\n2\n\nWhat if +Spans\/s.*\nquantum=10 N=1 .*\nquantum=10 N=2 .*\nquantum=50 N=1 .*\nquantum=50 N=2 .*\n$/,
  );
});

test.for([
  [[], "no script given (-h shows how to use it)"],
  [["-o", "x.txt", "t.rb"], "cannot tell a format from the name 'x.txt': give --format"],
  [["-o", "no/x.html", "t.rb"], "cannot write no/x.html: No such file or directory"],
  [["--policy", "fair", "t.rb"], "--policy takes one of cruby, io, boost, not 'fair'"],
  [["--interval", "0", "t.rb"], "--interval takes a number from 0.1 to 1000, not '0'"],
  [["none.json"], "cannot read none.json: No such file or directory"],
] as const)("%s is refused", async ([args, message]) => {
  expect(await profile(...args)).toMatchObject({ stdout: "", stderr: `rutile profile: ${message}\n`, status: 1 });
});

test("spans of fibers that overlap are asynchronous in Perfetto's format", async () => {
  const source = `fibers = %w[a b].map { |name| Fiber.new { Rutile.span(name) { sleep 0.001; Fiber.yield; sleep 0.001 } } }
    2.times { fibers.each(&:resume) }`;
  await profile("-o", "overlap.pftrace", "-e", source);
  const { traceEvents } = readJson<{ traceEvents: Record<"name" | "cat" | "ph", string>[] }>("overlap.pftrace");
  const spans = traceEvents.filter(({ cat }) => cat === "span");
  expect(spans.map(({ name, ph }) => `${name} ${ph}`)).toEqual(["a X", "b b", "b e"]);
});

describe("a recording of version 1", () => {
  test("has the same summary as ever", async () => {
    await expect((await profile(FIXTURE)).stdout).toMatchFileSnapshot("fixtures/version-1.txt");
  });

  test("can be compared", async () => {
    const faster = fixture();
    faster.duration_ms /= 2;
    writeFileSync(join(cwd, "faster.json"), JSON.stringify({ ...faster, from_a_later_release: true }));
    expect((await profile("--compare", FIXTURE, "faster.json")).stdout).toMatch(/Elapsed .* -50%\nRunning .* same\n/);
  });

  test("keeps every stall in both exports", async () => {
    await profile("-o", "a.perfetto.json", "-o", "a.firefox.json", FIXTURE);
    const stalled = fixture().threads.reduce((sum, thread) => sum + thread.stalled_ms, 0);
    const { traceEvents } = readJson<{ traceEvents: { name: string; dur: number }[] }>("a.perfetto.json");
    const traced = traceEvents.reduce((sum, { name, dur }) => sum + (name === "stalled" ? dur : 0), 0);
    expect(traced / 1000).toBeCloseTo(stalled, 1);
    type Thread = { stringArray: string[]; markers: Record<"name" | "startTime" | "endTime", number[]> };
    let marked = 0;
    for (const { stringArray, markers } of readJson<{ threads: Thread[] }>("a.firefox.json").threads) {
      markers.name.forEach((name, at) => {
        if (stringArray[name] === "Thread Stalled") marked += markers.endTime[at] - markers.startTime[at];
      });
    }
    expect(marked).toBeCloseTo(stalled, 1);
  });

  test.for<[string, (recording: Recording) => unknown]>([
    ["it has version 2, and this rutile reads up to version 1", (file) => (file.version = 2)],
    ["it is not a recording", (file) => (file.format = "other" as never)],
    ["threads[1].stalled_ms must be a number", (file) => (file.threads[1].stalled_ms = "1" as never)],
    [
      "threads[0].timeline.states.stack[2] must be an index of stacks",
      (file) => (file.threads[0].timeline.states.stack[2] = 1e6),
    ],
    ["threads[0].timeline.states must be columns of one length", (file) => file.threads[0].timeline.states.label.pop()],
    ["stacks must be a tree with parents before their children", (file) => (file.stacks.parent[0] = 0)],
  ])("is refused when damaged: %s", ([message, damage]) => {
    const recording = fixture();
    damage(recording);
    expect(() => readRecording(JSON.stringify(recording))).toThrow(message);
  });
});
