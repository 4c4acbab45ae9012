import type { Endpoint, Remote } from "comlink";
import type { MessagePort } from "node:worker_threads";
import type { Piscina } from "piscina";
import { ractorWorkerPath } from "./assets.ts";
import { noteSharedEnvironment } from "./environment.ts";
import { STACK_MB } from "./stack.ts";

// Everything here loads its modules on first use, so a program without Ractors never pays for them.

/** V8 grows to this only while much survives, and Node's 48 spends a third of bench/ractors/alloc_fanout copying. */
const YOUNG_GENERATION_MB = 96;

export const WORKER_LIMITS = { stackSizeMb: STACK_MB, maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };

/** What a worker asks of the main thread's host. It involves no Ruby object, and travels by comlink. */
export interface PoolControl {
  startWorker(index: number): void;
}

/** The one task of a worker, which lasts as long as the process. */
export interface WorkerTask<Setup> {
  readonly setup: Setup;
  readonly control: MessagePort;
}

export function coreCount(): number {
  return process.getBuiltinModule("node:os").availableParallelism();
}

/** `RUBY_MAX_CPU` */
export function configuredCpuLimit(): number | undefined {
  const limit = Number.parseInt(process.env.RUBY_MAX_CPU ?? "", 10);
  return limit > 0 ? limit : undefined;
}

/** comlink wants the browser's interface, which Node's ports have but do not declare. */
function endpointOf(port: MessagePort): Endpoint {
  return port as unknown as Endpoint;
}

export function newPiscina(options: ConstructorParameters<typeof Piscina>[0]): Piscina {
  const load = process.getBuiltinModule("node:module").createRequire(ractorWorkerPath());
  return new (load("piscina") as typeof import("piscina")).Piscina(options);
}

export class WorkerPool<Setup> {
  private readonly pool: Piscina;
  private readonly control: PoolControl;
  /** How to fail each task that has yet to end. */
  private readonly failures: Set<(error: unknown) => void> = new Set();

  constructor(maxWorkers: number, control: PoolControl) {
    this.control = control;
    noteSharedEnvironment();
    this.pool = newPiscina({
      filename: ractorWorkerPath(),
      name: "host",
      minThreads: 0,
      maxThreads: maxWorkers,
      idleTimeout: Infinity,
      atomics: "disabled",
      recordTiming: false,
      trackUnmanagedFds: false,
      env: process.getBuiltinModule("node:worker_threads").SHARE_ENV as unknown as NodeJS.ProcessEnv,
      resourceLimits: WORKER_LIMITS,
    });
    // A worker that cannot load leaves its task pending.
    this.pool.on("error", (error) => this.failures.forEach((fail) => fail(error)));
    // Node would stop one after another, which takes several milliseconds each.
    process.on("exit", () => this.pool.threads.forEach((thread) => void thread.terminate()));
  }

  /** Starts one more worker, whose thread is under way when this returns. The promise rejects if it dies. */
  async start(setup: Setup): Promise<void> {
    const { port1, port2 } = new (process.getBuiltinModule("node:worker_threads").MessageChannel)();
    const task: WorkerTask<Setup> = { setup, control: port2 };
    const running = this.pool.run(task, { transferList: [port2] as never });
    const ended = new Promise((resolve, reject) => {
      this.failures.add(reject);
      void running.then(resolve, reject).finally(() => this.failures.delete(reject));
    });
    const exposed = import("comlink").then(({ expose }) => {
      expose(this.control, endpointOf(port1));
      port1.unref();
    });
    await Promise.all([ended, exposed]);
  }

  /** Whether every thread has had a core. The first thing that it does is to fill in its default limits. */
  get hasBegun(): boolean {
    return this.pool.threads.every((thread) => thread.resourceLimits?.maxOldGenerationSizeMb !== -1);
  }

  async close(): Promise<void> {
    await this.pool.destroy();
  }
}

/** A worker's side of the control channel. */
export function remoteControl(port: MessagePort): PoolControl {
  let remote: Promise<{ control: Remote<PoolControl> }> | undefined;
  return {
    startWorker(index: number): void {
      remote ??= import("comlink").then(({ wrap }) => ({ control: wrap<PoolControl>(endpointOf(port)) }));
      void remote.then(({ control }) => control.startWorker(index));
    },
  };
}
