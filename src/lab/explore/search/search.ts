import type { Account } from "../account.ts";
import { mix } from "../hashing.ts";
import type { Effect, Job, Outcome, Runner, Schedule, Strategy, Switch } from "../schedule.ts";
import { Frontier, type Prefix, switchesOf } from "./frontier.ts";
import { shrink } from "./shrink.ts";

export interface SearchSettings {
  readonly timeLimitMs: number;
  readonly seed: number;
  /** Infinity raises the bound for as long as there is time. */
  readonly preemptions: number;
  readonly maxRuns: number;
  readonly maxSteps: number;
  readonly stallMs: number;
  readonly races: boolean;
}

export interface Found {
  readonly schedule: Schedule;
  readonly outcome: Outcome;
  readonly account: Account;
  /** Whether it failed again when it was run again. */
  readonly repeats: boolean;
}

/** The search could not run. The message says why. */
export class Refusal {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** The most runs of each kind in a round. It does not depend on the machine, so neither does what is found. */
const ROUND_SIZE = 128;
/** Random runs that are made even if the search is exhaustive, for what it cannot see: hidden state, other seeds. */
const MIN_RANDOM_RUNS = 2000;
const MAX_EXTRA_MS = 2000;
/** A run is suspected of never ending once it is this much longer than any that has ended. */
const LENGTH_MARGIN = 10;
const MIN_STEP_LIMIT = 30_000;
/** What shrinking and telling a finding may take beyond the time limit. */
const SHRINK_MS = 1500;
const TELLING_MS = 60_000;
const MAX_MINIMIZING_RUNS = 1500;
const MAX_BOUND = 200;
const NARRATE: Strategy = { kind: "narrate" };

/** Alternates between schedules in order of their preemptions and schedules at random, until one fails. */
export class Search {
  systematicRuns: number = 0;
  randomRuns: number = 0;
  /** Every schedule with this many preemptions has been covered. -1 until one bound is complete. */
  coveredBound: number = -1;
  coversAll: boolean = false;
  threads: number = 1;
  readonly effects: Effect[] = [];
  omitsTimers: boolean = false;
  usesRandomness: boolean = false;
  isRepeatable: boolean = true;
  onEffect: (effect: Effect) => void = () => {};
  readonly settings: SearchSettings;
  readonly startedAt: number = Date.now();

  private readonly runner: Runner;
  private readonly frontier: Frontier = new Frontier();
  private readonly conflicts: Set<number> = new Set();
  private readonly approaches: Set<number> = new Set();
  private deadline: number;
  private exhaustedAt: number = Infinity;
  private longestRun: number = 0;
  private typicalChoices: number = 1;
  private isSystematic: boolean = true;

  constructor(runner: Runner, settings: SearchSettings) {
    this.runner = runner;
    this.settings = settings;
    this.deadline = this.startedAt + settings.timeLimitMs;
  }

  get runs(): number {
    return this.systematicRuns + this.randomRuns;
  }

  get bound(): number {
    return this.frontier.bound;
  }

  /** Whether all that was asked for has been covered. */
  get isExhaustive(): boolean {
    return this.isRepeatable && (this.coversAll || this.coveredBound >= this.settings.preemptions);
  }

  /** Ends the search after the round in progress. */
  stop(): void {
    this.deadline = 0;
  }

  async run(): Promise<Found | null> {
    const schedule = { ...this.scheduleOf([], this.settings.seed), maxSteps: this.settings.maxSteps };
    const first = await this.perform(schedule, NARRATE, this.deadline);
    if (first === undefined) throw new Refusal("its first run did not end within the time limit");
    this.learn(first, NARRATE);
    if (first.failure !== null) return { schedule, outcome: first, account: first.account!, repeats: true };
    this.frontier.restart(0);
    if (first.threads === 1) this.completeBound();
    while (
      Date.now() < this.end &&
      this.runs < this.settings.maxRuns &&
      (this.isSystematic || this.randomRunsLeft > 0)
    ) {
      const found = await this.runRound();
      if (found !== null) return found;
    }
    return null;
  }

  private get end(): number {
    return Math.min(this.deadline, this.exhaustedAt + MAX_EXTRA_MS);
  }

  private get randomRunsLeft(): number {
    if (!this.isExhaustive) return Infinity;
    const mayDiffer = this.usesRandomness || (this.threads > 1 && this.effects.length === 0);
    return mayDiffer ? MIN_RANDOM_RUNS - this.randomRuns : 0;
  }

  private get stepLimit(): number {
    return Math.min(Math.max(this.longestRun * LENGTH_MARGIN, MIN_STEP_LIMIT), this.settings.maxSteps);
  }

  private scheduleOf(switches: readonly Switch[], seed: number): Schedule {
    const { stallMs, races } = this.settings;
    return { switches, seed, maxSteps: this.stepLimit, stallMs, races };
  }

  private branchJob(prefix: Prefix, seed: number): Job {
    const strategy = { kind: "branch", preemptions: this.frontier.bound - prefix.preemptions } as const;
    return { schedule: this.scheduleOf(switchesOf(prefix), seed), strategy };
  }

  private randomJob(number: number): Job {
    const { seed, preemptions } = this.settings;
    const strategy = { kind: "random", preemptions, length: Math.ceil(this.typicalChoices) } as const;
    return { schedule: this.scheduleOf([], mix(seed, number) >>> 0), strategy };
  }

  private async performAll(jobs: readonly Job[], deadline: number): Promise<(Outcome | undefined)[]> {
    const isSerial = this.effects.length > 0;
    const outcomes = await this.runner(
      { jobs, conflicts: [...this.conflicts], approaches: [...this.approaches], deadline },
      isSerial,
    );
    for (const [index, outcome] of outcomes.entries()) {
      if (outcome?.refusal) throw new Refusal(outcome.refusal);
      for (const effect of outcome?.effects ?? []) this.noteEffect(effect);
      if (outcome?.isCutShort) outcomes[index] = undefined;
    }
    // Runs that share files or ports may have spoilt one another.
    return isSerial || jobs.length === 1 || this.effects.length === 0 ? outcomes : this.performAll(jobs, deadline);
  }

  private async perform(schedule: Schedule, strategy: Strategy, deadline: number): Promise<Outcome | undefined> {
    return (await this.performAll([{ schedule, strategy }], deadline))[0];
  }

  private noteEffect(effect: Effect): void {
    if (this.effects.some(({ what }) => what === effect.what)) return;
    this.effects.push(effect);
    this.onEffect(effect);
  }

  private learn(outcome: Outcome, strategy: Strategy): void {
    if (strategy.kind === "random") this.randomRuns++;
    else this.systematicRuns++;
    for (const site of outcome.newConflicts) this.conflicts.add(site);
    for (const site of outcome.newApproaches) this.approaches.add(site);
    this.threads = Math.max(this.threads, outcome.threads);
    this.omitsTimers ||= outcome.omits.timers;
    this.usesRandomness ||= outcome.usesRandomness;
    if (outcome.failure !== null) return;
    this.longestRun = Math.max(this.longestRun, outcome.steps);
    this.typicalChoices += (Math.max(outcome.choices, 1) - this.typicalChoices) / Math.min(this.runs, 20);
  }

  private async runRound(): Promise<Found | null> {
    const { frontier } = this;
    const room = Math.min(2 * ROUND_SIZE, this.settings.maxRuns - this.runs);
    const prefixes = this.isSystematic ? frontier.take(Math.ceil(room / 2)) : [];
    const jobs: Job[] = [];
    // The two kinds alternate, so that a round that the deadline cuts short has had both.
    for (let index = 0; index < (prefixes.length || Math.min(room, this.randomRunsLeft)); index++) {
      if (prefixes.length > 0) jobs.push(this.branchJob(prefixes[index], this.settings.seed));
      if (jobs.length < room) jobs.push(this.randomJob(this.randomRuns + index));
    }
    const knownConflicts = this.conflicts.size;
    const outcomes = await this.performAll(jobs, this.end);
    for (let index = 0; index < jobs.length; index++) {
      const { schedule, strategy } = jobs[index];
      const outcome = outcomes[index];
      if (outcome === undefined) return null;
      this.learn(outcome, strategy);
      if (outcome.failure !== null) {
        const found = await this.investigate(schedule, outcome);
        if (found !== null) return found;
        // It was only a long run, so it and the rest of the round are made again with more room.
        for (let at = index; at < jobs.length; at++) jobs[at] = withStepLimit(jobs[at], this.stepLimit);
        outcomes.splice(index, Infinity, ...(await this.performAll(jobs.slice(index--), this.deadline)));
      } else if (strategy.kind === "branch") {
        this.isRepeatable &&= outcome.switches.length === schedule.switches.length;
        frontier.expand(prefixes[index / 2], outcome);
      }
    }
    if (this.conflicts.size > knownConflicts) this.startOver();
    else if (this.isSystematic && frontier.isEmpty) this.completeBound();
    return null;
  }

  /** Choices that were skipped as harmless may not be, now that more is known. */
  private startOver(): void {
    this.frontier.restart(0);
    this.coveredBound = -1;
    this.coversAll = false;
    this.isSystematic = true;
    this.exhaustedAt = Infinity;
  }

  private completeBound(): void {
    const { bound, hasGaps, omitsCostly } = this.frontier;
    if (!hasGaps) this.coveredBound = bound;
    this.coversAll = !hasGaps && !omitsCostly;
    this.isSystematic = omitsCostly && bound < Math.min(this.settings.preemptions, MAX_BOUND);
    if (this.isSystematic) this.frontier.restart(bound + 1);
    this.exhaustedAt = this.isExhaustive ? Date.now() : Infinity;
  }

  /** Shrinks a failure and tells its story. Null if it was only a long run. */
  private async investigate(failing: Schedule, failed: Outcome): Promise<Found | null> {
    const isEndless = failed.failure!.kind === "endless";
    const deadline = Date.now() + Math.max(SHRINK_MS, (this.deadline - Date.now()) / 2);
    const shrunk = (outcome: Outcome): Promise<Outcome> =>
      shrink(outcome, (stints) => this.perform(failing, { kind: "imitate", stints }, deadline));
    let best = await shrunk(failed);
    const simpler = isEndless ? null : await this.findWithFewerPreemptions(best, failing.seed, deadline);
    if (simpler !== null) best = await shrunk(simpler);
    const schedule = { ...failing, switches: best.switches, maxSteps: this.settings.maxSteps };
    const told = await this.perform(schedule, NARRATE, Date.now() + TELLING_MS);
    if (told?.failure) return { schedule, outcome: told, account: told.account!, repeats: true };
    if (isEndless) {
      this.longestRun = Math.max(told?.steps ?? 0, failing.maxSteps);
      return null;
    }
    this.isRepeatable = false;
    return { schedule, outcome: best, account: unrepeated(best), repeats: false };
  }

  private async findWithFewerPreemptions(failed: Outcome, seed: number, deadline: number): Promise<Outcome | null> {
    const { frontier } = this;
    const covered = failed.usesRandomness && seed !== this.settings.seed ? -1 : this.coveredBound;
    for (let bound = covered + 1, runs = 0; bound < failed.preemptions; bound++) {
      for (frontier.restart(bound); !frontier.isEmpty;) {
        const prefixes = frontier.take(ROUND_SIZE);
        runs += prefixes.length;
        if (runs > MAX_MINIMIZING_RUNS || this.runs + prefixes.length > this.settings.maxRuns) return null;
        const jobs = prefixes.map((prefix) => this.branchJob(prefix, seed));
        for (const [index, outcome] of (await this.performAll(jobs, deadline)).entries()) {
          if (outcome === undefined || outcome.failure?.kind === "endless") return null;
          this.learn(outcome, jobs[index].strategy);
          if (outcome.failure !== null) return outcome;
          frontier.expand(prefixes[index], outcome);
        }
      }
    }
    return null;
  }
}

function withStepLimit({ schedule, strategy }: Job, maxSteps: number): Job {
  return { schedule: { ...schedule, maxSteps }, strategy };
}

/** A failure that depends on something outside has no story, since only a second run could tell it. */
function unrepeated({ failure }: Outcome): Account {
  const message = `A run failed (${failure!.summary}), but the same schedule did not fail again`;
  const nothing = { cycle: [], threads: [], races: [], inversions: [], story: [], omitted_turns: 0, output: "" };
  return { kind: failure!.kind, message, error: null, ...nothing };
}
