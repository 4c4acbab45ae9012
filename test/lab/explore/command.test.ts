import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readRecording } from "../../../src/lab/format/read.ts";
import { TIMEOUT_SECONDS, cwd, explore, race, resultFor, rutile, script } from "./support.ts";

/** It is never regenerated: a token must replay in every later release. */
const VERSION_1_TOKEN = "r1:lost_update.rb:6s-AtwT3d-_a4eIPgK3iBKAGAAAGAgIBAZpH";
const LOST_UPDATE = readFileSync(join(import.meta.dirname, "fixtures/lost_update.rb"), "utf8");

describe("rutile explore", { timeout: TIMEOUT_SECONDS * 1000 }, () => {
  test("tells a deadlock with its cycle and where each lock was taken, and replays it", async () => {
    const { stdout, stderr, status } = await explore(race("bank_transfer.bug"));
    expect(status).toBe(1);
    expect(stderr).toContain("once per run");
    expect(stdout).toMatch(/^Deadlock: thread 1 -> thread 2 -> thread 3 -> thread 1\n/);
    expect(stdout.match(/holds Mutex \d, taken at \S+bank_transfer.bug.rb:23\n/g)).toHaveLength(3);
    expect(stdout).toContain("with 1 preemption and");
    const replayed = await rutile("replay", /rutile replay (\S+)/.exec(stdout)![1], race("bank_transfer.bug"));
    expect([replayed.status, replayed.stdout.trim()]).toEqual([1, stdout.split("\nFound after")[0].trim()]);
  });

  test("finds the same with any number of workers", async () => {
    const search = ["--max-schedules", "5000", race("optimistic_quote.bug")];
    const alone = await resultFor(...search);
    expect(alone.finding).toMatchObject({ kind: "error", preemptions: 3 });
    expect(await resultFor("--workers", "2", ...search)).toMatchObject({
      finding: alone.finding,
      schedules: alone.schedules,
    });
  });

  test("says what a pass covered", async () => {
    const whole = await explore(race("future_value.fixed"));
    expect([whole.status, whole.stdout.split("\n")[1]]).toEqual([
      0,
      expect.stringMatching(/^Exhaustive: every schedule/),
    ]);
    expect(await resultFor(race("ractor_tally.fixed"))).toMatchObject({
      result: "pass",
      exhaustive: false,
      schedules: 60,
    });
  });

  test("gives each run a new VM, environment and signal handlers", async () => {
    const source = `abort if $seen || ENV["SEEN"] || "".respond_to?(:seen) || trap("USR1") {} != "DEFAULT"
      $seen = ENV["SEEN"] = "1"
      String.define_method(:seen) {}
      Thread.new { Process.kill("USR1", $$) }.join`;
    expect(await resultFor("-e", source)).toMatchObject({ result: "pass", effects: [], schedules: 60 });
  });

  test("names outside effects, and a failure that does not repeat", async () => {
    const source = `File.write("log", "x", mode: "a")\nThread.new {}.join\nexit! 3 if File.size("log") == 2`;
    const { effects, finding } = await resultFor(script("effects.rb", source));
    expect(effects).toEqual([{ what: "writes to a file", location: "effects.rb:1" }]);
    expect(finding).toMatchObject({ kind: "exit", repeats: false });
  });

  test.for([
    [["missing.rb"], "cannot read missing.rb"],
    [["-e", "def"], "SyntaxError"],
    [["--seed", "x", "-e", ""], "--seed takes a number"],
  ] as const)("exits with 2 for %j", async ([args, message]) => {
    expect(await explore(...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message) as string,
    });
  });
});

describe("rutile replay", { timeout: TIMEOUT_SECONDS * 1000 }, () => {
  test("repeats a token of version 1, under any name and line ends, into a timeline", async () => {
    const name = script("moved here.rb", `\ufeff${LOST_UPDATE.replaceAll("\n", "\r\n")}`);
    const { stdout, status } = await rutile("replay", "-o", "run.json", VERSION_1_TOKEN, name);
    expect([status, ...stdout.split("\n", 3)]).toEqual([
      1,
      "2026-01-01 00:01:30",
      "",
      "Uncaught RuntimeError: 47 and not 48",
    ]);
    const { threads, duration_ms: duration } = readRecording(readFileSync(join(cwd, "run.json"), "utf8"));
    expect([threads.length, Math.round(duration / 1000)]).toEqual([3, 90]);
  });

  test.for([
    [VERSION_1_TOKEN, "other.rb", "the token is for lost_update.rb, not other.rb"],
    [VERSION_1_TOKEN, "lost_update.rb", "another version of lost_update.rb"],
    [VERSION_1_TOKEN.replace("r1", "r2"), "lost_update.rb", "the token is of version 2"],
    [VERSION_1_TOKEN.slice(0, -2), "lost_update.rb", "damaged"],
  ])("refuses %s for %s", async ([token, name, message]) => {
    const { status, stderr } = await rutile("replay", token, script(name, "puts 1"));
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
