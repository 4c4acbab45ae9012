import { rubyError } from "../object/errors.ts";
import { Code } from "../vm/code.ts";
import type { RProc } from "../vm/proc.ts";
import { type Cluster, Gauge } from "./cluster.ts";

/** What a node knows of the Ractors that it has made from one block. They are likely to behave alike. */
export class Family {
  /** Where the block is written. */
  readonly place: string | null;
  /** How many live on each worker. */
  readonly living: number[] = [];
  /** The worker of the last one to end, if that took only microseconds. */
  briefOn: number | null = null;

  constructor(origin: Code | RProc) {
    this.place = origin instanceof Code ? `${origin.sequence.path}:${origin.sequence.line}` : null;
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

export function hasIdleWorker(cluster: Cluster): boolean {
  return cluster.livingWorkers().some((worker) => cluster.get(worker, Gauge.Runnable) === 0);
}

/** A clearly better worker for a Ractor that has yet to start on `current`, or null. */
export function betterWorker(cluster: Cluster, family: Family, current: number): number | null {
  if (cluster.isDead(current)) return null;
  const best = leastLoaded(cluster, family);
  const others = loadOf(cluster, current, family) - BUSY_LOAD - ARRIVING_LOAD - 1;
  return loadOf(cluster, best, family) + BUSY_LOAD / 2 < others ? best : null;
}
