import type { RFiber } from "../../scheduler/fiber.ts";
import type { RMutex } from "../../scheduler/mutex.ts";
import { reasons } from "../../scheduler/reason.ts";
import type { Observer, Scheduler } from "../../scheduler/scheduler.ts";
import { type RThread, ThreadState } from "../../scheduler/thread.ts";
import type { Wait } from "../../scheduler/wait.ts";
import type { Code } from "../../vm/code.ts";
import type { Frame } from "../../vm/frame.ts";
import { Closure } from "../../vm/proc.ts";
import { Lane } from "../format/part.ts";
import { NONE, RUNNING, STALLED, type Totals, Waker } from "../format/recording.ts";
import { Labels } from "../format/tables.ts";
import { Accounts, Phase, REASONS, ThreadTrack, placeOf, rootCodeOf } from "./account.ts";
import { Blame } from "./blame.ts";
import { type LockWaiter, Locks } from "./locks.ts";
import { NamedSpans } from "./named-spans.ts";
import { type StackNode, StackTable, type Tally } from "./stacks.ts";
import { Timeline } from "./timeline.ts";

export interface RecorderSettings {
  readonly id: number;
  /** The scheduler's clock at time zero. Every worker has the same clock. */
  readonly origin: number;
  readonly maxSpans: number;
}

const RUNNING_LABEL = REASONS.length;
const STALLED_LABEL = RUNNING_LABEL + 1;
const MAX_FIBER_LABELS = 1000;
/** After this many wake-ups, a thread's stack is read only once for so much waiting. */
const STORM_WAKES = 1000;
const STORM_SAMPLE_MS = 0.5;

/**
 * Follows the threads of one scheduler. One runs at a time, so a thread whose Ractor is waiting for the worker counts
 * as stalled, just as one that is waiting for its GVL does. Memory is bounded by the limits of each table.
 */
export class Recorder implements Observer {
  readonly settings: RecorderSettings;
  readonly accounts: Accounts = new Accounts();
  readonly blame: Blame = new Blame();
  readonly stacks: StackTable = new StackTable();
  readonly locks: Locks = new Locks();
  readonly spans: NamedSpans = new NamedSpans();
  readonly labels: Labels = new Labels();
  readonly timeline: Timeline;
  readonly pauses: Record<"gc" | "jit", number> = { gc: 0, jit: 0 };

  private readonly scheduler: Scheduler;
  private readonly due: Int32Array;
  /** A worker's own main thread, which belongs to no Ractor. */
  private readonly ignored: RThread | null;
  private readonly living: ThreadTrack[] = [];
  private readonly fiberLabels: Map<Code, number> = new Map();
  private readonly fiberWaiters: Map<Wait, LockWaiter> = new Map();
  /** The time of the last event, and the scheduler's coarse time then. */
  private latest: number = 0;
  private latestTurn: number = -1;
  /** A thread stops before its frames reach the heap, so they are read at the next event. */
  private unread: ThreadTrack | null = null;
  private unreadIsSample: boolean = false;

  constructor(settings: RecorderSettings, scheduler: Scheduler, due: Int32Array, isWorker: boolean) {
    this.settings = settings;
    this.scheduler = scheduler;
    this.due = due;
    this.ignored = isWorker ? scheduler.mainThread : null;
    this.timeline = new Timeline(settings.maxSpans);
    for (const label of [...REASONS, RUNNING, STALLED]) this.labels.of(label);
  }

  now(): number {
    return this.scheduler.clock.now() - this.settings.origin;
  }

  /** Takes on a thread that is older than the recording. */
  adopt(thread: RThread): void {
    if (thread === this.ignored) return;
    const now = this.now();
    const track = this.open(thread, now);
    track.stop = this.tallyOf(track, this.stacks.find(thread.fiber.top));
    if (thread.state === ThreadState.Blocked) return this.suspend(track, thread.wait!, now);
    this.stall(track, now);
    if (thread.state === ThreadState.Running && thread === this.scheduler.thread) this.run(track, now);
  }

  transition(thread: RThread, from: ThreadState, to: ThreadState): void {
    if (to === ThreadState.Running || thread === this.ignored) return;
    const now = (this.latest = this.now());
    this.latestTurn = this.scheduler.coarseNow;
    if (from === ThreadState.New) return this.stall(this.open(thread, now), now);
    const track = this.trackOf(thread)!;
    if (from === ThreadState.Blocked) return this.wake(track, thread.wait!, now);
    this.stop(track, now);
    if (to === ThreadState.Blocked) this.suspend(track, thread.wait!, now);
    else if (to === ThreadState.Ready) this.stall(track, now);
    else this.close(track, now);
  }

  dispatch(thread: RThread): void {
    const holder = this.blame.holder;
    if (holder?.thread === thread) return;
    // A switch follows at once on the event that allowed it, unless the event loop has had a turn.
    const isPrompt = holder === null && this.latestTurn === this.scheduler.coarseNow;
    const now = isPrompt ? this.latest : this.now();
    if (holder !== null) {
      this.stop(holder, now);
      this.stall(holder, now);
    }
    if (this.unread !== null) this.readStack(this.unread);
    if (!isPrompt) this.due[0] = 0;
    if (thread !== this.ignored) this.run(this.trackOf(thread)!, now);
  }

  enterFiber(fiber: RFiber): void {
    const track = this.blame.holder!;
    track.account.fiberSwitches++;
    if (this.fiberWaiters.size > 0 && fiber.top !== null) {
      this.locks.seen(fiber, this.tallyOf(track, this.stacks.find(fiber.top)), this.now());
    }
    if (this.settings.maxSpans === 0 || track.account.isGroup) return;
    this.leaveFiber(track, this.now());
    if (fiber.block instanceof Closure) track.fiberLabel = this.fiberLabel(fiber.block.code);
  }

  fiberLockWait(wait: Wait, isOver: boolean): void {
    const now = this.now();
    const waiter = this.fiberWaiters.get(wait);
    if (waiter !== undefined) this.endFiberWait(waiter, wait, isOver, now);
    if (isOver) return;
    const { account, stop } = this.trackOf(wait.fiber.thread)!;
    const next = waiter ?? { account, stop, lock: null, lockWait: null, lockWaitStart: now };
    this.fiberWaiters.set(wait, next);
    const owner = (wait.blocker as RMutex).owner!;
    const holder = this.trackOf(owner.thread);
    this.locks.beginWait(next, wait, holder ? this.tallyOf(holder, this.stacks.find(owner.top)) : stop, now);
  }

  /** Charges the running thread's time since its last sample to these frames. */
  sample(top: Frame | null): void {
    const track = this.blame.holder;
    if (track === null) return;
    const from = this.blame.sliceStart;
    const now = this.now();
    const tally = this.tallyOf(track, this.stacks.find(top));
    this.blame.endSlice(track, now);
    if (track.unsampledBlame > 0 && now - from > track.account.longestHold) {
      track.account.longestHold = now - from;
      track.account.longestHoldAt = tally.node;
    }
    this.charge(track, tally);
    this.timeline.add(Lane.Samples, track.account.index, from, now, RUNNING_LABEL, tally.node.id, NONE);
    this.locks.seen(track.thread.fiber, tally, now);
  }

  pause(kind: "gc" | "jit", clockStart: number, duration: number): void {
    const start = clockStart - this.settings.origin;
    if (start < 0) return;
    this.pauses[kind] += duration;
    this.timeline.add(Lane.Pauses, NONE, start, start + duration, this.labels.of(kind), NONE, NONE);
  }

  /** Null for a thread that is not alive. */
  totalsOf(thread: RThread): Totals | null {
    const track = this.trackOf(thread);
    if (track === null) return null;
    const current = (phase: Phase): number => (track.phase === phase ? elapsed : 0);
    const elapsed = this.now() - track.since;
    return {
      running_ms: track.running + current(Phase.Running),
      stalled_ms: track.stalled + current(Phase.Stalled),
      suspended_ms: track.suspended + current(Phase.Suspended),
    };
  }

  /** Begins a named span of the running thread, and gives how to end it. */
  beginSpan(name: string, thread: RThread): () => void {
    const before = this.totalsOf(thread)!;
    const start = this.now();
    return () => {
      const after = this.totalsOf(thread);
      if (after === null) return;
      const label = this.labels.of(this.spans.add(name, before, after));
      this.timeline.add(Lane.Spans, this.trackOf(thread)!.account.index, start, this.now(), label, NONE, NONE);
    };
  }

  /** Closes every thread's account. */
  finish(): void {
    const now = this.now();
    const holder = this.blame.holder;
    if (holder !== null) {
      this.stop(holder, now);
      this.close(holder, now);
    }
    if (this.unread !== null) this.readStack(this.unread);
    for (const [wait, waiter] of this.fiberWaiters) this.endFiberWait(waiter, wait, true, now);
    for (const track of this.living.slice()) {
      const waited = track.phase === Phase.Stalled ? this.endStall(track, now) : this.endSuspension(track, now, NONE);
      if (track.lock !== null) this.locks.endWait(track, track.lock, waited, now);
      this.close(track, now);
    }
  }

  private trackOf(thread: RThread): ThreadTrack | null {
    let track = thread.track as ThreadTrack | null;
    while (track !== null && track.recorder !== this) track = track.other;
    return track;
  }

  private tallyOf(track: ThreadTrack, node: StackNode): Tally {
    return track.stop.node === node ? track.stop : this.stacks.tally(track.account, node);
  }

  private open(thread: RThread, now: number): ThreadTrack {
    const { stacks } = this;
    const code = rootCodeOf(thread);
    const birthplace = code === null ? stacks.root : stacks.callerOf(stacks.root, code);
    const track = new ThreadTrack(this, thread, stacks.tally(this.accounts.open(thread, now), birthplace), now);
    track.position = this.living.push(track) - 1;
    return (thread.track = track);
  }

  private close(track: ThreadTrack, now: number): void {
    const { thread, other } = track;
    this.charge(track, track.sampled ?? track.stop);
    this.leaveFiber(track, now);
    this.accounts.close(track, now);
    if (this.unread === track) this.unread = null;
    const last = this.living.pop()!;
    if (last !== track) this.living[(last.position = track.position)] = last;
    if (thread.track === track) thread.track = other;
    for (let newer = thread.track as ThreadTrack | null; newer !== null; newer = newer.other) {
      if (newer.other === track) newer.other = other;
    }
  }

  private run(track: ThreadTrack, now: number): void {
    const stalled = this.endStall(track, now);
    if (track.lock !== null) this.locks.endWait(track, track.lock, stalled, now);
    this.locks.seen(track.thread.fiber, track.stop, now);
    track.phase = Phase.Running;
    this.blame.holder = track;
    this.blame.sliceStart = now;
  }

  private stop(track: ThreadTrack, now: number): void {
    const { account, since } = track;
    this.blame.endSlice(track, now);
    this.blame.holder = null;
    track.running += now - since;
    if (now - since > account.longestRun) account.longestRun = now - since;
    this.timeline.add(Lane.States, account.index, since, now, RUNNING_LABEL, NONE, NONE);
    track.since = now;
    track.hasMoved = true;
    this.unreadIsSample = this.due[0] !== 0;
    if (this.unreadIsSample) this.due[0] = 0;
    if (this.unreadIsSample || track.thread.held !== null) this.unread = track;
  }

  /** Where a wait that is ending was spent. A storm of short ones is sampled, unless the timeline keeps them. */
  private placeOfWait(track: ThreadTrack, duration: number): Tally {
    if (!track.hasMoved) return track.stop;
    const { account } = track;
    const isNeeded =
      (track.unplacedWait += duration) >= STORM_SAMPLE_MS ||
      account.wakes < STORM_WAKES ||
      (duration > this.timeline.threshold && !account.isGroup) ||
      track.lock?.place === null;
    if (isNeeded) this.readStack(track);
    return track.stop;
  }

  private readStack(track: ThreadTrack): void {
    const { thread } = track;
    track.hasMoved = false;
    track.unplacedWait = 0;
    track.stop = this.tallyOf(track, this.stacks.find(thread.fiber.top));
    if (this.unread !== track) return;
    this.unread = null;
    if (this.unreadIsSample) this.charge(track, track.stop);
    this.locks.seen(thread.fiber, track.stop, track.since);
  }

  private charge(track: ThreadTrack, tally: Tally): void {
    tally.running += track.unsampledRunning;
    tally.blame += track.unsampledBlame;
    track.unsampledRunning = track.unsampledBlame = 0;
    track.sampled = tally;
  }

  private stall(track: ThreadTrack, since: number): void {
    track.phase = Phase.Stalled;
    track.since = since;
    this.blame.beginStall(track.account, since);
  }

  private endStall(track: ThreadTrack, now: number): number {
    const { account, since } = track;
    const duration = now - since;
    const stop = this.placeOfWait(track, duration);
    this.blame.endStall(account, now);
    track.stalled += duration;
    stop.stalled += duration;
    account.stalls.add(duration);
    if (track.woke) account.wakeStalled += duration;
    track.woke = false;
    if (!account.isGroup) this.timeline.add(Lane.States, account.index, since, now, STALLED_LABEL, stop.node.id, NONE);
    track.since = now;
    return duration;
  }

  private suspend(track: ThreadTrack, wait: Wait, now: number): void {
    track.phase = Phase.Suspended;
    if (wait.reason !== reasons.mutex) return;
    const owner = (wait.blocker as RMutex).owner;
    this.locks.beginWait(track, wait, (owner && this.trackOf(owner.thread)?.stop) ?? track.stop, now);
  }

  private wake(track: ThreadTrack, wait: Wait, now: number): void {
    const { account } = track;
    const holder = this.blame.holder;
    const deadline = wait.deadline - this.settings.origin;
    const waker = wakerOf(wait, deadline <= now, holder);
    // The scheduler notices a deadline only at a poll, which a long builtin puts off.
    const since = waker === Waker.Timeout && holder !== null ? Math.max(deadline, holder.since, track.since) : now;
    if (this.unread === track) this.readStack(track);
    const waited = this.endSuspension(track, since, waker);
    if (track.lock !== null) {
      track.lock.waiters[account.index] += waited;
      if (wait.woken && holder !== null) this.locks.released(track.lock, holder, now);
    }
    account.wakes++;
    track.woke = true;
    this.stall(track, since);
  }

  private endSuspension(track: ThreadTrack, now: number, waker: number): number {
    const { account, since } = track;
    const duration = now - since;
    const stop = this.placeOfWait(track, duration);
    const label = reasonLabel(track.thread.wait!);
    track.suspended += duration;
    stop.suspended += duration;
    account.suspendedBy[label] += duration;
    if (!account.isGroup) this.timeline.add(Lane.States, account.index, since, now, label, stop.node.id, waker);
    return duration;
  }

  /** The frames of a fiber that has been away still hang from its Wait. */
  private endFiberWait(waiter: LockWaiter, wait: Wait, isOver: boolean, now: number): void {
    waiter.stop = this.stacks.tally(waiter.account, this.stacks.find(wait.caller));
    this.locks.endWait(waiter, waiter.lock!, isOver ? now - waiter.lockWaitStart : 0, now);
    if (isOver) this.fiberWaiters.delete(wait);
  }

  private fiberLabel(code: Code): number {
    let label = this.fiberLabels.get(code);
    if (label !== undefined) return label;
    if (this.fiberLabels.size >= MAX_FIBER_LABELS) return this.labels.of("fiber");
    this.fiberLabels.set(code, (label = this.labels.of(`fiber at ${placeOf(code)}`)));
    return label;
  }

  private leaveFiber(track: ThreadTrack, now: number): void {
    const { account, fiberLabel, fiberSince } = track;
    if (fiberLabel !== NONE) this.timeline.add(Lane.Fibers, account.index, fiberSince, now, fiberLabel, NONE, NONE);
    track.fiberLabel = NONE;
    track.fiberSince = now;
  }
}

function reasonLabel({ reason, blocker }: Wait): number {
  return REASONS.indexOf(reason !== reasons.ractor ? reason.name : blocker === null ? "port" : "join");
}

/** The index of an account, or a Waker. */
function wakerOf({ woken, reason }: Wait, isOverdue: boolean, holder: ThreadTrack | null): number {
  if (!woken) return isOverdue ? Waker.Timeout : Waker.Interrupt;
  if (reason.endedBy === "ractor") return Waker.Ractor;
  return reason.endedBy === "host" || holder === null ? Waker.Host : holder.account.index;
}
