import { interrupt, isInterrupted } from "../../../scheduler/interrupts.ts";
import { reasons } from "../../../scheduler/reason.ts";
import { Scheduler } from "../../../scheduler/scheduler.ts";
import { type RThread, ThreadState } from "../../../scheduler/thread.ts";
import { Timers } from "../../../scheduler/timers.ts";
import type { Wait } from "../../../scheduler/wait.ts";
import { isHeapExhausted, noMemoryError } from "../../../scheduler/heap-limit.ts";
import { vm } from "../../../vm/state.ts";
import { Actor } from "./actor.ts";
import { Occasion } from "./chooser.ts";
import { VirtualClock } from "./clock.ts";
import type { Run } from "./run.ts";
import { NO_SITE, interruptSite, isInLibrary, isInTimeout } from "./sites.ts";

/** The steps after which a thread gives way, so that every schedule is fair to the others. */
const QUANTUM = 1000;
/** It varies, or a loop could lose the GVL at the same place every time, such as inside a lock that another awaits. */
const QUANTUM_SPREAD = 61;
/** What giving up the GVL counts as, so that a loop of waits reaches the limit about as soon as any other. */
const STEPS_PER_STOP = 16;
const STEPS_PER_LOOK_OUTSIDE = 20_000;
/** Each has a time for every other, so their memory grows as the square. */
const MAX_THREADS = 4000;
const TICKS = 1 << 20;
/** A wait this short is a way of passing. */
const BRIEF_WAIT_MS = 0.1;
/** Programs rely on a sleep being long enough far more than on a timeout's not coming, so it is overtaken less. */
const SLEEP_SHARE = 0.1;

/** Why `advance` returned. */
export const enum Pause {
  Over,
  /** No thread can run until something happens outside. */
  Waiting,
  /** The host should have a turn. */
  Busy,
}

/** Runs the threads of every Ractor one at a time, in the order that a Chooser gives and by a virtual clock. */
export class ControlledScheduler extends Scheduler {
  override clock: VirtualClock = new VirtualClock(() => this.readClock());
  /** The one that is running, or that ran last. */
  actor!: Actor;
  readonly actors: Actor[] = [];
  readonly living: Set<Actor> = new Set();
  steps: number = 0;
  switchCount: number = 0;
  /** How long threads that were ready have been held up. */
  stalledMs: number = 0;
  omitsTimers: boolean = false;
  /** The program is ending, and nothing more is chosen. */
  isClosing: boolean = false;
  onRouse: (() => void) | null = null;

  private readonly owner: Run;
  private readonly byThread: Map<RThread, Actor> = new Map();
  /** In the order that they became so. */
  private readonly ready: Actor[] = [];
  private readonly deadlines: Timers<Wait> = new Timers();
  private chosen: Actor | null = null;
  private occasion: Occasion = Occasion.Stop;
  private turnLength: number = 0;
  private expiries: number = 0;
  private nextLookOutside: number = STEPS_PER_LOOK_OUTSIDE;
  private hostIsDue: boolean = false;
  private owesPoint: boolean = false;

  constructor(owner: Run) {
    super();
    this.owner = owner;
  }

  actorOf(thread: RThread): Actor | undefined {
    return this.byThread.get(thread);
  }

  get untilNextDeadline(): number {
    return this.deadlines.nextDeadline - this.clock.time;
  }

  get awaitsHost(): boolean {
    return [...this.living].some(({ thread }) => thread.wait?.reason.endedBy === "host");
  }

  advance(): Pause {
    const { owner } = this;
    while (!owner.isOver) {
      if (this.hostIsDue) {
        this.hostIsDue = false;
        return Pause.Busy;
      }
      if (this.actor.thread.state !== ThreadState.Running) {
        if (this.chosen === null && this.ready.length === 0) {
          if (owner.outside.mayWakeThreads) return Pause.Waiting;
          this.skipToNextDeadline();
          continue;
        }
        this.hand(this.chosen ?? this.choose(this.occasion));
      }
      owner.enterThread(this.actor.thread);
      this.runThread(this.actor.thread);
    }
    return Pause.Over;
  }

  /** Every thread waits, so with no timer they always will. */
  skipToNextDeadline(): void {
    const deadline = this.deadlines.nextDeadline;
    if (deadline === Infinity) return this.owner.stop("deadlock");
    this.clock.jumpTo(deadline);
    this.expireTimers(deadline);
  }

  /** The running thread is where CRuby checks for interrupts. True means that it must unwind. */
  reachPoint(): boolean {
    const { actor, owner } = this;
    this.owesPoint = actor.hasWaited = false;
    vm.ticks = TICKS;
    actor.step++;
    actor.points++;
    this.spend(1);
    if (owner.isOver) return true;
    if (++this.turnLength >= QUANTUM + (this.expiries % QUANTUM_SPREAD) && this.ready.length > 0) {
      this.expiries++;
      owner.history.affectOthers(actor);
      return this.giveWay("has used up its time slice");
    }
    if (owner.history.isShared && !this.isClosing && this.isWorthAChoice(actor)) {
      const next = this.choose(Occasion.Point);
      if (next !== actor) {
        owner.narrator?.preempt();
        this.chosen = next;
        this.transition(actor.thread, ThreadState.Ready);
        return true;
      }
    }
    return this.hostIsDue || isInterrupted(actor.thread);
  }

  /** A C function has returned. If no instruction called it, as with `&:lock`, the next poll is its switch point. */
  owePoint(): void {
    this.owesPoint = true;
    vm.ticks = -1;
  }

  override poll(): boolean {
    vm.ticks = TICKS;
    if (this.owesPoint) return this.reachPoint();
    // A loop among builtins reaches no switch point.
    this.owner.checkDeadline();
    return this.owner.isOver;
  }

  override pass(): boolean {
    this.actor.step++;
    this.actor.visit(this.owner.history.changes);
    this.spend(STEPS_PER_STOP);
    if (this.ready.length > 0) return this.giveWay("passes");
    this.actor.isDirty = true;
    return this.owner.isOver || isInterrupted(this.actor.thread);
  }

  override didIo(): void {}

  override get coarseNow(): number {
    return this.clock.time;
  }

  override rouse(): void {
    this.onRouse?.();
  }

  /** The clock decides, and not the caller. */
  override expireTimers(_now: number): void {
    const { deadlines, clock } = this;
    for (let due = deadlines.due(clock.time); due !== null; due = deadlines.due(clock.time))
      this.unpark(due.fiber.thread);
  }

  override transition(thread: RThread, to: ThreadState): void {
    // The threads stay as they were, for the account.
    if (this.owner.isOver && thread.state !== ThreadState.Running) return;
    const from = thread.state;
    const actor = from === ThreadState.New ? this.adopt(thread) : this.byThread.get(thread)!;
    if (from === ThreadState.Running) this.leaveGvl(actor, to);
    thread.state = to;
    this.observer?.transition(thread, from, to);
    if (from === ThreadState.Ready) this.ready.splice(this.ready.indexOf(actor), 1);
    if (from === ThreadState.Blocked && thread.wait!.timerIndex >= 0) this.deadlines.remove(thread.wait!);
    if (to === ThreadState.Ready) {
      this.ready.push(actor);
      this.rouse();
    } else if (to === ThreadState.Blocked) {
      if (thread.wait!.deadline !== Infinity) this.deadlines.add(thread.wait!);
      this.spend(STEPS_PER_STOP);
    } else if (to === ThreadState.Dead) {
      thread.gvl.remove(thread);
      this.living.delete(actor);
    }
  }

  /** The main thread has come to the end of the program, which cuts the others short. */
  override willTerminateThreads(): void {
    if (this.isClosing || this.actor.thread !== this.mainThread) return;
    if (this.living.size > 1) this.owner.history.affectOthers(this.actor);
    this.owner.noteEnd();
    this.isClosing = true;
  }

  private adopt(thread: RThread): Actor {
    const creator = this.actors.length === 0 ? null : this.actor;
    // What it took to load the program may differ between machines.
    if (this.actors.length === 1) this.actor.step = this.turnLength = 0;
    if (this.actors.length === MAX_THREADS) this.owner.refuse(`it starts more than ${MAX_THREADS} threads in one run`);
    const actor = new Actor(this.actors.length, thread, creator);
    this.actor ??= actor;
    this.actors.push(actor);
    this.living.add(actor);
    this.byThread.set(thread, actor);
    thread.gvl.add(thread);
    this.owner.history.start(actor, creator);
    if (creator !== null) this.owner.narrator?.start(actor);
    return actor;
  }

  private leaveGvl(actor: Actor, to: ThreadState): void {
    const { thread } = actor;
    this.owner.locks.reconcile(actor);
    if (to === ThreadState.Ready) return;
    const wait = to === ThreadState.Blocked ? thread.wait : null;
    if (wait === null) this.owner.endThread(actor);
    else this.owner.narrator?.wait(wait);
    this.owner.history.changeStatus(actor);
    actor.step++;
    actor.visit(this.owner.history.changes);
    actor.hasWaited = true;
    this.occasion = wait !== null && wait.deadline - this.clock.time < BRIEF_WAIT_MS ? Occasion.Pass : Occasion.Stop;
  }

  private giveWay(why: string): true {
    this.owner.narrator?.giveWay(why);
    this.occasion = Occasion.Pass;
    this.transition(this.actor.thread, ThreadState.Ready);
    return true;
  }

  private spend(steps: number): void {
    this.clock.tick(steps);
    if (this.deadlines.nextDeadline <= this.clock.time) this.expireTimers(this.clock.time);
    if ((this.steps += steps) > this.owner.schedule.maxSteps) this.owner.stop("endless");
    if (this.steps < this.nextLookOutside) return;
    this.nextLookOutside = this.steps + STEPS_PER_LOOK_OUTSIDE;
    this.hostIsDue = true;
    if (isHeapExhausted()) interrupt(this.actor.thread, noMemoryError());
    this.owner.checkDeadline();
  }

  /** When a thread reads the clock matters only if a timer could make it jump. */
  private readClock(): void {
    if (this.deadlines.nextDeadline === Infinity || this.actor.thread.state !== ThreadState.Running) return;
    this.owner.history.affectOthers(this.actor);
  }

  private isWorthAChoice(actor: Actor): boolean {
    const { chooser, conflicts, approaches, history } = this.owner;
    const { site } = actor;
    // An interrupt may land anywhere, and what it then skips depends on just where.
    const isExposed = !isInLibrary(site) && conflicts.has(interruptSite(actor.origin));
    if (chooser.insists(actor)) return true;
    // Timeout is trusted, or its own locking would be most of what is searched.
    if ((!actor.isDirty && !isExposed) || isInTimeout(site)) return false;
    actor.visit(history.changes);
    if (actor.isSpinning) return false;
    actor.isDirty = false;
    actor.pendingPoint = site;
    if (isExposed) chooser.keepNext();
    if (isExposed && !approaches.has(site)) history.newApproaches.add(site);
    return true;
  }

  private choose(occasion: Occasion): Actor {
    const { actor, ready } = this;
    if (this.isClosing) return ready[0];
    const options = occasion === Occasion.Point ? [actor, ...ready] : ready.slice();
    if (this.deadlines.nextDeadline !== Infinity) this.addSleepers(options);
    const isPromising = occasion !== Occasion.Point || this.owner.approaches.has(actor.site);
    return this.owner.chooser.choose({ actor, occasion, options, isPromising });
  }

  /** Choosing one of these holds up the others until its timer fires. */
  private addSleepers(options: Actor[]): void {
    for (const actor of this.living) {
      const { deadline, reason } = actor.isBlocked ? actor.thread.wait! : { deadline: Infinity, reason: null };
      if (deadline === Infinity) continue;
      const limit = this.owner.schedule.stallMs * (reason === reasons.sleep ? SLEEP_SHARE : 1);
      if (this.stalledMs + deadline - this.clock.time <= limit) options.push(actor);
      else this.omitsTimers = true;
    }
  }

  private hand(next: Actor): void {
    const stallMs = next.isBlocked ? next.thread.wait!.deadline - this.clock.time : 0;
    if (next.isBlocked) {
      this.stalledMs += stallMs;
      this.clock.jumpTo(next.thread.wait!.deadline);
      this.expireTimers(this.clock.time);
      next.hash ^= next.step;
    }
    if (next !== this.actor && !this.isClosing) this.switchCount++;
    this.actor.pendingBranch = this.chosen = null;
    this.actor.pendingPoint = NO_SITE;
    this.actor = next;
    this.turnLength = 0;
    this.owesPoint = next.isDirty = false;
    this.owner.narrator?.beginTurn(next, stallMs);
    this.transition(next.thread, ThreadState.Running);
  }
}
