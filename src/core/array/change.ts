import { RArray } from "../../object/array.ts";
import { arityError, checkFrozen, indexError } from "../../object/errors.ts";
import { modulo } from "../../object/integer.ts";
import { nilList } from "../../object/lists.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { mayConvert, toArray, toLong, tryArray } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import { LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { quickEqual, slowEqual } from "../collection/compare.ts";
import { andThen } from "../collection/outcome.ts";
import { type Span, outOfRange, spanBeyond, spanWithin, toBounds, quickBounds } from "../range/span.ts";
import { frontQueueOf, queueOf } from "./queue.ts";
import {
  IMPOSSIBLE_LENGTH,
  append,
  appendAll,
  array,
  checkCount,
  checkLength,
  modify,
  modifyEnd,
  padTo,
  splice,
  adopt,
  extend,
  filled,
  removeOne,
} from "./storage.ts";

/** Beyond this many elements, copying in C++ makes up for the cost of calling it. */
const LONG_LOOP = 200;

array.method("<<", [param.value], (self, value) => {
  append(modifyEnd(self), value);
  return self;
});

array.method(["push", "append"], [param.rest], (self, values) => {
  appendAll(modifyEnd(self), values);
  return self;
});

array.method("pop", [param.optional(param.long)], (self, count) => {
  if (count === undefined) return (queueOf(self) ?? modify(self)).pop() ?? null;
  const elements = modify(self);
  const start = Math.max(elements.length - checkCount(count), 0);
  const removed = elements.slice(start);
  truncate(elements, start);
  return new RArray(removed);
});

array.method("shift", [param.optional(param.long)], (self, count) => {
  const queue = frontQueueOf(self);
  if (count === undefined) return (queue ?? modify(self)).shift() ?? null;
  if (queue === null) return new RArray(modify(self).splice(0, checkCount(count)));
  return new RArray(Array.from({ length: Math.min(checkCount(count), queue.length) }, () => queue.shift()));
});

array.method(["unshift", "prepend"], [param.rest], (self, values) => {
  if (values.length === 1) (frontQueueOf(self) ?? modify(self)).unshift(values[0]);
  else splice(modify(self), 0, 0, values);
  return self;
});

function tooSmall(index: number, minimum: number): never {
  throw indexError(`index ${index} too small for array; minimum: -${minimum}`);
}

/** Where a store at `index` goes. */
function storePosition({ length }: Value[], index: number): number {
  if (index >= IMPOSSIBLE_LENGTH) throw indexError(`index ${BigInt(index)} too big`);
  return index >= 0 ? index : index >= -length ? index + length : tooSmall(index, length);
}

function store(self: RArray, index: number, value: Value): Value {
  const elements = modify(self);
  const position = index >= 0 && index <= elements.length ? index : storePosition(elements, index);
  if (position > elements.length) padTo(elements, position);
  return (elements[position] = value);
}

primitives.method("array_store", [param.array, param.long, param.value], (_core, self, index, value) =>
  store(self, index, value),
);

array.method("[]=", [param.value, param.value, param.optionalValue], (self, index, second, third) => {
  if (typeof index === "number" && third === undefined) return store(self, index, second);
  const value = third === undefined ? second : third;
  if (!(value instanceof RArray)) return storeSlowly(self, index, second, third);
  const span = quickSpan(index, third === undefined ? undefined : second, self.elements.length, spanBeyond);
  return span ? storeSpan(self, span, value.elements, value) : storeSlowly(self, index, second, third);
});

/** The span for a start and a count, or for a Range. Undefined if they need converting. */
function quickSpan(
  index: Value,
  count: Value | undefined,
  length: number,
  fit: typeof spanWithin,
): Span | null | undefined {
  if (typeof index === "number" && typeof count === "number") return { start: index, count };
  const bounds = count === undefined && index instanceof RRange ? quickBounds(index) : undefined;
  return bounds && fit(bounds, length);
}

function* storeSlowly(self: RArray, index: Value, second: Value, third: Value | undefined): Task {
  checkFrozen(self);
  let span: Span | null;
  if (third !== undefined) span = { start: yield* toLong(index), count: yield* toLong(second) };
  else if (index instanceof RRange) span = spanBeyond(yield* toBounds(index), self.elements.length);
  else return store(self, yield* toLong(index), second);
  if (span === null) throw outOfRange(index);
  const value = third === undefined ? second : third;
  return storeSpan(self, span, (yield* tryArray(value))?.elements ?? [value], value);
}

function storeSpan(self: RArray, { start, count }: Span, inserted: readonly Value[], result: Value): Value {
  const elements = modify(self);
  if (count < 0) throw indexError(`negative length (${count})`);
  splice(elements, storePosition(elements, start), count, inserted);
  return result;
}

array.method("insert", [param.long, param.rest], (self, index, values) => {
  const elements = modify(self);
  if (values.length === 0) return self;
  if (index < -elements.length - 1) tooSmall(index, elements.length + 1);
  splice(elements, index < 0 ? index + elements.length + 1 : storePosition(elements, index), 0, values);
  return self;
});

array.method("concat", [param.rest], (self, others) => {
  modifyEnd(self);
  if (others[0] === self || others.length !== 1 || !(others[0] instanceof RArray)) return concatSeveral(self, others);
  extend(self, others[0].elements);
  return self;
});

function* concatSeveral(self: RArray, others: Value[]): Task {
  const added: Value[] = [];
  for (const other of others) appendAll(added, (yield* toArray(other)).elements);
  appendAll(modify(self), added);
  return self;
}

function replace(self: RArray, other: RArray): RArray {
  return adopt(self, other.elements.slice());
}

array.method(["replace", "initialize_copy"], [param.value], (self, other) => {
  modify(self);
  return other instanceof RArray ? replace(self, other) : andThen(toArray(other), (given) => replace(self, given));
});

array.method("clear", [], (self) => {
  truncate(modify(self), 0);
  return self;
});

function deleteAt(self: RArray, index: number): Value {
  const length = self.elements.length;
  return index >= length || index < -length ? null : removeOne(modify(self), index < 0 ? index + length : index);
}

array.method("delete_at", [param.long], deleteAt);

array.method("slice!", [param.value, param.optionalValue], (self, index, count) => {
  const span = quickSpan(index, count, modify(self).length, spanWithin);
  return span === undefined ? convertAndCut(self, index, count) : cut(self, span);
});

function* convertAndCut(self: RArray, index: Value, count: Value | undefined): Task {
  if (count !== undefined) return cut(self, { start: yield* toLong(index), count: yield* toLong(count) });
  if (index instanceof RRange) return cut(self, spanWithin(yield* toBounds(index), self.elements.length));
  return deleteAt(self, yield* toLong(index));
}

function cut(self: RArray, span: Span | null): Value {
  if (span === null || span.count < 0 || Math.abs(span.start) > self.elements.length) return null;
  return new RArray(modify(self).splice(span.start, span.count));
}

array.method("delete", [param.value, param.block], (self, item, block) => {
  const { elements } = self;
  let start = 0;
  while (start < elements.length && quickEqual(elements[start], item) === false) start++;
  return start === elements.length && block === null ? null : deleteFrom(self, start, item, block);
});

function* deleteFrom(self: RArray, start: number, item: Value, block: RProc | null): Task {
  let deleted: Value | undefined;
  let kept = start;
  for (let index = start; index < self.elements.length; index++) {
    const element = self.elements[index];
    if (quickEqual(element, item) ?? (yield* slowEqual(element, item))) deleted = element;
    else if (kept++ < index) store(self, kept - 1, element);
  }
  if (deleted === undefined) return block === null ? null : yield yieldValue(block, item);
  truncate(modify(self), kept);
  return deleted;
}

/** Setting `length` is a call into C++, which costs as much as a few `pop`s. */
function truncate(elements: Value[], length: number): void {
  if (elements.length > length + 8) elements.length = length;
  while (elements.length > length) elements.pop();
}

/** Ends a `select!` that has kept `kept` of the first `seen` elements. */
primitives.method("array_close_gap", [param.array, param.long, param.long], (_core, self, kept, seen) => {
  if (kept < seen && seen >= self.elements.length) truncate(modify(self), kept);
  else if (kept < seen) modify(self).splice(kept, seen - kept);
  return null;
});

export function withoutNils(elements: readonly Value[]): Value[] {
  const kept = elements.slice();
  let count = 0;
  for (let index = 0; index < kept.length; index++) if (kept[index] !== null) kept[count++] = kept[index];
  truncate(kept, count);
  return kept;
}

array.method("compact!", [], (self) => {
  const kept = withoutNils(modify(self));
  return kept.length === self.elements.length ? null : adopt(self, kept);
});

array.method("reverse!", [], (self) => {
  modify(self).reverse();
  return self;
});

export function rotated(elements: readonly Value[], count: number): Value[] {
  const length = elements.length;
  const split = length === 0 ? 0 : (modulo(count, length) as number);
  if (length > LONG_LOOP) return elements.slice(split).concat(elements.slice(0, split));
  const result = elements.slice();
  for (let index = 0, from = split | 0; index < length; index++, from++) {
    if (from === length) from = 0;
    result[index] = elements[from];
  }
  return result;
}

array.method("rotate!", [param.optional(param.long)], (self, count = 1) => adopt(self, rotated(modify(self), count)));

array.method("fill", [param.rest, param.block], (self, args, block) => {
  if (args.length !== 1 || block !== null) return fillPart(self, args, block);
  const elements = modify(self);
  if (elements.length > LONG_LOOP) return adopt(self, filled(elements.length, args[0]));
  for (let index = 0; index < elements.length; index++) elements[index] = args[0];
  return self;
});

function* fillPart(self: RArray, args: Value[], block: RProc | null): Task {
  const least = block === null ? 1 : 0;
  if (args.length < least || args.length > least + 2) throw arityError(args.length, least, least + 2);
  const { start, count } = yield* spanToFill(self, args[least] ?? null, args[least + 1]);
  const elements = modify(self);
  if (count <= 0) return self;
  checkLength(start + count);
  padTo(elements, start + count);
  if (block === null) elements.fill(args[0], start, start + count);
  else yield* fillByBlock(self, start, start + count, block);
  return self;
}

function* spanToFill(self: RArray, first: Value, length: Value | undefined): Task<Span> {
  if (first instanceof RRange && length === undefined) {
    const span = spanBeyond(yield* toBounds(first), self.elements.length);
    if (span === null) throw outOfRange(first);
    return span;
  }
  const index = first === null ? 0 : yield* toLong(first);
  const start = index < 0 ? Math.max(index + self.elements.length, 0) : index;
  return {
    start,
    count: length === undefined || length === null ? self.elements.length - start : yield* toLong(length),
  };
}

function* fillByBlock(self: RArray, start: number, end: number, block: RProc): Task<void> {
  for (let index = start; index < end; index++) {
    const value = yield yieldValue(block, index);
    if (index >= self.elements.length) return;
    store(self, index, value);
  }
}

// The parts of `initialize`. The prelude has the loop that calls a block.

primitives.method("array_initial_size", [param.array, param.long], (_core, self, size) => {
  checkLength(checkCount(size), "array size too big");
  const elements = modify(self);
  if (elements.length > 0) elements.length = 0;
  return size;
});

/** V8 makes room for 17 at the first `push`, and gives none back for a `pop` while there is no more than that. */
const LONGEST_RESERVED = 16;

/** Gives an empty Array room for just that many, if they are few. */
function reserve(_core: Value, array: Value, size: Value): null {
  if ((size as number) > LONGEST_RESERVED) return null;
  const elements = ((array as RArray).elements = nilList(size as number));
  while (elements.length > 0) elements.pop();
  return null;
}

primitives.method("array_reserve", [param.value, param.value], reserve, LEAF);

primitives.method("array_fill", [param.array, param.long, param.value], (_core, self, size, filler) =>
  adopt(self, filled(size, filler)),
);

primitives.method("array_replace", [param.array, param.array], (_core, self, other) => replace(self, other));

// An iterator that knows how long its result will be stores into a copy, which takes no more room than it needs.

primitives.method("array_copy", [param.array], (_core, self) => new RArray(self.elements.slice()));

primitives.method("array_truncate", [param.array, param.long], (_core, self, length) => {
  truncate(self.elements, length);
  return self;
});

/** Moves a window of that length on by one item, and gives a copy of it once it is full. */
primitives.method("array_slide", [param.array, param.long, param.value], (_core, { elements }, length, item) => {
  if (elements.length < length) elements.push(item);
  else for (let index = 0; index < length; index++) elements[index] = index + 1 < length ? elements[index + 1] : item;
  return elements.length < length ? null : new RArray(elements.slice());
});

/** Appends the elements of whatever converts to an Array, and anything else as it is. */
primitives.method("array_push_flat", [param.array, param.value], (_core, { elements }, value) => {
  if (value instanceof RArray) appendAll(elements, value.elements);
  else if (mayConvert(value, "to_ary")) return convertAndPush(elements, value);
  else elements.push(value);
  return null;
});

function* convertAndPush(elements: Value[], value: Value): Task {
  appendAll(elements, (yield* tryArray(value))?.elements ?? [value]);
  return null;
}
