import { className } from "../../../object/describe.ts";
import { captureBacktrace } from "../../../vm/backtrace.ts";
import type { AccessAccount, Account, ErrorAccount, HeldLock, ThreadAccount, Turn } from "../account.ts";
import type { Actor, Hold } from "../run/actor.ts";
import type { Access } from "../run/history.ts";
import type { Fault, Run } from "../run/run.ts";
import type { Names } from "./names.ts";
import type { Narrator } from "./narrator.ts";
import { ownPlace, placesIn, placesOf } from "./stacks.ts";

const MAX_THREADS = 20;
const MAX_MESSAGE = 2000;

function heldLock({ mutex, trace }: Hold, names: Names): HeldLock {
  const places = placesOf(trace);
  return { lock: names.object(mutex), taken_at: ownPlace(places) ?? places[0] ?? null };
}

function threadAccount(run: Run, actor: Actor, names: Names): ThreadAccount {
  const { wait, fiber } = actor.thread;
  const holder = run.locks.awaitedBy(actor);
  const heldBy = holder === undefined || holder.thread === wait!.blocker ? "" : `, which ${names.thread(holder)} holds`;
  return {
    thread: names.thread(actor),
    state: actor.isBlocked ? names.wait(wait!, run.scheduler.clock.time) + heldBy : "is still running",
    holds: actor.holds.map((hold) => heldLock(hold, names)),
    backtrace: placesIn(captureBacktrace(fiber.top).locations()),
  };
}

function accessAccount({ actor, writes, trace }: Access, names: Names): AccessAccount {
  return { thread: names.thread(actor), access: writes ? "write" : "read", backtrace: placesOf(trace) };
}

function errorAccount({ error, message = "" }: Fault): ErrorAccount | null {
  if (error === undefined) return null;
  const backtrace = placesIn(error.trace?.locations() ?? []);
  return { class: className(error), message: message.slice(0, MAX_MESSAGE), backtrace };
}

function headline(
  run: Run,
  fault: Fault,
  names: Names,
  { error, cycle, races, inversions }: Omit<Account, "message">,
): string {
  switch (fault.kind) {
    case "error": {
      const where = fault.actor!.id === 0 ? "" : ` in ${names.thread(fault.actor!)}`;
      return `Uncaught ${error!.class}${where}${error!.message && `: ${error!.message}`}`;
    }
    case "exit":
      return `The program exits with status ${fault.status}`;
    case "deadlock":
      return cycle.length === 0 ? "Deadlock: every thread waits" : `Deadlock: ${[...cycle, cycle[0]].join(" -> ")}`;
    case "endless":
      return `The run never ends: it was stopped at the limit of ${run.schedule.maxSteps} steps`;
    case "race":
      return `Data race on ${races[0].on}`;
    case "inversion":
      return `Lock-order inversion between ${inversions[0].map(({ outer }) => outer.lock).join(" and ")}`;
  }
}

/** The main thread's error comes after the story has closed. */
function withFailure(story: Turn[], run: Run, error: ErrorAccount | null): Turn[] {
  const { fault, scheduler } = run;
  const last = story.at(-1)!;
  if (fault?.kind === "exit") last.actions.push({ text: `exits with status ${fault.status}`, at: null });
  if (error === null || fault!.actor!.id !== 0) {
    if (last.actions.length === 0) last.actions.push({ text: scheduler.isClosing ? "ends" : "runs on", at: null });
    return story;
  }
  const isPassedOn = scheduler.actors.some(({ thread }) => thread.error === fault!.error);
  last.actions.push({ text: `fails with ${error.class}`, at: isPassedOn ? null : ownPlace(error.backtrace) });
  return story;
}

/** Everything that there is to say about a narrated run that is over. */
export function accountOf(run: Run, narrator: Narrator): Account {
  const { fault, history, locks, scheduler, outside } = run;
  const { names } = narrator;
  const error = fault && errorAccount(fault);
  const story = withFailure(narrator.story, run, error);
  const cycle = fault?.kind === "deadlock" ? locks.findCycle() : [];
  const stuck = fault?.kind === "deadlock" || fault?.kind === "endless" ? new Set([...cycle, ...scheduler.living]) : [];
  const nestings = locks.inversion?.map(({ actor, outer, inner }) => ({
    thread: names.thread(actor),
    outer: heldLock(outer, names),
    inner: heldLock(inner, names),
  }));
  const details: Omit<Account, "message"> = {
    kind: fault?.kind ?? null,
    error,
    cycle: cycle.map((actor) => names.thread(actor)),
    threads: [...stuck].slice(0, MAX_THREADS).map((actor) => threadAccount(run, actor, names)),
    races: history.races.map(({ cell, earlier, later }) => ({
      on: names.cell(cell),
      accesses: [accessAccount(earlier, names), accessAccount(later, names)],
    })),
    inversions: nestings === undefined ? [] : [nestings],
    story,
    omitted_turns: narrator.omittedTurns,
    output: outside.printed,
  };
  return { message: fault === null ? "" : headline(run, fault, names, details), ...details };
}
