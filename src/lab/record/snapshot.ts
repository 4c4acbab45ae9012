import { CapturedBacktrace } from "../../vm/backtrace.ts";
import type { Part, PartThread } from "../format/part.ts";
import { type LockRecord, NONE } from "../format/recording.ts";
import { StackTree, ensure } from "../format/tables.ts";
import { type Account, MAX_THREADS } from "./account.ts";
import { type LockAccount, MAX_LOCKS } from "./locks.ts";
import { MAX_SPAN_NAMES } from "./named-spans.ts";
import type { Recorder } from "./recorder.ts";
import { MAX_DEPTH, MAX_STACKS, type StackNode } from "./stacks.ts";

/** Turns stacks of bytecode places into stacks of lines, as backtraces show them. */
class Resolver {
  readonly tree: StackTree<Part["frames"][number]> = new StackTree();
  private readonly known: Map<StackNode, number> = new Map();

  stackOf(node: StackNode): number {
    return ensure(this.known, node, () =>
      new CapturedBacktrace(node.places)
        .locations()
        .reduceRight(
          (parent, { label, path, realPath, line }) => this.tree.call(parent, { label, path, realPath, line }),
          NONE,
        ),
    );
  }
}

function threadOf(account: Account, { labels }: Recorder, resolver: Resolver): PartThread {
  const suspendedBy: Record<string, number> = {};
  account.suspendedBy.forEach((time, label) => time > 0 && (suspendedBy[labels.items[label]] = time));
  return {
    name: account.name,
    count: account.count,
    ractor: account.ractor,
    running_ms: account.running,
    stalled_ms: account.stalled,
    suspended_ms: account.suspended,
    start_ms: account.start,
    end_ms: account.end,
    lifetime_ms: account.lifetime,
    wakes: account.wakes,
    wake_stalled_ms: account.wakeStalled,
    longest_run_ms: account.longestRun,
    longest_hold: {
      duration_ms: account.longestHold,
      stack: account.longestHoldAt === null ? NONE : resolver.stackOf(account.longestHoldAt),
    },
    fiber_switches: account.fiberSwitches,
    stalled_by: [],
    suspended_by: suspendedBy,
    stalls: account.stalls.histogram(),
    profile: Array.from(account.tallies.values(), ({ node, running, stalled, suspended, blame }) => ({
      stack: resolver.stackOf(node),
      running_ms: running,
      stalled_ms: stalled,
      suspended_ms: suspended,
      blame_ms: Math.max(blame, 0),
    })),
  };
}

function hasWait({ wait_ms }: { wait_ms: number }): boolean {
  return wait_ms > 0;
}

function lockOf(lock: LockAccount, index: number, resolver: Resolver): LockRecord {
  const { node } = lock.place!;
  const isMonitor = new CapturedBacktrace(node.places).locations()[0]?.label.startsWith("Monitor#");
  const waiters = Array.from(lock.waiters, (time, thread) => ({ thread, wait_ms: time })).filter(hasWait);
  return {
    kind: index === MAX_LOCKS ? "Other locks" : isMonitor ? "Monitor" : "Mutex",
    stack: resolver.stackOf(node),
    waits: lock.waits,
    retries: lock.retries,
    wait_ms: waiters.reduce((sum, waiter) => sum + waiter.wait_ms, 0),
    max_wait_ms: lock.longestWait,
    waiters,
    holders: Array.from(lock.holders, ([holder, { time }]) => ({
      thread: holder.account.index,
      stack: resolver.stackOf(holder.node),
      wait_ms: time,
    })).filter(hasWait),
  };
}

function droppedDetail({ timeline, settings, accounts, stacks, locks, spans }: Recorder): string[] {
  const notes: [applies: boolean, note: string][] = [
    [
      settings.maxSpans > 0 && timeline.threshold >= 0,
      `The timeline filled its ${settings.maxSpans} spans, and left out those of up to ${timeline.threshold.toPrecision(2)} ms.`,
    ],
    [accounts.all.length > MAX_THREADS, `Threads after the first ${MAX_THREADS} are grouped by their block.`],
    [stacks.isCut, `Stacks deeper than ${MAX_DEPTH} frames lack their outer frames.`],
    [stacks.isFull, `Stacks after the first ${MAX_STACKS} lack some or all of their frames.`],
    [locks.all.length > MAX_LOCKS, `Contended locks after the first ${MAX_LOCKS} are counted as one.`],
    [spans.isFull, `Span names after the first ${MAX_SPAN_NAMES} are counted as one.`],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}

/** What a finished recorder holds, as plain data. */
export function snapshot(recorder: Recorder): Part {
  const resolver = new Resolver();
  const accounts = recorder.accounts.all;
  const threads = accounts.map((account) => threadOf(account, recorder, resolver));
  for (const { index, blame } of accounts) {
    if (blame === null) continue;
    for (let victim = 0; victim < threads.length; victim++) {
      if (blame[victim] > 1e-4) threads[victim].stalled_by.push([index, blame[victim]]);
    }
  }
  const spans = recorder.timeline.spans;
  const { nodes } = recorder.stacks;
  const stack = (spans.stack as Int32Array).map((id) => (id === NONE ? NONE : resolver.stackOf(nodes[id])));
  const locks = recorder.locks.all.map((lock, index) => lockOf(lock, index, resolver));
  return {
    worker: {
      busy_ms: accounts.reduce((sum, account) => sum + account.running, 0),
      contended_ms: recorder.blame.contended,
      gc_ms: recorder.pauses.gc,
      jit_ms: recorder.pauses.jit,
    },
    threads,
    locks,
    spans: recorder.spans.records(),
    timeline: { ...spans, stack },
    labels: recorder.labels.items,
    frames: resolver.tree.frames.items,
    stacks: resolver.tree.stacks,
    dropped: droppedDetail(recorder),
  };
}
