import { NONE, RUNNING, type Recording, STALLED, type ThreadRecord, type Track, Waker } from "../format/recording.ts";
import { type Holder, holdersByLine } from "./analysis.ts";

export type State = "running" | "stalled" | "suspended";

const WAKERS: Readonly<Record<number, string>> = {
  [Waker.Nothing]: "nothing before the recording ended",
  [Waker.Timeout]: "its timer",
  [Waker.Host]: "the operating system",
  [Waker.Ractor]: "a Ractor",
  [Waker.Interrupt]: "an interrupt",
};

export function stateOf(label: string): State {
  return label === RUNNING || label === STALLED ? label : "suspended";
}

export function wakerName({ threads }: Recording, waker: number): string {
  return waker >= 0 ? threads[waker].name : WAKERS[waker];
}

/** The last span that begins no later than `time`, or the first. */
export function spanAt(starts: ArrayLike<number>, time: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}

function* overlaps(track: Track, from: number, to: number): Generator<[index: number, start: number, end: number]> {
  const { start_ms: starts, duration_ms: durations } = track;
  for (let index = spanAt(starts, from); index < starts.length && starts[index] < to; index++) {
    const [start, end] = [Math.max(starts[index], from), Math.min(starts[index] + durations[index], to)];
    if (end > start) yield [index, start, end];
  }
}

/** Where a thread ran between two times: its samples, and for what follows a turn's last one, where it stopped. */
export function* runningStacks(
  recording: Recording,
  thread: ThreadRecord,
  from: number,
  to: number,
): Generator<[stack: number, start: number, end: number]> {
  const { states, samples } = thread.timeline;
  for (const [turn, start, end] of overlaps(states, from, to)) {
    if (recording.labels[states.label[turn]] !== RUNNING) continue;
    let reached = start;
    let stack = NONE;
    for (const [sample, sampleStart, sampleEnd] of overlaps(samples, start, end)) {
      yield [(stack = samples.stack[sample]), Math.min(reached, sampleStart), sampleEnd];
      reached = sampleEnd;
    }
    const stop = states.stack[turn + 1] ?? NONE;
    if (end - reached > 1e-3 || reached === start) yield [stop === NONE ? stack : stop, reached, end];
  }
}

/** Who ran on a thread's worker between two times, and at which lines. */
export function holdersDuring(recording: Recording, victim: ThreadRecord, from: number, to: number): Holder[] {
  const entries: [ThreadRecord, number, number][] = [];
  for (const thread of recording.threads) {
    if (thread === victim || thread.worker !== victim.worker) continue;
    for (const [stack, start, end] of runningStacks(recording, thread, from, to))
      entries.push([thread, stack, end - start]);
  }
  return holdersByLine(recording, entries);
}
