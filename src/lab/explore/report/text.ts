import { counted, joinLines, shortened } from "../../report/text.ts";
import type { Action, HeldLock, Nesting, Place, RaceAccount, ThreadAccount, Turn } from "../account.ts";
import { isLibraryPath } from "../run/sites.ts";
import type { Effect } from "../schedule.ts";
import type { Exploration, Finding } from "./result.ts";

const OUTPUT_WIDTH = 200;
const SOURCE_WIDTH = 70;
const MAX_FRAMES = 8;
const MAX_OUTPUT_LINES = 10;

function at(place: Place | null | undefined): string {
  return place ? `${place.path}:${place.line}` : "";
}

function frames(backtrace: readonly Place[]): string[] {
  const own = backtrace.filter(({ path }) => !isLibraryPath(path));
  // A builtin shows its caller's line, which need not be said twice.
  const lines = (own.length > 0 ? own : backtrace).filter((place, index, all) => at(place) !== at(all[index + 1]));
  return lines.slice(0, MAX_FRAMES).map((place) => `    at ${at(place)}:in '${place.label}'`);
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ["", title, ...lines];
}

function storyLines({ story, omitted_turns: omitted }: Finding): string[] {
  const actions = story.flatMap((turn) => turn.actions).filter((action) => action.at !== null);
  const fileOf = (action: Action): string => at(action.at).replace(/^.*\//, "");
  const textWidth = Math.max(0, ...actions.map(({ text }) => text.length));
  const placeWidth = Math.max(0, ...actions.map((action) => fileOf(action).length));
  const linesOf = ({ thread, actions: own }: Turn, number: number): string[] => [
    `${String(number).padStart(3)}. ${thread}`,
    ...own.map((action, index) => {
      const isNewLine = at(action.at) !== at(own[index - 1]?.at);
      const source = isNewLine ? shortened(action.at?.source ?? "", SOURCE_WIDTH) : "";
      return `       ${action.text.padEnd(textWidth)}  ${fileOf(action).padEnd(placeWidth)}  ${source}`.trimEnd();
    }),
  ];
  const middle = omitted === 0 ? story.length : story.length / 2;
  return story.flatMap((turn, index) => [
    ...(index === middle ? [`     ... ${counted(omitted, "more turn")} ...`] : []),
    ...linesOf(turn, index + 1 + (index < middle ? 0 : omitted)),
  ]);
}

function held({ lock, taken_at: place }: HeldLock): string {
  return place === null ? lock : `${lock}, taken at ${at(place)}`;
}

function threadLines({ thread, state, holds, backtrace }: ThreadAccount): string[] {
  return [`  ${thread} ${state}`, ...holds.map((lock) => `    holds ${held(lock)}`), ...frames(backtrace)];
}

function raceLines({ on, accesses }: RaceAccount): string[] {
  const lines = accesses.flatMap(({ thread, access, backtrace }) => [
    `  ${access} by ${thread}: ${backtrace[0]?.source ?? ""}`,
    ...frames(backtrace),
  ]);
  return section(`Nothing orders these accesses to ${on}:`, lines);
}

function inversionLines(nestings: readonly Nesting[]): string[] {
  const lines = nestings.flatMap(({ thread, outer, inner }) => [
    `  ${thread} holds ${held(outer)},`,
    `    and then also ${held(inner)}`,
  ]);
  return section("These orders of locking could deadlock:", lines);
}

/** `showsOutput` is false where the program's output has been seen already. */
export function describeFinding(finding: Finding, showsOutput: boolean): string {
  const { error, preemptions, switches } = finding;
  const printed = showsOutput && error === null ? finding.output.split("\n").filter(Boolean) : [];
  const output = printed
    .slice(-MAX_OUTPUT_LINES)
    .map((line) => `  ${shortened(line.replaceAll("\t", "  "), OUTPUT_WIDTH)}`);
  const size = `${counted(preemptions, "preemption")} and ${switches} ${switches === 1 ? "switch" : "switches"}`;
  return joinLines([
    ...finding.message.trimEnd().split("\n"),
    ...frames(error?.backtrace ?? []),
    ...section("Where the threads are:", finding.threads.flatMap(threadLines)),
    ...finding.races.flatMap(raceLines),
    ...finding.inversions.flatMap(inversionLines),
    ...section(`The schedule, with ${size}:`, storyLines(finding)),
    ...section("The end of its output:", output),
  ]);
}

export function describeEffect({ what, location }: Effect): string {
  return `The program ${what}${location === null ? "" : ` (${location})`}, so a run may not be repeatable.`;
}

export function describeEffort({ schedules, seconds }: Exploration): string {
  return `${counted(schedules, "schedule")} in ${seconds.toFixed(1)} s`;
}

function describeCoverage({ covered_preemptions: bound, exhaustive, repeatable, threads }: Exploration): string {
  if (!repeatable) return "Not exhaustive: the program did not do the same each time that it had the same schedule.";
  if (threads === 1) return "Exhaustive: the program starts no thread or Ractor, so it has only one schedule.";
  if (bound === "all") return "Exhaustive: every schedule was covered, with any number of preemptions.";
  if (bound === null)
    return "Not exhaustive: the limit came before even the schedules with no preemption were covered.";
  const covered = `every schedule with up to ${counted(bound, "preemption")} was covered`;
  return exhaustive ? `Exhaustive: ${covered}.` : `Not exhaustive: ${covered}, and the rest were sampled.`;
}

export function describePass(result: Exploration): string {
  const { systematic_schedules: systematic, random_schedules: random, seed } = result;
  const sentences = [
    `Nothing found in ${describeEffort(result)} (${systematic} in order, ${random} at random with seed ${seed}).`,
    describeCoverage(result),
    result.skipped_long_timers && "Some timers were too long to fire while other threads could run.",
    result.uses_randomness && "The program's random numbers were only sampled.",
    !result.races &&
      result.threads > 1 &&
      "Data races and lock-order inversions that cause no failure were not looked for.",
  ];
  return joinLines(sentences.filter((sentence) => sentence !== false));
}
