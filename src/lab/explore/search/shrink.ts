import type { Outcome, Stint } from "../schedule.ts";

/** Gives the outcome of keeping to these stints as nearly as possible, or undefined once time is up. */
export type Trial = (stints: readonly Stint[]) => Promise<Outcome | undefined>;

const MAX_TRIALS = 2000;

function isSimpler(candidate: Outcome, best: Outcome): boolean {
  const order =
    candidate.preemptions - best.preemptions ||
    (best.failure!.kind === "endless" ? 0 : candidate.switchCount - best.switchCount) ||
    candidate.switches.length - best.switches.length;
  return order < 0;
}

/** The same work in fewer pieces, as in Jalbert and Sen, "A Trace Simplification Technique for Effective Debugging". */
function* simplifications(stints: readonly Stint[], start: number): Generator<[at: number, Stint[]]> {
  // A random run has most of its needless switches in a few long stretches, and at its end.
  for (let size = stints.length >> 1; size > 2 && start === 0; size >>= 1) {
    for (let end = stints.length; end > size; end -= size) yield [0, stints.toSpliced(end - size, size)];
  }
  for (let offset = 0; offset < stints.length; offset++) {
    const index = (start + offset) % stints.length;
    const { thread, until } = stints[index];
    const next = stints.findIndex((stint, later) => later > index && stint.thread === thread);
    // It does this work in its next stint.
    yield [index, stints.toSpliced(index, 1)];
    // It does that stint's work now, or all that it can.
    if (until !== Infinity) yield [index, stints.with(index, { ...stints[index], until: Infinity })];
    if (next < 0) continue;
    yield [index, stints.with(index, { ...stints[index], until: stints[next].until }).toSpliced(next, 1)];
    // Its next stint comes sooner, after those that it may have been waiting for.
    if (next > index + 2) yield [index, stints.toSpliced(next, 1).toSpliced(next - 1, 0, stints[next])];
  }
  for (const thread of new Set(stints.map((stint) => stint.thread))) {
    const others = stints.filter((stint) => stint.thread !== thread);
    yield [0, others];
    yield [0, others.toSpliced(1, 0, { thread, until: Infinity, firesTimer: false })];
  }
}

/** Joins stints for as long as the run still fails in the same way. */
export async function shrink(failed: Outcome, trial: Trial): Promise<Outcome> {
  let best = failed;
  let candidates = simplifications(best.stints, 0);
  for (let count = 0; count < MAX_TRIALS && best.switches.length > 0; count++) {
    const { done, value } = candidates.next();
    const outcome = done ? undefined : await trial(value[1]);
    if (outcome === undefined) break;
    if (outcome.failure?.signature !== best.failure!.signature || !isSimpler(outcome, best)) continue;
    best = outcome;
    candidates = simplifications(best.stints, value[0]);
  }
  return best;
}
