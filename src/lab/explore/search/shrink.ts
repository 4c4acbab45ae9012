import type { Outcome, Switch } from "../schedule.ts";

/** Gives the outcome of following these switches, or undefined once time is up. */
export type Trial = (switches: readonly Switch[]) => Promise<Outcome | undefined>;

const MAX_TRIALS = 1500;

function isSimpler(candidate: Outcome, best: Outcome): boolean {
  const order =
    candidate.preemptions - best.preemptions ||
    (best.failure!.kind === "endless" ? 0 : candidate.switchCount - best.switchCount) ||
    candidate.switches.length - best.switches.length;
  return order < 0;
}

/** Large parts go first, and from the end, where a random run has most of its needless switches. */
function* simplifications(switches: readonly Switch[]): Generator<Switch[]> {
  for (let size = switches.length; size > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    const stride = size <= 3 ? 1 : size;
    for (let end = switches.length; end > 0; end -= stride) {
      yield [...switches.slice(0, Math.max(end - size, 0)), ...switches.slice(end)];
    }
  }
  // Going straight to the thread that the next switch went to.
  for (let index = 1; index < switches.length; index++) {
    const [thread, step] = switches[index - 1];
    yield switches.toSpliced(index - 1, 2, [thread, step, switches[index][2]]);
  }
}

/** Removes switches for as long as the run still fails in the same way. */
export async function shrink(failed: Outcome, trial: Trial): Promise<Outcome> {
  let best = failed;
  let candidates = simplifications(best.switches);
  for (let count = 0; count < MAX_TRIALS; count++) {
    const { done, value } = candidates.next();
    const outcome = done ? undefined : await trial(value);
    if (outcome === undefined) break;
    if (outcome.failure?.signature !== best.failure!.signature || !isSimpler(outcome, best)) continue;
    best = outcome;
    candidates = simplifications(best.switches);
  }
  return best;
}
