import type { PerformanceEntry } from "node:perf_hooks";
import { monotonicClock } from "./clock.ts";
import { countStartingWorker } from "./v8-flags.ts";

/** Each listener has a cache line to itself, since it writes its mark all the time. */
const STRIDE = 32;
/** The first cell is the interval in microseconds, or zero for a pause. The listeners come after it. */
const CELLS = 256 * STRIDE;

const BEAT = `const cells = new Int32Array(require("node:worker_threads").workerData);
for (;;) {
  const interval = Atomics.load(cells, 0);
  if (Atomics.wait(cells, 0, interval, interval / 1000 || Infinity) !== "timed-out") continue;
  for (let at = ${STRIDE}; at < ${CELLS}; at += ${STRIDE}) cells[at] = ~cells[at + 1];
}`;

let memory: SharedArrayBuffer | null = null;
let isStarted = false;

export function heartbeatMemory(): SharedArrayBuffer {
  return (memory ??= new SharedArrayBuffer(4 * CELLS));
}

/** A worker listens to the main thread's heartbeat. */
export function shareHeartbeat(shared: SharedArrayBuffer): void {
  memory = shared;
}

/** Two single cells. Each beat sets `due` to the complement of `mark`, even while this thread is busy. */
export function heartbeatCells(listener: number): Record<"due" | "mark", Int32Array> {
  const cell = (index: number): Int32Array =>
    new Int32Array(heartbeatMemory(), 4 * (STRIDE * (1 + listener) + index), 1);
  return { due: cell(0), mark: cell(1) };
}

/** Zero pauses it. The first call starts a thread, which takes some 30 ms to begin. */
export function setHeartbeat(intervalMs: number): void {
  const cells = new Int32Array(heartbeatMemory());
  Atomics.store(cells, 0, Math.round(intervalMs * 1000));
  Atomics.notify(cells, 0);
  if (isStarted) return;
  isStarted = true;
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  // Otherwise Node would pipe its output to ours, and make our descriptors non-blocking.
  const quiet = { stdout: true, stderr: true };
  countStartingWorker(1);
  const worker = new Worker(BEAT, { eval: true, workerData: heartbeatMemory(), env: {}, execArgv: [], ...quiet });
  worker.once("online", () => countStartingWorker(-1)).unref();
}

/** Reports this thread's collections by the monotonic clock, a turn of the event loop late. Gives how to stop. */
export function watchGarbageCollection(paused: (start: number, duration: number) => void): () => void {
  const { PerformanceObserver, performance } = process.getBuiltinModule("node:perf_hooks");
  const origin = -performance.now() + monotonicClock.now();
  const report = (entries: PerformanceEntry[]): void => {
    for (const { startTime, duration } of entries) paused(origin + startTime, duration);
  };
  const observer = new PerformanceObserver((list) => report(list.getEntries()));
  observer.observe({ type: "gc" });
  return () => {
    report(observer.takeRecords());
    observer.disconnect();
  };
}
