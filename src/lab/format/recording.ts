// The saved form of a recording, which docs/profile-format.md describes. Every report is a pure function of it.
// A release may add fields. One that removes a field or changes its meaning raises VERSION and still reads the old.

export const FORMAT = "rutile-profile";
export const VERSION = 1;

/** In place of the index of a stack or a thread. */
export const NONE = -1;

/** What ended a suspension, where no thread on the same worker did. */
export const enum Waker {
  Nothing = -1,
  Timeout = -2,
  Host = -3,
  Ractor = -4,
  Interrupt = -5,
}

/** The label of any other span of a thread's state is the reason for a suspension. */
export const RUNNING = "running";
export const STALLED = "stalled";

export const TRACKS = ["states", "samples", "fibers", "spans"] as const;
export type TrackName = (typeof TRACKS)[number];

/** Spans in the order that they began, as columns of one length. */
export interface Track {
  start_ms: number[];
  duration_ms: number[];
  label: number[];
  stack: number[];
  /** For a suspension, the index of the thread that ended it, or a Waker. */
  waker: number[];
}

export function emptyTrack(): Track {
  return { start_ms: [], duration_ms: [], label: [], stack: [], waker: [] };
}

export interface Totals {
  running_ms: number;
  stalled_ms: number;
  suspended_ms: number;
}

export interface Quantiles {
  count: number;
  median_ms: number;
  p99_ms: number;
  max_ms: number;
}

/** A thread's time at one stack, and how long others stalled while it ran there. */
export interface StackTimes extends Totals {
  stack: number;
  blame_ms: number;
}

export interface ThreadRecord extends Totals {
  /** Unique in the recording. */
  name: string;
  /** More than one for a group, whose figures are sums. */
  count: number;
  ractor: string;
  worker: number;
  start_ms: number;
  end_ms: number;
  lifetime_ms: number;
  stalled_by: Record<string, number>;
  suspended_by: Record<string, number>;
  stalls: Quantiles;
  /** How many suspensions ended, and the stalls that followed them. */
  wakes: number;
  wake_stalled_ms: number;
  longest_run_ms: number;
  /** Its longest time between two samples while others were stalled, which means a long builtin call. */
  longest_hold: { duration_ms: number; stack: number };
  fiber_switches: number;
  profile: StackTimes[];
  timeline: Record<TrackName, Track>;
}

/** One JavaScript thread, on which one Ruby thread runs at a time. The first has the main Ractor. */
export interface WorkerRecord {
  busy_ms: number;
  /** While at least one thread was stalled. */
  contended_ms: number;
  gc_ms: number;
  jit_ms: number;
  pauses: Track;
}

/** A Mutex or Monitor that some thread had to wait for. */
export interface LockRecord {
  kind: string;
  /** Where the first thread waited. */
  stack: number;
  waits: number;
  /** How often a waiter was woken and found it taken again. */
  retries: number;
  wait_ms: number;
  max_wait_ms: number;
  waiters: { thread: number; wait_ms: number }[];
  holders: { thread: number; stack: number; wait_ms: number }[];
}

/** All the `Rutile.span` blocks of one name. */
export interface SpanRecord extends Totals {
  name: string;
  duration: Quantiles;
  stall: Quantiles;
}

export interface FrameRecord {
  label: string;
  path: string;
  line: number;
  /** That line's text, or empty. */
  source: string;
}

/** A tree as columns. A parent comes before its children, and the outermost frames have none. */
export interface Stacks {
  frame: number[];
  parent: number[];
}

export interface Run {
  command: string;
  /** Such as "exit 0" or "SIGINT". */
  ending: string;
  /** ISO 8601. Every other time is in milliseconds from this one. */
  started_at: string;
  duration_ms: number;
  policy: string;
  quantum_ms: number;
  sample_interval_ms: number;
}

export interface Recording extends Run {
  format: typeof FORMAT;
  version: number;
  /** A sentence for each kind of detail that was left out. Totals are exact all the same. */
  dropped: string[];
  stalls: Quantiles;
  threads: ThreadRecord[];
  workers: WorkerRecord[];
  locks: LockRecord[];
  spans: SpanRecord[];
  labels: string[];
  frames: FrameRecord[];
  stacks: Stacks;
}
