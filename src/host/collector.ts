import type { GCProfiler } from "node:v8";
import { registerOwners } from "./descriptor/collection.ts";
import { withFlags } from "./v8-flags.ts";

// V8's garbage collector. Node's modules for it are slow to load, and few programs need them.

export type CollectionKind = "minor" | "major" | "compacting";

/** One pause of V8's. Sizes are the heap's, in bytes. */
export interface Collection {
  readonly isMajor: boolean;
  readonly isForced: boolean;
  readonly milliseconds: number;
  readonly usedBefore: number;
  readonly used: number;
  readonly total: number;
}

/** V8 keeps a few kilobytes of text for each collection until it is asked. */
const DRAIN_INTERVAL_MS = 1000;

let collector: ((options?: { type: "minor" }) => void) | undefined;
let profiler: GCProfiler | undefined;
const listeners: ((collection: Collection) => void)[] = [];

function withFlag<T>(flag: string, run: () => T): T {
  return withFlags({ on: `--${flag}`, off: `--no-${flag}` }, run);
}

/** What was reached through a WeakRef in this turn of the event loop survives it. */
export function collectGarbage(kind: CollectionKind = "major"): void {
  const collect = (collector ??= withFlag("expose-gc", (): (() => void) =>
    process.getBuiltinModule("node:vm").runInNewContext("gc"),
  ));
  registerOwners();
  reportCollections();
  if (kind === "compacting") withFlag("compact-on-every-full-gc", collect);
  else if (kind === "minor") collect({ type: "minor" });
  else collect();
  reportCollections(true);
}

/** V8 keeps no count of its own, so the listener hears only of collections from now on. */
export function watchCollections(listener: (collection: Collection) => void): void {
  reportCollections();
  listeners.push(listener);
  if (profiler !== undefined) return;
  profiler = new (process.getBuiltinModule("node:v8").GCProfiler)();
  profiler.start();
  setInterval(reportCollections, DRAIN_INTERVAL_MS).unref();
}

/** Brings the listeners up to date. */
export function reportCollections(isForced: boolean = false): void {
  if (profiler === undefined) return;
  const { statistics } = profiler.stop();
  profiler.start();
  for (const { gcType, cost, beforeGC, afterGC } of statistics) {
    // The others are steps on the way to a major collection.
    if (gcType !== "Scavenge" && gcType !== "MarkSweepCompact") continue;
    const { usedHeapSize: used, totalHeapSize: total } = afterGC.heapStatistics;
    const usedBefore = beforeGC.heapStatistics.usedHeapSize;
    const collection = { isMajor: gcType !== "Scavenge", isForced, milliseconds: cost / 1000, usedBefore, used, total };
    for (const listener of listeners) listener(collection);
  }
}

export function heapFigures(): Record<"used" | "total" | "limit" | "external", number> {
  const heap = process.getBuiltinModule("node:v8").getHeapStatistics();
  const { used_heap_size: used, total_heap_size: total, heap_size_limit: limit, external_memory: external } = heap;
  return { used, total, limit, external };
}

/** By V8's names for them, such as `new_space`. */
export function heapSpaces(): [name: string, bytes: Record<"used" | "total" | "available", number>][] {
  return process
    .getBuiltinModule("node:v8")
    .getHeapSpaceStatistics()
    .map((space) => [
      space.space_name,
      { used: space.space_used_size, total: space.space_size, available: space.space_available_size },
    ]);
}
