import { CapturedStream } from "./descriptor/capture.ts";
import { descriptorTable } from "./descriptor/descriptor.ts";
import { FileDescriptor } from "./descriptor/file.ts";
import { GUEST_KEY, type GuestSetup, SharedDirectory, useDirectory } from "./guest.ts";
import type { CapturedOutput } from "./guest-thread.ts";

// A guest's own side, and that of its Ractors' workers.

/** Beyond this many bytes that the host has yet to take, a writer waits. */
const MAX_BACKLOG = 1 << 18;

function captureOutput({ outputChannel, backlog: memory, captured }: GuestSetup): CapturedStream[] {
  if (captured.length === 0) return [];
  const channel = new (process.getBuiltinModule("node:worker_threads").BroadcastChannel)(outputChannel);
  const backlog = new Int32Array(memory);
  channel.unref();
  return captured.map(
    (stream) =>
      new CapturedStream(stream, (bytes) => {
        for (let held = Atomics.load(backlog, 0); held > MAX_BACKLOG; held = Atomics.load(backlog, 0)) {
          Atomics.wait(backlog, 0, held);
        }
        Atomics.add(backlog, 0, bytes.length);
        channel.postMessage([stream, bytes] satisfies CapturedOutput);
      }),
  );
}

/** Every worker calls this before it makes its VM. It does nothing unless the worker belongs to a guest. */
export function joinGuest(): CapturedStream[] {
  const setup = process.getBuiltinModule("node:worker_threads").getEnvironmentData(GUEST_KEY) as GuestSetup | undefined;
  if (setup === undefined) return [];
  useDirectory(new SharedDirectory(setup.directory));
  return captureOutput(setup);
}

/** Node closes a worker's sockets and pipes when it ends, but not its files. */
function closeFiles(): void {
  for (const descriptor of Array.from(descriptorTable.values())) {
    if (!(descriptor instanceof FileDescriptor) || descriptor.isInherited) continue;
    while (!descriptor.isClosed) descriptor.release();
  }
}

export interface HostPort<Sent, Received> {
  readonly settings: unknown;
  post(message: Sent): void;
  listen(receive: (message: Received) => void): void;
}

/** Makes this worker a guest's main thread. */
export function becomeGuest<Sent, Received>(): HostPort<Sent, Received> {
  const threads = process.getBuiltinModule("node:worker_threads");
  const { setup, settings } = threads.workerData as { setup: GuestSetup; settings: unknown };
  const port = threads.parentPort!;
  threads.setEnvironmentData(GUEST_KEY, setup);
  const streams = joinGuest();
  process.on("exit", closeFiles);
  return {
    settings,
    post(message: Sent): void {
      for (const stream of streams) stream.collect();
      port.postMessage(message);
    },
    listen: (receive) => void port.on("message", receive),
  };
}
