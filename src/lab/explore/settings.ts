import { loadBundle } from "../../host/assets.ts";
import type * as Explorer from "./explorer.ts";
import type { SearchSettings } from "./search/search.ts";

export function explorer(): typeof Explorer {
  return loadBundle("explorer.cjs") as typeof Explorer;
}

interface Setting {
  readonly range: readonly [least: number, most: number];
  readonly isWhole: boolean;
}

/** The numbers that a user can give, by their keywords. The command's switches have hyphens. */
export const SETTINGS = {
  time_limit: { range: [0.001, 1_000_000], isWhole: false },
  seed: { range: [0, 2 ** 32 - 1], isWhole: true },
  preemptions: { range: [0, 100], isWhole: true },
  max_schedules: { range: [1, 2 ** 31 - 1], isWhole: true },
  max_steps: { range: [100, 2 ** 31 - 1], isWhole: true },
  stall: { range: [0, 1_000_000], isWhole: false },
} as const satisfies Record<string, Setting>;

export type GivenSettings = Partial<Record<keyof typeof SETTINGS, number>>;

export function searchSettings(given: GivenSettings, races: boolean): SearchSettings {
  return {
    timeLimitMs: (given.time_limit ?? 10) * 1000,
    seed: given.seed ?? 0,
    preemptions: given.preemptions ?? Infinity,
    maxRuns: given.max_schedules ?? Infinity,
    maxSteps: given.max_steps ?? 10_000_000,
    stallMs: Math.round((given.stall ?? 0.8) * 1000),
    races,
  };
}
