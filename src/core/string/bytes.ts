import { sumOfBytes } from "../../encoding/bulk.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, indexError, typeError } from "../../object/errors.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import { commonEncoding, type RString } from "../../object/string.ts";
import { isInteger, type Value } from "../../object/value.ts";
import { toLong, toStr } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { outOfRange, quickBounds, type Span, spanWithin, toBounds } from "../range/span.ts";
import { checkCharBoundary } from "./characters.ts";
import { mutator, stringClass } from "./class.ts";
import { type Extent, replaceBytes } from "./element.ts";

stringClass.method("bytesize", [], (self) => self.byteLength);
stringClass.method("b", [], (self) => self.asBinary());

stringClass.method("getbyte", [param.long], (self, index) => {
  const offset = index < 0 ? index + self.byteLength : index;
  return offset >= 0 && offset < self.byteLength ? self.byteAt(offset) : null;
});

mutator("setbyte", [param.long, param.integer], (self, index, byte) => {
  const offset = index < 0 ? index + self.byteLength : index;
  if (offset < 0 || offset >= self.byteLength) throw indexError(`index ${index} out of string`);
  self.setByte(offset, typeof byte === "number" ? byte & 0xff : Number(byte & 0xffn));
  return byte;
});

function byteSpan(string: RString, index: number, count: number): Span | null {
  const start = index < 0 ? index + string.byteLength : index;
  if (start < 0 || start > string.byteLength || count < 0) return null;
  return { start, count: Math.min(count, string.byteLength - start) };
}

function sliceOf(string: RString, span: Span | null): RString | null {
  return span && string.substring(span.start, span.start + span.count);
}

function* byteSliceSlowly(self: RString, index: Value, count: Value | undefined): Task {
  if (count !== undefined) return sliceOf(self, byteSpan(self, yield* toLong(index), yield* toLong(count)));
  if (index instanceof RRange) return sliceOf(self, spanWithin(yield* toBounds(index), self.byteLength));
  const span = byteSpan(self, yield* toLong(index), 1);
  return span?.count === 1 ? sliceOf(self, span) : null;
}

stringClass.method("byteslice", [param.value, param.optionalValue], (self, index, count) => {
  if (typeof index === "number" && typeof count === "number") return sliceOf(self, byteSpan(self, index, count));
  const bounds = index instanceof RRange && count === undefined ? quickBounds(index) : undefined;
  return bounds ? sliceOf(self, spanWithin(bounds, self.byteLength)) : byteSliceSlowly(self, index, count);
});

/** The bytes that a Range, or an index and a length, select for `bytesplice`. */
function* spliceExtent(string: RString, selection: readonly Value[]): Task<Extent> {
  const [first, second] = selection;
  let span: Span | null;
  if (selection.length === 1) {
    if (!(first instanceof RRange)) throw typeError(`wrong argument type ${typeName(first)} (expected Range)`);
    span = spanWithin(yield* toBounds(first), string.byteLength);
    if (span === null) throw outOfRange(first);
  } else {
    const [index, count] = [yield* toLong(first), yield* toLong(second)];
    if (count < 0) throw indexError(`negative length ${count}`);
    span = byteSpan(string, index, count);
    if (span === null) throw indexError(`index ${index} out of string`);
  }
  checkCharBoundary(string, span.start);
  checkCharBoundary(string, span.start + span.count);
  return { start: span.start, end: span.start + span.count };
}

mutator("bytesplice", [param.rest], function* (self, args) {
  if (![2, 3, 5].includes(args.length)) {
    throw argumentError(`wrong number of arguments (given ${args.length}, expected 2, 3, or 5)`);
  }
  const width = args.length === 2 || (args.length === 3 && !isInteger(args[0])) ? 1 : 2;
  const target = yield* spliceExtent(self, args.slice(0, width));
  const source = yield* toStr(args[width]);
  const part = args.length > width + 1 ? yield* spliceExtent(source, args.slice(width + 1)) : undefined;
  self.encoding = commonEncoding(self, source);
  replaceBytes(self, target.start, target.end, part ? source.substring(part.start, part.end) : source);
  return self;
});

stringClass.method("sum", [param.optional(param.int)], ({ bytes }, bits = 16) => {
  const sum = sumOfBytes(bytes);
  return bits <= 0 || bits > 53 ? sum : bits < 31 ? sum & ((1 << bits) - 1) : sum % 2 ** bits;
});
