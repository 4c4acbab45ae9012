import type { RMutex } from "../../../scheduler/mutex.ts";
import { type RThread, ThreadState } from "../../../scheduler/thread.ts";
import type { Op } from "../../../vm/op.ts";
import { mix } from "../hashing.ts";
import type { Branch } from "../schedule.ts";
import { NO_SITE, type Site, threadSite } from "./sites.ts";

/** A stack, innermost first. Only a narrated run has them. */
export type Trace = readonly Op[] | null;

export interface Hold {
  readonly mutex: RMutex;
  readonly trace: Trace;
}

const MAX_IDLE_VISITS = 4;

/** A thread, as one run follows it. */
export class Actor {
  readonly id: number;
  readonly thread: RThread;
  /** The same for every thread that runs this block, in every run. */
  readonly origin: Site;
  /** Its switch points and waits so far, which is how a Switch names a moment. */
  step: number = 0;
  /** The same without the waits, whose number depends on the other threads. */
  points: number = 0;
  /** Whether it has waited since its last switch point. */
  hasWaited: boolean = false;
  /** The instruction of the program's that it is in. */
  site: Site = NO_SITE;

  /** For each thread, the last of its times that is known to come before what this one does next. */
  readonly times: number[] = [];
  /** Of all that it has done, and all that others did that it has seen. */
  hash: number;
  /** Whether it has done anything since its last switch point that another thread could notice. */
  isDirty: boolean = false;
  /** Its latest choice, which matters only if it goes on to something that conflicts with another thread. */
  pendingBranch: Branch | null = null;
  /** Where that choice was, or none if the turn has had none. */
  pendingPoint: Site = NO_SITE;
  /** Whether it keeps coming round to one place while nothing changes. */
  isSpinning: boolean = false;
  private readonly visits: Map<Site, number> = new Map();
  private changesSeen: number = 0;

  /** Oldest first. */
  holds: Hold[] = [];
  newestLock: RMutex | null = null;
  /** The last call that could take a lock. */
  locking: { readonly site: Site; readonly trace: Trace; readonly waits: boolean } | null = null;
  /** Whether `join` or `value` has passed on how it ended. */
  isJoined: boolean = false;

  constructor(id: number, thread: RThread, creator: Actor | null) {
    this.id = id;
    this.thread = thread;
    this.origin = creator === null ? NO_SITE : threadSite(creator.site);
    this.hash = creator === null ? 0 : mix((creator.hash = mix(creator.hash, 1)), 2);
  }

  get isReady(): boolean {
    return this.thread.state === ThreadState.Ready;
  }

  get isBlocked(): boolean {
    return this.thread.state === ThreadState.Blocked;
  }

  /** Counts a visit to its present site. `changes` is how many there have been, by any thread. */
  visit(changes: number): void {
    if (changes !== this.changesSeen) this.visits.clear();
    this.changesSeen = changes;
    const count = (this.visits.get(this.site) ?? 0) + 1;
    this.visits.set(this.site, count);
    this.isSpinning = count > MAX_IDLE_VISITS;
  }

  /** Equal for two runs in which it has come equally far by the same causes. */
  get stateHash(): number {
    return mix(this.hash, this.points * 4 + (this.isBlocked ? 2 : Number(this.hasWaited)));
  }
}
