import type { RMutex } from "../../../scheduler/mutex.ts";
import { reasons } from "../../../scheduler/reason.ts";
import type { RThread } from "../../../scheduler/thread.ts";
import type { Actor, Hold } from "./actor.ts";
import type { Run } from "./run.ts";
import { LOCK_PEEK } from "./sites.ts";

/** A thread took `inner` while it held `outer`, which is among `held`. */
export interface Nested {
  readonly actor: Actor;
  readonly outer: Hold;
  readonly inner: Hold;
  readonly held: readonly RMutex[];
}

/** How many chains of nestings are tried for each new one. */
const MAX_CHAINS = 2000;

/** Follows who holds which lock. Mutex, Monitor, ConditionVariable and `require` all show in a thread's `held`. */
export class Locks {
  inversion: Nested[] | null = null;
  private readonly run: Run;
  /** By the outer lock. */
  private readonly nestings: Map<RMutex, Nested[]> = new Map();
  private chainsLeft: number = 0;

  constructor(run: Run) {
    this.run = run;
  }

  /** Catches up with the locks that the running thread has taken and released. */
  reconcile(actor: Actor): void {
    const held: RMutex[] = [];
    for (let mutex = actor.thread.held; mutex !== null; mutex = mutex.nextHeld) held.push(mutex);
    actor.newestLock = actor.thread.held;
    const kept: Hold[] = [];
    for (const hold of actor.holds) {
      if (held.includes(hold.mutex)) kept.push(hold);
      else this.release(actor, hold.mutex);
    }
    actor.holds = kept;
    for (let index = held.length - kept.length - 1; index >= 0; index--) this.take(actor, held[index]);
  }

  /** Threads that each wait, with no timeout, for the next one's lock or end. */
  findCycle(): Actor[] {
    const visited = new Set<Actor>();
    for (const start of this.run.scheduler.living) {
      const path: Actor[] = [];
      let actor: Actor | undefined = start;
      for (; actor !== undefined && !visited.has(actor); actor = this.awaitedBy(actor)) {
        visited.add(actor);
        path.push(actor);
      }
      if (actor !== undefined && path.includes(actor)) return path.slice(path.indexOf(actor));
    }
    return [];
  }

  awaitedBy({ isBlocked, thread: { wait } }: Actor): Actor | undefined {
    if (!isBlocked || wait!.deadline !== Infinity) return undefined;
    const { reason, blocker } = wait!;
    const thread = reason === reasons.mutex ? (blocker as RMutex).owner?.thread : reason === reasons.join && blocker;
    return thread ? this.run.scheduler.actorOf(thread as RThread) : undefined;
  }

  private take(actor: Actor, mutex: RMutex): void {
    const { history, narrator, schedule } = this.run;
    const { site, locking } = actor;
    const inner = { mutex, trace: locking?.trace ?? null };
    narrator?.lock(inner);
    actor.site = locking?.site ?? site;
    if (history.isShared) history.acquire(mutex, true, "lock");
    actor.site = site;
    if (schedule.races && locking?.waits && this.inversion === null) {
      const held = actor.holds.map((hold) => hold.mutex);
      for (const outer of actor.holds) this.nest({ actor, outer, inner, held });
    }
    actor.holds.push(inner);
  }

  private release(actor: Actor, mutex: RMutex): void {
    const { history, conflicts } = this.run;
    if (!history.isShared) return;
    if (conflicts.has(LOCK_PEEK)) history.affectOthers(actor);
    history.release(mutex);
  }

  private nest(nested: Nested): void {
    const siblings = this.nestings.get(nested.outer.mutex) ?? [];
    const covers = ({ actor, inner, held }: Nested): boolean =>
      actor === nested.actor && inner.mutex === nested.inner.mutex && held.every((lock) => nested.held.includes(lock));
    if (siblings.some(covers)) return;
    siblings.push(nested);
    this.nestings.set(nested.outer.mutex, siblings);
    this.chainsLeft = MAX_CHAINS;
    this.inversion ??= this.closeChain([nested]);
  }

  /** Nestings cannot deadlock if one thread makes two of them, or if two are made under a common lock. */
  private closeChain(chain: Nested[]): Nested[] | null {
    const wanted = chain.at(-1)!.inner.mutex;
    if (wanted === chain[0].outer.mutex) return [...chain.slice(1), chain[0]];
    for (const next of this.nestings.get(wanted) ?? []) {
      if (--this.chainsLeft < 0) return null;
      if (chain.some(({ actor, held }) => actor === next.actor || held.some((lock) => next.held.includes(lock))))
        continue;
      const cycle = this.closeChain([...chain, next]);
      if (cycle !== null) return cycle;
    }
    return null;
  }
}
