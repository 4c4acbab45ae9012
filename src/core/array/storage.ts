import { MAX_GROWING_LENGTH, RArray } from "../../object/array.ts";
import { argumentError, frozenError } from "../../object/errors.ts";
import { filledList } from "../../object/lists.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { noMemoryError, reserveMemory } from "../../scheduler/heap-limit.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { core } from "../../vm/library.ts";
import { queueOf, sliceOf, LONG } from "./queue.ts";

export const array = core.class<RArray>("Array", {
  includes: ["Enumerable"],
  allocate: (shape) => new RArray([], shape),
});

/** The room that V8 gives an array that is filled from empty, before a last step that would end the process. */
export const MAX_LENGTH = 112_000_000;

const ELEMENT_BYTES = 8;
const UNCHECKED_LENGTH = 100_000;

/** CRuby refuses this many elements without trying to allocate them. */
export const IMPOSSIBLE_LENGTH = 2 ** 60;

export function checkLength(length: number, complaint: string = "argument too big"): void {
  if (length <= UNCHECKED_LENGTH) return;
  if (length >= IMPOSSIBLE_LENGTH) throw argumentError(complaint);
  if (length > MAX_LENGTH) throw noMemoryError();
  reserveMemory(length * ELEMENT_BYTES);
}

/** Call before an Array grows from `from` elements to `to`. */
function checkGrowth(from: number, to: number): void {
  if (to >= 2 * from || to > MAX_LENGTH) checkLength(to);
  if (from > 0 && to > Math.max(from, MAX_GROWING_LENGTH)) throw noMemoryError();
}

export function append(elements: Value[], value: Value): void {
  if (elements.length >= MAX_GROWING_LENGTH) checkGrowth(elements.length, elements.length + 1);
  elements.push(value);
}

/** The elements of an Array that is about to be changed. */
export function modify(self: RArray): Value[] {
  if (self.shape.frozen) throw frozenError(self);
  return self.elements;
}

/** The same for a change that only appends. */
export function modifyEnd(self: RArray): Value[] {
  return queueOf(self)?.ownItems ?? modify(self);
}

/** Grows by pushing, since setting `length` would leave holes. */
export function padTo(elements: Value[], length: number, filler: Value = null): void {
  checkGrowth(elements.length, length);
  while (elements.length < length) elements.push(filler);
}

/** `added` may be `elements` itself. */
export function appendAll(elements: Value[], added: readonly Value[]): Value[] {
  const count = added.length;
  checkGrowth(elements.length, elements.length + count);
  for (let index = 0; index < count; index++) elements.push(added[index]);
  return elements;
}

/** Below this length, a loop is faster than the call into C++ that `concat` makes. */
const SHORT_CONCAT = 100;

export function concatenated(first: readonly Value[], second: readonly Value[]): Value[] {
  const length = first.length + second.length;
  checkLength(length);
  if (length >= SHORT_CONCAT) return first.concat(second);
  const both = filledList<Value>(length, null);
  for (let index = 0; index < first.length; index++) both[index] = first[index];
  for (let index = 0; index < second.length; index++) both[first.length + index] = second[index];
  return both;
}

/** Appends, by replacing the elements where one copy in C++ beats pushing each. */
export function extend(self: RArray, added: readonly Value[]): void {
  const elements = modifyEnd(self);
  if (added.length < Math.max(SHORT_CONCAT, elements.length) || queueOf(self) !== null) appendAll(elements, added);
  else self.elements = concatenated(elements, added);
}

/** Gives an Array new contents, which nothing else may hold. */
export function adopt(self: RArray, contents: Value[]): RArray {
  modify(self);
  self.elements = contents;
  return self;
}

/** `length` times `filler`. */
export function filled(length: number, filler: Value): Value[] {
  checkLength(length);
  return filledList(length, filler);
}

/** Up to this many elements may be spread into a call. */
const SPREADABLE = 64;

/** Replaces `count` elements from `start`, which may be past the end. */
export function splice(elements: Value[], start: number, count: number, inserted: readonly Value[]): void {
  if (inserted === elements) inserted = inserted.slice();
  padTo(elements, start);
  if (count === inserted.length || start + count >= elements.length) {
    if (count > inserted.length && start + inserted.length < elements.length) elements.length = start + inserted.length;
    for (let index = 0; index < inserted.length; index++) elements[start + index] = inserted[index];
  } else if (count === 0 && inserted.length === 1) {
    insertOne(elements, start, inserted[0]);
  } else if (inserted.length <= SPREADABLE) {
    elements.splice(start, count, ...inserted);
  } else {
    const tail = elements.slice(start + count);
    elements.length = start;
    appendAll(appendAll(elements, inserted), tail);
  }
}

/** Up to this many elements, moving them in a loop is faster than a call of `splice`. */
const SHORT_MOVE = 16;

function insertOne(elements: Value[], index: number, value: Value): void {
  if (elements.length - index > SHORT_MOVE) return void elements.splice(index, 0, value);
  for (let at = elements.push(value) - 1; at > index; at--) elements[at] = elements[at - 1];
  elements[index] = value;
}

export function removeOne(elements: Value[], index: number): Value {
  if (elements.length - index > SHORT_MOVE) return elements.splice(index, 1)[0];
  const removed = elements[index];
  for (let at = index + 1; at < elements.length; at++) elements[at - 1] = elements[at];
  elements.pop();
  return removed;
}

export function elementAt(self: RArray, index: number): Value {
  const queue = queueOf(self);
  if (queue !== null) return queue.at(index);
  const { elements } = self;
  const position = index < 0 ? index + elements.length : index;
  return position >= 0 && position < elements.length ? elements[position] : null;
}

/** Unlike reading `elements`, this leaves a queue as it is. */
export function sizeOf(self: RArray): number {
  return self.shape === shapes.queue ? queueOf(self)!.length : self.elements.length;
}

/** `self[start, count]` */
export function subsequence(self: RArray, start: number, count: number): RArray | null {
  const length = sizeOf(self);
  if (start < 0) start += length;
  if (start < 0 || start > length || count < 0) return null;
  const isShort = count <= LONG && self.shape !== shapes.queue;
  return isShort ? new RArray(self.elements.slice(start, start + count)) : sliceOf(self, start, start + count);
}

export function checkCount(count: number): number {
  if (count < 0) throw argumentError("negative array size");
  return count;
}

const hasBuiltinEach = builtinFinderByShape("each", { "Array#each": true });

/** What `each` would yield, if `value` is an Array that has the builtin one. */
export function plainElements(value: Value): readonly Value[] | null {
  return value instanceof RArray && hasBuiltinEach(value.shape) ? value.elements : null;
}
