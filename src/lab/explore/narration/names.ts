import { RArray } from "../../../object/array.ts";
import { RBasic } from "../../../object/basic.ts";
import { className, moduleName } from "../../../object/describe.ts";
import { RHash } from "../../../object/hash.ts";
import { RModule } from "../../../object/module.ts";
import { RString } from "../../../object/string.ts";
import type { Value } from "../../../object/value.ts";
import { RRactor, type Resident } from "../../../ractor/ractor.ts";
import { RMutex } from "../../../scheduler/mutex.ts";
import { RThread } from "../../../scheduler/thread.ts";
import type { Wait } from "../../../scheduler/wait.ts";
import { Env } from "../../../vm/env.ts";
import type { Actor } from "../run/actor.ts";
import type { Cell } from "../run/history.ts";
import type { ControlledScheduler } from "../run/scheduler.ts";

export function seconds(milliseconds: number): string {
  return `${Number((milliseconds / 1000).toPrecision(2))} s`;
}

/** What a story calls things. Objects are numbered by class, in the order that they are first named. */
export class Names {
  private readonly scheduler: ControlledScheduler;
  private readonly given: Map<object, string> = new Map();
  private readonly counts: Map<string, number> = new Map();
  /** The Monitor that a Mutex belongs to. */
  readonly monitors: Map<RMutex, RBasic> = new Map();

  constructor(scheduler: ControlledScheduler) {
    this.scheduler = scheduler;
  }

  thread({ id, thread }: Actor): string {
    if (id === 0) return "main";
    if (thread.gvl.main === thread) return this.object((thread.gvl.resident as Resident).ractor);
    return thread.name instanceof RString ? `thread ${id} (${thread.name.text})` : `thread ${id}`;
  }

  object(value: Value): string {
    const actor = value instanceof RThread ? this.scheduler.actorOf(value) : undefined;
    if (actor !== undefined) return this.thread(actor);
    if (value instanceof RModule) return moduleName(value);
    if (!(value instanceof RBasic)) return className(value);
    const subject = (value instanceof RMutex && this.monitors.get(value)) || value;
    let name = this.given.get(subject);
    if (name === undefined) {
      const kind = className(subject).replace(/^(Thread|Ractor)::/, "");
      this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
      name = `${kind} ${this.counts.get(kind)}`;
      if (subject instanceof RRactor && subject.name !== null) name += ` (${subject.name.text})`;
      this.given.set(subject, name);
    }
    return name;
  }

  cell({ holder, key }: Cell): string {
    if (holder instanceof Env) return holder.code.sequence.locals[key as number];
    if (holder instanceof RArray || holder instanceof RHash || holder instanceof RString) {
      if (key === "") return this.object(holder);
    }
    const name = String(key).replace(/^%/, "");
    return holder instanceof RBasic && className(holder) !== "Object" ? `${name} of ${this.object(holder)}` : name;
  }

  wait({ reason, blocker, deadline }: Wait, now: number): string {
    const limit = deadline === Infinity ? "" : seconds(deadline - now);
    if (reason.name === "sleep") return limit === "" ? "sleeps for ever" : `sleeps for ${limit}`;
    const subjects: Readonly<Record<string, string | undefined>> = {
      condition: "for a signal",
      stop: "to be woken",
      io: "for I/O",
      process: "for a process",
      exit: "for the other threads to end",
    };
    const subject =
      subjects[reason.name] ??
      (blocker === null ? "for a message" : `${reason.name === "queue" ? "on" : "for"} ${this.object(blocker)}`);
    return `waits ${subject}${limit && `, for at most ${limit}`}`;
  }
}
