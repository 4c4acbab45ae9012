import { SystemFailure, errorCode } from "../../host/errors.ts";
import { FileDescriptor } from "../../host/descriptor/file.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { currentFiberScheduler } from "../../scheduler/current.ts";
import { send } from "../../vm/call.ts";
import * as param from "../../vm/parameters.ts";
import { READABLE, WRITABLE } from "../../host/descriptor/descriptor.ts";
import { errorNumber } from "../errno/classes.ts";
import { hasSchedulerHook } from "../io/hooks.ts";
import { type RIO, descriptorOf, ioParam, writerOf } from "../io/io.ts";
import { awaitReady } from "../io/wait.ts";
import { count, modify, range, readable, span } from "./access.ts";
import { type RIOBuffer, ioBuffer } from "./buffer.ts";
import "./contents.ts";
import "./life.ts";

/** One system call. Null if it would have to wait. */
function step(self: RIOBuffer, io: RIO, writes: boolean, offset: number, position: number | null): number | null {
  const descriptor = descriptorOf(io);
  const file = descriptor instanceof FileDescriptor ? descriptor : null;
  if (position !== null && file === null) throw new SystemFailure("ESPIPE");
  const room = readable(self).length - offset;
  if (room === 0) return 0;
  if (writes) {
    const bytes = range(self, offset, room).toString("latin1");
    return (position === null ? descriptor.write(bytes) : file!.writeAt(bytes, position)) || null;
  }
  const bytes = position === null ? descriptor.read(room) : file!.readAt(room, position);
  if (bytes !== null) modify(self, offset, bytes.length, (target) => target.write(bytes, "latin1"));
  return bytes?.length ?? null;
}

/** Moves at least `length` bytes, and gives how many it did or a negative errno. */
function* transfer(
  self: RIOBuffer,
  name: string,
  given: RIO,
  position: number | null,
  length: Value = null,
  offset: Value = null,
): Task {
  const writes = name.endsWith("write");
  const io = writes ? writerOf(given) : given;
  const [start, least] = span(readable(self).length, offset, length);
  if (hasSchedulerHook(`io_${name}`)) {
    return yield send(
      currentFiberScheduler(),
      `io_${name}`,
      io,
      self,
      ...(position === null ? [] : [position]),
      least,
      start,
    );
  }
  range(self, start, least);
  let total = 0;
  try {
    for (;;) {
      const moved = step(self, io, writes, start + total, position === null ? null : position + total);
      if (moved === null && io.nonblocking) return -errorNumber("EAGAIN");
      if (moved === null) yield* awaitReady(io, writes ? WRITABLE : READABLE);
      else if ((total += moved) >= least || moved === 0) return total;
    }
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === null) throw thrown;
    return -errorNumber(code);
  }
}

for (const name of ["read", "write"]) {
  ioBuffer.method(name, [ioParam, param.optionalValue, param.optionalValue], (self, io, length, offset) =>
    transfer(self, name, io, null, length, offset),
  );
  ioBuffer.method(
    `p${name}`,
    [ioParam, param.value, param.optionalValue, param.optionalValue],
    (self, io, position, length, offset) => transfer(self, `p${name}`, io, count(position, "Offset"), length, offset),
  );
}
