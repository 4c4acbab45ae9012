import type { ServerSettings, ToClient, ToServer } from "../src/embed/protocol.ts";
import { Server } from "../src/embed/server/server.ts";
import { becomeGuest } from "../src/host/guest-worker.ts";
import { STACK_MB } from "../src/host/stack.ts";
import { createVM } from "../src/runtime.ts";
import { runMain } from "../src/scheduler/scheduler.ts";

/** The thread of a VM that a Node program embeds. */
export async function serveHost(): Promise<void> {
  const port = becomeGuest<ToClient, ToServer>();
  const settings = port.settings as ServerSettings;
  createVM({ jit: settings.jit, stress: settings.stress, stackMb: STACK_MB });
  const server = new Server((message) => port.post(message));
  await runMain(() => server.prepare(settings));
  port.listen((message) => server.receive(message));
}
