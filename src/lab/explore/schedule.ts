import type { Account } from "./account.ts";

// What the search and a run say to each other. It is all plain data, so that any worker can do any run.

/**
 * A departure from the default schedule, in which a thread runs until it waits and ready threads take turns. When
 * `thread` has taken `step` steps of its own, `next` runs. Threads are numbered in the order that they start.
 */
export type Switch = readonly [thread: number, step: number, next: number];

/** All that decides how a run goes. A token is one of these. */
export interface Schedule {
  readonly switches: readonly Switch[];
  /** For `rand` and its kin. */
  readonly seed: number;
  /** A run that takes more steps than this counts as one that never ends. */
  readonly maxSteps: number;
  /** How long, in all, threads that are ready may be held up so that a timer fires. */
  readonly stallMs: number;
  readonly races: boolean;
}

/** A thread's time with the GVL, which ends when it waits, or when it has passed `until` switch points in all. */
export interface Stint {
  readonly thread: number;
  readonly until: number;
  readonly firesTimer: boolean;
}

export type Strategy =
  /** Follows the switches and does no more. */
  | { readonly kind: "follow" }
  /** Also tells the story. */
  | { readonly kind: "narrate" }
  /** Also lists the choices after the last switch, of those that need at most `preemptions` more. */
  | { readonly kind: "branch"; readonly preemptions: number }
  /** Keeps to the stints, in place of any switches. */
  | { readonly kind: "imitate"; readonly stints: readonly Stint[] }
  /** Chooses at random. `length` is about how many choices to expect. */
  | { readonly kind: "random"; readonly preemptions: number; readonly length: number };

export interface Job {
  readonly schedule: Schedule;
  readonly strategy: Strategy;
}

/** Runs that do not depend on one another. */
export interface Round {
  readonly jobs: readonly Job[];
  /** The sites at which threads have been seen to affect one another. */
  readonly conflicts: readonly number[];
  /** The switch points that have been seen to lead to one of those. */
  readonly approaches: readonly number[];
  /** By `Date.now`. */
  readonly deadline: number;
}

export type FailureKind = "error" | "exit" | "deadlock" | "endless" | "race" | "inversion";

export interface Failure {
  readonly kind: FailureKind;
  /** Equal for two runs that fail in the same way. */
  readonly signature: string;
  readonly summary: string;
}

/** One place where another thread could have run. The first of the options is the one that did. */
export interface Branch {
  readonly thread: number;
  readonly step: number;
  /** For each option: the thread, the preemptions that it costs, and a hash of the state with that thread to run. */
  readonly options: number[];
}

export const OPTION_SIZE = 3;

/** Something that the program does outside itself, which no run can undo or control. */
export interface Effect {
  readonly what: string;
  /** Known only if the run was narrated. */
  readonly location: string | null;
}

export interface Outcome {
  readonly failure: Failure | null;
  /** Why the program cannot be explored, if it cannot. */
  readonly refusal: string | null;
  /** The deadline came first. */
  readonly isCutShort: boolean;
  /** The switches that were made. */
  readonly switches: Switch[];
  /** The same as far as the last of them, for a run that failed. */
  readonly stints: Stint[];
  readonly preemptions: number;
  /** Every change of the running thread, those of the default schedule too. */
  readonly switchCount: number;
  readonly steps: number;
  readonly choices: number;
  readonly threads: number;
  readonly newConflicts: number[];
  readonly newApproaches: number[];
  readonly branches: Branch[];
  /** Some choice was left out: for needing more preemptions, for being one too many, or for too long a stall. */
  readonly omits: { readonly costly: boolean; readonly surplus: boolean; readonly timers: boolean };
  readonly effects: Effect[];
  readonly usesRandomness: boolean;
  readonly account: Account | null;
}

/** Does a round. An outcome is missing if the deadline, or a failure earlier in the round, made it needless. */
export type Runner = (round: Round, isSerial: boolean) => Promise<(Outcome | undefined)[]>;
