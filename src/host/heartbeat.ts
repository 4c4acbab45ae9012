import type { PerformanceEntry } from "node:perf_hooks";
import { monotonicClock } from "./clock.ts";

/** The first cell is the interval in microseconds, or zero for a pause. Each of the others is one listener's flag. */
const CELLS = 256;

const BEAT = `const cells = new Int32Array(require("node:worker_threads").workerData);
for (;;) {
  const interval = Atomics.load(cells, 0);
  if (Atomics.wait(cells, 0, interval, interval / 1000 || Infinity) === "timed-out") cells.fill(-1, 1);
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

/** One cell that each beat sets to -1, even while this thread is busy. */
export function heartbeatFlag(listener: number): Int32Array {
  return new Int32Array(heartbeatMemory(), 4 * (1 + listener), 1);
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
  new Worker(BEAT, { eval: true, workerData: heartbeatMemory(), env: {}, execArgv: [], ...quiet }).unref();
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
