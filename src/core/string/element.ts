import { indexError } from "../../object/errors.ts";
import { RRange } from "../../object/range.ts";
import { RRegexp } from "../../object/regexp.ts";
import type { Outcome, Task } from "../../object/result.ts";
import { charAtIndex, charsAt, charsWithin, endOfChars, hasPlainEnds } from "../../object/string-slicing.ts";
import { commonEncoding, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { toLong, toStr } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import * as param from "../../vm/parameters.ts";
import { type Bounds, outOfRange, quickBounds, spanWithin, toBounds } from "../range/span.ts";
import { regexpSlice, regexpSpan } from "../regexp/string-slicing.ts";
import { mutator, stringClass } from "./class.ts";
import { endsWithAny, indexOf } from "./search.ts";

/** A range of bytes. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

/** The bytes of `count` characters from `index`, which may be negative. Null if it is outside the string. */
function extentOf(string: RString, index: number, count: number): Extent | null {
  if (index < 0) index += string.length;
  if (index < 0 || count < 0) return null;
  const start = string.byteOffset(index);
  if (start === string.byteLength && index > string.length) return null;
  return { start, end: endOfChars(string, index, start, count) };
}

function extentOfBounds(string: RString, bounds: Bounds): Extent | null {
  const span = spanWithin(bounds, string.length);
  return span && extentOf(string, span.start, span.count);
}

function extentOfChar(string: RString, index: number): Extent | null {
  const extent = extentOf(string, index, 1);
  return extent !== null && extent.end > extent.start ? extent : null;
}

function extentOfString(string: RString, needle: RString): Extent | null {
  const start = indexOf(string, needle, 0);
  return start < 0 ? null : { start, end: start + needle.byteLength };
}

/** What the arguments of `[]` select. Undefined if that takes `locate`. */
function locateQuickly(string: RString, index: Value, count: Value | undefined): Extent | null | undefined {
  if (typeof index === "number") {
    if (count === undefined) return extentOfChar(string, index);
    return typeof count === "number" ? extentOf(string, index, count) : undefined;
  }
  const bounds = index instanceof RRange && count === undefined ? quickBounds(index) : undefined;
  return bounds && extentOfBounds(string, bounds);
}

function* locate(string: RString, index: Value, count: Value | undefined, cell: Cell): Task<Extent | null> {
  if (index instanceof RRegexp) return yield* regexpSpan(string, index, count, cell, false);
  if (count !== undefined) return extentOf(string, yield* toLong(index), yield* toLong(count));
  if (index instanceof RString) return extentOfString(string, index);
  if (index instanceof RRange) return extentOfBounds(string, yield* toBounds(index));
  return extentOfChar(string, yield* toLong(index));
}

function* elementSlowly(string: RString, index: Value, count: Value | undefined, cell: Cell): Task {
  const extent = yield* locate(string, index, count, cell);
  return extent && (index instanceof RString ? index.copy() : string.substring(extent.start, extent.end));
}

/** `String#[]`. */
export function element(string: RString, index: Value, count: Value | undefined, cell: Cell): Outcome {
  if (typeof index === "number" && count === undefined) return charAtIndex(string, index);
  if (index instanceof RRegexp) return regexpSlice(string, index, count, cell);
  if (typeof index === "number" && typeof count === "number") return charsAt(string, index, count);
  if (index instanceof RRange && count === undefined && hasPlainEnds(index)) return charsWithin(string, index);
  return elementSlowly(string, index, count, cell);
}

stringClass.method(["[]", "slice"], [param.value, param.optionalValue, param.cell], element);

/** Replaces a range of bytes with a String, whose encoding must be compatible. */
export function replaceBytes(string: RString, start: number, end: number, replacement: RString): void {
  const { bytes } = replacement;
  if (!string.sharesEncoding(replacement)) string.encoding = commonEncoding(string, replacement);
  string.splice(Math.min(start, string.byteLength), Math.min(end, string.byteLength), bytes);
}

function replaceChars(string: RString, index: number, count: number, replacement: RString): void {
  if (count < 0) throw indexError(`negative length ${count}`);
  const isOneByte = count === 1 && replacement.byteLength === 1 && index >= 0 && index < string.byteLength;
  if (isOneByte && string.isKnownAscii && replacement.isKnownAscii) return string.setAscii(index, replacement.bytes);
  const extent = extentOf(string, index, count);
  if (extent === null) throw indexError(`index ${index} out of string`);
  replaceBytes(string, extent.start, extent.end, replacement);
}

function* assign(self: RString, index: Value, count: Value | undefined, value: Value, cell: Cell): Task {
  if (index instanceof RRegexp || (count === undefined && (index instanceof RString || index instanceof RRange))) {
    const extent = yield* index instanceof RRegexp
      ? regexpSpan(self, index, count, cell, true)
      : locate(self, index, count, cell);
    if (extent === null) throw index instanceof RString ? indexError("string not matched") : outOfRange(index);
    replaceBytes(self, extent.start, extent.end, yield* toStr(value));
  } else {
    replaceChars(self, yield* toLong(index), count === undefined ? 1 : yield* toLong(count), yield* toStr(value));
  }
  return value;
}

mutator("[]=", [param.value, param.optionalValue, param.value, param.cell], (self, index, count, value, cell) => {
  const extent = index instanceof RRange && value instanceof RString ? locateQuickly(self, index, count) : undefined;
  if (extent) {
    replaceBytes(self, extent.start, extent.end, value as RString);
    return value;
  }
  if (typeof index !== "number" || (count !== undefined && typeof count !== "number") || !(value instanceof RString)) {
    return assign(self, index, count, value, cell);
  }
  replaceChars(self, index, count ?? 1, value);
  return value;
});

mutator("insert", [param.long, param.string], (self, index, other) => {
  if (index === -1) self.append(other);
  else replaceChars(self, index < 0 ? index + 1 : index, 0, other);
  return self;
});

function cutOut(string: RString, extent: Extent | null, index: Value): RString | null {
  if (extent === null) return null;
  const removed = index instanceof RString ? index.copy() : string.substring(extent.start, extent.end);
  string.splice(extent.start, extent.end, "");
  return removed;
}

function* locateAndCutOut(string: RString, index: Value, count: Value | undefined, cell: Cell): Task {
  return cutOut(string, yield* locate(string, index, count, cell), index);
}

mutator("slice!", [param.value, param.optionalValue, param.cell], (self, index, count, cell) => {
  const extent = locateQuickly(self, index, count);
  return extent === undefined ? locateAndCutOut(self, index, count, cell) : cutOut(self, extent, index);
});

stringClass.method("include?", [param.string], (self, other) => indexOf(self, other, 0) >= 0);
stringClass.method("end_with?", [param.rest], endsWithAny);
