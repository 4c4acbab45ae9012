import { joinGuest } from "../src/host/guest-worker.ts";
import { type WorkerTask, remoteControl } from "../src/host/worker-pool.ts";
import { type WorkerSetup, hostRactors } from "../src/ractor/pool.ts";
import { STACK_MB } from "../src/host/stack.ts";
import { createVM } from "../src/runtime.ts";
import { runMain } from "../src/scheduler/scheduler.ts";

/** A worker's one task: a VM that runs every Ractor placed on it, for as long as the process lives. */
export async function host({ setup, control }: WorkerTask<WorkerSetup>): Promise<void> {
  joinGuest();
  createVM({ ...setup.options, stackMb: STACK_MB });
  await runMain(() => hostRactors(setup, remoteControl(control)));
}
