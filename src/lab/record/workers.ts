import { monotonicClock } from "../../host/clock.ts";
import { heartbeatMemory, shareHeartbeat } from "../../host/heartbeat.ts";
import type { Task } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import { Gauge, NodeState } from "../../ractor/cluster.ts";
import { node, nodeHooks } from "../../ractor/node.ts";
import { Signal, handlers } from "../../ractor/protocol.ts";
import { directory } from "../../ractor/ractor.ts";
import { packResult } from "../../ractor/transfer/pack.ts";
import type { Parcel } from "../../ractor/transfer/parcel.ts";
import { unpack } from "../../ractor/transfer/unpack.ts";
import { scheduler } from "../../scheduler/current.ts";
import { wait } from "../../scheduler/wait.ts";
import { perVM } from "../../vm/state.ts";
import type { Part } from "../format/part.ts";
import { activeRecorders, startRecorder, stopRecorder } from "./probes.ts";
import type { RecorderSettings } from "./recorder.ts";

// Each worker records for itself, and sends its part to the main thread at the end.

/** A worker answers at its next poll, which a long builtin can put off. */
const PATIENCE_MS = 5000;

const LIVING = [NodeState.Starting, NodeState.Running];

const collectors = perVM(() => new Map<number, (worker: number, part: Part | null) => void>());

function packJson(data: unknown): Parcel {
  const plain = (_key: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? [...(value as Int32Array)] : value;
  return packResult(newString(JSON.stringify(data, plain)));
}

function unpackJson(parcel: Parcel): unknown {
  return JSON.parse((unpack(parcel) as RString).text);
}

/** Gives the workers that it went to. */
function broadcast(signal: Signal, data: unknown, states: readonly NodeState[] = LIVING): number[] {
  if (scheduler().mailbox === null) return [];
  const here = node();
  const workers = Array.from({ length: here.cluster.nodeCount - 1 }, (_, index) => index + 1).filter((worker) =>
    states.includes(here.cluster.get(worker, Gauge.State)),
  );
  for (const worker of workers) here.post(worker, signal, [], packJson(data));
  return workers;
}

function joinRecording(settings: RecorderSettings): void {
  if (activeRecorders().some((recorder) => recorder.settings.id === settings.id)) return;
  const threads = [...directory().residents.values()].flatMap(({ gvl }) => gvl.listThreads());
  startRecorder(settings, node().index, threads);
}

export function startWorkerRecorders(settings: RecorderSettings): void {
  broadcast(Signal.Record, settings);
}

/** The parts of those that answered in time, and how many did not. */
export interface Collected {
  readonly parts: Part[];
  readonly missing: number;
}

/** Asks every worker for its part. Gives how to stop listening, and take what has come. */
function collect(id: number, complete: () => void, states?: readonly NodeState[]): () => Collected {
  const answers = new Map<number, Part | null>();
  collectors().set(id, (worker, part) => answers.set(worker, part).size === workers.length && complete());
  const workers = broadcast(Signal.Collect, id, states);
  if (workers.length === 0) complete();
  return () => {
    collectors().delete(id);
    return { parts: workers.flatMap((worker) => answers.get(worker) ?? []), missing: workers.length - answers.size };
  };
}

export function* stopWorkerRecorders(id: number): Task<Collected> {
  let collected!: Collected;
  const ask = (wake: () => void): (() => void) => {
    const take = collect(id, wake);
    return () => (collected = take());
  };
  yield* wait("ractor", ask, PATIENCE_MS);
  return collected;
}

/** The same, without letting any other thread here run. A worker that is still starting needs our event loop. */
export function stopWorkerRecordersAtOnce(id: number): Collected {
  const { mailbox } = scheduler();
  const deadline = monotonicClock.now() + PATIENCE_MS;
  const progress = { isComplete: false };
  const take = collect(id, () => (progress.isComplete = true), [NodeState.Running]);
  while (!progress.isComplete && monotonicClock.now() < deadline) mailbox!.exchange();
  return take();
}

interface Recordings {
  readonly heartbeat: SharedArrayBuffer;
  readonly active: readonly RecorderSettings[];
}

nodeHooks.saveRecordings = (): Recordings => ({
  heartbeat: heartbeatMemory(),
  active: activeRecorders().map((recorder) => recorder.settings),
});

nodeHooks.joinRecordings = (saved) => {
  const { heartbeat, active } = saved as Recordings;
  shareHeartbeat(heartbeat);
  active.forEach(joinRecording);
};

handlers[Signal.Record] = (_sender, _words, parcel) => joinRecording(unpackJson(parcel) as RecorderSettings);

handlers[Signal.Collect] = (sender, _words, parcel) => {
  const id = unpackJson(parcel) as number;
  const recorder = activeRecorders().find(({ settings }) => settings.id === id);
  node().post(sender, Signal.Recorded, [id], packJson(recorder === undefined ? null : stopRecorder(recorder)));
};

handlers[Signal.Recorded] = (sender, [id], parcel) => {
  collectors().get(id)?.(sender, unpackJson(parcel) as Part | null);
};
