import { type FrameRecord, type LockRecord, NONE, type Recording, type ThreadRecord } from "../format/recording.ts";
import { addTo, ensure } from "../format/tables.ts";

// The figures that the summary, the findings, the page and the Ruby API share.

const NO_FRAME: FrameRecord = { label: "(outside Ruby code)", path: "", line: 0, source: "" };

/** A thread at one line, and how long others waited while it was there. */
export interface Holder extends FrameRecord {
  readonly thread: string;
  blame_ms: number;
}

export interface LockReport extends Omit<LockRecord, "stack" | "waiters" | "holders"> {
  readonly name: string;
  readonly waiters: { readonly thread: string; readonly wait_ms: number }[];
  readonly holders: Holder[];
}

export function sumOf<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + amountOf(item), 0);
}

export function largestFirst<T>(items: Iterable<T>, amountOf: (item: T) => number): T[] {
  return [...items].sort((left, right) => amountOf(right) - amountOf(left));
}

export function innermostFrame({ frames, stacks }: Recording, stack: number): FrameRecord {
  return stack === NONE ? NO_FRAME : frames[stacks.frame[stack]];
}

/** Innermost first. */
export function framesOf(recording: Recording, stack: number): FrameRecord[] {
  const frames = [innermostFrame(recording, stack)];
  while (stack !== NONE && (stack = recording.stacks.parent[stack]) !== NONE)
    frames.push(innermostFrame(recording, stack));
  return frames;
}

export function placeOf({ path, line, label }: FrameRecord): string {
  return line === 0 ? label : `${path.slice(path.lastIndexOf("/") + 1)}:${line}`;
}

/** Sums by thread and line, most first. Each line takes the label of the call that has most of its time. */
export function holdersByLine(
  recording: Recording,
  entries: Iterable<[ThreadRecord, stack: number, blame: number]>,
): Holder[] {
  const lines = new Map<string, { thread: string; frames: Map<FrameRecord, number> }>();
  for (const [{ name }, stack, blame] of entries) {
    if (blame <= 0) continue;
    const frame = innermostFrame(recording, stack);
    const line = ensure(lines, `${frame.line} ${frame.path}\0${name}`, () => ({ thread: name, frames: new Map() }));
    addTo(line.frames, frame, blame);
  }
  const holders = Array.from(lines.values(), ({ thread, frames }) => {
    const ranked = largestFirst(frames, (entry) => entry[1]);
    return { thread, ...ranked[0][0], blame_ms: sumOf(ranked, (entry) => entry[1]) };
  });
  return largestFirst(holders, (holder) => holder.blame_ms);
}

export function gvlHolders(recording: Recording, threads: readonly ThreadRecord[] = recording.threads): Holder[] {
  return holdersByLine(
    recording,
    threads.flatMap((thread) =>
      thread.profile.map((times): [ThreadRecord, number, number] => [thread, times.stack, times.blame_ms]),
    ),
  );
}

export function lockReports(recording: Recording): LockReport[] {
  const { threads } = recording;
  return largestFirst(recording.locks, (lock) => lock.wait_ms).map(({ stack, waiters, holders, ...lock }) => ({
    name: `${lock.kind} at ${placeOf(innermostFrame(recording, stack))}`,
    ...lock,
    waiters: waiters.map(({ thread, wait_ms }) => ({ thread: threads[thread].name, wait_ms })),
    holders: holdersByLine(
      recording,
      holders.map((holder) => [threads[holder.thread], holder.stack, holder.wait_ms]),
    ),
  }));
}

/** Whoever held the GVL for most of a thread's stalls. */
export function worstBlocker(thread: ThreadRecord): [name: string, milliseconds: number] | undefined {
  let worst: [string, number] | undefined;
  for (const entry of Object.entries(thread.stalled_by)) if (worst === undefined || entry[1] > worst[1]) worst = entry;
  return worst;
}

export function threadCount({ threads }: Recording): number {
  return sumOf(threads, (thread) => thread.count);
}

export function totalStall({ threads }: Recording): number {
  return sumOf(threads, (thread) => thread.stalled_ms);
}

export function displayName({ name, count }: ThreadRecord): string {
  return count === 1 ? name : `${count} × ${name}`;
}
