import type { Encoding } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { CHUNK_SIZE, READABLE } from "../../host/descriptor/descriptor.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiberScheduler, scheduler } from "../../scheduler/current.ts";
import { NativeFiberScheduler } from "../../scheduler/wait.ts";
import { translated } from "../errno/system-error.ts";
import { isSchedulerInterrupted, yieldToScheduler } from "../fiber/offload.ts";
import { externalEncodingOf } from "./format.ts";
import { hasSchedulerHook, readThroughScheduler } from "./hooks.ts";
import { type RIO, descriptorOf, ioError } from "./io.ts";
import { flush, flushStandardOutput, giveBackInput } from "./output.ts";
import { awaitReady } from "./wait.ts";

/** As in CRuby, since it decides how much of a shared input is left for other processes. */
const READ_AHEAD = 8192;

/** Whether a read can start with no call to `prepareToRead`. */
export function isReadyToRead(io: RIO): boolean {
  descriptorOf(io);
  if (!io.readable) throw ioError("not opened for reading");
  return io.output === "" && io.tiedWriter === null;
}

export function* prepareToRead(io: RIO): Task<void> {
  if (isReadyToRead(io)) return;
  yield* flush(io);
  if (io.tiedWriter !== null) yield* flush(io.tiedWriter);
}

export function checkUnbuffered(io: RIO, call: string): void {
  if (io.input !== "" && !io.inputIsSpare) throw ioError(`${call} for buffered IO`);
  giveBackInput(io);
}

/** For `ungetc` and `ungetbyte`. */
export function pushBack(io: RIO, bytes: ByteString): void {
  const before = io.inputBeforeCharacter;
  const undoes =
    before.length === bytes.length + io.input.length && before.startsWith(bytes) && io.input === io.inputAfterCharacter;
  io.input = undoes ? before : bytes + io.input;
  io.inputIsSpare = false;
}

/** One attempt, past the buffer. Null if it would have to wait. */
export function readSome(io: RIO, limit: number): ByteString | null {
  const descriptor = descriptorOf(io);
  scheduler().didIo();
  try {
    return descriptor.read(limit);
  } catch (thrown) {
    throw translated(thrown, io.path?.bytes, "io_fread");
  }
}

/** A program's own fiber scheduler is called only when a read has failed. */
export function mayWaitFirst(hooks: Value): boolean {
  return hooks === null || hooks instanceof NativeFiberScheduler;
}

/** Waits for up to `limit` bytes, past the buffer. There are none at the end of the stream. */
export function* readChunk(io: RIO, limit: number): Task<ByteString> {
  if (hasSchedulerHook("io_read")) return yield* readThroughScheduler(io, Math.min(limit, CHUNK_SIZE));
  if (isSchedulerInterrupted()) yield* yieldToScheduler();
  const waitsFirst = io.timeout === null && mayWaitFirst(currentFiberScheduler());
  for (;;) {
    const bytes = waitsFirst && descriptorOf(io).seemsEmpty ? null : readSome(io, limit);
    if (bytes !== null) return bytes;
    // A prompt must be seen before its answer is awaited.
    if (io.number === 0) yield* flushStandardOutput();
    yield* awaitReady(io, READABLE);
  }
}

/** Adds to the buffer. False at the end of the stream. */
export function* fill(io: RIO): Task<boolean> {
  const bytes = yield* readChunk(io, io.number === 0 ? READ_AHEAD : descriptorOf(io).readAhead);
  io.input += bytes;
  io.inputIsSpare = false;
  return bytes !== "";
}

/** Removes up to `count` bytes from the buffer. */
export function take(io: RIO, count: number): ByteString {
  const input = io.input;
  io.input = input.slice(count);
  return input.slice(0, count);
}

/** Like `take`, for what may be pushed back. */
export function takeCharacter(io: RIO, count: number): ByteString {
  io.inputBeforeCharacter = io.input;
  const bytes = take(io, count);
  io.inputAfterCharacter = io.input;
  return bytes;
}

/** Fewer than `count` only at the end of the stream. */
export function* readFully(io: RIO, count: number): Task<ByteString> {
  let bytes = take(io, count);
  while (bytes.length < count) {
    const wanted = count - bytes.length;
    if (wanted < READ_AHEAD && descriptorOf(io).allowsReadAhead && !hasSchedulerHook("io_read")) {
      if (!(io.inputIsSpare = yield* fill(io))) break;
    }
    const chunk = io.input === "" ? yield* readChunk(io, wanted) : take(io, wanted);
    if (chunk === "") break;
    bytes += chunk;
  }
  return bytes;
}

/** The bytes of one character. An invalid sequence gives its first unit. */
export function* readCharacter(io: RIO): Task<ByteString> {
  const encoding = externalEncodingOf(io);
  if (io.input === "" && !(yield* fill(io))) return "";
  while (isIncomplete(io.input, encoding) && (yield* fill(io)));
  if (io.format.newline === "universal" && io.input[0] === "\r") {
    if (io.input.length === 1) yield* fill(io);
    return take(io, io.input[1] === "\n" ? 2 : 1);
  }
  return take(io, encoding.charLengthAt(io.input, 0));
}

/** Whether the bytes are only the start of a character. */
export function isIncomplete(bytes: ByteString, encoding: Encoding): boolean {
  return bytes.length < encoding.scheme.maxLength && encoding.validLengthAt(bytes, 0) < 0;
}
