import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, indexError, rangeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { mayConvert, toArray, toLong, tryArray, tryString } from "../../vm/conversion.ts";
import { reserveMemory } from "../../vm/heap-limit.ts";
import * as param from "../../vm/parameters.ts";
import { rotated } from "./change.ts";
import { appendAll, array, assign, checkLength, concatenated, MAX_LENGTH, modify } from "./storage.ts";
import { join } from "./text.ts";

array.singletonMethod("[]", [param.rest], (klass, values) => new RArray(values, instanceShapeOf(klass)));
array.singletonMethod("try_convert", [param.value], (_klass, value) => tryArray(value));

array.method("+", [param.array], (self, other) => new RArray(concatenated(self.elements, other.elements)));

array.method("*", [param.value], (self, times) =>
  typeof times === "number" ? repeat(self, times) : joinOrRepeat(self, times),
);

function repeat({ elements }: RArray, times: number): RArray {
  if (times < 0) throw argumentError("negative argument");
  const length = elements.length * times;
  checkLength(length);
  const repeated: Value[] = [];
  while (repeated.length < length) appendAll(repeated, elements);
  return new RArray(repeated);
}

function* joinOrRepeat(self: RArray, argument: Value): Task {
  const separator = yield* tryString(argument);
  return separator === null ? repeat(self, yield* toLong(argument)) : yield* join(self, separator);
}

array.method("reverse", [], (self) => new RArray(self.elements.toReversed()));
array.method("rotate", [param.optional(param.long)], (self, count = 1) => new RArray(rotated(self.elements, count)));
array.method("compact", [], (self) => new RArray(self.elements.filter((element) => element !== null)));

const UNCHECKED_DEPTH = 8;

/** Null if nothing was nested. A negative `depth` has no limit. */
function* flatten(root: RArray, depth: number): Task<Value[] | null> {
  const flat: Value[] = [];
  const path = [root];
  const resumeAt = [0];
  let onPath: Set<RArray> | null = null;
  let wasNested = false;
  while (path.length > 0) {
    const { elements } = path[path.length - 1];
    const descends = depth < 0 || path.length <= depth;
    let nested: RArray | null = null;
    let index = resumeAt.pop()!;
    while (nested === null && index < elements.length) {
      const element = elements[index++];
      if (descends && element instanceof RArray) nested = element;
      else if (descends && mayConvert(element, "to_ary")) nested = yield* tryArray(element);
      if (nested === null) flat.push(element);
    }
    if (nested === null) {
      const finished = path.pop()!;
      onPath?.delete(finished);
      continue;
    }
    // A cycle makes the path long, so short paths need no check.
    if (depth < 0 && path.length >= UNCHECKED_DEPTH) {
      if ((onPath ??= new Set()).has(nested)) throw argumentError("tried to flatten recursive array");
      onPath.add(nested);
    }
    checkLength(flat.length + nested.elements.length);
    wasNested = true;
    path.push(nested);
    resumeAt.push(index, 0);
  }
  return wasNested ? flat : null;
}

const DEPTH = [param.optional(param.nullable(param.int))] as const;

array.method("flatten", DEPTH, function* (self, depth) {
  return new RArray((yield* flatten(self, depth ?? -1)) ?? self.elements.slice());
});

array.method("flatten!", DEPTH, function* (self, depth) {
  modify(self);
  const flat = yield* flatten(self, depth ?? -1);
  if (flat === null) return null;
  assign(modify(self), flat);
  return self;
});

array.method("transpose", [], function* (self) {
  let columns: RArray[] | null = null;
  for (let index = 0; index < self.elements.length; index++) {
    const { elements } = yield* toArray(self.elements[index]);
    columns ??= elements.map(() => new RArray([]));
    if (elements.length !== columns.length) {
      throw indexError(`element size differs (${elements.length} should be ${columns.length})`);
    }
    columns.forEach((column, position) => column.elements.push(elements[position]));
  }
  return new RArray(columns ?? []);
});

/** What an Array takes beside its elements. */
const ROW_BYTES = 96;

array.method("product", [param.rest, param.block], function* (self, others, block) {
  const factors = [self.elements.slice()];
  for (const other of others) factors.push((yield* toArray(other)).elements.slice());
  const count = factors.reduce((product, factor) => product * factor.length, 1);
  if (block === null && count > MAX_LENGTH) throw rangeError("too big to product");
  if (block === null) reserveMemory(count * (ROW_BYTES + 8 * factors.length));
  const rows: Value[] = [];
  const positions = factors.map(() => 0);
  for (let made = 0; made < count; made++) {
    const row = new RArray(factors.map((factor, index) => factor[positions[index]]));
    if (block === null) rows.push(row);
    else yield yieldValue(block, row);
    for (let index = factors.length - 1; index >= 0 && ++positions[index] === factors[index].length; index--) {
      positions[index] = 0;
    }
  }
  return block === null ? new RArray(rows) : self;
});
