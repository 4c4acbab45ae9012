import type { Task } from "../object/result.ts";
import { scheduler } from "../scheduler/current.ts";
import { interrupt, killOf } from "../scheduler/interrupts.ts";
import type { RThread } from "../scheduler/thread.ts";
import { wait } from "../scheduler/wait.ts";
import { perVM } from "../vm/state.ts";
import { Gauge, MAIN_NODE, NodeState } from "./cluster.ts";
import { node } from "./node.ts";
import { Signal, handlers } from "./protocol.ts";
import { directory } from "./ractor.ts";
import { EMPTY_PARCEL } from "./transfer/parcel.ts";

/** CRuby waits for good, but here one long builtin would hold up the exit. */
const PATIENCE_MS = 1000;

const listener = perVM((): { closed: (() => void) | null } => ({ closed: null }));

/** Kills the other Ractors as the program ends, and waits for their `ensure` clauses and their buffered output. */
export function* terminateRactors(): Task<void> {
  if (scheduler().mailbox === null) return;
  const here = node();
  const workers = here.cluster
    .livingWorkers()
    .filter((worker) => (here.cluster.get(worker, Gauge.State) as NodeState) === NodeState.Running)
    .filter((worker) => here.cluster.get(worker, Gauge.Residents) > 0);
  let left = workers.length;
  const ask = (wake: () => void): void => {
    listener().closed = () => --left === 0 && wake();
    for (const worker of workers) here.post(worker, Signal.Close, [], EMPTY_PARCEL);
  };
  if (left > 0) yield* wait("ractor", ask, PATIENCE_MS);
}

handlers[Signal.Close] = () => {
  const here = node();
  let dying = [...directory().residents.values()].map(({ gvl }) => gvl.main) as RThread[] | null;
  here.isClosing = true;
  for (const thread of dying!) interrupt(thread, killOf(thread));
  here.chores.push(() => {
    while (dying?.at(-1)?.finished) dying.pop();
    if (dying?.length === 0) {
      dying = null;
      here.post(MAIN_NODE, Signal.Closed, [], EMPTY_PARCEL);
    }
    return Infinity;
  });
};

handlers[Signal.Closed] = () => listener().closed?.();
