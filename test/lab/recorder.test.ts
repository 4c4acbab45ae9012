import { describe, expect, test } from "vitest";
import { Waker } from "../../src/lab/format/recording.ts";
import {
  framesOf,
  gvlHolders,
  innermostFrame,
  lockReports,
  sumOf,
  threadCount,
  worstBlocker,
} from "../../src/lab/report/analysis.ts";
import { findingsOf } from "../../src/lab/report/findings.ts";
import { record, threadNamed } from "./support.ts";

const NOW = "def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)";

const CONVOY = `${NOW}
done = false
hog = Thread.new { 200.times { it * it } until done }
sleeper = Thread.new do
  started = now
  5.times { sleep 0.005 }
  puts (now - started - 0.025) * 1000
  done = true
end
hog.name = "hog"
sleeper.name = "sleeper"
hog.join`;

describe("stalls", () => {
  test("agree with the program's own clock, and are blamed on the busy line", async () => {
    const { recording, stdout } = await record(CONVOY);
    const sleeper = threadNamed(recording, "sleeper");
    expect(Math.abs(sleeper.wake_stalled_ms / Number(stdout) - 1)).toBeLessThan(0.1);
    expect(worstBlocker(sleeper)![0]).toBe("hog");
    expect(gvlHolders(recording)[0]).toMatchObject({ thread: "hog", line: 3 });
    expect(findingsOf(recording)[0].kind).toBe("convoy");
  });

  test("are blamed alike by thread and by line", async () => {
    const { recording } = await record("4.times.map { Thread.new { 3000.times { Thread.pass } } }.each(&:join)");
    const byThread = sumOf(recording.threads, (thread) => sumOf(Object.values(thread.stalled_by), (time) => time));
    expect(sumOf(gvlHolders(recording), (holder) => holder.blame_ms)).toBeCloseTo(byThread, 1);
    for (const { stalled_by, stalled_ms } of recording.threads) {
      expect(sumOf(Object.values(stalled_by), (time) => time)).toBeLessThan(stalled_ms + 0.01);
    }
  });

  test.for([
    ["cruby", "[]\n[]\n"],
    ["io", "[]\n[:woke]\n"],
    ["boost", "[:woke]\n[:woke]\n"],
  ])("follow the %s policy", async ([policy, stdout]) => {
    const source = `${NOW}
      log, queue, pipe = [], Queue.new, IO.pipe
      waiter = Thread.new { log << queue.pop }
      Thread.pass until waiter.stop?
      queue << :woke
      deadline = now + 0.05
      nil while now < deadline
      before = log.dup
      pipe[1].write("x")
      3.times {}
      p before, log.dup`;
    const finished = await record(source, "--policy", policy, "--quantum", "60000");
    expect(finished).toMatchObject({ stdout, recording: { policy, quantum_ms: 60000 } });
  });
});

test("a suspension has its reason, its line and what ended it", async () => {
  const { recording } = await record(`queue = Queue.new
reader, writer = IO.pipe
waiter = Thread.new do
  queue.pop
  reader.read(1)
  sleep 0.001
  Fiber.new { Fiber.yield }.resume
end
waiter.name = "waiter"
Thread.pass until waiter.stop?
queue << 1
Thread.pass until waiter.stop?
writer << "x"
waiter.join`);
  const { timeline, fiber_switches } = threadNamed(recording, "waiter");
  const { label, stack, waker } = timeline.states;
  const suspensions = label
    .map((index, at) => [recording.labels[index], innermostFrame(recording, stack[at]).line, waker[at]])
    .filter(([reason]) => reason !== "running" && reason !== "stalled");
  expect(suspensions).toEqual([
    ["queue", 4, 0],
    ["io", 5, Waker.Host],
    ["sleep", 6, Waker.Timeout],
  ]);
  expect(fiber_switches).toBe(2);
  expect(timeline.fibers.label.map((index) => recording.labels[index])).toEqual(["fiber at t.rb:7"]);
});

describe("time goes to the code that spent it", () => {
  async function shareOf(source: string, label: string): Promise<number> {
    const { recording } = await record(source, "--interval=1");
    const inside = recording.threads[0].profile.filter(({ stack }) =>
      framesOf(recording, stack).some((frame) => frame.label === "Object#work"),
    );
    const own = inside.filter(({ stack }) => framesOf(recording, stack).some((frame) => frame.label === label));
    return sumOf(own, (times) => times.running_ms) / sumOf(inside, (times) => times.running_ms);
  }

  test("a slow method that ends by calling an empty one", async () => {
    const source = `def empty = nil
      def fast(x) = x + 1
      def slow(x)
        ${"x = (x * 31 + 7) % 1_000_003\n".repeat(300)}
        empty
      end
      def work = 100_000.times { slow(it); fast(it) }
      work`;
    expect(await shareOf(source, "Object#slow")).toBeGreaterThan(0.7);
    expect(await shareOf(source, "Object#empty")).toBe(0);
  });

  test("a method that was inlined, and has neither a loop nor a call", async () => {
    const source = `def fast(x) = x + 1
      def slow(x) = ${"(".repeat(8)}x${" * 31 + 7) % 1_000_003".repeat(8)}
      def work = (x = 1; 4_000_000.times { x = fast(slow(x)) })
      work`;
    expect(await shareOf(source, "Object#slow")).toBeGreaterThan(0.5);
  });

  test.for([
    ["sort", "Array#sort"],
    ["sort_by(&:itself)", "Enumerable#sort_by"],
  ])("a long %s", async ([call, label]) => {
    const source = `WORDS = Array.new(200_000) { (it * 7919 % 100_003).to_s }
      def after = 10.times { it }
      def work = (WORDS.${call}; after)
      work`;
    expect(await shareOf(source, label)).toBeGreaterThan(0.7);
  });
});

test.for(["Mutex", "Monitor"])("a %s is blamed on the line that held it", async (kind) => {
  const { recording } = await record(`require "monitor"
lock = ${kind}.new
waiter = nil
lock.synchronize do
  waiter = Thread.new { lock.synchronize {} }
  Thread.pass until waiter.stop?
  sleep 0.3
end
waiter.join`);
  const [lock] = lockReports(recording);
  expect(lock).toMatchObject({ name: `${kind} at t.rb:5`, waits: 1, retries: 0 });
  expect(lock.holders[0]).toMatchObject({ thread: "main", line: 7 });
  expect(sumOf(lock.holders, (holder) => holder.blame_ms)).toBeCloseTo(lock.wait_ms, 2);
});

test("fibers that wait for a lock in a scheduler blame the fibers that held it", async () => {
  const { recording } = await record(`require "rutile/scheduler"
lock = Mutex.new
Fiber.schedule { lock.synchronize { sleep 0.05 } }
Fiber.schedule { lock.synchronize { sleep 0.4 } }
Fiber.schedule { lock.synchronize {} }`);
  const [lock] = lockReports(recording);
  expect(lock).toMatchObject({ name: "Mutex at t.rb:4", waits: 2 });
  expect(new Set(lock.holders.map(({ line }) => line))).toEqual(new Set([3, 4]));
  expect(lock.wait_ms).toBeGreaterThan(400);
  expect(sumOf(lock.holders, (holder) => holder.blame_ms)).toBeCloseTo(lock.wait_ms, 2);
});

test("exit! keeps the Ractors on workers", async () => {
  const { recording, status } = await record(`port = Ractor::Port.new
    Ractor.new(port, name: "busy") { |back| back << 0; loop {} }
    port.receive
    exit! 3`);
  expect([status, recording.dropped, threadNamed(recording, "busy").worker]).toEqual([3, [], 1]);
});

test("a lock that is taken again at once is greedy", async () => {
  const { recording } = await record(`lock = Mutex.new
    2.times.map { Thread.new { 20.times { lock.synchronize { sleep 0.01 } } } }.each(&:join)`);
  expect(findingsOf(recording).map(({ kind }) => kind)).toContain("greedy_lock");
});

test("Ractors on workers share the clock", async () => {
  const { recording } = await record(`port = Ractor::Port.new
    ractor = Ractor.new(port, name: "echo") { |back| back << 0; sleep 0.05; back << 1 }
    2.times { port.receive }
    ractor.join`);
  const [main, echo] = ["main", "echo"].map((name) => threadNamed(recording, name));
  expect(echo).toMatchObject({ ractor: "#2 echo", worker: 1 });
  expect(echo.suspended_by.sleep).toBeGreaterThan(45);
  expect(main.suspended_by.port).toBeGreaterThan(0);
  expect(echo.start_ms).toBeGreaterThan(main.start_ms);
  expect(echo.start_ms + 50).toBeLessThan(main.end_ms);
});

test("a long run keeps its totals, and says what it dropped", async () => {
  const { recording, stderr } = await record("2000.times { Thread.new { Thread.pass }.join }", "--max-spans=500");
  expect(threadCount(recording)).toBe(2001);
  expect(recording.threads.length).toBe(513);
  expect(recording.threads[0].wakes).toBe(2000);
  expect(sumOf(recording.threads, (thread) => thread.timeline.states.label.length)).toBeLessThanOrEqual(500);
  expect(stderr).toMatch(/Totals are exact\. The timeline filled its 500 spans[^]*grouped by their block/);
  expect(stderr.split("\n").length).toBeLessThan(40);
});

test("Rutile.profile works inside another recording", async () => {
  const { stdout, recording } = await record(`result = Rutile.profile(out: "inner.html") do
      worker = Thread.new { 3.times { Rutile.span(:job) { sleep 0.01 } } }
      worker.name = "worker"
      worker.join
      p Rutile.thread_times.keys, Rutile.thread_times[:suspended_ms] > 25, Rutile.thread_times(worker)
      :done
    end
    p result.value, result.threads.map { it[:name] }, result.thread("worker")[:wakes], result.spans[0][:duration][:count]
    p File.read("inner.html", 15), result.to_s.start_with?("Profile of t.rb")
    p((Rutile.profile(interval: 0) {} rescue $!), (Rutile.profile(out: "x.txt") {} rescue $!))`);
  expect(stdout.trimEnd().split("\n")).toEqual([
    "[:running_ms, :stalled_ms, :suspended_ms]",
    "true",
    "nil",
    ":done",
    '["main", "worker"]',
    "3",
    "3",
    '"<!doctype html>"',
    "true",
    "#<ArgumentError: interval must be from 0.1 to 1000>",
    "#<ArgumentError: format must be one of html, json, firefox, perfetto>",
  ]);
  expect(recording.spans).toMatchObject([{ name: "job", duration: { count: 3 } }]);
});
