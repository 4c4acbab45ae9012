import { BINARY } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { normalize } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RString, asciiString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { callProc } from "../../vm/call.ts";
import { toDouble, toInteger } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { encodingParameter } from "../encoding/encoding-object.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { bufferError, bytesOf, count, isValid, modify, range, readable, span, toBuffer } from "./access.ts";
import { type RIOBuffer, ioBuffer } from "./buffer.ts";
import { copyOf, describe } from "./life.ts";

// Reading and changing what a buffer holds.

const INSPECTED_BYTES = 512;
const optional = param.optionalValue;

/** Such as `:u16` or `:F64`. A capital letter means big-endian. */
interface NumberType {
  readonly kind: string;
  readonly size: number;
  readonly bigEndian: boolean;
}

function numberType(given: Value): NumberType {
  const name = given instanceof RSymbol ? given.name : "";
  if (!/^([US]8|[usUS](16|32|64|128)|[fF](32|64))$/.test(name)) throw argumentError("Invalid type name!");
  return { kind: name[0].toLowerCase(), size: Number(name.slice(1)) / 8, bigEndian: name[0] < "a" };
}

function checkRoom(self: RIOBuffer, { size }: NumberType, offset: number): void {
  const available = readable(self).length;
  if (offset + size > available)
    throw argumentError(`Type extends beyond end of buffer! (offset=${offset} > size=${available})`);
}

function load(self: RIOBuffer, type: NumberType, offset: number): Value {
  checkRoom(self, type, offset);
  const bytes = Buffer.from(range(self, offset, type.size));
  if (!type.bigEndian) bytes.reverse();
  if (type.kind === "f") return new RFloat(type.size === 4 ? bytes.readFloatBE() : bytes.readDoubleBE());
  const unsigned = BigInt(`0x${bytes.toString("hex")}`);
  return normalize(type.kind === "s" ? BigInt.asIntN(type.size * 8, unsigned) : unsigned);
}

/** Gives the offset that follows. */
function* store(self: RIOBuffer, type: NumberType, offset: number, value: Value): Task<number> {
  const { kind, size } = type;
  const bytes = Buffer.alloc(size);
  if (kind === "f") bytes[size === 4 ? "writeFloatBE" : "writeDoubleBE"](yield* toDouble(value));
  else
    bytes.write(
      BigInt.asUintN(size * 8, BigInt(yield* toInteger(value)))
        .toString(16)
        .padStart(size * 2, "0"),
      "hex",
    );
  checkRoom(self, type, offset);
  modify(self, offset, size, (target) => target.set(type.bigEndian ? bytes : bytes.reverse()));
  return offset + size;
}

function listOf(given: Value, what: string): Value[] {
  if (given instanceof RArray) return given.elements.slice();
  throw argumentError(`Argument ${what} should be an array!`);
}

ioBuffer.singletonMethod("size_of", [param.value], (_, types) =>
  (types instanceof RArray ? types.elements : [types]).reduce<number>(
    (total, type) => total + numberType(type).size,
    0,
  ),
);

ioBuffer.method("get_value", [param.value, param.value], (self, type, offset) =>
  load(self, numberType(type), count(offset, "Offset")),
);

ioBuffer.method("set_value", [param.value, param.value, param.value], (self, type, offset, value) =>
  store(self, numberType(type), count(offset, "Offset"), value),
);

ioBuffer.method("get_values", [param.value, param.value], (self, types, start) => {
  let end = count(start, "Offset");
  return new RArray(
    listOf(types, "buffer_types")
      .map(numberType)
      .map((type) => load(self, type, (end += type.size) - type.size)),
  );
});

ioBuffer.method("set_values", [param.value, param.value, param.value], function* (self, given, start, items) {
  const [types, values] = [listOf(given, "buffer_types"), listOf(items, "values")];
  if (types.length !== values.length) throw argumentError("Argument buffer_types and values should have equal length!");
  let offset = count(start, "Offset");
  for (const [index, type] of types.entries()) offset = yield* store(self, numberType(type), offset, values[index]);
  return offset;
});

function offsetsOf(
  self: RIOBuffer,
  { size }: NumberType,
  from: Value | undefined,
  wanted: Value | undefined,
): number[] {
  const [start, rest] = span(readable(self).length, from, undefined);
  const length = Math.min(wanted === undefined ? Math.floor(rest / size) : count(wanted, "Length"), rest + 1);
  return Array.from({ length }, (_, index) => start + index * size);
}

ioBuffer.method("values", [param.value, optional, optional], (self, name, from, wanted) => {
  const type = numberType(name);
  return new RArray(offsetsOf(self, type, from, wanted).map((offset) => load(self, type, offset)));
});

for (const method of ["each", "each_byte"]) {
  ioBuffer.method(method, [param.rest, param.block], function* (self, args, block) {
    if (block === null) return enumeratorFor(self, method, args);
    const [name = symbol("U8"), from, wanted] = method === "each" ? args : [undefined, ...args];
    const type = numberType(name);
    for (const offset of offsetsOf(self, type, from, wanted)) {
      yield callProc(block, method === "each" ? [offset, load(self, type, offset)] : [load(self, type, offset)]);
    }
    return self;
  });
}

ioBuffer.method(
  "get_string",
  [optional, optional, param.optional(encodingParameter)],
  (self, offset, length, encoding = BINARY) =>
    new RString(range(self, ...span(readable(self).length, offset, length)).toString("latin1"), encoding),
);

function copyInto(
  self: RIOBuffer,
  source: Buffer,
  offset: Value = null,
  length: Value = null,
  from: Value = null,
): number {
  const start = count(from ?? 0, "Offset");
  if (start > source.length) throw argumentError("The given source offset is bigger than the buffer size!");
  const size = length === null ? source.length - start : count(length, "Length");
  modify(self, count(offset ?? 0, "Offset"), size, (target) => {
    if (start + size > source.length)
      throw argumentError("Specified source offset+length is bigger than the buffer size!");
    source.copy(target, 0, start, start + size);
  });
  return size;
}

ioBuffer.method("set_string", [param.string, optional, optional, optional], (self, string, ...place) =>
  copyInto(self, bytesOf(string), ...place),
);
ioBuffer.method("copy", [param.value, optional, optional, optional], (self, source, ...place) =>
  copyInto(self, readable(toBuffer(source)), ...place),
);

ioBuffer.method("clear", [param.int, optional, optional], (self, byte, offset, length) => {
  const [start, size] = span(readable(self).length, offset, length);
  if (start + size > readable(self).length) throw argumentError("The given source offset + length out of bounds!");
  modify(self, start, size, (bytes) => bytes.fill(byte));
  return self;
});

ioBuffer.method("<=>", [param.value], (self, other) => {
  const [left, right] = [readable(self), readable(toBuffer(other))];
  return Math.sign(left.length - right.length) || left.compare(right);
});

function transform(self: RIOBuffer, change: (byte: number, index: number) => number): RIOBuffer {
  modify(self, 0, readable(self).length, (bytes) => bytes.set(bytes.map(change)));
  return self;
}

function maskFor(target: RIOBuffer | null, given: Value): Buffer {
  const mask = readable(toBuffer(given));
  if (mask.length === 0) bufferError("Mask", "Zero-length mask given!");
  const memory = target?.memory;
  if (
    memory?.buffer === mask.buffer &&
    mask.byteOffset < memory.byteOffset + memory.length &&
    memory.byteOffset < mask.byteOffset + mask.length
  ) {
    bufferError("Mask", "Mask overlaps source buffer!");
  }
  return mask;
}

const OPERATORS: readonly (readonly [string, string, (left: number, right: number) => number])[] = [
  ["&", "and!", (left, right) => left & right],
  ["|", "or!", (left, right) => left | right],
  ["^", "xor!", (left, right) => left ^ right],
];

for (const [operator, inPlace, combine] of OPERATORS) {
  const apply = (target: RIOBuffer, mask: Buffer): RIOBuffer =>
    transform(target, (byte, index) => combine(byte, mask[index % mask.length]));
  ioBuffer.method(operator, [param.value], (self, mask) => apply(copyOf(self), maskFor(null, mask)));
  ioBuffer.method(inPlace, [param.value], (self, mask) => apply(self, maskFor(self, mask)));
}

ioBuffer.method("~", [], (self) => transform(copyOf(self), (byte) => ~byte));
ioBuffer.method("not!", [], (self) => transform(self, (byte) => ~byte));

function hexdump(memory: Buffer, start: number, length: number, width: number): string[] {
  const end = Math.min(start + length, memory.length);
  return Array.from({ length: Math.ceil(Math.max(0, end - start) / width) }, (_, row) => {
    const offset = start + row * width;
    const bytes = memory.subarray(offset, Math.min(offset + width, end));
    const digits = bytes
      .toString("hex")
      .replace(/../g, " $&")
      .padEnd(width * 3);
    return `0x${offset.toString(16).padStart(8, "0")} ${digits} ${bytes.toString("latin1").replace(/[^ -~]/g, ".")}`;
  });
}

ioBuffer.method("hexdump", [optional, optional, param.optional(param.int)], (self, offset, length, width = 16) => {
  if (width < 1 || width > 1024) throw argumentError(`Width must be at ${width < 1 ? "least 1" : "most 1024"}!`);
  if (self.memory === null || !isValid(self)) return null;
  return asciiString(hexdump(self.memory, ...span(self.memory.length, offset, length), width).join("\n"));
});

ioBuffer.method("inspect", [], (self) => {
  const memory = isValid(self) ? readable(self) : Buffer.alloc(0);
  const more =
    memory.length > INSPECTED_BYTES ? [`(and ${memory.length - INSPECTED_BYTES} more bytes not printed)`] : [];
  return asciiString([describe(self), ...hexdump(memory, 0, INSPECTED_BYTES, 16), ...more].join("\n"));
});
