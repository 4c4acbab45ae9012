import { RSet } from "../../../core/set/index.ts";
import { RArray } from "../../../object/array.ts";
import { RBasic } from "../../../object/basic.ts";
import { RHash } from "../../../object/hash.ts";
import type { Argument } from "../../../object/method-entry.ts";
import { RString } from "../../../object/string.ts";
import type { Value } from "../../../object/value.ts";
import { mix } from "../hashing.ts";
import type { Actor, Trace } from "./actor.ts";
import type { Run } from "./run.ts";
import { NO_SITE, type Site, interruptSite, isInLibrary, isInTimeout, peekSite } from "./sites.ts";

/** Races on the first two are reported. A lock that is taken does not count as a change. */
export type CellKind = "variable" | "contents" | "hidden" | "lock";

export interface Access {
  readonly actor: Actor;
  readonly writes: boolean;
  time: number;
  site: Site;
  trace: Trace;
}

/** One variable, the contents of one collection, or the state of one queue or lock. */
export class Cell {
  readonly holder: object;
  readonly key: string | number;
  readonly kind: CellKind;
  /** The holder's next one. */
  readonly sibling: Cell | null;
  writer: Access | null = null;
  /** Each thread's latest since the last write. */
  readers: Access[] = [];
  writerHash: number = 0;
  readersHash: number = 0;
  /** What a thread that synchronizes on it learns. */
  times: number[] | null = null;
  isContended: boolean = false;

  constructor(holder: object, key: string | number, kind: CellKind, sibling: Cell | null) {
    this.holder = holder;
    this.key = key;
    this.kind = kind;
    this.sibling = sibling;
  }
}

export interface Race {
  readonly cell: Cell;
  readonly earlier: Access;
  readonly later: Access;
}

const WHOLE = "";
const MAX_RACES = 10;
/** Beyond this many objects a run keeps only those that the program does. */
const MAX_STRONG_HOLDERS = 50_000;

function merge(times: number[], other: readonly number[]): void {
  for (let id = 0; id < other.length; id++) times[id] = Math.max(times[id] ?? 0, other[id] ?? 0);
}

/**
 * What happened before what in one run, by vector clocks. Two accesses conflict if neither comes before the other and
 * one writes. The search learns their sites, and preempts a thread only on its way to a site that it has learned.
 */
export class History {
  /** Nothing is followed until there is a second thread. */
  isShared: boolean = false;
  /** Writes to anything that had been used before. */
  changes: number = 0;
  readonly newConflicts: Set<Site> = new Set();
  readonly newApproaches: Set<Site> = new Set();
  readonly races: Race[] = [];
  private readonly run: Run;
  private cells: Map<object, Cell> | WeakMap<object, Cell> = new Map();

  constructor(run: Run) {
    this.run = run;
  }

  start(actor: Actor, creator: Actor | null): void {
    if (creator !== null) {
      this.isShared = creator.isDirty = true;
      this.order(creator, actor);
    }
    actor.times[actor.id] = 1;
  }

  /** All that `before` has done so far comes before whatever `after` does next. */
  order(before: Actor, after: Actor): void {
    merge(after.times, before.times);
    before.times[before.id]++;
    after.hash = mix(after.hash, before.stateHash);
  }

  learn(site: Site): void {
    if (!this.isKnownToConflict(site)) this.newConflicts.add(site);
  }

  /** Timeout's rarer paths would be learned one by one, and the search would start again for each. */
  private isKnownToConflict(site: Site): boolean {
    return isInTimeout(site) || this.run.conflicts.has(site);
  }

  /** The thread is doing something whose order among the other threads' actions matters. */
  affectOthers(actor: Actor): void {
    actor.isDirty = true;
    this.run.chooser.keep(actor);
    const point = actor.pendingPoint;
    if (point !== NO_SITE && !this.run.approaches.has(point)) this.newApproaches.add(point);
  }

  /** It starts to wait, or ends, which matters only to a thread that asks for its status. */
  changeStatus(actor: Actor): void {
    if (this.run.conflicts.has(peekSite(actor.origin))) this.affectOthers(actor);
  }

  /** The running thread learns how far another has come. */
  peekAt(target: Actor): void {
    const { actor } = this.run.scheduler;
    if (target === actor) return;
    this.learn(peekSite(target.origin));
    this.order(target, actor);
    this.affectOthers(actor);
  }

  wake(target: Actor): void {
    this.peekAt(target);
    this.order(this.run.scheduler.actor, target);
  }

  interrupt(target: Actor): void {
    this.wake(target);
    this.learn(interruptSite(target.origin));
  }

  accessVariable(object: Value, name: string, writes: boolean): void {
    if (object instanceof RBasic && !object.frozen) this.access(object, name, writes, "variable");
  }

  /** Does nothing for a value that is no collection. */
  accessContents(value: Argument, writes: boolean): void {
    const holder = value instanceof RSet ? value.table : value;
    if (!(holder instanceof RArray || holder instanceof RHash || holder instanceof RString)) return;
    if (!holder.frozen) this.access(holder, WHOLE, writes, "contents");
  }

  access(holder: object, key: string | number, writes: boolean, kind: CellKind): void {
    if (this.isShared) this.touch(this.cellOf(holder, key, kind), writes);
  }

  /** An operation on a queue or the like, which passes on all that came before it. */
  synchronize(holder: object, writes: boolean): void {
    if (!this.isShared) return;
    this.acquire(holder, writes, "hidden");
    if (writes) this.release(holder);
  }

  acquire(holder: object, writes: boolean, kind: CellKind): void {
    const { actor } = this.run.scheduler;
    const cell = this.cellOf(holder, WHOLE, kind);
    this.touch(cell, writes);
    if (cell.times !== null) merge(actor.times, cell.times);
    actor.isDirty = true;
  }

  release(holder: object): void {
    const { actor } = this.run.scheduler;
    const cell = this.cellOf(holder, WHOLE, "lock");
    merge((cell.times ??= []), actor.times);
    actor.times[actor.id]++;
    cell.writerHash = actor.hash = mix(actor.hash, cell.readersHash);
    actor.isDirty = true;
  }

  private cellOf(holder: object, key: string | number, kind: CellKind): Cell {
    const first = this.cells.get(holder) ?? null;
    for (let cell = first; cell !== null; cell = cell.sibling) if (cell.key === key) return cell;
    if (this.cells instanceof Map && this.cells.size > MAX_STRONG_HOLDERS) this.cells = new WeakMap(this.cells);
    const created = new Cell(holder, key, kind, first);
    this.cells.set(holder, created);
    return created;
  }

  private touch(cell: Cell, writes: boolean): void {
    const { scheduler, narrator } = this.run;
    const { actor } = scheduler;
    const { writer, readers } = cell;
    const trace = narrator?.stacks.capture() ?? null;
    const access = { actor, writes, time: actor.times[actor.id], site: actor.site, trace };
    if (this.isKnownToConflict(actor.site)) this.affectOthers(actor);
    narrator?.access(cell, access);
    if (writer !== null) this.compare(cell, writer, access);
    actor.hash = mix(actor.hash, cell.writerHash);
    if (writes) {
      for (const reader of readers) this.compare(cell, reader, access);
      if (cell.kind !== "lock" && (writer !== null || readers.length > 0)) this.changes++;
      cell.writer = access;
      cell.writerHash = actor.hash = mix(actor.hash, cell.readersHash);
      cell.readersHash = 0;
      if (readers.length > 0) cell.readers = [];
    } else {
      let index = 0;
      while (index < readers.length && readers[index].actor !== actor) index++;
      readers[index] = access;
      cell.readersHash = (cell.readersHash + actor.hash) | 0;
    }
  }

  private compare(cell: Cell, earlier: Access, later: Access): void {
    if (earlier.time <= (later.actor.times[earlier.actor.id] ?? 0)) return;
    this.learn(earlier.site);
    this.learn(later.site);
    cell.isContended = true;
    if (!this.run.schedule.races || cell.kind === "hidden" || cell.kind === "lock") return;
    if (isInLibrary(earlier.site) || isInLibrary(later.site) || this.races.length === MAX_RACES) return;
    const isKnown = (race: Race): boolean =>
      race.cell === cell || (race.earlier.site === earlier.site && race.later.site === later.site);
    if (!this.races.some(isKnown)) this.races.push({ cell, earlier, later });
  }
}
