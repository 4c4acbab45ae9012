import { SharedLog } from "../host/shared-memory.ts";
import { type PoolControl, configuredCpuLimit, coreCount } from "../host/worker-pool.ts";
import { RBasic } from "../object/basic.ts";
import { type SerialSource, setSerialSource } from "../object/describe.ts";
import { nameSerial } from "../object/name-serial.ts";
import type { Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { world } from "../object/world.ts";
import { scheduler } from "../scheduler/current.ts";
import type { Gvl } from "../scheduler/gvl.ts";
import type { Mailbox, Scheduler } from "../scheduler/scheduler.ts";
import { isFrozenLiteral } from "../vm/literals.ts";
import { perVM } from "../vm/state.ts";
import { Cluster, type ClusterMemory, Gauge, MAIN_NODE, MAX_WORKERS, allocateCluster } from "./cluster.ts";
import { type Signal, handlers } from "./protocol.ts";
import type { Resident } from "./ractor.ts";
import { Replica } from "./replication/replica.ts";
import { inheritedSettings } from "./settings.ts";
import { groups } from "./transfer/groups.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { Transport } from "./transport.ts";

/** Spins are counted in looks at the ring. They shorten while they fail, down to the time of a prompt reply. */
const MAX_SPINS = 4096;
const MIN_SPINS = 256;
/** Two nodes that both sleep never find out that they could spin, unless one sometimes outlasts the other's waking. */
const PROBE_SPINS = 16_384;
const PROBE_INTERVAL = 128;
/** How long the thread itself may sleep before the event loop takes over, which wakes more slowly. */
const NAP_MS = 2;
const BACKLOG_RETRY_MS = 0.2;

/** `--ractor-workers`, and whether new Ractors stay in this VM, as they do while schedules are explored. */
export const poolOptions = perVM(() => ({ workers: undefined as number | undefined, staysLocal: false }));

/** What the layers above supply. */
export const nodeHooks = {
  beginSharingOutput(): void {},
  /** Writes out buffered standard output, so that it keeps the order that messages imply. It runs no Ruby. */
  flushOutput(): void {},
  /** A Ractor's files must not lose their output when the process exits under its worker. */
  *flushAllOutput(): Task<void> {},
  /** The profiler's recordings in progress, which a new worker joins. */
  saveRecordings: (): unknown => undefined,
  joinRecordings(_recordings: unknown): void {},
  hasSignalHandler: (): boolean => false,
};

/** One VM's part in running Ractors. */
export class RactorNode implements Mailbox {
  readonly index: number;
  readonly cluster: Cluster;
  /** Null until there are workers. */
  replica: Replica | null = null;
  control: PoolControl | null = null;
  /** The program is ending. No Ractor starts, and none hears of another's end and goes on from there. */
  isClosing: boolean = false;
  /** Called when only another node could give this one something to do. */
  onStall: (() => void) | null = null;
  readonly transport: Transport;
  /** Each has a turn after every exchange, and gives the milliseconds within which it needs another. */
  readonly chores: (() => number)[] = [];
  private readonly log: SharedLog;
  private readonly scheduler: Scheduler = scheduler();
  private readonly maySpin: boolean = coreCount() > 1;
  private spins: number = MAX_SPINS;
  private failedSpins: number = 0;
  /** The running thread has just spun in vain, so the scheduler need not. */
  private hasSpun: boolean = false;
  private choreDelay: number = Infinity;
  private stalls: number = 0;
  private listening: boolean = false;

  constructor(index: number, memory: ClusterMemory) {
    this.index = index;
    this.cluster = new Cluster(memory);
    this.log = new SharedLog(memory.log, index);
    this.transport = new Transport(index, this.cluster, () => this.replica!.catchUp());
    setSerialSource(index, sharedSerial);
  }

  /** Starts exchanging signals and class changes with other nodes. */
  connect(control: PoolControl): Replica {
    this.control = control;
    nodeHooks.beginSharingOutput();
    this.scheduler.mailbox = this;
    world.unshared.invalidate();
    return (world.replicator = this.replica = new Replica(this.log));
  }

  /** A builtin that calls this goes on to `returnPastStaleCode`, since class changes may have come in. */
  post(to: number, signal: Signal, args: readonly number[], parcel: Parcel): void {
    if (to === this.index) return handlers[signal](to, args, parcel);
    nodeHooks.flushOutput();
    this.replica!.flush();
    this.transport.post(to, signal, args, parcel);
  }

  exchange(): void {
    this.replica!.noteSettings();
    this.trade();
  }

  private trade(): void {
    nodeHooks.flushOutput();
    this.replica!.flush();
    this.replica!.catchUp();
    this.transport.exchange();
    this.choreDelay = Infinity;
    for (const chore of this.chores) this.choreDelay = Math.min(this.choreDelay, chore());
    this.cluster.set(this.index, Gauge.Runnable, this.scheduler.runnableGvls);
  }

  /**
   * Waits a few microseconds for a packet without stopping the running thread, if the node has nothing else to do, and
   * says whether one came. That halves a round trip (bench/ractors/pingpong). Go on to `returnPastStaleCode`.
   */
  awaitPacket(): boolean {
    if (this.replica === null || !this.scheduler.isUndisturbed) return false;
    if (this.transport.inbox.isEmpty) {
      nodeHooks.flushOutput();
      this.hasSpun = this.transport.hasBacklog || !this.spin();
      if (this.hasSpun) return false;
    }
    this.transport.exchange();
    return true;
  }

  /** A worker that runs out of memory can die anywhere. */
  breakLocksOf(dead: number): void {
    this.log.breakLockOf(dead);
    this.transport.breakLocksOf(dead);
  }

  linger(patienceMs: number): number {
    const { transport, scheduler: own, hasSpun } = this;
    this.hasSpun = false;
    this.trade();
    if (own.runnableGvls > 0) return 0;
    if (transport.hasBacklog) return BACKLOG_RETRY_MS;
    if (own.hostInterest === 0 && (hasSpun || !this.spin())) {
      this.replica!.noteSettings();
      this.replica!.flush();
      transport.inbox.wait(Math.min(patienceMs, this.choreDelay, NAP_MS));
    }
    if (!transport.inbox.isEmpty) {
      this.trade();
      return 0;
    }
    this.listen();
    if (own.isStalled) {
      this.cluster.set(this.index, Gauge.Stall, ++this.stalls);
      this.onStall?.();
    }
    return this.choreDelay;
  }

  switchRactor(previous: Gvl, next: Gvl): void {
    const leaving = (previous.resident as Resident | null)?.settings;
    const entering = (next.resident as Resident | null)?.settings;
    for (let index = 0; index < inheritedSettings.length; index++) {
      if (leaving) leaving[index] = inheritedSettings[index].get();
      if (entering) inheritedSettings[index].set(entering[index]);
    }
  }

  awaken(): void {
    this.cluster.set(this.index, Gauge.Stall, 0);
  }

  private spin(): boolean {
    if (!this.maySpin) return false;
    const inbox = this.transport.inbox;
    for (
      let left = this.failedSpins % PROBE_INTERVAL === PROBE_INTERVAL - 1 ? PROBE_SPINS : this.spins;
      left > 0;
      left--
    ) {
      if (inbox.isEmpty) continue;
      this.spins = MAX_SPINS;
      this.failedSpins = 0;
      return true;
    }
    this.spins = Math.max(this.spins >> 1, MIN_SPINS);
    this.failedSpins++;
    return false;
  }

  private listen(): void {
    if (this.listening) return;
    this.listening = true;
    void this.transport.inbox.written().then(() => {
      this.listening = false;
      this.scheduler.rouse();
    });
  }
}

/** A frozen literal, or a member of a Group, has the same serial number on every node. */
const sharedSerial: SerialSource = (object) => {
  if (!(object instanceof RBasic && object.frozen)) return undefined;
  if (object instanceof RString && isFrozenLiteral(object))
    return nameSerial(`${object.encoding.name}"${object.bytes}`);
  const membership = groups().membershipOf(object);
  return membership && membership.group.id + membership.position;
};

const slot = perVM((): { node: RactorNode | null } => ({ node: null }));

/** The running VM's. The main one is made on first use, and starts no worker until a Ractor needs it. */
export function node(): RactorNode {
  return slot().node ?? becomeNode(MAIN_NODE, allocateCluster(poolSize()));
}

function poolSize(): number {
  return Math.min(poolOptions().workers ?? configuredCpuLimit() ?? coreCount(), MAX_WORKERS);
}

export function becomeNode(index: number, memory: ClusterMemory): RactorNode {
  return (slot().node = new RactorNode(index, memory));
}
