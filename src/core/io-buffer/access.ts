import { className } from "../../object/describe.ts";
import { argumentError, rubyError, typeError } from "../../object/errors.ts";
import type { RString } from "../../object/string.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { FLAGS, RIOBuffer } from "./buffer.ts";

// The checks that every use of a buffer's memory goes through.

export function bufferError(kind: string, message: string): never {
  throw rubyError(`IO::Buffer::${kind}Error`, message);
}

export function isValid({ source }: RIOBuffer): boolean {
  return source === null || source.buffer.memory === source.memory;
}

export function readable(buffer: RIOBuffer): Buffer {
  if (!isValid(buffer)) bufferError("Invalidated", "Buffer has been invalidated!");
  return buffer.memory ?? Buffer.alloc(0);
}

/** Runs `change` on the bytes in `start...start + length`. */
export function modify(buffer: RIOBuffer, start: number, length: number, change: (bytes: Buffer) => unknown): void {
  if ((buffer.flags & FLAGS.READONLY) !== 0 || buffer.frozen) bufferError("Access", "Buffer is not writable!");
  if (!isValid(buffer)) bufferError("Invalidated", "Buffer is invalid!");
  const bytes = range(buffer, start, length);
  change(bytes);
  buffer.writeBack?.(start, bytes);
}

export function range(buffer: RIOBuffer, start: number, length: number): Buffer {
  const memory = readable(buffer);
  if (start + length > memory.length) throw argumentError("Specified offset+length is bigger than the buffer size!");
  return memory.subarray(start, start + length);
}

export function count(given: Value, what: "Offset" | "Length" | "Size" | "Flags"): number {
  if (!isInteger(given)) throw typeError("not an Integer");
  if (given < 0) throw argumentError(`${what} can't be negative!`);
  return Number(given);
}

/** An optional offset and length, which by default reach to the end of `size` bytes. */
export function span(size: number, offset: Value | undefined, length: Value | undefined): [number, number] {
  const start = count(offset ?? 0, "Offset");
  if (length !== undefined && length !== null) return [start, count(length, "Length")];
  if (start > size) throw argumentError("The given offset is bigger than the buffer size!");
  return [start, size - start];
}

export function toBuffer(given: Value): RIOBuffer {
  if (given instanceof RIOBuffer) return given;
  throw typeError(`wrong argument type ${given === null ? "nil" : className(given)} (expected IO::Buffer)`);
}

export function bytesOf(string: RString): Buffer {
  return Buffer.from(string.bytes, "latin1");
}

export function checkUnlocked(buffer: RIOBuffer, message: string = "Buffer is locked!"): void {
  if ((buffer.flags & FLAGS.LOCKED) !== 0) bufferError("Locked", message);
}
