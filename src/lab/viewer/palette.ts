import type { State } from "../report/spans.ts";

export const STATE_COLOURS: Readonly<Record<State, string>> = {
  running: "#34d399",
  stalled: "#f43f5e",
  suspended: "#2b3650",
};
export const PAUSE_COLOURS: Readonly<Record<string, string | undefined>> = { gc: "#fbbf24", jit: "#c084fc" };

/** No green or red, which are the states'. */
const SERIES = [
  "#60a5fa",
  "#fbbf24",
  "#a78bfa",
  "#22d3ee",
  "#fb923c",
  "#f0abfc",
  "#bef264",
  "#94a3b8",
  "#818cf8",
  "#fde68a",
];

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}

/** For named spans and fibers, which must not outshine the states. */
export function mutedColour(index: number): string {
  return `hsl(${190 + ((index * 37) % 100)} 32% 64%)`;
}
