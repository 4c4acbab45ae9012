import type { Recording, ThreadRecord } from "../format/recording.ts";
import { largestFirst, sumOf, totalStall } from "./analysis.ts";
import { findingsOf } from "./findings.ts";
import { duration, joinLines, percent, shortened, table } from "./text.ts";

export interface Trial {
  readonly name: string;
  readonly recording: Recording;
}

const MAX_ROWS = 12;

function change(before: number, after: number): string {
  if (before === after) return "same";
  if (before === 0) return "new";
  return after >= 10 * before
    ? `×${Math.round(after / before)}`
    : `${after > before ? "+" : "-"}${percent(Math.abs(after - before), before)}`;
}

/** How long a thread waits for the GVL after a suspension, on average. */
function wakeStall({ threads }: Recording): number {
  return (
    sumOf(threads, (thread) => thread.wake_stalled_ms) /
    Math.max(
      sumOf(threads, (thread) => thread.wakes),
      1,
    )
  );
}

const MEASURES: readonly [name: string, of: (recording: Recording) => number][] = [
  ["Elapsed", (recording) => recording.duration_ms],
  ["Running", ({ threads }) => sumOf(threads, (thread) => thread.running_ms)],
  ["Stalled", totalStall],
  ["Stall p50", ({ stalls }) => stalls.median_ms],
  ["Stall p99", ({ stalls }) => stalls.p99_ms],
  ["Wake stall", wakeStall],
  ["Lock waits", ({ locks }) => sumOf(locks, (lock) => lock.wait_ms)],
];

function comparedRow(name: string, before: number | undefined, after: number | undefined): string[] {
  const cells = [before, after].map((time) => (time === undefined ? "-" : duration(time)));
  return [shortened(name, 48), ...cells, before === undefined || after === undefined ? "" : change(before, after)];
}

/** Matches the items of both by name, and keeps those that differ most. */
function comparedRows<T extends { name: string }>(
  label: string,
  before: readonly T[],
  after: readonly T[],
  timeOf: (item: T) => number,
): string[][] {
  const [left, right] = [before, after].map((items) => new Map(items.map((item) => [item.name, timeOf(item)])));
  return largestFirst(new Set([...left.keys(), ...right.keys()]), (name) =>
    Math.abs((left.get(name) ?? 0) - (right.get(name) ?? 0)),
  )
    .slice(0, MAX_ROWS)
    .map((name) => comparedRow(`${label} ${name}`, left.get(name), right.get(name)));
}

export function compare(first: Trial, second: Trial): string {
  const [before, after] = [first.recording, second.recording];
  const found = ({ name, recording }: Trial): string =>
    `Findings in ${name}: ${
      findingsOf(recording)
        .map(({ title }) => title)
        .join(", ") || "none"
    }`;
  const rows = [
    ["", shortened(first.name, 24), shortened(second.name, 24), "Change"],
    ...MEASURES.map(([name, of]) => comparedRow(name, of(before), of(after))),
    ...comparedRows("Time p50 of span", before.spans, after.spans, (span) => span.duration.median_ms),
    ...comparedRows("Time p99 of span", before.spans, after.spans, (span) => span.duration.p99_ms),
    ...comparedRows("Stalled in", before.threads, after.threads, (thread: ThreadRecord) => thread.stalled_ms),
  ];
  return joinLines([...table(rows, "l"), "", found(first), found(second)]);
}

/** Throughput is named spans a second, or for a program without any, its speed against the first trial's. */
export function tabulate(trials: readonly Trial[]): string {
  const hasSpans = trials.some(({ recording }) => recording.spans.length > 0);
  const rows = trials.map(({ name, recording }) => {
    const { spans, duration_ms, ending } = recording;
    const throughput = hasSpans
      ? [
          ((1000 * sumOf(spans, (span) => span.duration.count)) / duration_ms).toFixed(1),
          duration(spans.reduce((worst, span) => Math.max(worst, span.duration.p99_ms), 0)),
        ]
      : [`${(trials[0].recording.duration_ms / duration_ms).toFixed(2)}×`];
    const measures = MEASURES.filter(([measure]) => measure !== "Running").map(([, of]) => duration(of(recording)));
    return [ending === "exit 0" ? name : `${name} (${ending})`, ...throughput, ...measures];
  });
  const headings = MEASURES.map(([name]) => name).filter((name) => name !== "Running");
  return joinLines(
    table([["What if", ...(hasSpans ? ["Spans/s", "Span p99"] : ["Throughput"]), ...headings], ...rows], "l"),
  );
}
