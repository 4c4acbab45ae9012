import type { RString } from "../../object/string.ts";
import type { Resident } from "../../ractor/ractor.ts";
import { reasons } from "../../scheduler/reason.ts";
import type { RThread } from "../../scheduler/thread.ts";
import type { Wait } from "../../scheduler/wait.ts";
import type { Code } from "../../vm/code.ts";
import { Closure } from "../../vm/proc.ts";
import { Distribution } from "./distribution.ts";
import type { LockAccount } from "./locks.ts";
import type { StackNode, Tally } from "./stacks.ts";

/** Threads that start after this many share an account with the others that run the same block. */
export const MAX_THREADS = 512;
const MAX_GROUPS = 127;
export const MAX_ACCOUNTS = MAX_THREADS + MAX_GROUPS + 1;

/** Why a thread is suspended. These are a recording's first labels. */
export const REASONS: readonly string[] = [...Object.keys(reasons), "port"];

/** The totals of one thread, or of a group of them. */
export class Account {
  readonly index: number;
  readonly isGroup: boolean;
  name: string = "";
  ractor: string = "";
  count: number = 0;
  readonly start: number;
  end: number = 0;
  lifetime: number = 0;
  running: number = 0;
  stalled: number = 0;
  suspended: number = 0;
  /** By the label of the reason. */
  readonly suspendedBy: number[] = REASONS.map(() => 0);
  readonly stalls: Distribution = new Distribution();
  wakes: number = 0;
  wakeStalled: number = 0;
  longestRun: number = 0;
  longestHold: number = 0;
  longestHoldAt: StackNode | null = null;
  fiberSwitches: number = 0;
  readonly tallies: Map<StackNode, Tally> = new Map();
  /** How long each account stalled while this one ran. */
  blame: Float64Array | null = null;

  /** How many of its threads are stalled, and its place among the accounts that have any. */
  waiting: number = 0;
  position: number = -1;
  /** How much of the holder's slice had passed, in all, when those threads began to wait. */
  lateness: number = 0;

  constructor(index: number, isGroup: boolean, start: number) {
    this.index = index;
    this.isGroup = isGroup;
    this.start = start;
  }
}

export const enum Phase {
  Running,
  Stalled,
  Suspended,
}

/** A living thread, as one recorder follows it. */
export class ThreadTrack {
  readonly recorder: object;
  readonly thread: RThread;
  readonly account: Account;
  /** The same thread's track in another recording. */
  other: ThreadTrack | null;
  position: number = 0;
  phase: Phase = Phase.Suspended;
  readonly start: number;
  since: number;
  running: number = 0;
  stalled: number = 0;
  suspended: number = 0;
  /** Where it last stopped, and where it was last sampled. */
  stop: Tally;
  sampled: Tally | null = null;
  /** Whether it has run since `stop` was read, and how long it has waited since. */
  hasMoved: boolean = false;
  unplacedWait: number = 0;
  /** What the next sample will be charged with. */
  unsampledRunning: number = 0;
  unsampledBlame: number = 0;
  woke: boolean = false;

  lock: LockAccount | null = null;
  lockWait: Wait | null = null;
  lockWaitStart: number = 0;
  /** The label of the fiber that it is in, other than its root. */
  fiberLabel: number = -1;
  fiberSince: number = 0;

  constructor(recorder: object, thread: RThread, stop: Tally, now: number) {
    this.recorder = recorder;
    this.thread = thread;
    this.account = stop.account;
    this.other = thread.track as ThreadTrack | null;
    this.start = this.since = now;
    this.stop = stop;
  }
}

export function rootCodeOf({ block }: RThread): Code | null {
  return block instanceof Closure ? block.code : null;
}

export function placeOf({ sequence: { path, line } }: Code): string {
  return `${path.slice(path.lastIndexOf("/") + 1)}:${line}`;
}

export class Accounts {
  readonly all: Account[] = [];
  private readonly groups: Map<Code | null, Account> = new Map();

  open(thread: RThread, now: number): Account {
    if (this.all.length < MAX_THREADS) return this.add(false, now);
    const code = rootCodeOf(thread);
    const key = this.groups.size < MAX_GROUPS || this.groups.has(code) ? code : null;
    let group = this.groups.get(key);
    if (group === undefined) {
      this.groups.set(key, (group = this.add(true, now)));
      group.name = key === null ? "other threads" : `threads at ${placeOf(key)}`;
      group.ractor = thread.gvl === thread.gvl.scheduler.mainThread.gvl ? "main" : "others";
    }
    return group;
  }

  /** Adds a thread that has ended, or that the recording has outlived. */
  close({ account, thread, start, running, stalled, suspended }: ThreadTrack, now: number): void {
    account.count++;
    account.end = now;
    account.lifetime += now - start;
    account.running += running;
    account.stalled += stalled;
    account.suspended += suspended;
    if (account.isGroup) return;
    const { gvl } = thread;
    const ractor = gvl === gvl.scheduler.mainThread.gvl ? null : (gvl.resident as Resident).ractor;
    account.ractor =
      ractor === null ? "main" : `#${ractor.facts[1]}${ractor.name === null ? "" : ` ${ractor.name.text}`}`;
    const code = rootCodeOf(thread);
    if (thread.name !== null) account.name = (thread.name as RString).text;
    else if (thread === gvl.main)
      account.name = ractor === null ? "main" : (ractor.name?.text ?? `ractor ${account.ractor}`);
    else account.name = `thread ${thread.number}${code === null ? "" : ` (${placeOf(code)})`}`;
  }

  private add(isGroup: boolean, now: number): Account {
    const account = new Account(this.all.length, isGroup, now);
    this.all.push(account);
    return account;
  }
}
