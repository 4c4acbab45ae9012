import { createRequire } from "node:module";

// Both modules are slow to load, and few programs need them.
const load = (): { v8: typeof import("node:v8"); vm: typeof import("node:vm") } => {
  const require = createRequire(process.execPath);
  return { v8: require("node:v8") as typeof import("node:v8"), vm: require("node:vm") as typeof import("node:vm") };
};

let collector: (() => void) | undefined;

/** A full collection. What was reached through a WeakRef in this turn of the event loop survives it. */
export function collectGarbage(): void {
  if (collector === undefined) {
    const { v8, vm } = load();
    v8.setFlagsFromString("--expose-gc");
    collector = vm.runInNewContext("gc") as () => void;
  }
  collector();
}

/** In bytes. */
export function heapUsage(): { used: number; total: number } {
  const { heapUsed, heapTotal } = process.memoryUsage();
  return { used: heapUsed, total: heapTotal };
}

/** Node does not say how much of its limit is set aside for young objects, so this is the most that it ever is. */
const YOUNG_BYTES = 192 << 20;

/** Any heap has room for this, and loading the module that knows the limit takes several milliseconds. */
const SMALL_BYTES = 32 << 20;
let isSmall = true;

/** The share of V8's heap that would be in use after `added` more bytes. V8 ends the process at about 1. */
export function heapFullness(added: number): number {
  if ((isSmall &&= heapUsage().used + added < SMALL_BYTES)) return 0;
  const { used_heap_size: used, heap_size_limit: limit } = process.getBuiltinModule("node:v8").getHeapStatistics();
  return (used + added) / (limit - Math.min(YOUNG_BYTES, limit / 2));
}
