import { type Clock, monotonicClock } from "../host/clock.ts";
import { type EventLoop, NodeEventLoop } from "../host/event-loop.ts";
import { instanceShapeOf } from "../object/allocation.ts";
import type { Outcome, Task } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { young } from "../object/young.ts";
import { CallSite } from "../vm/call-site.ts";
import { Ending, drive } from "../vm/drive.ts";
import { ActionFrame } from "../vm/frame.ts";
import { type Poller, type VMHandle, enterVM, runningVM, vm } from "../vm/state.ts";
import { runTask } from "../vm/task.ts";
import { deadlockError } from "./deadlock.ts";
import { Deque } from "./deque.ts";
import { type RFiber, finishFiber } from "./fiber.ts";
import { Gvl } from "./gvl.ts";
import { isHeapExhausted, noMemoryError } from "./heap-limit.ts";
import { deliverInterrupt, interrupt, isInterrupted } from "./interrupts.ts";
import { CRubyPolicy, type Policy } from "./policy.ts";
import { RThread, ThreadState } from "./thread.ts";
import { Timers } from "./timers.ts";
import type { Wait } from "./wait.ts";

/** How often the clock is read while Ruby runs. */
const POLL_INTERVAL_MS = 0.15;
const MIN_TICKS = 50;
const MAX_TICKS = 100_000;
/** A turn of the event loop unwinds the whole stack, so it is rare unless something waits for one. Signals always do. */
const BUSY_TURN_INTERVAL_MS = 1;
const QUIET_TURN_INTERVAL_MS = 50;
const HEAP_CHECK_INTERVAL_MS = 5;
/** How long a Ractor runs while another on its worker is waiting to. */
const GVL_SLICE_MS = 4;

/** What the profiler sees. No method runs Ruby. */
export interface Observer {
  /** Every change of a thread's state. The cause is the running thread, and the reason is `thread.wait`. */
  transition(thread: RThread, from: ThreadState, to: ThreadState): void;
  /** The thread is about to be driven. Every thread's frames are on the heap. */
  dispatch(thread: RThread): void;
  enterFiber(fiber: RFiber): void;
  /** A fiber waits for a mutex in its fiber scheduler, perhaps not for the first time, or has finished waiting. */
  fiberLockWait?(wait: Wait, isOver: boolean): void;
}

/** Work that arrives from other workers. No method runs Ruby. */
export interface Mailbox {
  /** Sends and receives what it can without waiting. */
  exchange(): void;
  /** Nothing can run. It may wait for up to `patienceMs`, and gives how long the scheduler may then sleep. */
  linger(patienceMs: number): number;
  /** The scheduler has been asleep. */
  awaken(): void;
  switchRactor(previous: Gvl, next: Gvl): void;
}

/** Runs all the threads of one VM on one JavaScript thread. */
export class Scheduler implements Poller {
  clock: Clock = monotonicClock;
  loop: EventLoop = new NodeEventLoop();
  policy: Policy = new CRubyPolicy();
  observer: Observer | null = null;
  mailbox: Mailbox | null = null;

  readonly fiberShape: Shape = instanceShapeOf(classNamed("Fiber"));
  readonly mainThread: RThread;
  /** The thread that is running, or that ran last. */
  thread: RThread;
  /** Signal handlers that the main thread has yet to run. */
  readonly traps: Deque<() => Outcome> = new Deque();
  /** Woken waits whose fiber schedulers have yet to be told. */
  readonly unblocks: Deque<Wait> = new Deque();
  readonly blockSite: CallSite = new CallSite({ name: "block", argc: 2, flags: 0, keywords: [] }, null);
  readonly unblockSite: CallSite = new CallSite({ name: "unblock", argc: 2, flags: 0, keywords: [] }, null);
  /** How many things need frequent turns of the event loop. An embedding host adds one for itself. */
  hostInterest: number = 0;
  detectsDeadlock: boolean = true;

  private readonly vm: VMHandle = runningVM();
  private readonly timers: Timers<Wait> = new Timers();
  private gvl: Gvl;
  /** The other GVLs that have a thread to run. */
  private readonly waitingGvls: Deque<Gvl> = new Deque();
  private gvlSliceEnd: number = 0;
  /** Whether `run` is on the stack or about to be. */
  private awake: boolean = false;
  private settleMain: (() => void) | null = null;

  private ticksPerPoll: number = 1000;
  private lastPoll: number = 0;
  private lastTurn: number = 0;
  private lastHeapCheck: number = 0;
  private turnIsDue: boolean = false;
  private gvlSwitchIsDue: boolean = false;

  constructor() {
    this.gvl = new Gvl(this);
    this.gvl.scheduled = true;
    this.thread = this.mainThread = this.gvl.main = new RThread(instanceShapeOf(classNamed("Thread")), this.gvl);
    vm.context = this.thread.fiber;
  }

  runMain(task: () => Task): Promise<Value> {
    const context = this.mainThread.rootFiber;
    return new Promise((resolve, reject) => {
      this.settleMain = () => (context.thrown === null ? resolve(context.value) : reject(context.thrown));
      context.thrown = null;
      context.push(new ActionFrame(() => runTask(task())));
      this.awake = true;
      this.transition(this.mainThread, ThreadState.Ready);
      this.run();
    });
  }

  /** The one place where a thread's state changes. */
  transition(thread: RThread, to: ThreadState): void {
    const { gvl, state: from } = thread;
    thread.state = to;
    this.observer?.transition(thread, from, to);
    if (from === ThreadState.Running) gvl.holder = null;
    else if (from === ThreadState.New && thread.position < 0) gvl.add(thread);
    else if (from === ThreadState.Blocked) this.account(thread.wait!, -1);

    if (to === ThreadState.Ready) {
      gvl.ready.push(thread);
      if (!gvl.scheduled || !this.awake) this.schedule(gvl);
    } else if (to === ThreadState.Running) {
      gvl.holder = thread;
      gvl.quantumEnd = 0;
    } else if (to === ThreadState.Blocked) {
      this.account(thread.wait!, 1);
    } else if (to === ThreadState.Dead) {
      gvl.remove(thread);
    }
  }

  /** Blocks the running thread, which goes on to unwind. One that has an interrupt to take keeps the GVL. */
  park(wait: Wait): void {
    const thread = this.thread;
    thread.wait = wait;
    if (!wait.woken && !isInterrupted(thread)) this.transition(thread, ThreadState.Blocked);
  }

  unpark(thread: RThread): void {
    if (thread.state === ThreadState.Blocked) this.transition(thread, ThreadState.Ready);
  }

  /** `Thread.pass`: whether the running thread must now unwind to let another run. */
  pass(): boolean {
    if (this.gvl.ready.size > 0) this.transition(this.thread, ThreadState.Ready);
    else if (this.waitingGvls.size > 0) this.gvlSwitchIsDue = true;
    else return isInterrupted(this.thread);
    return true;
  }

  /** The running thread has read or written without blocking. The policy may end its quantum for that. */
  didIo(): void {
    if (!this.policy.yieldsOnIo || this.gvl.ready.size === 0) return;
    this.gvl.quantumEnd = -1;
    vm.ticks = vm.heldTicks = 0;
  }

  /** The running thread is about to kill the others of its Ractor, as that ends. */
  willTerminateThreads(): void {}

  /** The time at the last poll, for where a fraction of a millisecond does not matter. */
  get coarseNow(): number {
    return this.lastPoll;
  }

  /** How many Ractors here have a thread to run. */
  get runnableGvls(): number {
    return this.waitingGvls.size + Number(this.gvl.isRunnable);
  }

  /** Whether the running thread is all that there is to run or to watch, so that it may spin. */
  get isUndisturbed(): boolean {
    return this.waitingGvls.size + this.gvl.ready.size + this.hostInterest === 0 && this.observer === null;
  }

  /** Whether nothing here will ever run again unless another worker or a signal makes it. */
  get isStalled(): boolean {
    return this.runnableGvls === 0 && this.hostInterest === 0 && this.timers.nextDeadline === Infinity;
  }

  poll(): boolean {
    const now = this.clock.now();
    const { thread, gvl } = this;
    if (now - this.lastPoll < POLL_INTERVAL_MS && this.ticksPerPoll === MAX_TICKS) {
      vm.ticks = MAX_TICKS;
      return isInterrupted(thread);
    }
    this.refillTicks(now);
    if (now - this.lastHeapCheck >= HEAP_CHECK_INTERVAL_MS) this.checkHeap(now);
    this.expireTimers(now);
    this.mailbox?.exchange();
    this.turnIsDue = now - this.lastTurn >= (this.hostInterest > 0 ? BUSY_TURN_INTERVAL_MS : QUIET_TURN_INTERVAL_MS);
    if (this.waitingGvls.size > 0) {
      this.gvlSliceEnd ||= now + GVL_SLICE_MS;
      this.gvlSwitchIsDue = now >= this.gvlSliceEnd;
    }
    if (gvl.ready.size > 0) {
      gvl.quantumEnd ||= now + this.policy.quantum(thread);
      if (now >= gvl.quantumEnd || this.policy.preempts(gvl.ready)) return this.pass();
    }
    return this.turnIsDue || this.gvlSwitchIsDue || isInterrupted(thread);
  }

  private checkHeap(now: number): void {
    this.lastHeapCheck = now;
    if (isHeapExhausted()) interrupt(this.thread, noMemoryError());
  }

  /** Ticks vary from a nanosecond to many microseconds, so the count follows their recent pace. */
  private refillTicks(now: number): void {
    const scale = Math.min(POLL_INTERVAL_MS / (now - this.lastPoll), 2);
    this.lastPoll = now;
    vm.ticks = this.ticksPerPoll = Math.max(Math.min(this.ticksPerPoll * scale, MAX_TICKS), MIN_TICKS) | 0;
  }

  expireTimers(now: number): void {
    for (let due = this.timers.due(now); due !== null; due = this.timers.due(now)) this.unpark(due.fiber.thread);
  }

  /** Counts a wait in or out as its thread blocks or stops being blocked. */
  private account(wait: Wait, change: 1 | -1): void {
    const endedBy = wait.reason.endedBy;
    if (endedBy === "host") this.hostInterest += change;
    if (wait.deadline !== Infinity) {
      if (change > 0) this.timers.add(wait);
      else this.timers.remove(wait);
    } else if (endedBy === "thread") {
      wait.fiber.thread.gvl.stuck += change;
    }
  }

  private schedule(gvl: Gvl): void {
    if (!gvl.scheduled) this.waitingGvls.push(gvl);
    gvl.scheduled = true;
    this.rouse();
  }

  /** Makes sure that the scheduler looks at its threads soon. */
  rouse(): void {
    if (this.awake) return;
    this.awake = true;
    this.loop.soon(this.run);
  }

  private readonly run = young((): void => {
    enterVM(this.vm);
    this.awake = true;
    this.turnIsDue = false;
    this.mailbox?.awaken();
    this.expireTimers((this.lastTurn = this.lastPoll = this.clock.now()));
    while (this.settleMain !== null) {
      if (this.turnIsDue) return this.loop.soon(this.run);
      const thread = this.nextThread();
      if (thread !== null) this.runThread(thread);
      else if (this.fallAsleep()) return;
    }
    this.loop.cancel();
  });

  private nextThread(): RThread | null {
    let gvl = this.gvl;
    if (this.gvlSwitchIsDue || !gvl.isRunnable) {
      if (gvl.stuck > 0 && gvl.stuck === gvl.threadCount && this.detectsDeadlock) {
        interrupt(gvl.main, deadlockError(gvl));
      }
      gvl = this.switchGvl();
      if (!gvl.isRunnable) return null;
    }
    if (gvl.holder === null) this.transition(this.policy.next(gvl.ready), ThreadState.Running);
    return gvl.holder;
  }

  private switchGvl(): Gvl {
    const previous = this.gvl;
    this.gvlSwitchIsDue = false;
    this.gvlSliceEnd = 0;
    if (this.waitingGvls.size === 0) return previous;
    previous.scheduled = previous.isRunnable;
    if (previous.scheduled) this.waitingGvls.push(previous);
    this.gvl = this.waitingGvls.shift();
    this.mailbox?.switchRactor(previous, this.gvl);
    return this.gvl;
  }

  protected runThread(thread: RThread): void {
    const fiber = thread.fiber;
    this.thread = thread;
    vm.context = fiber;
    this.observer?.dispatch(thread);
    if (isInterrupted(thread)) deliverInterrupt(thread);
    thread.wait = null;
    if (drive(fiber, 0) !== Ending.Finished) return;
    if (fiber !== thread.rootFiber) return finishFiber(fiber);
    if (thread !== this.mainThread) return this.transition(thread, ThreadState.Dead);
    // An embedding host may run more code on it later.
    this.transition(thread, ThreadState.New);
    this.settleMain!();
    this.settleMain = null;
  }

  /** False if there turns out to be something to run. */
  private fallAsleep(): boolean {
    const limit = this.mailbox?.linger(this.untilNextTimer()) ?? Infinity;
    const delay = Math.min(this.untilNextTimer(), limit);
    if (this.runnableGvls > 0 || delay === 0) return false;
    this.awake = false;
    this.loop.after(delay, this.run);
    return true;
  }

  /** It first fires those that are due. */
  private untilNextTimer(): number {
    if (this.timers.nextDeadline === Infinity) return Infinity;
    const now = this.clock.now();
    this.expireTimers(now);
    return this.timers.nextDeadline - now;
  }
}

/**
 * Runs a Task as the main thread of the running VM, with every other thread and Ractor that it starts. The promise
 * resolves with its value, or rejects with the RException or Jump that ended it. Other threads then stay as they are.
 */
export function runMain(task: () => Task): Promise<Value> {
  return ((vm.poller ??= new Scheduler()) as Scheduler).runMain(task);
}
