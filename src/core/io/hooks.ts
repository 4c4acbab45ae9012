import type { ByteString } from "../../encoding/text.ts";
import { READABLE, WRITABLE, type Watcher } from "../../host/descriptor/descriptor.ts";
import { methodOf } from "../../object/class-of.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiber, currentFiberScheduler } from "../../scheduler/current.ts";
import type { RFiber } from "../../scheduler/fiber.ts";
import { send } from "../../vm/call.ts";
import { toLong } from "../../vm/conversion.ts";
import { ensuring } from "../../vm/results.ts";
import { errorCodeOf } from "../errno/classes.ts";
import { systemError } from "../errno/system-error.ts";
import { type RIOBuffer, lendBuffer } from "../io-buffer/buffer.ts";
import { type RIO, removeWatcher } from "./io.ts";
import { awaitReady } from "./wait.ts";

// The fiber scheduler's hooks for I/O.

export function hasSchedulerHook(name: string): boolean {
  const hooks = currentFiberScheduler();
  return hooks !== null && methodOf(hooks, name) !== null;
}

/** A fiber that is inside a hook about an IO. Closing the IO asks its scheduler to interrupt it. */
export class HookedFiber implements Watcher {
  readonly events: number = 0;
  readonly hooks: Value = currentFiberScheduler();
  readonly fiber: RFiber = currentFiber();

  notify(): void {}
}

export function interruptibleByClose(io: RIO, callHook: () => Result): Result {
  const watcher = new HookedFiber();
  io.watchers.push(watcher);
  return ensuring(callHook(), () => {
    removeWatcher(io, watcher);
    return null;
  });
}

/** Gives the count that the hook reports. A negative one is an errno. */
function* transfer(io: RIO, hook: string, buffer: RIOBuffer, position: number | null): Task<number> {
  const args = position === null ? [io, buffer, 0, 0] : [io, buffer, position, 0, 0];
  try {
    for (;;) {
      const count = yield* toLong(yield interruptibleByClose(io, () => send(currentFiberScheduler(), hook, ...args)));
      if (count >= 0) return count;
      const code = errorCodeOf(-count) ?? "EIO";
      if (code !== "EAGAIN") throw systemError(code, io.path?.bytes);
      yield* awaitReady(io, hook.endsWith("read") ? READABLE : WRITABLE);
    }
  } finally {
    buffer.free();
  }
}

export function* readThroughScheduler(io: RIO, limit: number, position: number | null = null): Task<ByteString> {
  const memory = Buffer.alloc(limit);
  const count = yield* transfer(io, position === null ? "io_read" : "io_pread", lendBuffer(memory, false), position);
  return memory.toString("latin1", 0, count);
}

export function writeThroughScheduler(io: RIO, bytes: ByteString, position: number | null = null): Task<number> {
  const buffer = lendBuffer(Buffer.from(bytes, "latin1"), true);
  return transfer(io, position === null ? "io_write" : "io_pwrite", buffer, position);
}
