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
