import { instanceShapeOf } from "../object/allocation.ts";
import { RArray } from "../object/array.ts";
import { isError } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import type { Task } from "../object/result.ts";
import type { Shape } from "../object/shape.ts";
import { RString } from "../object/string.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { currentThread, scheduler } from "../scheduler/current.ts";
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
import type { Code } from "../vm/code.ts";
import { Cell, scopeOf } from "../vm/env.ts";
import { ActionFrame } from "../vm/frame.ts";
import { Closure, escape } from "../vm/proc.ts";
import type { Scope } from "../vm/scope.ts";
import { runTask } from "../vm/task.ts";
import { Gauge } from "./cluster.ts";
import { node, nodeHooks, poolOptions } from "./node.ts";
import { postOutcome } from "./outcomes.ts";
import { startWorker } from "./pool.ts";
import { FIRST_ARGUMENT, Signal, handlers } from "./protocol.ts";
import { Ending, type Outcome, RRactor, Resident, Serial, currentResident, directory, ractorFor } from "./ractor.ts";
import { entities } from "./replication/entities.ts";
import { packError } from "./transfer/errors.ts";
import { packResult } from "./transfer/pack.ts";
import type { Parcel } from "./transfer/parcel.ts";
import { emptyEnv } from "./transfer/procs.ts";
import { unpack } from "./transfer/unpack.ts";

/** Starts a Ractor on a worker. `args` holds an Array of its name and then its block's arguments. */
export function spawn(shape: Shape, block: Closure, name: string | null, args: Parcel): RRactor {
  const here = node();
  const { cluster } = here;
  // The main Ractor must be in the directory before any message can come for it.
  currentResident();
  const serial = cluster.takeSerials(Serial.Count);
  const number = cluster.nextRactorNumber();
  const host = poolOptions().staysLocal ? cluster.placeOn(here.index) : cluster.place();
  const ractor = new RRactor(shape, [serial, number, host, here.index, name, placeOf(block.code)]);
  directory().kept.set(serial, ractor);
  if (host !== here.index && cluster.claimStart(host)) startWorker(host);
  const code = entities().idOf(block.code);
  const scope = entities().idOf(block.context?.scope ?? scopeOf(block.env));
  const reports = Number(threadDefaults().reportsException);
  here.post(host, Signal.Spawn, [serial, number, code, scope, Number(block.isLambda), reports], args);
  return ractor;
}

function placeOf({ sequence }: Code): string {
  return `${sequence.path}:${sequence.line}`;
}

handlers[Signal.Spawn] = (home, words, parcel) => {
  const [serial, number, codeId, scopeId, isLambda, reports] = words.slice(FIRST_ARGUMENT, FIRST_ARGUMENT + 6);
  const { index, cluster } = node();
  const [name, ...args] = (unpack(parcel) as RArray).elements;
  const code = entities().get(codeId) as Code;
  const ractor = ractorFor([serial, number, index, home, name instanceof RString ? name.text : null, placeOf(code)]);
  const scope = entities().get(scopeId) as Scope;
  const context = scope === code.scope ? { cell: new Cell() } : { cell: new Cell(), scope };
  const block = escape(new Closure(code, emptyEnv(code.parent!, ractor), ractor, isLambda === 1, context));

  const gvl = new Gvl(scheduler());
  const resident = new Resident(ractor, gvl);
  gvl.main = new RThread(instanceShapeOf(classNamed("Thread")), gvl);
  gvl.main.reportsException = threadDefaults().reportsException = reports === 1;
  launch(gvl.main, new ActionFrame(() => runTask(live(resident, block, args))));
  cluster.set(index, Gauge.Runnable, scheduler().runnableGvls);
  cluster.add(index, Gauge.Arriving, -1);
};

/** The whole life of a Ractor's main thread. */
function* live({ ractor }: Resident, block: Closure, args: Value[]): Task {
  const thread = currentThread();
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
  end(ractor, error === null ? outcomeOf(value) : { ending: Ending.Raised, parcel: packError(error) });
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

function end(ractor: RRactor, outcome: Outcome): void {
  const { index, cluster } = node();
  directory().residents.delete(ractor.serial);
  cluster.set(index, Gauge.Runnable, scheduler().runnableGvls - 1);
  cluster.add(index, Gauge.Residents, -1);
  cluster.flags.set(ractor.serial + Serial.Ended);
  postOutcome(ractor.home, ractor, outcome);
}
