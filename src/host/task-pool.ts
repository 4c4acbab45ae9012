import type { Piscina } from "piscina";
import { assetPath } from "./assets.ts";
import { tuneEngine } from "./v8-flags.ts";
import { WORKER_LIMITS, newPiscina } from "./worker-pool.ts";

/** By then they have loaded their cached code, which tuning would prevent. */
const WORKER_START_MS = 500;

/** The command's workers, that each run the `work` of a script in `dist`, with an environment of their own. */
export class TaskPool<Input, Output> {
  private readonly pool: Piscina;
  private readonly failures: Set<(error: unknown) => void> = new Set();

  constructor(script: string, size: number) {
    const threads = { minThreads: size, maxThreads: size, idleTimeout: Infinity };
    this.pool = newPiscina({
      filename: assetPath(script),
      name: "work",
      recordTiming: false,
      resourceLimits: WORKER_LIMITS,
      ...threads,
    });
    // A worker that cannot load leaves its task pending.
    this.pool.on("error", (error) => this.failures.forEach((fail) => fail(error)));
    // Untuned, V8 lets the workers' garbage grow past a gigabyte.
    setTimeout(tuneEngine, WORKER_START_MS).unref();
  }

  run(input: Input): Promise<Output> {
    return new Promise((resolve, reject) => {
      this.failures.add(reject);
      void (this.pool.run(input) as Promise<Output>).then(resolve, reject).finally(() => this.failures.delete(reject));
    });
  }
}
