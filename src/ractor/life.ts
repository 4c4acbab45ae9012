import { instanceShapeOf } from "../object/allocation.ts";
import type { RArray } from "../object/array.ts";
import { isError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import type { Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { currentThread, scheduler } from "../scheduler/current.ts";
import { Deque } from "../scheduler/deque.ts";
import { Gvl } from "../scheduler/gvl.ts";
import {
  closeFiberScheduler,
  launch,
  reportException,
  terminateOtherThreads,
  threadDefaults,
} from "../scheduler/lifecycle.ts";
import { RThread } from "../scheduler/thread.ts";
import { callProc } from "../vm/call.ts";
import { Code } from "../vm/code.ts";
import { Cell } from "../vm/env.ts";
import { ActionFrame } from "../vm/frame.ts";
import { Closure, type RProc, escape } from "../vm/proc.ts";
import type { Scope } from "../vm/scope.ts";
import { perVM } from "../vm/state.ts";
import { runTask } from "../vm/task.ts";
import { Gauge } from "./cluster.ts";
import { node, nodeHooks } from "./node.ts";
import { announceOutcome } from "./outcomes.ts";
import { familyOf, hasIdleWorker } from "./placement.ts";
import { Signal, handlers } from "./protocol.ts";
import { Ending, type Outcome, type RRactor, Resident, Serial, directory, ractorFor } from "./ractor.ts";
import { entities } from "./replication/entities.ts";
import { inheritedSettings } from "./settings.ts";
import { packError } from "./transfer/errors.ts";
import { packResult } from "./transfer/pack.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { emptyEnv } from "./transfer/procs.ts";
import { unpack } from "./transfer/unpack.ts";

// A Ractor on its worker, from its arrival to its end.

export type Birth = [
  serial: number,
  number: number,
  klass: number,
  code: number,
  scope: number,
  isLambda: number,
  /** Whether its creator may still withdraw it. */
  isOffer: number,
];

interface Arrival {
  readonly home: number;
  readonly birth: Birth;
  readonly parcel: Parcel;
}

/** A Ractor that lives no longer than this is brief. */
const BRIEF_MS = 0.03;
/** A worker's first Ractors run cold code, and get this much more. A second worker would have to warm up too. */
const COLD_ALLOWANCE_MS = 0.5;
/** The allowance is halved after this many. */
const COLD_LIVES = 200;
/** An offer waits this long for its worker to be free, so that its creator has time to find an idle one. */
const QUEUE_MS = 3;
/** While there is an idle one, since the creator may be waiting for a core. */
const LONGEST_QUEUE_MS = 30;

const lives = perVM(() => ({ count: 0 }));

const queue = perVM(() => {
  const state = { arrivals: new Deque<Arrival>(), stuckSince: 0 };
  node().chores.push(() => {
    const { arrivals } = state;
    if (arrivals.size === 0) return Infinity;
    const now = scheduler().clock.now();
    if (scheduler().runnableGvls === 0) state.stuckSince = 0;
    const waited = now - (state.stuckSince ||= now);
    const isOverdue = waited > QUEUE_MS && (waited > LONGEST_QUEUE_MS || !hasIdleWorker(node().cluster));
    while (arrivals.size > 0 && (isOverdue || scheduler().runnableGvls === 0)) admit(arrivals.shift());
    if (arrivals.size === 0) state.stuckSince = 0;
    return Infinity;
  });
  return state.arrivals;
});

handlers[Signal.Spawn] = (home, args, parcel) => {
  const arrival = { home, birth: args as Birth, parcel };
  if (arrival.birth[6] === 1) queue().push(arrival);
  else admit(arrival);
};

/** The Ractor with this serial, if it lives here. One that is still on offer starts now, as its address is in use. */
export function residentFor(serial: number): Resident | undefined {
  const { residents } = directory();
  let resident = residents.get(serial);
  for (; resident === undefined && queue().size > 0; resident = residents.get(serial)) admit(queue().shift());
  return resident;
}

function admit({ home, birth, parcel }: Arrival): void {
  const [serial, number, klass, codeId, scopeId, isLambda, isOffer] = birth;
  const { index, cluster, isClosing } = node();
  if (isClosing || (isOffer === 1 && !cluster.flags.set(serial + Serial.Claimed))) return;
  const values = (unpack(parcel) as RArray).elements;
  const name = values[0] instanceof RString ? values[0].text : null;
  const origin = codeId === 0 ? (values[1] as RProc) : (entities().get(codeId) as Code);
  const ractor = ractorFor([serial, number, index, home, name, familyOf(origin).place], klass);
  const block =
    origin instanceof Code ? isolatedBlock(origin, entities().get(scopeId) as Scope, ractor, isLambda === 1) : origin;

  const gvl = new Gvl(scheduler());
  const firstArgument = 2 + inheritedSettings.length;
  new Resident(ractor, gvl).settings = values.slice(2, firstArgument);
  gvl.main = new RThread(instanceShapeOf(classNamed("Thread")), gvl);
  gvl.main.reportsException = threadDefaults().reportsException;
  launch(gvl.main, new ActionFrame(() => runTask(live(ractor, block, values.slice(firstArgument)))));
  cluster.set(index, Gauge.Runnable, scheduler().runnableGvls);
  cluster.add(index, Gauge.Arriving, -1);
}

function isolatedBlock(code: Code, scope: Scope, self: RRactor, isLambda: boolean): Closure {
  const cell = new Cell();
  const context = scope === code.scope ? { cell, isIsolated: true } : { cell, isIsolated: true, scope };
  return escape(new Closure(code, emptyEnv(code.parent!, self), self, isLambda, context));
}

/** The whole life of a Ractor's main thread. */
function* live(ractor: RRactor, block: RProc, args: Value[]): Task {
  const thread = currentThread();
  const { clock } = scheduler();
  const start = clock.now();
  let value: Value = null;
  let error: RException | null = null;
  try {
    try {
      value = yield callProc(block, args);
    } finally {
      if (thread.fiberScheduler !== null) yield* closeFiberScheduler();
    }
  } catch (thrown) {
    if (thrown instanceof RException) error = thrown;
  }
  try {
    if (error !== null && thread.reportsException && !isError(error, "SystemExit"))
      yield* reportException(thread, error);
    if (thread.gvl.threadCount > 1) yield* terminateOtherThreads();
    yield* nodeHooks.flushAllOutput();
  } catch {
    // Whatever goes wrong now, those who wait for the Ractor must hear that it has ended.
  }
  const isBrief = clock.now() - start < BRIEF_MS + COLD_ALLOWANCE_MS / (1 + lives().count++ / COLD_LIVES);
  end(ractor, error === null ? outcomeOf(value) : { ending: Ending.Raised, parcel: packError(error) }, isBrief);
  return null;
}

function outcomeOf(value: Value): Outcome {
  try {
    return { ending: Ending.Returned, parcel: packResult(value) };
  } catch (refusal) {
    if (!(refusal instanceof RException)) throw refusal;
    return { ending: Ending.Stranded, parcel: packError(refusal) };
  }
}

function end(ractor: RRactor, outcome: Outcome, isBrief: boolean): void {
  const { index, cluster, replica, isClosing } = node();
  if (isClosing) return;
  replica?.noteSettings();
  directory().residents.delete(ractor.serial);
  cluster.set(index, Gauge.Runnable, scheduler().runnableGvls - 1);
  cluster.add(index, Gauge.Residents, -1);
  cluster.flags.set(ractor.serial + Serial.Ended);
  announceOutcome(ractor, outcome, isBrief);
}
