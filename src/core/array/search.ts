import { RArray } from "../../object/array.ts";
import { type Task, UNWIND } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { respondsTo, tryArray } from "../../vm/conversion.ts";
import { hashOfParts } from "../../vm/hash-keys.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { sendEqual } from "../../vm/senders.ts";
import { quickCompare, quickCompareLists, quickEqual, slowEqual } from "../collection/compare.ts";
import { eqlParts, equalParts } from "../collection/equality.ts";
import { andThen } from "../collection/outcome.ts";
import { array, elementAt } from "./storage.ts";

/** The position of the first element `== item`, going from `start` by `step`, or nil. */
function search(self: RArray, item: Value, start: number, step: 1 | -1): Value | Task {
  const { elements } = self;
  for (let index = start; index >= 0 && index < elements.length; index += step) {
    const verdict = quickEqual(elements[index], item);
    if (verdict !== false) return verdict ? index : searchSlowly(self, item, index, step);
  }
  return null;
}

function* searchSlowly(self: RArray, item: Value, start: number, step: 1 | -1): Task {
  for (let index = start; index >= 0 && index < self.elements.length; index += step) {
    const element = self.elements[index];
    let verdict = quickEqual(element, item) ?? sendEqual(element, item);
    if (verdict === UNWIND) verdict = yield verdict;
    if (isTruthy(verdict)) return index;
    index = Math.min(index, self.elements.length);
  }
  return null;
}

const isPresent = (index: Value): boolean => index !== null;

array.method("include?", [param.value], (self, item) => andThen(search(self, item, 0, 1), isPresent));
primitives.method("array_index", [param.array, param.value], (_core, self, item) => search(self, item, 0, 1));
primitives.method("array_rindex", [param.array, param.value], (_core, self, item) =>
  search(self, item, self.elements.length - 1, -1),
);

primitives.method("array_count", [param.array, param.value], (_core, self, item) => {
  const { elements } = self;
  let count = 0;
  for (let index = 0; index < elements.length; index++) {
    const verdict = quickEqual(elements[index], item);
    if (verdict === undefined) return countFrom(self, item, index, count);
    if (verdict) count++;
  }
  return count;
});

function* countFrom(self: RArray, item: Value, start: number, count: number): Task {
  for (let index = start; index < self.elements.length; index++) {
    const element = self.elements[index];
    if (quickEqual(element, item) ?? (yield* slowEqual(element, item))) count++;
  }
  return count;
}

// A queue is asked this on every turn of a loop, and its first element nearly always settles it.
primitives.method(
  "array_any?",
  [param.array],
  (_core, self) => isTruthy(elementAt(self, 0)) || self.elements.some(isTruthy),
);

function* findRow(self: RArray, column: number, item: Value): Task {
  for (let index = 0; index < self.elements.length; index++) {
    const element = self.elements[index];
    const row = element instanceof RArray ? element : yield* tryArray(element);
    const cell = row?.elements[column];
    if (cell !== undefined && (quickEqual(cell, item) ?? (yield* slowEqual(cell, item)))) return row;
  }
  return null;
}

array.method("assoc", [param.value], (self, key) => findRow(self, 0, key));
array.method("rassoc", [param.value], (self, value) => findRow(self, 1, value));

array.method("==", [param.value], (self, other) =>
  other instanceof RArray ? equalParts(self, other, self.elements, other.elements) : askOther(self, other),
);

function* askOther(self: RArray, other: Value): Task {
  return (yield* respondsTo(other, "to_ary")) && isTruthy(yield send(other, "==", self));
}

array.method(
  "eql?",
  [param.value],
  (self, other) => other instanceof RArray && eqlParts(self, other, self.elements, other.elements),
);
array.method("hash", [], (self) => hashOfParts(self, self.elements));

array.method(
  "<=>",
  [param.value],
  (self, other) =>
    (other instanceof RArray ? quickCompareLists(self.elements, other.elements, 0) : undefined) ??
    compareSlowly(self, other),
);

function* compareSlowly(self: RArray, given: Value): Task {
  const other = yield* tryArray(given);
  if (other === null) return null;
  const order = other === self ? 0 : yield* guardRecursion("<=>", self, firstDifference(self, other), other);
  return order === undefined || order === 0 ? Math.sign(self.elements.length - other.elements.length) : order;
}

function* firstDifference({ elements: ours }: RArray, { elements: theirs }: RArray): Task {
  for (let index = 0; index < ours.length && index < theirs.length; index++) {
    const order = quickCompare(ours[index], theirs[index]) ?? (yield send(ours[index], "<=>", theirs[index]));
    if (order !== 0) return order;
  }
  return 0;
}
