import { MAX_FLAGS, Ring, SharedFlags, SharedLog } from "../host/shared-memory.ts";
import { rubyError } from "../object/errors.ts";

/** A node is one JavaScript thread and its VM. The main Ractor has node 0 to itself, and every other is a worker. */
export const MAIN_NODE = 0;
export const MAX_WORKERS = 128;
/** A worker that dies is replaced by a spare, and its number is never used again. */
const SPARE_WORKERS = 16;

/** What every node shares. It is made on the main thread and cloned to each worker. */
export interface ClusterMemory {
  /** How many workers may live at once. */
  readonly size: number;
  readonly counters: SharedArrayBuffer;
  readonly flags: SharedArrayBuffer;
  readonly log: SharedArrayBuffer;
  readonly rings: readonly SharedArrayBuffer[];
}

const enum Counter {
  LastRactorNumber,
  LastSerialBlock,
}

/** Each node has a cache line of these, after the counters. */
export const enum Gauge {
  State,
  /** Ractors that were placed on it and have not ended. */
  Residents,
  /** Those of them that it has yet to hear of. */
  Arriving,
  Runnable,
  /** Zero, unless only another node can give it work. Then it differs from every earlier time. */
  Stall,
}

export const enum NodeState {
  Unstarted,
  Starting,
  Running,
  Dead,
}

const LINE = 16;
const SERIALS_PER_BLOCK = 1024;
/** In placement, one Ractor that wants the processor outweighs this many that do not. */
const BUSY_WEIGHT = 1024;

export function allocateCluster(size: number): ClusterMemory {
  const nodes = 1 + size + SPARE_WORKERS;
  return {
    size,
    counters: new SharedArrayBuffer(4 * LINE * (1 + nodes)),
    flags: SharedFlags.allocate(),
    log: SharedLog.allocate(),
    rings: Array.from({ length: nodes }, () => Ring.allocate()),
  };
}

/** One node's view of the memory that all share. */
export class Cluster {
  readonly memory: ClusterMemory;
  /** By serial number: that a Ractor has ended, that a port is closed, and so on. */
  readonly flags: SharedFlags;
  private readonly cells: Int32Array;
  private nextSerial: number = 0;
  private serialLimit: number = 0;

  constructor(memory: ClusterMemory) {
    this.memory = memory;
    this.flags = new SharedFlags(memory.flags);
    this.cells = new Int32Array(memory.counters);
  }

  get nodeCount(): number {
    return this.memory.rings.length;
  }

  get(node: number, gauge: Gauge): number {
    return Atomics.load(this.cells, (1 + node) * LINE + gauge);
  }

  /** Only the node itself sets its gauges, so it can skip the store when nothing has changed. */
  set(node: number, gauge: Gauge, value: number): void {
    const index = (1 + node) * LINE + gauge;
    if (this.cells[index] !== value) Atomics.store(this.cells, index, value);
  }

  add(node: number, gauge: Gauge, change: number): void {
    Atomics.add(this.cells, (1 + node) * LINE + gauge, change);
  }

  isDead(node: number): boolean {
    return this.get(node, Gauge.State) === NodeState.Dead;
  }

  /** Whether the caller is the one that must start this worker. */
  claimStart(node: number): boolean {
    const state = (1 + node) * LINE + Gauge.State;
    return Atomics.compareExchange(this.cells, state, NodeState.Unstarted, NodeState.Starting) === NodeState.Unstarted;
  }

  /** `Ractor.count` */
  countRactors(): number {
    let count = 1;
    for (let node = 0; node < this.nodeCount; node++) if (!this.isDead(node)) count += this.get(node, Gauge.Residents);
    return count;
  }

  /** The main Ractor is number 1. */
  nextRactorNumber(): number {
    return Atomics.add(this.cells, Counter.LastRactorNumber, 1) + 2;
  }

  /** The first of `count` numbers that nothing else has, each with a flag. */
  takeSerials(count: number): number {
    if (this.nextSerial + count > this.serialLimit) {
      // The first block is the main Ractor's own.
      const start = (Atomics.add(this.cells, Counter.LastSerialBlock, 1) + 1) * SERIALS_PER_BLOCK;
      if (start >= MAX_FLAGS) throw rubyError("Ractor::Error", "too many Ractors and ports have been created");
      this.nextSerial = start;
      this.serialLimit = start + SERIALS_PER_BLOCK;
    }
    return (this.nextSerial += count) - count;
  }

  /** Chooses the least loaded worker for a new Ractor. The first unstarted one counts as empty. */
  place(): number {
    let best = -1;
    let lowest = Infinity;
    for (let node = 1, living = 0; node < this.nodeCount && living < this.memory.size; node++) {
      if (this.isDead(node)) continue;
      living++;
      const busy = this.get(node, Gauge.Runnable) + this.get(node, Gauge.Arriving);
      const load = busy * BUSY_WEIGHT + Math.min(this.get(node, Gauge.Residents), BUSY_WEIGHT - 1);
      if (load < lowest) [best, lowest] = [node, load];
    }
    if (best < 0) throw rubyError("Ractor::Error", "no worker is left to run a Ractor");
    return this.placeOn(best);
  }

  placeOn(node: number): number {
    this.add(node, Gauge.Residents, 1);
    this.add(node, Gauge.Arriving, 1);
    return node;
  }
}
