import { className } from "../../../object/describe.ts";
import { isError } from "../../../object/errors.ts";
import { RException } from "../../../object/exception.ts";
import type { Task } from "../../../object/result.ts";
import type { Gvl } from "../../../scheduler/gvl.ts";
import { isInterrupted } from "../../../scheduler/interrupts.ts";
import { launch } from "../../../scheduler/lifecycle.ts";
import type { RThread } from "../../../scheduler/thread.ts";
import { send } from "../../../vm/call.ts";
import { asString } from "../../../vm/conversion.ts";
import { ActionFrame } from "../../../vm/frame.ts";
import { Stop, vm } from "../../../vm/state.ts";
import { runTask } from "../../../vm/task.ts";
import { unwind } from "../../../vm/unwind.ts";
import { ISOLATION } from "../../../ractor/isolation.ts";
import { Narrator } from "../narration/narrator.ts";
import { accountOf } from "../narration/conclusion.ts";
import type { Failure, FailureKind, Job, Outcome, Schedule } from "../schedule.ts";
import type { Actor } from "./actor.ts";
import { RACTORS } from "./builtins.ts";
import { Brancher, type Chooser, Follower } from "./chooser.ts";
import { History } from "./history.ts";
import { Imitator } from "./imitator.ts";
import { Locks } from "./locks.ts";
import { type Echo, Outside } from "./outside.ts";
import { randomChooser } from "./random.ts";
import { ControlledScheduler } from "./scheduler.ts";
import type { Site } from "./sites.ts";

/** How the code under test ended by itself. */
export interface Ending {
  readonly error: RException | null;
  readonly status: number;
}

export interface Fault {
  readonly kind: FailureKind;
  readonly actor?: Actor;
  readonly error?: RException;
  readonly message?: string;
  readonly status?: number;
}

export interface RunSetting {
  readonly conflicts: ReadonlySet<Site>;
  readonly approaches: ReadonlySet<Site>;
  readonly deadline: number;
  readonly echo: Echo | null;
}

function* messageOf(error: RException): Task<string> {
  try {
    const message = (yield* asString(yield send(error, "message"))).text;
    const { cause } = error;
    // Its own message says only that a Ractor failed.
    if (!isError(error, "Ractor::RemoteError") || !(cause instanceof RException)) return message;
    return `${className(cause)}: ${yield* messageOf(cause)}`;
  } catch (thrown) {
    if (!(thrown instanceof RException)) throw thrown;
    return "";
  }
}

function chooserFor({ schedule, strategy }: Job, scheduler: ControlledScheduler): Chooser {
  switch (strategy.kind) {
    case "random":
      return randomChooser(schedule.seed, strategy.preemptions, strategy.length);
    case "branch":
      return new Brancher(schedule.switches, strategy.preemptions, scheduler);
    case "imitate":
      return new Imitator(strategy.stints);
    default:
      return new Follower(schedule.switches);
  }
}

function abandon(thread: RThread): void {
  thread.finished = true;
  thread.wait?.list?.remove(thread.wait);
  while (thread.held !== null) thread.held.release(thread);
}

/** One execution of the code under test, in the running VM. */
export class Run {
  readonly schedule: Schedule;
  readonly conflicts: ReadonlySet<Site>;
  readonly approaches: ReadonlySet<Site>;
  readonly deadline: number;
  readonly scheduler: ControlledScheduler = new ControlledScheduler(this);
  readonly history: History = new History(this);
  readonly locks: Locks = new Locks(this);
  readonly outside: Outside;
  readonly chooser: Chooser;
  readonly narrator: Narrator | null;
  isOver: boolean = false;
  fault: Fault | null = null;
  private refusal: string | null = null;
  private isCutShort: boolean = false;
  /** Threads that an exception ended, and that would have reported it. */
  private readonly casualties: Actor[] = [];
  private readonly mainGvl: Gvl = this.scheduler.mainThread.gvl;

  constructor(job: Job, { conflicts, approaches, deadline, echo }: RunSetting) {
    this.schedule = job.schedule;
    this.conflicts = conflicts;
    this.approaches = approaches;
    this.deadline = deadline;
    this.outside = new Outside(this, echo);
    this.narrator = job.strategy.kind === "narrate" ? new Narrator(this) : null;
    this.chooser = chooserFor(job, this.scheduler);
  }

  start(main: () => Task<Ending>): void {
    launch(this.scheduler.mainThread, new ActionFrame(() => runTask(this.live(main))));
  }

  enterThread(thread: RThread): void {
    vm.isolation = thread.gvl === this.mainGvl ? null : ISOLATION;
    if (this.narrator === null || !isInterrupted(thread)) return;
    vm.context = thread.fiber;
    this.narrator.interrupted();
  }

  endThread(actor: Actor): void {
    const { error, reportsException, gvl } = actor.thread;
    this.narrator?.end(error);
    if (gvl.main === actor.thread) this.history.synchronize(RACTORS, true);
    if (error === null || !reportsException || this.scheduler.isClosing || isError(error, "SystemExit")) return;
    this.casualties.push(actor);
  }

  /** The main thread is done. Threads that are in a deadlock among themselves would go unnoticed after that. */
  noteEnd(): void {
    this.narrator?.close();
    if (this.locks.findCycle().length > 0) this.stop("deadlock");
  }

  /** It has come to a standstill, or to its limit. */
  stop(kind: "deadlock" | "endless"): void {
    this.finish({ kind: this.locks.findCycle().length > 0 ? "deadlock" : kind });
  }

  /** `exit!` */
  exit(status: number): void {
    this.history.affectOthers(this.scheduler.actor);
    this.finish(status === 0 ? null : { kind: "exit", status });
  }

  refuse(reason: string): void {
    this.refusal = reason;
    this.isOver = true;
  }

  checkDeadline(): void {
    if (!this.isOver && Date.now() >= this.deadline) this.isOver = this.isCutShort = true;
  }

  /** Gives the outcome, and clears up after the run. */
  conclude(isDisposable: boolean): Outcome {
    const { outcome } = this;
    this.outside.cleanUp(isDisposable);
    // A lock that outlives the run must not stay with a thread that will never run again.
    if (!isDisposable) for (const actor of this.scheduler.living) abandon(actor.thread);
    return outcome;
  }

  private get outcome(): Outcome {
    const { chooser, scheduler, outside } = this;
    const brancher = chooser instanceof Brancher ? chooser : null;
    return {
      failure: this.failure,
      refusal: this.refusal,
      isCutShort: this.isCutShort,
      switches: chooser.made,
      stints: this.fault === null ? [] : chooser.stints,
      preemptions: chooser.preemptions,
      switchCount: scheduler.switchCount,
      steps: scheduler.steps,
      choices: chooser.choices,
      threads: scheduler.actors.length,
      newConflicts: [...this.history.newConflicts],
      newApproaches: [...this.history.newApproaches],
      branches: brancher?.branches ?? [],
      omits: {
        costly: brancher?.omitsCostly ?? false,
        surplus: brancher?.omitsSurplus ?? false,
        timers: scheduler.omitsTimers,
      },
      effects: outside.effects,
      usesRandomness: outside.usesRandomness,
      account: this.narrator && accountOf(this, this.narrator),
    };
  }

  private get failure(): Failure | null {
    if (this.fault === null) return null;
    const { kind, error, status, message } = this.fault;
    const line = error?.trace?.locations()[0]?.line;
    const summary = error === undefined ? kind : `${className(error)}: ${message}`;
    return { kind, signature: [kind, error && className(error), line, status].join(), summary };
  }

  private finish(fault: Fault | null): void {
    if (this.isOver) return;
    this.isOver = true;
    const suspicion = this.history.races.length > 0 ? "race" : this.locks.inversion === null ? null : "inversion";
    this.fault = fault ?? (suspicion && { kind: suspicion });
  }

  private *live(main: () => Task<Ending>): Task {
    const { error, status } = yield* main();
    const { actor } = this.scheduler;
    this.scheduler.willTerminateThreads();
    const casualty = this.casualties.find(({ isJoined }) => !isJoined);
    if (status !== 0 && error !== null && !isError(error, "SystemExit")) {
      this.finish({ kind: "error", actor, error, message: yield* messageOf(error) });
    } else if (status !== 0) {
      this.finish({ kind: "exit", status });
    } else if (casualty !== undefined) {
      const lost = casualty.thread.error!;
      this.finish({ kind: "error", actor: casualty, error: lost, message: yield* messageOf(lost) });
    }
    this.finish(null);
    return yield unwind(Stop.Suspend);
  }
}
