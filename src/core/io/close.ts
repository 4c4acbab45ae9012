import { closeWhenCollected, keepWhenCollected } from "../../host/descriptor/collection.ts";
import type { Descriptor } from "../../host/descriptor/descriptor.ts";
import { methodOf } from "../../object/class-of.ts";
import { isError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { currentFiber, currentFiberScheduler } from "../../scheduler/current.ts";
import { send } from "../../vm/call.ts";
import { checkSend } from "../../vm/conversion.ts";
import { systemCall } from "../errno/system-error.ts";
import { reapForPipe } from "../process/children.ts";
import { HookedFiber, hasSchedulerHook } from "./hooks.ts";
import { type RIO, checkInitialized, filenoOf, ioError, numbering } from "./io.ts";
import { flush, unflushed } from "./output.ts";

/** The IO takes over one use of the descriptor. */
export function attach(io: RIO, descriptor: Descriptor): void {
  io.descriptor = descriptor;
  closeWhenCollected(io, descriptor);
}

/** Lets go of the descriptor at once, dropping whatever is buffered. */
export function detach(io: RIO): void {
  const descriptor = io.descriptor;
  io.descriptor = null;
  io.input = io.output = "";
  if (unflushed().size > 0) unflushed().delete(io);
  keepWhenCollected(io);
  for (const watcher of io.watchers) watcher.notify(0);
  if (descriptor && io.autoclose) systemCall(() => descriptor.release(), io.path?.bytes, "fptr_finalize_flush");
}

function* interruptHookedFibers(io: RIO): Task<void> {
  for (const watcher of io.watchers.slice()) {
    if (!(watcher instanceof HookedFiber) || watcher.fiber === currentFiber()) continue;
    if (methodOf(watcher.hooks, "fiber_interrupt") === null) continue;
    yield send(watcher.hooks, "fiber_interrupt", watcher.fiber, ioError("stream closed in another thread"));
  }
}

/** A hook that answers true has closed the number itself, through an IO of its own. */
function* closeThroughScheduler(io: RIO): Task<void> {
  const number = filenoOf(io);
  if (number > 2 && isTruthy(yield send(currentFiberScheduler(), "io_close", number))) io.autoclose = false;
}

/** Closes one descriptor, leaving any tied writer and child alone. */
export function* closeDescriptor(io: RIO): Task<void> {
  if (!io.descriptor) return;
  try {
    // Waiting behind a blocked writer would defeat a close that is meant to end its wait.
    if (io.blockedWrites === null) yield* flush(io);
    if (io.watchers.length > 0) yield* interruptHookedFibers(io);
    if (io.autoclose && hasSchedulerHook("io_close")) yield* closeThroughScheduler(io);
  } finally {
    const { reopened, inherited } = numbering();
    if (io.number !== null && reopened.get(io.number) === io) reopened.delete(io.number);
    if (inherited.size > 0) inherited.delete(io);
    io.placeholder?.release();
    io.placeholder = null;
    detach(io);
  }
}

export function* close(io: RIO): Task {
  const { tiedWriter, pid } = checkInitialized(io);
  io.tiedWriter = io.pid = null;
  try {
    if (tiedWriter !== null) yield* closeDescriptor(tiedWriter);
  } finally {
    yield* closeDescriptor(io);
    if (pid !== null) yield* reapForPipe(pid);
  }
  return null;
}

/** What the block forms of `open` do at the end. */
export function* closeUnlessClosed(io: Value): Task {
  const closed = yield* checkSend(io, "closed?");
  if (closed !== undefined && closed !== null && closed !== false) return null;
  try {
    yield* checkSend(io, "close");
  } catch (thrown) {
    const message = thrown instanceof RException ? thrown.message : null;
    if (!isError(thrown, "IOError") || !(message instanceof RString) || message.bytes !== "closed stream") throw thrown;
  }
  return null;
}
