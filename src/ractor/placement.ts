import { rubyError } from "../object/errors.ts";
import { Code } from "../vm/code.ts";
import type { RProc } from "../vm/proc.ts";
import { type Cluster, Gauge } from "./cluster.ts";

const MAX_BREVITY = 16;
const LONG_LIFE_WEIGHT = 4;

/** What a node knows of the Ractors that it has made from one block. They are likely to behave alike. */
export class Family {
  /** Where the block is written. */
  readonly place: string | null;
  /** How many live on each worker. */
  readonly living: number[] = [];
  /** Where they queue, while most take only microseconds. */
  briefOn: number | null = null;
  /** Rises with each brief life and falls with each other. One that a collection has held up proves little. */
  private brevity: number = 0;

  constructor(origin: Code | RProc) {
    this.place = origin instanceof Code ? `${origin.sequence.path}:${origin.sequence.line}` : null;
  }

  noteLife(worker: number, wasBrief: boolean): void {
    this.brevity = wasBrief ? Math.min(this.brevity + 1, MAX_BREVITY) : Math.max(this.brevity - LONG_LIFE_WEIGHT, 0);
    if (this.brevity === 0) this.briefOn = null;
    else this.briefOn ??= worker;
  }

  spreadOut(): void {
    this.brevity = 0;
    this.briefOn = null;
  }

  count(worker: number, change: number): void {
    this.living[worker] = (this.living[worker] ?? 0) + change;
  }
}

const families = new WeakMap<Code | RProc, Family>();

/** By the block's code, or by a block that has none. */
export function familyOf(origin: Code | RProc): Family {
  let family = families.get(origin);
  if (family === undefined) families.set(origin, (family = new Family(origin)));
  return family;
}

// In units of an idle Ractor. One that has yet to start may turn out to be idle too.
const MAX_IDLE_LOAD = 1023;
const ARRIVING_LOAD = 1024;
const BUSY_LOAD = 4 * ARRIVING_LOAD;

/** A relative counts as busy even while it waits, so a pool is spread evenly before its first job comes. */
function loadOf(cluster: Cluster, worker: number, family: Family): number {
  return (
    BUSY_LOAD * (cluster.get(worker, Gauge.Runnable) + (family.living[worker] ?? 0)) +
    ARRIVING_LOAD * cluster.get(worker, Gauge.Arriving) +
    Math.min(cluster.get(worker, Gauge.Residents), MAX_IDLE_LOAD)
  );
}

/** A worker that has not been started counts as empty. */
export function leastLoaded(cluster: Cluster, family: Family): number {
  let best = -1;
  let lowest = Infinity;
  for (let worker = 1; worker < cluster.nodeCount; worker++) {
    const load = cluster.isDead(worker) ? Infinity : loadOf(cluster, worker, family);
    if (load >= lowest) continue;
    best = worker;
    lowest = load;
  }
  if (best < 0) throw rubyError("Ractor::Error", "no worker is left to run a Ractor");
  return best;
}

/** One that has not been started counts. */
export function hasIdleWorker(cluster: Cluster): boolean {
  for (let worker = 1; worker < cluster.nodeCount; worker++) {
    if (!cluster.isDead(worker) && cluster.get(worker, Gauge.Runnable) === 0) return true;
  }
  return false;
}

/** A clearly better worker for a Ractor that has yet to start on `current`, or null. */
export function betterWorker(cluster: Cluster, family: Family, current: number): number | null {
  if (cluster.isDead(current)) return null;
  const best = leastLoaded(cluster, family);
  const others = loadOf(cluster, current, family) - BUSY_LOAD - ARRIVING_LOAD - 1;
  return loadOf(cluster, best, family) + BUSY_LOAD / 2 < others ? best : null;
}
