import { type ByteString, gather } from "../../encoding/text.ts";
import { WRITABLE } from "../../host/descriptor/descriptor.ts";
import { drainingStreams } from "../../host/descriptor/stream.ts";
import { isError } from "../../object/errors.ts";
import { scheduler } from "../../scheduler/current.ts";
import { wait } from "../../scheduler/wait.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { perVM } from "../../vm/state.ts";
import { translated } from "../errno/system-error.ts";
import { encodeForWriting, needsEncoding } from "./format.ts";
import { hasSchedulerHook, writeThroughScheduler } from "./hooks.ts";
import { type BlockedWrite, type RIO, descriptorOf, ioError, writerOf } from "./io.ts";
import { awaitReady } from "./wait.ts";

const BUFFER_SIZE = 8192;
/** How long the end of the program waits for a peer to take the last of a `write_nonblock`. */
const LINGER_MS = 200;

/** The IOs that hold output, which must not be lost at exit. */
export const unflushed = perVM(() => new Set<RIO>());

/** The IO that does the writing. What it has read ahead of a file is given back first. */
export function checkWritable(io: RIO): RIO {
  const writer = writerOf(io);
  descriptorOf(writer);
  if (!writer.writable) throw ioError("not opened for writing");
  if (writer.input !== "") giveBackInput(writer);
  return writer;
}

export function giveBackInput(io: RIO): void {
  const descriptor = descriptorOf(io);
  if (io.input === "" || !descriptor.isSeekable) return;
  descriptor.position = Math.max(0, descriptor.position - io.input.length);
  io.input = "";
}

/** One attempt, which may take only some of the bytes or none. */
export function writeSome(io: RIO, bytes: ByteString): number {
  const descriptor = descriptorOf(io);
  scheduler().didIo();
  try {
    return descriptor.write(bytes);
  } catch (thrown) {
    const error = translated(thrown, io.path?.bytes, "io_write");
    // If nothing rescues this, the process ends quietly, as a filter does whose reader has gone.
    if (isError(error, "Errno::EPIPE") && (io.number === 1 || io.number === 2)) error.details!.brokenPipe = true;
    throw error;
  }
}

/** Buffers or writes the bytes. If that has to wait, it gives the Task that finishes the job. */
export function beginWrite(io: RIO, bytes: ByteString): Task<void> | null {
  if (!io.sync && !io.interactive && io.output.length + bytes.length < BUFFER_SIZE) {
    if (io.output === "") unflushed().add(io);
    io.output += gather(bytes);
    return null;
  }
  return writeThrough(io, bytes);
}

/** Writes the buffer and then the bytes. If that has to wait, it gives the Task that finishes the job. */
function writeThrough(io: RIO, bytes: ByteString): Task<void> | null {
  if (io.blockedWrites !== null || io.number === 2 || hasSchedulerHook("io_write")) return flushAndWrite(io, bytes);
  const buffered = io.output;
  const count = writeSome(io, buffered + bytes);
  if (buffered !== "") {
    io.output = buffered.slice(count);
    if (io.output !== "") return flushAndWrite(io, bytes);
    unflushed().delete(io);
  }
  const written = count - buffered.length;
  return written === bytes.length && !io.descriptor!.isDraining ? null : writeAll(io, { rest: bytes.slice(written) });
}

function* flushAndWrite(io: RIO, bytes: ByteString): Task<void> {
  if (io.number === 2) yield* flushStandardOutput();
  const buffered = io.output;
  io.output = "";
  unflushed().delete(io);
  const write = { rest: buffered + bytes };
  try {
    yield* writeAll(io, write);
  } finally {
    // An interrupt abandons its own write, but earlier ones have already been reported as done.
    if (write.rest.length > bytes.length && io.descriptor) {
      io.output = write.rest.slice(0, write.rest.length - bytes.length) + io.output;
      unflushed().add(io);
    }
  }
}

function* writeAll(io: RIO, write: BlockedWrite): Task<void> {
  if (hasSchedulerHook("io_write")) {
    while (write.rest !== "") write.rest = write.rest.slice(yield* writeThroughScheduler(io, write.rest));
    return;
  }
  (io.blockedWrites ??= []).push(write);
  try {
    while (write.rest !== "" || io.descriptor?.isDraining) {
      const first = io.blockedWrites.find((other) => other.rest !== "");
      const count = first === undefined ? 0 : writeSome(io, first.rest);
      if (count === 0) yield* awaitReady(io, WRITABLE);
      else first!.rest = first!.rest.slice(count);
    }
  } finally {
    const others: BlockedWrite[] = io.blockedWrites.filter((other) => other !== write);
    io.blockedWrites = others.length === 0 ? null : others;
  }
}

export function* flush(io: RIO): Task<void> {
  if (io.output !== "") yield* flushAndWrite(io, "");
}

/** Gives the value of `action`, and needs a Task only if the flush has to wait. */
export function afterFlush(io: RIO, action: () => Value): Outcome {
  const rest = io.output === "" ? null : writeThrough(io, "");
  return rest === null ? action() : finishFlush(rest, action);
}

function* finishFlush(rest: Task<void>, action: () => Value): Task {
  yield* rest;
  return action();
}

/** Gives how many bytes that made. */
export function* writeStrings(io: RIO, strings: readonly RString[]): Task<number> {
  const writer = checkWritable(io);
  let bytes = "";
  for (const string of strings) {
    bytes += needsEncoding(writer, string) ? yield* encodeForWriting(writer, string) : string.bytes;
  }
  const rest = bytes === "" ? null : beginWrite(checkWritable(io), bytes);
  if (rest !== null) yield* rest;
  return bytes.length;
}

/** Keeps standard output in order with whatever else may reach the same place. A failure waits for its next write. */
export function* flushStandardOutput(): Task<void> {
  for (const io of unflushed()) if (io.number === 1 && !flushWithoutWaiting(io)) yield* flush(io);
}

/** False if some output is left because writing it would wait. */
export function flushWithoutWaiting(io: RIO): boolean {
  if (io.blockedWrites !== null) return false;
  try {
    io.output = io.output.slice(io.descriptor!.write(io.output));
  } catch {
    return true;
  }
  if (io.output === "") unflushed().delete(io);
  return io.output === "" && !io.descriptor!.isDraining;
}

/** At the end of the program. What cannot be written by then has nobody to be reported to. */
export function* flushEverything(): Task<void> {
  for (const io of Array.from(unflushed())) {
    try {
      yield* flush(io);
    } catch (thrown) {
      if (!isError(thrown, "StandardError")) throw thrown;
    }
  }
  for (let waited = 0; drainingStreams.size > 0 && waited < LINGER_MS; waited++) yield* wait("io", () => {}, 1);
}
