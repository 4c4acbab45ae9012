import type { MemoryNetwork } from "./socket/memory-socket.ts";

/** What stands in for the parts of the outside that differ from run to run, while schedules are explored. */
export interface Simulation {
  readonly network: MemoryNetwork;
  /** Since the epoch. */
  wallClock(): [seconds: number, nanoseconds: number];
  processorSeconds(): number;
  randomWord(): number;
}

export let simulation: Simulation | null = null;

export function simulate(given: Simulation | null): void {
  simulation = given;
}
