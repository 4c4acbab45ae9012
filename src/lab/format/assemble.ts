import { type Histogram, Lane, type Part, type PartSpan } from "./part.ts";
import {
  FORMAT,
  type FrameRecord,
  NONE,
  type Quantiles,
  type Recording,
  type Run,
  type SpanRecord,
  type StackTimes,
  type ThreadRecord,
  TRACKS,
  type Totals,
  type Track,
  VERSION,
  emptyTrack,
} from "./recording.ts";
import { Labels, StackTree, ensure } from "./tables.ts";

/** The lines of a file, or none. */
export type SourceReader = (path: string, realPath: string | null) => readonly string[];

const MAX_SOURCE_LENGTH = 200;

/** To a tenth of a microsecond, which keeps the JSON short. */
function round(milliseconds: number): number {
  return Math.round(milliseconds * 1e4) / 1e4;
}

function rounded<T extends object>(record: T): T {
  const copy = { ...record };
  for (const key in copy) if (typeof copy[key] === "number") copy[key] = round(copy[key]) as never;
  return copy;
}

export function quantilesOf(histogram: Histogram): Quantiles {
  const sorted = histogram.toSorted((left, right) => left[0] - right[0]);
  const count = sorted.reduce((sum, entry) => sum + entry[1], 0);
  const at = (rank: number): number => round(sorted.find((entry) => (rank -= entry[1]) <= 0)?.[0] ?? 0);
  return { count, median_ms: at(Math.floor(count / 2) + 1), p99_ms: at(Math.ceil(count * 0.99)), max_ms: at(count) };
}

function addTotals(sum: Totals, more: Totals): void {
  sum.running_ms += more.running_ms;
  sum.stalled_ms += more.stalled_ms;
  sum.suspended_ms += more.suspended_ms;
}

/** Named spans nest and pauses are reported late, so they do not end in the order that they began. */
function sortByStart(track: Track): void {
  const { start_ms: starts } = track;
  const order = starts.map((_, index) => index).sort((left, right) => starts[left] - starts[right] || right - left);
  for (const column of Object.keys(track) as (keyof Track)[]) track[column] = order.map((at) => track[column][at]);
}

function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  const uses = new Map<string, number>();
  return names.map((name) => {
    let unique = name;
    for (let use = uses.get(name) ?? 1; taken.has(unique); uses.set(name, use)) unique = `${name} #${++use}`;
    taken.add(unique);
    return unique;
  });
}

/** Several places in the bytecode are one line, and so one stack here. */
function mergeProfile(profile: readonly StackTimes[], stackOf: (stack: number) => number): StackTimes[] {
  const merged = new Map<number, StackTimes>();
  for (const times of profile) {
    const stack = stackOf(times.stack);
    const sum = ensure(merged, stack, () => ({ stack, running_ms: 0, stalled_ms: 0, suspended_ms: 0, blame_ms: 0 }));
    addTotals(sum, times);
    sum.blame_ms += times.blame_ms;
  }
  return Array.from(merged.values(), rounded);
}

function mergeSpans(spans: readonly PartSpan[]): SpanRecord[] {
  const byName = new Map<string, PartSpan[]>();
  for (const span of spans) ensure(byName, span.name, () => []).push(span);
  return Array.from(byName, ([name, same]) => {
    const totals = { running_ms: 0, stalled_ms: 0, suspended_ms: 0 };
    for (const span of same) addTotals(totals, span);
    const duration = quantilesOf(same.flatMap((span) => span.duration));
    return { name, ...rounded(totals), duration, stall: quantilesOf(same.flatMap((span) => span.stall)) };
  });
}

/** Puts the workers' parts together. The main thread's comes first. */
export function assemble(run: Run, parts: readonly Part[], readSource: SourceReader): Recording {
  const tree = new StackTree<FrameRecord>();
  const labels = new Labels();
  const sources = new Map<string, readonly string[]>();
  const names = uniqueNames(parts.flatMap((part) => part.threads.map((thread) => thread.name)));
  const threads: ThreadRecord[] = [];
  const locks: Recording["locks"] = [];

  const workers = parts.map((part, worker) => {
    const first = threads.length;
    const frames = part.frames.map(({ label, path, realPath, line }) => {
      const text = ensure(sources, path, () => readSource(path, realPath))[line - 1] ?? "";
      return { label, path, line, source: text.trim().slice(0, MAX_SOURCE_LENGTH) };
    });
    const stacks: number[] = [];
    const stackOf = (stack: number): number => (stack === NONE ? NONE : stacks[stack]);
    part.stacks.frame.forEach((frame, at) => stacks.push(tree.call(stackOf(part.stacks.parent[at]), frames[frame])));

    for (const { stalled_by, stalls, profile, suspended_by, longest_hold, ...thread } of part.threads) {
      threads.push({
        ...rounded(thread),
        name: names[threads.length],
        worker,
        stalled_by: Object.fromEntries(stalled_by.map(([holder, time]) => [names[first + holder], round(time)])),
        suspended_by: rounded(suspended_by),
        stalls: quantilesOf(stalls),
        longest_hold: { duration_ms: round(longest_hold.duration_ms), stack: stackOf(longest_hold.stack) },
        profile: mergeProfile(profile, stackOf),
        timeline: { states: emptyTrack(), samples: emptyTrack(), fibers: emptyTrack(), spans: emptyTrack() },
      });
    }
    for (const lock of part.locks) {
      locks.push({
        ...rounded(lock),
        stack: stackOf(lock.stack),
        waiters: lock.waiters.map((waiter) => rounded({ ...waiter, thread: first + waiter.thread })),
        holders: lock.holders.map((held) =>
          rounded({ ...held, thread: first + held.thread, stack: stackOf(held.stack) }),
        ),
      });
    }

    const pauses = emptyTrack();
    const labelOf = part.labels.map((label) => labels.of(label));
    const { start, duration, lane, thread, label, stack, waker } = part.timeline;
    for (let at = 0; at < start.length; at++) {
      const kind: Lane = lane[at];
      const track = kind === Lane.Pauses ? pauses : threads[first + thread[at]].timeline[TRACKS[kind]];
      const from = round(start[at]);
      track.start_ms.push(from);
      // Rounding both ends keeps neighbours from overlapping.
      track.duration_ms.push(round(round(start[at] + duration[at]) - from));
      track.label.push(labelOf[label[at]]);
      track.stack.push(stackOf(stack[at]));
      track.waker.push(waker[at] < 0 ? waker[at] : first + waker[at]);
    }
    sortByStart(pauses);
    return { ...rounded(part.worker), pauses };
  });

  for (const { timeline } of threads) if (timeline.spans.label.length > 1) sortByStart(timeline.spans);
  return {
    format: FORMAT,
    version: VERSION,
    ...rounded(run),
    dropped: [...new Set(parts.flatMap((part) => part.dropped))],
    stalls: quantilesOf(parts.flatMap((part) => part.threads.flatMap((thread) => thread.stalls))),
    threads,
    workers,
    locks,
    spans: mergeSpans(parts.flatMap((part) => part.spans)),
    labels: labels.items,
    frames: tree.frames.items,
    stacks: tree.stacks,
  };
}
