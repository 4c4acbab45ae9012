import type { MemoryNetwork } from "./socket/memory-socket.ts";

/** What stands in for the parts of the outside that differ from run to run, while schedules are explored. */
export interface Simulation {
  readonly network: MemoryNetwork;
  readonly processorCount: number;
  /** Since the epoch. */
  wallClock(): [seconds: number, nanoseconds: number];
  processorSeconds(): number;
  randomWord(): number;
  /** Null is what the system does by default. */
  setSignalHandler(signal: number, handler: (() => void) | null): void;
  /** The program signals itself. `handler` is the one that the process had before the simulation. */
  receiveSignal(signal: number, handler: (() => void) | null): void;
  signalOthers(): void;
}

export let simulation: Simulation | null = null;

export function simulate(given: Simulation | null): void {
  simulation = given;
}
