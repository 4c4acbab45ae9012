/**
 * Runs WebAssembly code without letting V8 optimize it. Optimizing the parser takes 100 ms of another core,
 * which a process waits for before it exits, and parsing is brief enough without it.
 * The flag is put back, because V8 refuses a worker's code cache once any flag differs.
 */
export function withoutWasmOptimizer(run: () => void): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // The filter names the only function that may be optimized, and there is none of this number.
  setFlagsFromString("--wasm-tier-up-filter=1000000");
  try {
    run();
  } finally {
    setFlagsFromString("--wasm-tier-up-filter=-1");
  }
}
