import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type Page, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readRecording } from "../../src/lab/format/read.ts";
import type { Recording } from "../../src/lab/format/recording.ts";
import { FIXTURE, cwd, profile, threadNamed } from "./support.ts";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name)))
  .find((path) => existsSync(path));
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const MARKUP = `</script><img src=x onerror="document.title='run'">`;

// `.ci/run` installs Chromium and sets REQUIRE_BROWSER, so that there its absence is a failure.
describe.skipIf(executablePath === undefined && !process.env.REQUIRE_BROWSER)("the HTML report", () => {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => void (browser = await chromium.launch({ executablePath, args: QUIET })), 120_000);
  afterAll(() => browser.close());

  async function open(change: (recording: Recording) => void): Promise<[Page, Recording]> {
    const recording = readRecording(readFileSync(FIXTURE, "utf8"));
    change(recording);
    writeFileSync(join(cwd, "page.json"), JSON.stringify(recording));
    expect(await profile("-o", "page.html", "page.json")).toMatchObject({ status: 0, stderr: "" });
    const page = await browser.newPage({ viewport: { width: 1400, height: 1000 }, offline: true });
    const url = pathToFileURL(join(cwd, "page.html")).href;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url() === url || faults.push(request.url()));
    await page.goto(url, { timeout: 120_000 });
    return [page, recording];
  }

  /** Clicks the middle of a thread's longest span with this label, with the whole run in view. */
  async function clickLongest(page: Page, recording: Recording, name: string, label: string): Promise<void> {
    const { start_ms, duration_ms, label: labels } = threadNamed(recording, name).timeline.states;
    const lengths = duration_ms.map((length, at) => (recording.labels[labels[at]] === label ? length : 0));
    const longest = lengths.reduce((best, length, at) => (length > lengths[best] ? at : best), 0);
    const lane = (await page.locator(".lane.thread", { hasText: name }).boundingBox())!;
    const canvas = (await page.locator("canvas").boundingBox())!;
    const share = (start_ms[longest] + lengths[longest] / 2) / recording.duration_ms;
    await page.mouse.click(canvas.x + share * canvas.width, lane.y + lane.height / 2);
  }

  test("explains what is clicked", async () => {
    const [page, recording] = await open(() => {});
    expect(await page.locator(".lane.ractor").allTextContents()).toEqual(["Ractor main", "Ractor #2 side · worker 1"]);
    await clickLongest(page, recording, "main", "join");
    expect(await page.textContent("#detail")).toMatch(/^main was suspended for .*\(join\)ended by /);
    await clickLongest(page, recording, "sleeper", "stalled");
    expect(await page.textContent("#detail h3")).toMatch(/^sleeper waited .* for the GVL/);
    expect(await page.textContent("#detail tbody tr")).toMatch(/^hog.*fixture\.rb:\d+.*until done/);
    expect(await page.textContent("#blame")).toMatch(/hog.*Mutex at fixture\.rb/);

    const whole = await page.textContent(".range");
    await page.mouse.wheel(0, -600);
    await expect.poll(() => page.textContent(".range"), { timeout: 30_000 }).not.toBe(whole);
    await page.getByRole("button", { name: "All", exact: true }).click();
    await expect.poll(() => page.textContent(".range"), { timeout: 30_000 }).toBe(whole);

    const sleeps = page.locator(".flame", { hasText: "Kernel#sleep" });
    await page.getByLabel("Thread").selectOption("sleeper");
    await page.getByRole("button", { name: "Wall clock" }).click();
    await sleeps.first().click();
    expect(await sleeps.first().getAttribute("style")).toContain("width: 100%");
    expect(faults).toEqual([]);
  });

  test("shows names and source as text", async () => {
    const [page] = await open((recording) => {
      recording.command = threadNamed(recording, "hog").name = MARKUP;
      for (const frame of recording.frames) frame.source = frame.label = MARKUP;
    });
    expect(await page.locator("img").count()).toBe(0);
    for (const selector of ["h1", "#blame td", "#blame code"]) expect(await page.textContent(selector)).toBe(MARKUP);
    expect(faults).toEqual([]);
  });

  test("opens a million spans", async () => {
    const [page, recording] = await open((large) => {
      const [running, stalled] = ["running", "stalled"].map((label) => large.labels.indexOf(label));
      const column = (at: (index: number) => number): number[] =>
        Array.from({ length: 500_000 }, (_, index) => at(index));
      large.duration_ms = 500_000;
      ["hog", "sleeper"].forEach((name, phase) => {
        threadNamed(large, name).timeline.states = {
          start_ms: column((index) => index),
          duration_ms: column(() => 1),
          label: column((index) => (index % 2 === phase ? running : stalled)),
          stack: column(() => 0),
          waker: column(() => -1),
        };
      });
    });
    await clickLongest(page, recording, "sleeper", "stalled");
    expect(await page.textContent("#detail h3")).toMatch(/^sleeper (waited 1\.00 ms|held the GVL for 1\.00 ms)/);
    expect(faults).toEqual([]);
  });
});
