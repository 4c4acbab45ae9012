import { className } from "../../../object/describe.ts";
import type { RException } from "../../../object/exception.ts";
import type { Value } from "../../../object/value.ts";
import { reasons } from "../../../scheduler/reason.ts";
import type { Wait } from "../../../scheduler/wait.ts";
import type { Action, Place, Turn } from "../account.ts";
import type { Actor, Hold, Trace } from "../run/actor.ts";
import type { Access, Cell } from "../run/history.ts";
import type { Run } from "../run/run.ts";
import { isInLibrary } from "../run/sites.ts";
import { Names, seconds } from "./names.ts";
import { ShadowStacks, ownPlace, placesIn, placesOf } from "./stacks.ts";

/** A story keeps this many turns from each end of the run, and a turn this many events from its end. */
const TURNS_AT_EACH_END = 12;
const MAX_EVENTS = 2000;
const MAX_ACTIONS = 8;

interface Event {
  /** It is worded at the end, when threads have their names and contention is known. Null leaves it out. */
  readonly words: () => string | null;
  readonly where: Trace | Place;
}

interface Scene {
  readonly actor: Actor;
  events: Event[];
  preempted: boolean;
}

const VERBS: Readonly<Record<string, string | undefined>> = {
  length: "counts",
  receive: "receives on",
  push: "pushes to",
  pop: "pops from",
  close: "closes",
  signal: "signals",
  broadcast: "broadcasts to",
  send: "sends to",
  raise: "raises an exception in",
  kill: "kills",
  wakeup: "wakes",
  run: "wakes",
  write: "writes to",
};

/** Turns one run into a story of threads and source lines. */
export class Narrator {
  readonly stacks: ShadowStacks = new ShadowStacks();
  readonly names: Names;
  omittedTurns: number = 0;
  private readonly run: Run;
  private readonly scenes: Scene[] = [];
  private isClosed: boolean = false;

  constructor(run: Run) {
    this.run = run;
    this.names = new Names(run.scheduler);
  }

  get story(): Turn[] {
    return this.scenes.map(({ actor, events, preempted }) => {
      const actions = distinct(events.flatMap(actionOf)).slice(-MAX_ACTIONS);
      return { thread: this.names.thread(actor), actions, preempted };
    });
  }

  location(): string | null {
    const place = ownPlace(placesOf(this.stacks.capture()));
    return place && `${place.path}:${place.line}`;
  }

  beginTurn(actor: Actor, stallMs: number): void {
    if (this.isClosed) return;
    if (this.scenes.at(-1)?.actor !== actor) this.scenes.push({ actor, events: [], preempted: false });
    if (stallMs > 0) this.tell(() => `wakes after ${seconds(stallMs)} in which the others were held up`, null);
    if (this.scenes.length <= 2 * TURNS_AT_EACH_END) return;
    this.scenes.splice(TURNS_AT_EACH_END, 1);
    this.omittedTurns++;
  }

  start(actor: Actor): void {
    this.tell(() => `starts ${this.names.thread(actor)}`);
  }

  access(cell: Cell, { writes, trace, site }: Access): void {
    if (isInLibrary(site) || cell.kind === "hidden" || cell.kind === "lock") return;
    const verb = !writes ? "reads" : cell.kind === "contents" ? "changes" : "writes";
    this.tell(() => (cell.isContended ? `${verb} ${this.names.cell(cell)}` : null), trace);
  }

  lock({ mutex, trace }: Hold): void {
    const { locking } = this.run.scheduler.actor;
    if (!this.run.history.isShared || (locking && isInLibrary(locking.site))) return;
    this.tell(() => `locks ${this.names.object(mutex)}`, trace);
  }

  call(name: string, receiver: Value): void {
    if (!this.run.history.isShared || isInLibrary(this.run.scheduler.actor.site)) return;
    this.tell(() => `${VERBS[name] ?? `calls ${name} on`} ${this.names.object(receiver)}`);
  }

  interrupt(name: string, target: Actor): void {
    this.tell(() => `${VERBS[name]} ${this.names.thread(target)}`);
  }

  /** The running thread is about to take an exception or a kill from another. */
  interrupted(): void {
    this.tell(() => "is interrupted");
  }

  wait(wait: Wait): void {
    const now = this.run.scheduler.clock.time;
    if (wait.reason !== reasons.exit) this.tell(() => this.names.wait(wait, now));
  }

  giveWay(why: string): void {
    this.tell(() => why);
  }

  preempt(): void {
    this.tell(() => "is preempted");
    this.scenes.at(-1)!.preempted = true;
  }

  end(error: RException | null): void {
    if (error === null) return this.tell(() => "ends", null);
    this.tell(() => `dies of ${className(error)}`, ownPlace(placesIn(error.trace?.locations() ?? [])));
  }

  /** What follows is only the program shutting down. */
  close(): void {
    this.isClosed = true;
  }

  private tell(words: Event["words"], where: Event["where"] = this.stacks.capture()): void {
    if (this.isClosed) return;
    const scene = this.scenes.at(-1)!;
    if (scene.events.push({ words, where }) > 2 * MAX_EVENTS) scene.events = scene.events.slice(-MAX_EVENTS);
  }
}

function actionOf({ words, where }: Event): Action[] {
  const text = words();
  if (text === null) return [];
  return [{ text, at: where === null || "line" in where ? where : ownPlace(placesOf(where)) }];
}

/** A loop's actions are told once, where they last happened. */
function distinct(actions: readonly Action[]): Action[] {
  const last = new Map<string, Action>();
  for (const action of actions) {
    const key = `${action.text} ${action.at?.path} ${action.at?.line}`;
    last.delete(key);
    last.set(key, action);
  }
  return [...last.values()];
}
