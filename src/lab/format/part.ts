import type { LockRecord, Stacks, ThreadRecord, Totals, WorkerRecord } from "./recording.ts";

/** Durations and how often each occurred. */
export type Histogram = [milliseconds: number, count: number][];

/** The first four are the indices of TRACKS. */
export const enum Lane {
  States,
  Samples,
  Fibers,
  Spans,
  Pauses,
}

/** Spans in the order that they ended. */
export interface SpanColumns {
  readonly start: ArrayLike<number>;
  readonly duration: ArrayLike<number>;
  readonly lane: ArrayLike<number>;
  readonly thread: ArrayLike<number>;
  readonly label: ArrayLike<number>;
  readonly stack: ArrayLike<number>;
  readonly waker: ArrayLike<number>;
}

export interface PartThread extends Omit<ThreadRecord, "worker" | "stalled_by" | "stalls" | "timeline"> {
  readonly stalled_by: [holder: number, milliseconds: number][];
  readonly stalls: Histogram;
}

export interface PartSpan extends Totals {
  readonly name: string;
  readonly duration: Histogram;
  readonly stall: Histogram;
}

/** What one worker recorded, with indices of its own. `assemble` makes a Recording of several. */
export interface Part {
  readonly worker: Omit<WorkerRecord, "pauses">;
  readonly threads: PartThread[];
  readonly locks: LockRecord[];
  readonly spans: PartSpan[];
  readonly timeline: SpanColumns;
  readonly labels: string[];
  readonly frames: { label: string; path: string; realPath: string | null; line: number }[];
  readonly stacks: Stacks;
  readonly dropped: string[];
}
