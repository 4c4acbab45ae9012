import { monotonicClock } from "../../host/clock.ts";
import { heartbeatCells, watchGarbageCollection } from "../../host/heartbeat.ts";
import { scheduler } from "../../scheduler/current.ts";
import type { RFiber } from "../../scheduler/fiber.ts";
import type { Observer, Scheduler } from "../../scheduler/scheduler.ts";
import type { RThread, ThreadState } from "../../scheduler/thread.ts";
import type { Wait } from "../../scheduler/wait.ts";
import type { Frame } from "../../vm/frame.ts";
import type { Op } from "../../vm/op.ts";
import { type Compiler, type Sampler, vm } from "../../vm/state.ts";
import type { Part } from "../format/part.ts";
import { Marks } from "./marks.ts";
import { Recorder, type RecorderSettings } from "./recorder.ts";
import { snapshot } from "./snapshot.ts";

/** Connects one VM to its recorders, of which there are several when `Rutile.profile` runs inside another recording. */
class Probes implements Sampler, Observer {
  readonly due: Int32Array;
  readonly mark: Int32Array;
  recorders: readonly Recorder[] = [];
  readonly marks: Marks = new Marks();
  private readonly scheduler: Scheduler = scheduler();
  private readonly gcWatches: Map<Recorder, () => void> = new Map();

  constructor(node: number) {
    ({ due: this.due, mark: this.mark } = heartbeatCells(node));
    vm.compiler &&= this.timed(vm.compiler);
    vm.unsampled.invalidate();
  }

  add(recorder: Recorder): void {
    // Collections are timed by the real clock.
    const isReal = this.scheduler.clock === monotonicClock;
    if (isReal) this.gcWatches.set(recorder, watchGarbageCollection(recorder.pause.bind(recorder, "gc")));
    this.connect([...this.recorders, recorder]);
  }

  remove(recorder: Recorder): void {
    this.gcWatches.get(recorder)?.();
    this.gcWatches.delete(recorder);
    this.connect(this.recorders.filter((other) => other !== recorder));
  }

  markOf(ops: readonly Op[]): number {
    return this.marks.numberOf(ops);
  }

  take(top: Frame | null): void {
    const frames = this.marks.rewind(top, ~this.due[0]);
    // Whoever has been kept waiting by a long builtin must be counted against this sample, not the next.
    this.scheduler.expireTimers(this.scheduler.clock.now());
    for (const recorder of this.recorders) recorder.sample(frames);
    this.due[0] = this.mark[0] = 0;
  }

  transition(thread: RThread, from: ThreadState, to: ThreadState): void {
    for (const recorder of this.recorders) recorder.transition(thread, from, to);
  }

  dispatch(thread: RThread): void {
    for (const recorder of this.recorders) recorder.dispatch(thread);
  }

  enterFiber(fiber: RFiber): void {
    for (const recorder of this.recorders) recorder.enterFiber(fiber);
  }

  fiberLockWait(wait: Wait, isOver: boolean): void {
    for (const recorder of this.recorders) recorder.fiberLockWait(wait, isOver);
  }

  private connect(recorders: readonly Recorder[]): void {
    this.recorders = recorders;
    this.scheduler.observer = recorders.length > 1 ? this : (recorders[0] ?? null);
  }

  private timed(compiler: Compiler): Compiler {
    const { clock } = this.scheduler;
    const time = <T>(compile: () => T): T => {
      const start = clock.now();
      const result = compile();
      for (const recorder of this.recorders) recorder.pause("jit", start, clock.now() - start);
      return result;
    };
    return {
      compileEntry: (...args) => time(() => compiler.compileEntry(...args)),
      compileResume: (...args) => time(() => compiler.compileResume(...args)),
      compileContinuation: (...args) => time(() => compiler.compileContinuation(...args)),
    };
  }
}

/** The running VM's, oldest first. */
export function activeRecorders(): readonly Recorder[] {
  return (vm.sampler as Probes | null)?.recorders ?? [];
}

/** `node` is zero on the main thread, and otherwise the worker's number. */
export function startRecorder(settings: RecorderSettings, node: number, threads: readonly RThread[]): Recorder {
  const probes = (vm.sampler ??= new Probes(node)) as Probes;
  const recorder = new Recorder(settings, scheduler(), probes.due, node !== 0);
  probes.add(recorder);
  for (const thread of threads) recorder.adopt(thread);
  return recorder;
}

export function stopRecorder(recorder: Recorder): Part {
  (vm.sampler as Probes).remove(recorder);
  recorder.finish();
  return snapshot(recorder);
}
