import { withFlags } from "./v8-flags.ts";

/**
 * Runs WebAssembly code without letting V8 optimize it. Optimizing the parser takes 100 ms of another core,
 * which a process waits for before it exits, and parsing is brief enough without it.
 */
export function withoutWasmOptimizer(run: () => void): void {
  // The filter names the only function that may be optimized, and there is none of this number.
  withFlags({ on: "--wasm-tier-up-filter=1000000", off: "--wasm-tier-up-filter=-1" }, run);
}
