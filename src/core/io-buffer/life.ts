import { closeWhenCollected } from "../../host/descriptor/collection.ts";
import { allocate } from "../../object/allocation.ts";
import { addressOf, className } from "../../object/describe.ts";
import { argumentError, rangeError, typeError } from "../../object/errors.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { type RString, asciiString, binaryString } from "../../object/string.ts";
import { isInteger } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { systemError } from "../errno/system-error.ts";
import { descriptorOf, ioParam } from "../io/io.ts";
import { onFile } from "../io/reading.ts";
import { realClassOf } from "../../object/class-of.ts";
import { bufferError, bytesOf, checkUnlocked, count, isValid, range, readable, span, toBuffer } from "./access.ts";
import { FLAGS, type RIOBuffer, ioBuffer } from "./buffer.ts";

// Making, resizing and giving up buffers.

const PAGE_SIZE = 4096;
const DEFAULT_SIZE = 65536;
const LARGEST = 2 ** 32;
const { EXTERNAL, INTERNAL, MAPPED, SHARED, LOCKED, PRIVATE, READONLY } = FLAGS;
/** A flag that only `to_s` shows. */
const FILE = 16;

for (const [name, value] of Object.entries({ ...FLAGS, PAGE_SIZE, DEFAULT_SIZE })) ioBuffer.constant(name, () => value);
for (const [name, value] of Object.entries({ LITTLE: 4, BIG: 8, HOST: 4, NETWORK: 8 }))
  ioBuffer.constant(`${name}_ENDIAN`, () => value);
for (const kind of ["Locked", "Allocation", "Access", "Invalidated"])
  core.class(`IO::Buffer::${kind}Error`, { superclass: "RuntimeError" });
core.class("IO::Buffer::MaskError", { superclass: "ArgumentError" });

function newMemory(size: number): Buffer {
  return size < LARGEST ? Buffer.alloc(size) : bufferError("Allocation", "Could not allocate buffer!");
}

function giveMemory(self: RIOBuffer, size: number, flags: number = size < PAGE_SIZE ? INTERNAL : MAPPED): RIOBuffer {
  if (size === 0) return self;
  if ((flags & (INTERNAL | MAPPED)) === 0) bufferError("Allocation", "Could not allocate buffer!");
  self.memory = newMemory(size);
  self.flags = flags;
  return self;
}

export function copyOf(original: RIOBuffer, into: RIOBuffer = allocate(realClassOf(original)) as RIOBuffer): RIOBuffer {
  const bytes = readable(original);
  giveMemory(into, bytes.length).memory?.set(bytes);
  return into;
}

ioBuffer.method("initialize", [param.optionalValue, param.optionalValue], (self, size = DEFAULT_SIZE, flags) =>
  giveMemory(self, count(size, "Size"), flags === undefined ? flags : count(flags, "Flags")),
);

ioBuffer.method("initialize_copy", [param.value], (self, original) => copyOf(toBuffer(original), self));

function overString(klass: RClass, string: RString, readOnly: boolean): RIOBuffer {
  const buffer = allocate(klass) as RIOBuffer;
  buffer.memory = bytesOf(string);
  buffer.flags = EXTERNAL | (readOnly ? READONLY : 0);
  buffer.string = string;
  buffer.writeBack = (start, bytes) => string.splice(start, start + bytes.length, bytes.toString("latin1"));
  return buffer;
}

function* lend(buffer: RIOBuffer, block: RProc | null): Task {
  try {
    return yield yieldValue(block, buffer);
  } finally {
    buffer.free();
  }
}

ioBuffer.singletonMethod("for", [param.string, param.block], (self, string, block) =>
  block === null ? overString(self, string, true) : lend(overString(self, string, string.frozen), block),
);

ioBuffer.singletonMethod("string", [param.value, param.block], function* (self, size, block) {
  if (!isInteger(size)) throw typeError("not an integer");
  if (size >= 2n ** 63n) throw rangeError("bignum too big to convert into 'long'");
  if (size < 0 || size >= 2 ** 29) throw argumentError("negative string size (or size too big)");
  const string = binaryString("\0".repeat(Number(size)));
  yield* lend(overString(self, string, false), block);
  return string;
});

// Node cannot map a file, so this reads it and writes each change back.
ioBuffer.singletonMethod(
  "map",
  [ioParam, param.optionalValue, param.optional(param.long), param.optional(param.int)],
  (self, file, wanted = null, offset = 0, flags = 0) => {
    const available = Number(descriptorOf(file).stat().size);
    if (available <= 0) throw argumentError("Invalid negative or zero file size!");
    const size = wanted === null ? available - offset : count(wanted, "Size");
    if (wanted !== null && size === 0) throw argumentError("Size can't be zero!");
    if (wanted !== null && size > available) throw argumentError("Size can't be larger than file size!");
    if (offset < 0) throw argumentError("Offset can't be negative!");
    if (offset + size > available || size < 0) throw argumentError("Offset too large!");
    if (offset % PAGE_SIZE !== 0) throw systemError("EINVAL", "io_buffer_map_file:mmap");
    if (!file.readable || (!file.writable && (flags & (READONLY | PRIVATE)) === 0))
      throw systemError("EACCES", "io_buffer_map_file:mmap");
    const buffer = giveMemory(
      allocate(self) as RIOBuffer,
      size,
      MAPPED | FILE | (flags & READONLY) | (flags & PRIVATE || EXTERNAL | SHARED),
    );
    for (let done = 0, step = 1; done < size && step > 0; done += step) {
      step = buffer.memory!.write(
        onFile(file, offset, "mmap", (source) => source.readAt(size - done, offset + done)),
        done,
        "latin1",
      );
    }
    if ((flags & (READONLY | PRIVATE)) !== 0) return buffer;
    const target = onFile(file, offset, "mmap", (source) => source.retain());
    closeWhenCollected(buffer, target);
    buffer.writeBack = (start, bytes) => target.writeAt(bytes.toString("latin1"), offset + start);
    return buffer;
  },
);

for (const [name, flag] of Object.entries(FLAGS))
  ioBuffer.method(`${name.toLowerCase()}?`, [], (self) => (self.flags & flag) !== 0);

ioBuffer.method("size", [], (self) => self.memory?.length ?? 0);
ioBuffer.method("empty?", [], (self) => (self.memory?.length ?? 0) === 0);
ioBuffer.method("null?", [], (self) => self.memory === null);
ioBuffer.method("valid?", [], isValid);

ioBuffer.method("locked", [param.block], function* (self, block) {
  checkUnlocked(self, "Buffer already locked!");
  self.flags |= LOCKED;
  try {
    return yield yieldValue(block, self);
  } finally {
    self.flags &= ~LOCKED;
  }
});

ioBuffer.method("free", [], (self) => {
  checkUnlocked(self);
  self.free();
  return self;
});

ioBuffer.method("transfer", [], (self) => {
  checkUnlocked(self, "Cannot transfer ownership of locked buffer!");
  const { memory, flags, source, string, writeBack } = self;
  self.free();
  return Object.assign(allocate(realClassOf(self)), { memory, flags, source, string, writeBack });
});

ioBuffer.method("resize", [param.value], (self, given) => {
  const size = count(given, "Size");
  const { memory, flags } = self;
  checkUnlocked(self, "Cannot resize locked buffer!");
  if (memory === null) return giveMemory(self, size);
  if ((flags & EXTERNAL) !== 0) bufferError("Access", "Cannot resize external buffer!");
  if (size === 0 && (flags & MAPPED) !== 0) throw systemError("EINVAL", "rb_io_buffer_resize:mremap");
  self.free();
  giveMemory(self, size, (flags & (INTERNAL | MAPPED)) === 0 ? undefined : flags).memory?.set(memory.subarray(0, size));
  return self;
});

ioBuffer.method("slice", [param.optionalValue, param.optionalValue], (self, offset, length) => {
  const [start, size] = span(self.memory?.length ?? 0, offset, length);
  const { memory, writeBack } = self;
  const slice = allocate(realClassOf(self)) as RIOBuffer;
  const bytes = range(self, start, size);
  slice.memory = memory && bytes;
  slice.flags = self.flags & READONLY;
  slice.string = self.string;
  // A String outlives the buffer that showed it.
  slice.source = self.source ?? (self.string === null ? { buffer: self, memory } : null);
  slice.writeBack = writeBack && ((at, changed) => writeBack(start + at, changed));
  return slice;
});

export function describe(self: RIOBuffer): string {
  const { memory, flags, string, source } = self;
  const names = Object.entries({ EXTERNAL, INTERNAL, MAPPED, FILE, SHARED, LOCKED, READONLY, PRIVATE });
  const words = [
    `${memory === null ? `0x${"0".repeat(16)}` : addressOf(memory)}+${memory?.length ?? 0}`,
    memory === null && "NULL",
    ...names.map(([name, flag]) => (flags & flag) !== 0 && name),
    string !== null && "STRING",
    (string ?? source) !== null && "SLICE",
    !isValid(self) && "INVALID",
  ];
  return `#<${className(self)} ${words.filter(Boolean).join(" ")}>`;
}

ioBuffer.method("to_s", [], (self) => asciiString(describe(self)));
