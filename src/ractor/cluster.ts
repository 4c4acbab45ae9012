import { Ring } from "../host/ring.ts";
import { MAX_FLAGS, SharedFlags, SharedLog } from "../host/shared-memory.ts";
import { rubyError } from "../object/errors.ts";

/** A node is one JavaScript thread and its VM. The main Ractor has node 0 to itself, and every other is a worker. */
export const MAIN_NODE = 0;
export const MAX_WORKERS = 128;
/** A worker that dies is replaced by a spare, and its number is never used again. */
const SPARE_WORKERS = 100;

/** What every node shares. It is made on the main thread and cloned to each worker. */
export interface ClusterMemory {
  /** How many workers may live at once. */
  readonly size: number;
  readonly counters: SharedArrayBuffer;
  readonly flags: SharedArrayBuffer;
  readonly log: SharedArrayBuffer;
  readonly rings: SharedArrayBuffer;
}

const enum Counter {
  LastRactorNumber,
  LastSerialBlock,
  Deaths,
}

/** Each node has these, after the counters. The state is read for every message, so it has a cache line to itself. */
export const enum Gauge {
  State,
  /** Ractors that were placed on it and have not ended. */
  Residents = 16,
  /** Those of them that it has yet to start. */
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

const CELLS_PER_NODE = 32;
const SERIALS_PER_BLOCK = 1024;

export function allocateCluster(size: number): ClusterMemory {
  const nodes = size === 0 ? 1 : 1 + size + SPARE_WORKERS;
  return {
    size,
    counters: new SharedArrayBuffer(4 * CELLS_PER_NODE * (1 + nodes)),
    flags: SharedFlags.allocate(),
    log: SharedLog.allocate(),
    rings: Ring.allocate(nodes),
  };
}

/** Makes the memory of a cluster that never had workers as good as new. */
export function clearCluster(memory: ClusterMemory): ClusterMemory {
  for (const buffer of [memory.counters, memory.flags]) new Uint8Array(buffer).fill(0);
  return memory;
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

  /** The main node, the pool, and a spare for each worker that has died. */
  get nodeCount(): number {
    return 1 + this.memory.size + Math.min(this.cells[Counter.Deaths], SPARE_WORKERS);
  }

  get maxWorkers(): number {
    return this.memory.size + SPARE_WORKERS;
  }

  get(node: number, gauge: Gauge): number {
    return Atomics.load(this.cells, (1 + node) * CELLS_PER_NODE + gauge);
  }

  /** Only the node itself sets its gauges, so it can skip the store when nothing has changed. */
  set(node: number, gauge: Gauge, value: number): void {
    const index = (1 + node) * CELLS_PER_NODE + gauge;
    if (this.cells[index] !== value) Atomics.store(this.cells, index, value);
  }

  add(node: number, gauge: Gauge, change: number): void {
    Atomics.add(this.cells, (1 + node) * CELLS_PER_NODE + gauge, change);
  }

  /** A plain read is enough, since a death is also announced by a signal. */
  isDead(node: number): boolean {
    return (this.cells[(1 + node) * CELLS_PER_NODE + Gauge.State] as NodeState) === NodeState.Dead;
  }

  markDead(node: number): void {
    Atomics.add(this.cells, Counter.Deaths, 1);
    this.set(node, Gauge.State, NodeState.Dead);
  }

  /** Those that are starting or running. */
  livingWorkers(): number[] {
    const workers = Array.from({ length: this.nodeCount - 1 }, (_, index) => index + 1);
    return workers.filter(
      (node) => !this.isDead(node) && (this.get(node, Gauge.State) as NodeState) !== NodeState.Unstarted,
    );
  }

  /** Whether the caller is the one that must start this worker. */
  claimStart(node: number): boolean {
    const state = (1 + node) * CELLS_PER_NODE + Gauge.State;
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
}
