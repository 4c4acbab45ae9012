import type { FailureKind } from "./schedule.ts";

// A narrated run, as `--json` prints it.

export interface Place {
  readonly path: string;
  readonly line: number;
  readonly label: string;
  /** The line's text, where the file could be read. */
  source?: string;
}

export interface Action {
  readonly text: string;
  readonly at: Place | null;
}

/** What one thread did from getting the GVL to losing it. */
export interface Turn {
  readonly thread: string;
  readonly actions: Action[];
  readonly preempted: boolean;
}

export interface HeldLock {
  readonly lock: string;
  readonly taken_at: Place | null;
}

/** A thread that was alive when the run was stopped. */
export interface ThreadAccount {
  readonly thread: string;
  /** Such as `waits for Mutex 2`. */
  readonly state: string;
  readonly holds: HeldLock[];
  readonly backtrace: Place[];
}

export interface AccessAccount {
  readonly thread: string;
  readonly access: "read" | "write";
  readonly backtrace: Place[];
}

export interface RaceAccount {
  readonly on: string;
  readonly accesses: [AccessAccount, AccessAccount];
}

/** One thread's part in a lock-order inversion. */
export interface Nesting {
  readonly thread: string;
  readonly outer: HeldLock;
  readonly inner: HeldLock;
}

export interface ErrorAccount {
  readonly class: string;
  readonly message: string;
  readonly backtrace: Place[];
}

export interface Account {
  readonly kind: FailureKind | null;
  readonly message: string;
  readonly error: ErrorAccount | null;
  /** Each of these threads waits for the next, and the last for the first. */
  readonly cycle: string[];
  readonly threads: ThreadAccount[];
  readonly races: RaceAccount[];
  readonly inversions: Nesting[][];
  readonly story: Turn[];
  /** How many turns are left out of the middle of the story. */
  readonly omitted_turns: number;
  /** The end of what the program printed. */
  readonly output: string;
}
