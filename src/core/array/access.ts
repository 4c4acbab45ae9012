import { RArray } from "../../object/array.ts";
import { argumentError, indexError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { realClassOf } from "../../object/class-of.ts";
import { yieldValue } from "../../vm/call.ts";
import { toLong } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { raise } from "../../vm/unwind.ts";
import { warn } from "../../vm/warnings.ts";
import { digFurther } from "../collection/dig.ts";
import { RArithmeticSequence } from "../enumerator/arithmetic.ts";
import { type Bounds, outOfRange, quickBounds, spanBeyond, spanWithin, toBounds } from "../range/span.ts";
import { appendAll, array, checkCount, elementAt, filled, padTo, subsequence, sizeOf } from "./storage.ts";

/** Unlike `array_size`, this leaves a queue as it is. */
primitives.method("queue_size", [param.array], (_core, self) => sizeOf(self));

array.method(["length", "size"], [], sizeOf);
array.method("empty?", [], (self) => sizeOf(self) === 0);
array.method("at", [param.long], elementAt);
array.method(["to_ary", "deconstruct"], [], (self) => self);
array.method("to_a", [], (self) => (realClassOf(self) === classes.Array ? self : new RArray(self.elements.slice())));

array.method(["[]", "slice"], [param.value, param.optionalValue], (self, index, count) => {
  if (typeof index === "number") {
    if (count === undefined) return elementAt(self, index);
    if (typeof count === "number") return subsequence(self, index, count);
  }
  const bounds = count === undefined && index instanceof RRange ? quickBounds(index) : undefined;
  return bounds === undefined ? convertAndSlice(self, index, count) : sliceWithin(self, bounds);
});

function sliceWithin(self: RArray, bounds: Bounds): RArray | null {
  const span = spanWithin(bounds, sizeOf(self));
  return span && subsequence(self, span.start, span.count);
}

function* convertAndSlice(self: RArray, index: Value, count: Value | undefined): Task {
  if (count !== undefined) return subsequence(self, yield* toLong(index), yield* toLong(count));
  if (index instanceof RRange) return sliceWithin(self, yield* toBounds(index));
  return index instanceof RArithmeticSequence
    ? yield* sliceInSteps(self, index)
    : elementAt(self, yield* toLong(index));
}

function* sliceInSteps(self: RArray, sequence: RArithmeticSequence): Task {
  const step = yield* toLong(sequence.step);
  let ends: Pick<RRange, "begin" | "end" | "exclusive"> = sequence;
  if (step < 0) {
    const skipsEnd = sequence.exclusive && sequence.end !== null;
    ends = {
      begin: skipsEnd ? (yield* toLong(sequence.end)) + 1 : sequence.end,
      end: sequence.begin,
      exclusive: false,
    };
  }
  const bounds = yield* toBounds(ends);
  const length = self.elements.length;
  if (Math.abs(step) > 1) {
    const span = spanBeyond(bounds, length);
    if (span === null || span.start > length || span.count > length) throw outOfRange(sequence);
  }
  if (step === 0) throw argumentError("slice step cannot be zero");
  const part = sliceWithin(self, bounds)?.elements;
  if (step < 0) part?.reverse();
  return part === undefined ? null : new RArray(part.filter((_, position) => position % step === 0));
}

array.method("first", [param.optional(param.long)], (self, count) =>
  count === undefined ? elementAt(self, 0) : subsequence(self, 0, checkCount(count)),
);

array.method("last", [param.optional(param.long)], (self, count) =>
  count === undefined ? elementAt(self, -1) : subsequence(self, Math.max(sizeOf(self) - checkCount(count), 0), count),
);

array.method("take", [param.long], (self, count) => {
  if (count < 0) throw argumentError("attempt to take negative size");
  return subsequence(self, 0, count);
});

array.method("drop", [param.long], (self, count) => {
  if (count < 0) throw argumentError("attempt to drop negative size");
  return subsequence(self, count, sizeOf(self)) ?? new RArray([]);
});

array.method("fetch", [param.value, param.optionalValue, param.block], (self, index, fallback, block) => {
  if (typeof index !== "number" || (block !== null && fallback !== undefined))
    return fetch(self, index, fallback, block);
  if (index < self.elements.length && index >= -self.elements.length) return elementAt(self, index);
  if (block !== null) return yieldValue(block, index);
  return fallback === undefined ? raise(outsideError(self, index)) : fallback;
});

function outsideError({ elements: { length } }: RArray, index: number): RException {
  return indexError(`index ${index} outside of array bounds: ${-length}...${length}`);
}

function* fetch(self: RArray, given: Value, fallback: Value | undefined, block: RProc | null): Task {
  if (block !== null && fallback !== undefined) yield* warn("block supersedes default value argument");
  const index = yield* toLong(given);
  const length = self.elements.length;
  if (index < length && index >= -length) return elementAt(self, index);
  if (block !== null) return yield yieldValue(block, given);
  if (fallback !== undefined) return fallback;
  throw outsideError(self, index);
}

array.method("fetch_values", [param.rest, param.block], function* (self, indexes, block) {
  const values: Value[] = [];
  for (const index of indexes) values.push(yield* fetch(self, index, undefined, block));
  return new RArray(values);
});

array.method("dig", [param.long, param.rest], (self, index, keys) => digFurther(elementAt(self, index), keys));

/** The elements that a Range selects in `values_at`, with nil for each position past the end. */
export function* valuesInRange(elements: readonly Value[], range: RRange): Task<Value[]> {
  const span = spanBeyond(yield* toBounds(range), elements.length);
  if (span === null) throw outOfRange(range);
  const values = elements.slice(span.start, span.start + span.count);
  padTo(values, span.count);
  return values;
}

array.method("values_at", [param.rest], (self, selectors) => {
  if (!selectors.every((selector) => typeof selector === "number")) return selectValues(self, selectors);
  const values: Value[] = selectors;
  for (let index = 0; index < values.length; index++) values[index] = elementAt(self, selectors[index]);
  return new RArray(values);
});

function* selectValues(self: RArray, selectors: readonly Value[]): Task {
  const values: Value[] = [];
  for (const selector of selectors) {
    if (selector instanceof RRange) appendAll(values, yield* valuesInRange(self.elements, selector));
    else values.push(elementAt(self, yield* toLong(selector)));
  }
  return new RArray(values);
}

primitives.method("array_slice", [param.array, param.long, param.long], (_core, self, start, count) =>
  subsequence(self, start, count),
);

/** One row of a `zip`: `first`, and then the element at `index` of each Array in `others`. */
function rowOf(first: Value, others: readonly Value[], index: number): RArray {
  if (others.length === 1) return new RArray([first, elementAt(others[0] as RArray, index)]);
  const row = filled(others.length + 1, null);
  row[0] = first;
  for (let column = 0; column < others.length; column++) row[column + 1] = elementAt(others[column] as RArray, index);
  return new RArray(row);
}

primitives.method("array_row", [param.value, param.array, param.long], (_core, first, others, index) =>
  rowOf(first, others.elements, index),
);

/** All the rows, or nil if some of `others` need converting. */
primitives.method("array_zip", [param.array, param.array], (_core, { elements }, { elements: others }) => {
  for (let column = 0; column < others.length; column++) if (!(others[column] instanceof RArray)) return null;
  const rows = filled(elements.length, null);
  for (let index = 0; index < rows.length; index++) rows[index] = rowOf(elements[index], others, index);
  return new RArray(rows);
});
