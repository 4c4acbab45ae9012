import type { FrameRecord, Recording, ThreadRecord } from "../format/recording.ts";
import { gvlHolders, innermostFrame, largestFirst, lockReports, placeOf, sumOf, worstBlocker } from "./analysis.ts";
import { counted, duration, percent } from "./text.ts";

export interface Finding {
  readonly kind: "convoy" | "long_hold" | "saturated_gvl" | "greedy_lock" | "contended_lock" | "gc";
  readonly title: string;
  readonly detail: string;
  readonly remedy: string;
}

/** Less waiting than this is no finding, whatever its share of the run. */
const NOTICEABLE_MS = 20;
/** A holder whose turns are this long is one that runs until it is preempted. */
const LONG_TURN_SHARE = 0.5;

function at(frame: FrameRecord | undefined): string {
  return frame === undefined || frame.line === 0 ? "" : ` at ${placeOf(frame)}`;
}

function meanTurn({ running_ms, stalls }: ThreadRecord): number {
  return running_ms / Math.max(stalls.count, 1);
}

/** Threads that need the GVL briefly, and wait out a busy thread's quantum each time they wake. */
function convoy(recording: Recording): Finding | null {
  const byName = new Map(recording.threads.map((thread) => [thread.name, thread]));
  const blockerOf = (thread: ThreadRecord): ThreadRecord | undefined => byName.get(worstBlocker(thread)?.[0] ?? "");
  const victims = recording.threads.filter((thread) => {
    const { wakes, wake_stalled_ms: waited, running_ms } = thread;
    if (wakes < 2 || waited < NOTICEABLE_MS || waited < 3 * running_ms || waited < 0.1 * thread.lifetime_ms)
      return false;
    const blocker = blockerOf(thread);
    const waitsForLocks = (thread.suspended_by.mutex ?? 0) > 0.5 * thread.suspended_ms;
    return (
      !waitsForLocks &&
      blocker !== undefined &&
      blocker.longest_run_ms >= LONG_TURN_SHARE * recording.quantum_ms &&
      blocker.running_ms >= 1.5 * recording.quantum_ms &&
      meanTurn(blocker) > 3 * meanTurn(thread)
    );
  });
  if (victims.length === 0) return null;
  const [worst] = largestFirst(victims, (thread) => thread.wake_stalled_ms);
  const hog = blockerOf(worst)!;
  const others =
    victims.length === 1 ? "" : `, and so ${victims.length === 2 ? "does 1 other" : `do ${victims.length - 1} others`}`;
  return {
    kind: "convoy",
    title: "Convoy",
    detail: `${worst.name} waits ${duration(worst.wake_stalled_ms / worst.wakes)} for the GVL on average when it wakes, behind ${hog.name}${at(gvlHolders(recording, [hog])[0])}${others}.`,
    remedy: `Move that work to a Ractor or a process, or shorten its turns with a lower Thread#priority or RUBY_THREAD_TIMESLICE.`,
  };
}

/** A stretch with no switch point that outlasts the quantum, with others waiting. */
function longHold(recording: Recording): Finding | null {
  const thread = largestFirst(recording.threads, ({ longest_hold }) => longest_hold.duration_ms).at(0);
  if (thread === undefined) return null;
  const { duration_ms, stack } = thread.longest_hold;
  if (duration_ms < recording.quantum_ms + NOTICEABLE_MS) return null;
  const frame = innermostFrame(recording, stack);
  return {
    kind: "long_hold",
    title: "Long hold",
    detail: `${thread.name} kept others waiting for ${duration(duration_ms)} without a switch point, in ${frame.label}${at(frame)}.`,
    remedy: "A builtin call is never preempted. Split its input, or move it to a Ractor.",
  };
}

function saturatedGvl(recording: Recording): Finding | null {
  const contention = recording.workers.map(({ contended_ms }) => contended_ms);
  const contended_ms = largestFirst(contention, (time) => time).at(0) ?? 0;
  if (contended_ms < NOTICEABLE_MS || contended_ms < 0.4 * recording.duration_ms) return null;
  const worker = contention.indexOf(contended_ms);
  const threads = recording.threads.filter((thread) => thread.worker === worker);
  // One busy thread does not saturate it: others must have had work that another core could have done.
  const rivals = largestFirst(threads, (thread) => thread.running_ms / thread.count).filter(
    (thread, rank) => (rank > 0 || thread.count > 1) && thread.stalled_ms > 0.5 * thread.running_ms,
  );
  if (sumOf(rivals, (thread) => thread.running_ms) < 0.25 * contended_ms) return null;
  const queue = sumOf(threads, (thread) => thread.stalled_ms) / contended_ms;
  return {
    kind: "saturated_gvl",
    title: worker === 0 ? "Saturated GVL" : "Saturated worker",
    detail: `For ${percent(contended_ms, recording.duration_ms)} of the run, ${queue.toFixed(1)} threads on average were ready and could not run.`,
    remedy:
      worker === 0
        ? `More threads will only add latency. Use fewer, do less${at(gvlHolders(recording, threads)[0]) || " work"}, or spread it over Ractors.`
        : "There is more work than cores. Use fewer Ractors, or raise --ractor-workers.",
  };
}

function lockFinding(recording: Recording): Finding | null {
  const lock = lockReports(recording).at(0);
  if (lock === undefined || lock.wait_ms < NOTICEABLE_MS || lock.wait_ms < 0.1 * recording.duration_ms) return null;
  const holder = lock.holders.at(0);
  const held = holder === undefined ? "" : ` ${holder.thread} held it most${at(holder) && `,${at(holder)}`}.`;
  if (lock.retries >= 3 && lock.retries >= lock.waits / 2 && lock.max_wait_ms >= NOTICEABLE_MS) {
    return {
      kind: "greedy_lock",
      title: "Greedy lock",
      detail: `Waiters for the ${lock.name} woke ${counted(lock.retries, "time")} to find it taken again, and one waited ${duration(lock.max_wait_ms)}.${held}`,
      remedy: "Unlocking does not hand a lock over. Call Thread.pass after it, or give out turns through a Queue.",
    };
  }
  return {
    kind: "contended_lock",
    title: "Contended lock",
    detail: `Threads waited ${duration(lock.wait_ms)} for the ${lock.name}.${held}`,
    remedy: "Move I/O and slow work out of the critical section, or split the lock.",
  };
}

function garbage({ workers }: Recording): Finding | null {
  const paused = sumOf(workers, (worker) => worker.gc_ms);
  const busy = sumOf(workers, (worker) => worker.busy_ms);
  if (paused < 5 * NOTICEABLE_MS || paused < 0.25 * busy) return null;
  return {
    kind: "gc",
    title: "Garbage collection",
    detail: `Collections took ${percent(paused, busy)} of the running time, and stop every thread on their worker.`,
    remedy: "Allocate less on the widest lines of the flame graph.",
  };
}

export function findingsOf(recording: Recording): Finding[] {
  return [convoy, longHold, lockFinding, saturatedGvl, garbage].flatMap((find) => find(recording) ?? []);
}
