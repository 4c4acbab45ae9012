import { readText } from "../../../host/text-files.ts";
import type { Account, Place } from "../account.ts";
import type { Effect, Runner } from "../schedule.ts";
import { type Found, Refusal, type Search } from "../search/search.ts";
import { type Identity, checkOf, readToken, writeToken } from "../token.ts";

// What `--json` prints.

export const RESULT_VERSION = 1;

export interface Finding extends Account {
  readonly token: string;
  readonly preemptions: number;
  readonly switches: number;
  readonly repeats: boolean;
}

export interface Exploration {
  readonly version: number;
  readonly program: string;
  readonly result: "pass" | "finding";
  readonly finding: Finding | null;
  readonly schedules: number;
  readonly systematic_schedules: number;
  readonly random_schedules: number;
  readonly seconds: number;
  readonly schedules_per_second: number;
  readonly workers: number;
  readonly threads: number;
  readonly seed: number;
  readonly races: boolean;
  readonly exhaustive: boolean;
  /** The bound up to which every schedule was covered. */
  readonly covered_preemptions: number | "all" | null;
  readonly skipped_long_timers: boolean;
  readonly uses_randomness: boolean;
  readonly repeatable: boolean;
  readonly effects: Effect[];
}

export interface Subject extends Identity {
  /** The text of programs that may not be files, by their names in backtraces. */
  readonly sources: ReadonlyMap<string, string>;
}

const MAX_SOURCE_LINE = 200;
const REPLAY_MS = 24 * 3600 * 1000;

/** Gives each place its line of source. */
function addSources(account: Account, { sources }: Subject): Account {
  const files = new Map<string, string[]>();
  const linesOf = (path: string): string[] => {
    try {
      return (sources.get(path) ?? readText(path)).split("\n");
    } catch {
      return [];
    }
  };
  const visit = (value: unknown): void => {
    if (typeof value !== "object" || value === null) return;
    if (!("line" in value)) return Object.values(value).forEach(visit);
    const place = value as Place;
    if (!files.has(place.path)) files.set(place.path, linesOf(place.path));
    place.source = files.get(place.path)![place.line - 1]?.trim().slice(0, MAX_SOURCE_LINE) ?? "";
  };
  visit(account);
  return account;
}

function findingOf({ schedule, outcome, account, repeats }: Found, subject: Subject): Finding {
  const { kind, message, ...details } = addSources(account, subject);
  // A seed that nothing used would only make equal findings look different.
  const seed = outcome.usesRandomness ? schedule.seed : 0;
  const token = writeToken(subject, { schedule: { ...schedule, seed }, check: checkOf(outcome) });
  return { kind, message, token, preemptions: outcome.preemptions, switches: outcome.switchCount, repeats, ...details };
}

export function resultOf(search: Search, found: Found | null, subject: Subject, workers: number): Exploration {
  const seconds = Math.max(Date.now() - search.startedAt, 1) / 1000;
  const bound = search.coveredBound < 0 || !search.isRepeatable ? null : search.coveredBound;
  return {
    version: RESULT_VERSION,
    program: subject.name,
    result: found === null ? "pass" : "finding",
    finding: found && findingOf(found, subject),
    schedules: search.runs,
    systematic_schedules: search.systematicRuns,
    random_schedules: search.randomRuns,
    seconds,
    schedules_per_second: Math.round(search.runs / seconds),
    workers,
    threads: search.threads,
    seed: search.settings.seed,
    races: search.settings.races,
    exhaustive: found === null && search.isExhaustive,
    covered_preemptions: search.coversAll && bound !== null && found === null ? "all" : bound,
    skipped_long_timers: search.omitsTimers,
    uses_randomness: search.usesRandomness,
    repeatable: search.isRepeatable,
    effects: search.effects,
  };
}

export interface Replayed {
  readonly finding: Finding | null;
  /** False if the run did not go as it did when the token was made. */
  readonly isFaithful: boolean;
}

export async function replay(text: string, subject: Subject, runner: Runner): Promise<Replayed> {
  const { schedule, check } = readToken(text, subject);
  const jobs = [{ schedule, strategy: { kind: "narrate" } as const }];
  const [outcome] = await runner({ jobs, conflicts: [], approaches: [], deadline: Date.now() + REPLAY_MS }, true);
  if (outcome === undefined || outcome.refusal !== null) throw new Refusal(outcome?.refusal ?? "the run did not end");
  const found = outcome.failure && { schedule, outcome, account: outcome.account!, repeats: true };
  return { finding: found && findingOf(found, subject), isFaithful: found !== null && checkOf(outcome) === check };
}
