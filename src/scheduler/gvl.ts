import { Deque } from "./deque.ts";
import type { Scheduler } from "./scheduler.ts";
import type { RThread } from "./thread.ts";

/** One Ractor's threads, of which one at a time runs. A scheduler time-slices all the GVLs of its worker. */
export class Gvl {
  readonly scheduler: Scheduler;
  readonly ready: Deque<RThread> = new Deque();
  main!: RThread;
  holder: RThread | null = null;
  /** When the holder's quantum ends, or zero until the first poll that finds another thread ready. */
  quantumEnd: number = 0;
  /** Whether it is the scheduler's current GVL or in line to be. */
  scheduled: boolean = false;
  /** How many threads wait, with no timeout, for another of these threads. */
  stuck: number = 0;
  /** The Ractor, as src/ractor knows it. */
  resident: object | null = null;
  locals: object[] | null = null;

  /** Not a Set, whose discarded tables would keep dead threads alive until a full collection. */
  private readonly living: RThread[] = [];
  private started: number = 0;

  constructor(scheduler: Scheduler) {
    this.scheduler = scheduler;
  }

  get threadCount(): number {
    return this.living.length;
  }

  /** Oldest first. */
  listThreads(): RThread[] {
    return this.living.filter((thread) => thread.isAlive).sort((left, right) => left.number - right.number);
  }

  add(thread: RThread): void {
    thread.number = this.started++;
    thread.position = this.living.push(thread) - 1;
  }

  remove(thread: RThread): void {
    const last = this.living.pop()!;
    if (last !== thread) this.living[(last.position = thread.position)] = last;
  }

  get isRunnable(): boolean {
    return this.holder !== null || this.ready.size > 0;
  }
}
