import { countStartingWorker, withoutSpareCore } from "../host/v8-flags.ts";
import { holderMemory, shareHolders } from "../host/descriptor/holders.ts";
import { type PoolControl, WorkerPool, coreCount } from "../host/worker-pool.ts";
import type { Task } from "../object/result.ts";
import { type RString, newString } from "../object/string.ts";
import { world } from "../object/world.ts";
import { scheduler } from "../scheduler/current.ts";
import { wait } from "../scheduler/wait.ts";
import { type VMOptions, type VMHandle, enterVM, perVM, runningVM, vm } from "../vm/state.ts";
import { type ClusterMemory, Gauge, MAIN_NODE, NodeState } from "./cluster.ts";
import { watchForDeadlock } from "./deadlock.ts";
import { isolateVM } from "./isolation.ts";
import { becomeNode, node, nodeHooks } from "./node.ts";
import { askHome, settleLost } from "./outcomes.ts";
import { Signal, handlers } from "./protocol.ts";
import { directory } from "./ractor.ts";
import type { Journal } from "./replication/journal.ts";
import { packResult } from "./transfer/pack.ts";
import { EMPTY_PARCEL } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

/** What a worker starts from. */
export interface WorkerSetup {
  readonly index: number;
  readonly memory: ClusterMemory;
  readonly options: VMOptions;
  readonly holders: SharedArrayBuffer;
  readonly recordings: unknown;
}

/** A worker that leaves one core free waits up to this long while the main Ractor runs, in case another takes that too. */
const COMPANY_MS = 12;

/** The main thread's workers. A cold one needs turns of the main event loop until it is ready. */
class Workers implements PoolControl {
  private readonly vm: VMHandle = runningVM();
  private readonly pool: WorkerPool<WorkerSetup> = new WorkerPool(node().cluster.maxWorkers, {
    startWorker: (index) => this.startWorker(index),
  });
  private readonly started: Set<number> = new Set();
  private readonly cold: Set<number> = new Set();
  private readonly unlaunched: WorkerSetup[] = [];
  private closed: boolean = false;

  constructor() {
    node().chores.push(() => {
      if (this.unlaunched.length > 0 && scheduler().runnableGvls === 0) this.launch();
      return Infinity;
    });
  }

  startWorker(index: number): void {
    if (this.started.has(index)) return;
    enterVM(this.vm);
    this.started.add(index);
    this.cold.add(index);
    scheduler().hostInterest++;
    countStartingWorker(1);
    this.unlaunched.push({
      index,
      memory: node().cluster.memory,
      options: vm.options,
      holders: holderMemory(),
      recordings: nodeHooks.saveRecordings(),
    });
    const spareCores = coreCount() - this.started.size;
    if (spareCores > 1) this.launch();
    else if (spareCores === 1) setTimeout(() => this.launch(), COMPANY_MS);
    else
      withoutSpareCore(
        () => this.launch(),
        () => this.pool.hasBegun,
      );
  }

  private launch(): void {
    if (this.closed) return;
    for (const setup of this.unlaunched.splice(0)) {
      this.pool.start(setup).catch((error: unknown) => this.lose(setup.index, error));
    }
  }

  warmed(index: number): void {
    if (!this.cold.delete(index)) return;
    scheduler().hostInterest--;
    countStartingWorker(-1);
  }

  close(): Promise<void> {
    this.closed = true;
    return this.pool.close();
  }

  private lose(index: number, error: unknown): void {
    if (this.closed) return;
    enterVM(this.vm);
    const here = node();
    const cause = packResult(newString(`its worker died: ${error instanceof Error ? error.message : String(error)}`));
    this.warmed(index);
    here.breakLocksOf(index);
    here.cluster.markDead(index);
    // It may have claimed the start of another, and died before it could ask.
    for (const other of here.cluster.livingWorkers()) this.startWorker(other);
    // What it managed to send still counts.
    here.exchange();
    for (const other of [MAIN_NODE, ...here.cluster.livingWorkers()]) here.post(other, Signal.Lost, [index], cause);
    scheduler().rouse();
  }
}

const pool = perVM((): { workers: Workers | null } => ({ workers: null }));

/** The first call turns the program's journal into the log that every worker starts from. */
export function startWorker(index: number): void {
  const here = node();
  if (here.control === null) {
    const journal = world.replicator as Journal;
    here.connect((pool().workers = new Workers())).takeSnapshot(journal);
    here.onStall = watchForDeadlock;
  }
  here.control!.startWorker(index);
}

/** Ends the running VM's workers, and the Ractors on them, for a host that goes on after the program. */
export async function closeWorkers(): Promise<void> {
  await pool().workers?.close();
}

handlers[Signal.Ready] = (sender) => pool().workers!.warmed(sender);

handlers[Signal.Lost] = (_sender, [lost], parcel) => {
  for (const ractor of [...directory().kept.values()]) {
    if (ractor.outcome !== null) continue;
    if (ractor.host === lost) settleLost(ractor, (unpack(parcel) as RString).text);
    else if (ractor.isOrphan) askHome(ractor);
  }
};

/** The main thread of a worker's VM, which belongs to no Ractor and only waits. */
export function* hostRactors({ index, memory, holders, recordings }: WorkerSetup, control: PoolControl): Task {
  const here = becomeNode(index, memory);
  isolateVM();
  shareHolders(holders);
  nodeHooks.joinRecordings(recordings);
  here.connect(control).catchUp();
  here.cluster.set(index, Gauge.State, NodeState.Running);
  here.post(MAIN_NODE, Signal.Ready, [], EMPTY_PARCEL);
  return yield* wait("exit", () => {});
}
