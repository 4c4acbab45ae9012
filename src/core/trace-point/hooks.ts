import type { Sequence } from "../../bytecode/sequence.ts";
import type { Result, Task } from "../../object/result.ts";
import { currentThread } from "../../scheduler/current.ts";
import type { RThread } from "../../scheduler/thread.ts";
import type { Context } from "../../vm/frame.ts";
import { perVM, vm } from "../../vm/state.ts";
import type { EventName, TraceEvent } from "./event.ts";

/** One enabled TracePoint or trace function. */
export interface Hook {
  readonly events: ReadonlySet<EventName>;
  /** Each of these narrows it, unless it is null. */
  readonly thread: RThread | null;
  readonly sequences: ReadonlySet<Sequence> | null;
  readonly line: number | null;
  readonly run: () => Result;
}

/** In the order in which they run: those without a target first, and then the newest first. */
export const hooks = perVM<Hook[]>(() => []);

/** The event that a fiber is reporting. Nothing is traced in that fiber meanwhile. */
export const reporting = new WeakMap<Context, TraceEvent>();

function wants({ events, thread, sequences, line }: Hook, event: TraceEvent): boolean {
  if (!events.has(event.name) || (thread !== null && thread !== currentThread())) return false;
  if (line !== null && event.name === "line" && event.line !== line) return false;
  return sequences === null || (event.env !== null && sequences.has(event.env.code.sequence));
}

export function isWanted(event: TraceEvent): boolean {
  return !reporting.has(vm.context) && hooks().some((hook) => wants(hook, event));
}

export function* report(events: readonly TraceEvent[]): Task {
  const context = vm.context;
  for (const event of events.filter(isWanted)) {
    reporting.set(context, event);
    try {
      // A hook may disable others.
      for (const hook of hooks().slice()) if (hooks().includes(hook) && wants(hook, event)) yield hook.run();
    } finally {
      reporting.delete(context);
    }
  }
  return null;
}

/** A switch can run no Ruby, so it is reported at the thread's next step in the program's own code. */
const unreportedSwitches = new WeakMap<RThread, number>();

export function noteFiberSwitch(): void {
  if (reporting.has(vm.context) || !hooks().some((hook) => hook.events.has("fiber_switch"))) return;
  const thread = currentThread();
  unreportedSwitches.set(thread, (unreportedSwitches.get(thread) ?? 0) + 1);
}

/** `place` is where the running fiber had stopped. */
export function takeFiberSwitches(place: Pick<TraceEvent, "env" | "line" | "builtin">): TraceEvent[] {
  const self = currentThread();
  const length = unreportedSwitches.get(self);
  if (length === undefined) return [];
  unreportedSwitches.delete(self);
  return Array.from({ length }, () => ({ ...place, name: "fiber_switch", self }));
}
