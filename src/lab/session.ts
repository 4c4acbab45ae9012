import { loadBundle } from "../host/assets.ts";
import { setHeartbeat } from "../host/heartbeat.ts";
import type { Task } from "../object/result.ts";
import { currentThread, scheduler } from "../scheduler/current.ts";
import type { Part } from "./format/part.ts";
import type { Recording } from "./format/recording.ts";
import { policyName } from "./policies.ts";
import { startRecorder, stopRecorder } from "./record/probes.ts";
import type { Recorder } from "./record/recorder.ts";
import {
  type Collected,
  startWorkerRecorders,
  stopWorkerRecorders,
  stopWorkerRecordersAtOnce,
} from "./record/workers.ts";
import type * as Reports from "./reports.ts";

export const DEFAULT_INTERVAL_MS = 10;
export const INTERVAL_RANGE_MS = [0.1, 1000] as const;
export const DEFAULT_MAX_SPANS = 1 << 20;
export const MAX_SPANS_RANGE = [0, 1 << 22] as const;

export function reports(): typeof Reports {
  return loadBundle("reports.cjs") as typeof Reports;
}

let sessionCount = 0;
/** The intervals that the process's sessions want of its one heartbeat. */
const intervals = new Map<Session, number>();

function adjustHeartbeat(): void {
  setHeartbeat(intervals.size === 0 ? 0 : Math.min(...intervals.values()));
}

/** One recording in progress, of the main Ractor and every worker. */
export class Session {
  private readonly command: string;
  private readonly intervalMs: number;
  private readonly startedAt: number;
  private readonly recorder: Recorder;
  private main: { readonly part: Part; readonly duration: number } | null = null;
  /** The text of a program that has no file, by its name in backtraces. */
  readonly sources: Map<string, readonly string[]> = new Map();

  /** With no interval nothing is sampled, as suits a virtual clock. */
  constructor(command: string, intervalMs: number | null, maxSpans: number) {
    this.command = command;
    this.intervalMs = intervalMs ?? DEFAULT_INTERVAL_MS;
    if (intervalMs !== null) intervals.set(this, intervalMs);
    adjustHeartbeat();
    this.startedAt = Date.now();
    const settings = { id: ++sessionCount, origin: scheduler().clock.now(), maxSpans };
    this.recorder = startRecorder(settings, 0, currentThread().gvl.listThreads());
    startWorkerRecorders(settings);
  }

  /** Keeps the running thread's time since its last sample from being charged to the program's next line. */
  sampleOutsideRuby(): void {
    this.recorder.sample(null);
  }

  *stop(ending: string): Task<Recording> {
    this.stopMain();
    return this.assemble(ending, yield* stopWorkerRecorders(this.recorder.settings.id));
  }

  /** For when no more Ruby may run. */
  stopAtOnce(ending: string): Recording {
    this.stopMain();
    return this.assemble(ending, stopWorkerRecordersAtOnce(this.recorder.settings.id));
  }

  private stopMain(): void {
    if (this.main !== null) return;
    const duration = this.recorder.now();
    this.main = { part: stopRecorder(this.recorder), duration };
    intervals.delete(this);
    adjustHeartbeat();
  }

  private assemble(ending: string, { parts: others, missing }: Collected): Recording {
    const { policy } = scheduler();
    const parts = [this.main!.part, ...others.filter((part) => part.threads.length > 0)];
    const ends = parts.flatMap((part) => part.threads.map((thread) => thread.end_ms));
    const run = {
      command: this.command,
      ending,
      started_at: new Date(this.startedAt).toISOString(),
      duration_ms: ends.reduce((latest, end) => Math.max(latest, end), this.main!.duration),
      policy: policyName(policy),
      quantum_ms: policy.quantum({ priority: 0 }),
      sample_interval_ms: this.intervalMs,
    };
    const { assemble, readSource } = reports();
    const recording = assemble(run, parts, (path, realPath) => this.sources.get(path) ?? readSource(realPath));
    if (missing > 0) recording.dropped.push("The Ractors of a worker that did not report in time are missing.");
    return recording;
  }
}
