import { standardStream } from "../../core/io/globals.ts";
import { NodeEventLoop } from "../../host/event-loop.ts";
import { simulate } from "../../host/simulation.ts";
import { Assumption } from "../../object/assumption.ts";
import type { Task } from "../../object/result.ts";
import { poolOptions } from "../../ractor/node.ts";
import type { NativeMethod } from "../../vm/native-method.ts";
import { type VMHandle, enterVM, vm } from "../../vm/state.ts";
import { BuiltinWatcher } from "./run/builtins.ts";
import type { Echo } from "./run/outside.ts";
import { type Ending, Run, type RunSetting } from "./run/run.ts";
import { Pause } from "./run/scheduler.ts";
import { Stepper } from "./run/stepper.ts";
import type { Job, Outcome, Round } from "./schedule.ts";

/** The code under test, and where it runs. */
export interface Stage {
  /** Whether each run has a VM that nothing else uses. */
  readonly isDisposable: boolean;
  /** Gives the VM for the next run. */
  open(): VMHandle;
  main(run: Run): Task<Ending>;
  /** Where to note the builtins whose wrappers must later be made again. */
  readonly wrapped?: Set<NativeMethod>;
}

/** How long a timer really waits when something outside could have been meant to happen meanwhile. */
const COURTESY_MS = 5;
const TURN_INTERVAL_MS = 20;

function hostTurn(): Promise<void> {
  return new Promise((resolve) => new NodeEventLoop().soon(resolve));
}

function captureStreams({ outside }: Run): () => void {
  const saved = ([0, 1, 2] as const).map((number) => {
    const io = standardStream(number);
    const { descriptor, input, output, sync } = io;
    Object.assign(io, { descriptor: outside.streams[number], input: "", output: "", sync: number > 0 });
    return () => Object.assign(io, { descriptor, input, output, sync });
  });
  return () => saved.forEach((restore) => restore());
}

/** Gives the running VM to a run, until the function that it returns is called. */
function takeOver(run: Run, tracer: Stepper, watcher: BuiltinWatcher): () => void {
  const { poller, context, isolation, tracer: outerTracer } = vm;
  const pool = poolOptions();
  vm.unwatched.invalidate();
  Object.assign(vm, { poller: run.scheduler, tracer, watcher, heldTicks: 0, eagerPolls: 0 });
  vm.unwatched = new Assumption("the absence of a watcher");
  pool.staysLocal = true;
  simulate(run.outside);
  const restoreStreams = captureStreams(run);
  return () => {
    restoreStreams();
    simulate(null);
    pool.staysLocal = false;
    Object.assign(vm, {
      poller: poller ?? run.scheduler,
      context,
      isolation,
      tracer: outerTracer,
      watcher: null,
      ticks: 0,
    });
  };
}

/** Lets real time pass, and gives whether a thread was woken. */
function awaitOutside({ scheduler, deadline }: Run): Promise<boolean> {
  const delay = Math.min(
    scheduler.untilNextDeadline,
    scheduler.awaitsHost ? Infinity : COURTESY_MS,
    deadline - Date.now(),
  );
  const loop = new NodeEventLoop();
  return new Promise((resolve) => {
    loop.after(Math.max(delay, 0), () => resolve(false));
    scheduler.onRouse = () => {
      loop.cancel();
      resolve(true);
    };
  });
}

export async function perform(stage: Stage, job: Job, setting: RunSetting): Promise<Outcome> {
  const owner = stage.open();
  enterVM(owner);
  const run = new Run(job, setting);
  const [tracer, watcher] = [new Stepper(run), new BuiltinWatcher(run, stage.wrapped ?? null)];
  run.start(() => stage.main(run));
  for (let isIdle = false; ; enterVM(owner)) {
    const giveBack = takeOver(run, tracer, watcher);
    let pause: Pause;
    try {
      if (isIdle) run.scheduler.skipToNextDeadline();
      pause = run.scheduler.advance();
      if (pause === Pause.Over) return run.conclude(stage.isDisposable);
    } finally {
      giveBack();
    }
    if (pause === Pause.Busy) await hostTurn();
    isIdle = pause === Pause.Waiting && !(await awaitOutside(run));
    run.checkDeadline();
    isIdle &&= !run.isOver && (run.scheduler.untilNextDeadline !== Infinity || !run.scheduler.awaitsHost);
  }
}

/** Two cells that every worker of a round shares: the next job, and the first that is known to have failed. */
export function newCursor(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(8)).fill(2 ** 31 - 1, 1);
}

/** Takes the round's jobs in order until none is left, and gives each one's index and outcome. */
export async function performShare(
  stage: Stage,
  { jobs, conflicts, approaches, deadline }: Round,
  cursor: Int32Array,
  echo: Echo | null = null,
): Promise<[number, Outcome | undefined][]> {
  const setting = { conflicts: new Set(conflicts), approaches: new Set(approaches), deadline, echo };
  const done: [number, Outcome | undefined][] = [];
  let lastTurn = Date.now();
  for (let index = Atomics.add(cursor, 0, 1); index < jobs.length; index = Atomics.add(cursor, 0, 1)) {
    const now = Date.now();
    const isNeeded = now < deadline && index < Atomics.load(cursor, 1);
    const outcome = isNeeded ? await perform(stage, jobs[index], setting) : undefined;
    if (outcome?.failure && index < Atomics.load(cursor, 1)) Atomics.store(cursor, 1, index);
    done.push([index, outcome]);
    if (now - lastTurn < TURN_INTERVAL_MS) continue;
    await hostTurn();
    lastTurn = now;
  }
  await hostTurn();
  return done;
}

/** A Runner for this thread alone. */
export async function performRound(
  stage: Stage,
  round: Round,
  echo: Echo | null = null,
): Promise<(Outcome | undefined)[]> {
  return (await performShare(stage, round, newCursor(), echo)).map(([, outcome]) => outcome);
}
