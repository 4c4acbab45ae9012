import { NodeEventLoop } from "../host/event-loop.ts";
import { rubyError } from "../object/errors.ts";
import { scheduler } from "../scheduler/current.ts";
import { raiseInMain } from "../scheduler/interrupts.ts";
import { enterVM, perVM, vm } from "../vm/state.ts";
import { Gauge, MAIN_NODE, NodeState } from "./cluster.ts";
import { node, nodeHooks } from "./node.ts";
import { describeRactor, directory } from "./ractor.ts";

const CHECK_INTERVAL_MS = 250;
const MAX_NAMED = 20;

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
  const owner = vm;
  timer().after(CHECK_INTERVAL_MS, () => {
    enterVM(owner);
    if (!scheduler().isStalled || !scheduler().detectsDeadlock || awaitsSignal()) return;
    const current = stalls();
    if (current === null || current !== earlier) return watchForDeadlock(current);
    const waiting = [...directory().kept.values()].filter((ractor) => !ractor.hasEnded);
    const lines = waiting.slice(0, MAX_NAMED).map((ractor) => `* ${describeRactor(ractor, "blocking")}\n`);
    const unnamed = node().cluster.countRactors() - lines.length;
    const rest = unnamed > 0 ? `and ${unnamed} more\n` : "";
    raiseInMain(
      rubyError("fatal", `No live Ractors left. Deadlock?\nEach of these waits for another:\n${lines.join("")}${rest}`),
    );
  });
}
