import { NodeEventLoop } from "../host/event-loop.ts";
import { RArray } from "../object/array.ts";
import { rubyError } from "../object/errors.ts";
import { type RString, newString } from "../object/string.ts";
import { scheduler } from "../scheduler/current.ts";
import { raiseInMain } from "../scheduler/interrupts.ts";
import { enterVM, perVM, runningVM } from "../vm/state.ts";
import { Gauge, MAIN_NODE, NodeState } from "./cluster.ts";
import { node, nodeHooks } from "./node.ts";
import { Signal, handlers } from "./protocol.ts";
import { describeRactor, directory, mainRactor } from "./ractor.ts";
import { packResult } from "./transfer/pack.ts";
import { EMPTY_PARCEL } from "./transfer/parcel.ts";
import { unpack } from "./transfer/unpack.ts";

const CHECK_INTERVAL_MS = 250;
const MAX_NAMED = 20;

/** The answers so far to the main node's call for names. */
const census = perVM(() => ({ awaited: 0, lines: [] as string[] }));

const timer = perVM(() => new NodeEventLoop());

/** Each node's stall, or null if any node has something to do. */
function stalls(): string | null {
  const { cluster, transport } = node();
  const all: number[] = [];
  for (let index = MAIN_NODE; index < cluster.nodeCount; index++) {
    const state: NodeState = cluster.get(index, Gauge.State);
    if (index !== MAIN_NODE && (state === NodeState.Unstarted || state === NodeState.Dead)) continue;
    if (!transport.isDrained(index)) return null;
    all.push(cluster.get(index, Gauge.Stall));
  }
  return all.includes(0) ? null : all.join();
}

/** Whether the program could be waiting for a signal, as `sleep` with no duration does. */
function awaitsSignal(): boolean {
  const threads = scheduler().mainThread.gvl.listThreads();
  return threads.some((thread) => thread.wait?.reason.endedBy === "anyone") || nodeHooks.hasSignalHandler();
}

/** While the main node is stalled, looks for two moments at which every node is in the same stall. */
export function watchForDeadlock(earlier: string | null = null): void {
  const owner = runningVM();
  timer().after(CHECK_INTERVAL_MS, () => {
    enterVM(owner);
    if (!scheduler().isStalled || !scheduler().detectsDeadlock || awaitsSignal() || census().awaited > 0) return;
    const current = stalls();
    if (current === null || current !== earlier) return watchForDeadlock(current);
    census().awaited = node().cluster.livingWorkers().length;
    census().lines = [describeRactor(mainRactor(), "blocking")];
    for (const worker of node().cluster.livingWorkers()) node().post(worker, Signal.Census, [], EMPTY_PARCEL);
  });
}

handlers[Signal.Census] = (sender) => {
  const named = [...directory().residents.values()].slice(0, MAX_NAMED);
  const lines = named.map(({ ractor }) => newString(describeRactor(ractor, "blocking")));
  node().post(sender, Signal.Roster, [], packResult(new RArray(lines)));
};

handlers[Signal.Roster] = (_sender, _args, parcel) => {
  const state = census();
  for (const line of (unpack(parcel) as RArray).elements) state.lines.push((line as RString).text);
  if (--state.awaited > 0) return;
  const numberIn = (line: string): number => Number.parseInt(line.slice("#<Ractor:#".length), 10);
  const lines = state.lines.sort((left, right) => numberIn(left) - numberIn(right)).slice(0, MAX_NAMED);
  const unnamed = node().cluster.countRactors() - lines.length;
  const list = lines.map((line) => `* ${line}\n`).join("") + (unnamed > 0 ? `and ${unnamed} more\n` : "");
  raiseInMain(rubyError("fatal", `No live Ractors left. Deadlock?\nEach of these waits for another:\n${list}`));
};
