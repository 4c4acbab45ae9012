import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { shapeOf } from "../../object/class-of.ts";
import { argumentError, indexError, rangeError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import type { Value } from "../../object/value.ts";
import { reserveMemory } from "../../scheduler/heap-limit.ts";
import { yieldValue } from "../../vm/call.ts";
import { mayConvert, toArray, toLong, tryArray, tryString } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { rotated, withoutNils } from "./change.ts";
import { array, checkLength, MAX_LENGTH, modify, adopt, concatenated, filled } from "./storage.ts";
import { join } from "./text.ts";

array.singletonMethod("[]", [param.rest], (klass, values) => new RArray(values, instanceShapeOf(klass)));
array.singletonMethod("try_convert", [param.value], (_klass, value) => tryArray(value));

array.method("+", [param.array], (self, other) => new RArray(concatenated(self.elements, other.elements)));

array.method("*", [param.value], (self, times) =>
  typeof times === "number" ? repeat(self, times) : joinOrRepeat(self, times),
);

function repeat({ elements }: RArray, times: number): RArray {
  if (times < 0) throw argumentError("negative argument");
  checkLength(elements.length * times);
  return new RArray(elements.length === 1 ? filled(times, elements[0]) : repeated(elements, times));
}

function repeated(elements: readonly Value[], times: number): Value[] {
  if (times === 0 || elements.length === 0) return [];
  const half = repeated(elements, Math.floor(times / 2));
  return times % 2 === 0 ? concatenated(half, half) : times === 1 ? elements.slice() : half.concat(half, elements);
}

function* joinOrRepeat(self: RArray, argument: Value): Task {
  const separator = yield* tryString(argument);
  return separator === null ? repeat(self, yield* toLong(argument)) : yield* join(self, separator);
}

array.method("reverse", [], (self) => new RArray(self.elements.toReversed()));
array.method("rotate", [param.optional(param.long)], (self, count = 1) => new RArray(rotated(self.elements, count)));
array.method("compact", [], (self) => new RArray(withoutNils(self.elements)));

/** Asking takes three lookups, which a run of numbers or Strings need not repeat. */
class ConversionCheck {
  private plain: Shape | null = null;

  mayConvert(value: Value): boolean {
    const shape = shapeOf(value);
    if (shape === this.plain) return false;
    this.plain = mayConvert(value, "to_ary") ? null : shape;
    return this.plain === null;
  }
}

const UNCHECKED_DEPTH = 8;

/** Null if nothing was nested. A negative `depth` has no limit. */
function* flatten(root: RArray, depth: number): Task<Value[] | null> {
  const flat: Value[] = [];
  const path = [root];
  const resumeAt = [0];
  let onPath: Set<RArray> | null = null;
  let wasNested = false;
  const check = new ConversionCheck();
  while (path.length > 0) {
    const { elements } = path[path.length - 1];
    const descends = depth < 0 || path.length <= depth;
    let nested: RArray | null = null;
    let index = resumeAt.pop()!;
    while (nested === null && index < elements.length) {
      const element = elements[index++];
      if (descends && element instanceof RArray) nested = element;
      else if (descends && check.mayConvert(element)) nested = yield* tryArray(element);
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

/** False if that takes a conversion, or goes so deep that there may be a cycle. */
function flattenPlainly(
  elements: readonly Value[],
  depth: number,
  level: number,
  flat: Value[],
  check: ConversionCheck,
): boolean {
  checkLength(flat.length + elements.length);
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index];
    if (level === depth) flat.push(element);
    else if (element instanceof RArray) {
      if (level === UNCHECKED_DEPTH || !flattenPlainly(element.elements, depth, level + 1, flat, check)) return false;
    } else if (check.mayConvert(element)) return false;
    else flat.push(element);
  }
  return true;
}

function* flattenSlowly(self: RArray, depth: number): Task {
  return new RArray((yield* flatten(self, depth)) ?? self.elements.slice());
}

array.method("flatten", DEPTH, (self, depth) => {
  const flat: Value[] = [];
  const isPlain = flattenPlainly(self.elements, depth ?? -1, 0, flat, new ConversionCheck());
  return isPlain ? new RArray(flat) : flattenSlowly(self, depth ?? -1);
});

array.method("flatten!", DEPTH, function* (self, depth) {
  modify(self);
  const flat = yield* flatten(self, depth ?? -1);
  return flat && adopt(self, flat);
});

array.method("transpose", [], ({ elements }) =>
  elements.every((row) => row instanceof RArray) ? transposed(elements) : convertAndTranspose(elements),
);

function* convertAndTranspose(elements: readonly Value[]): Task {
  const rows: RArray[] = [];
  for (let index = 0; index < elements.length; index++) rows.push(yield* toArray(elements[index]));
  return transposed(rows);
}

function transposed(rows: readonly RArray[]): RArray {
  const width = rows.length === 0 ? 0 : rows[0].elements.length;
  for (const { elements } of rows) {
    if (elements.length !== width) throw indexError(`element size differs (${elements.length} should be ${width})`);
  }
  const columns = filled(width, null);
  for (let position = 0; position < width; position++) {
    const column = filled(rows.length, null);
    for (let index = 0; index < rows.length; index++) column[index] = rows[index].elements[position];
    columns[position] = new RArray(column);
  }
  return new RArray(columns);
}

/** What an Array takes beside its elements. */
const ROW_BYTES = 96;
const UNCHECKED_ROWS = 10_000;

array.method("product", [param.rest, param.block], (self, others, block) =>
  block === null && others.length === 1 && others[0] instanceof RArray
    ? allPairs(self.elements, others[0].elements)
    : product(self, others, block),
);

function checkProduct(count: number, width: number): void {
  if (count > MAX_LENGTH) throw rangeError("too big to product");
  if (count > UNCHECKED_ROWS) reserveMemory(count * (ROW_BYTES + 8 * width));
}

function allPairs(firsts: readonly Value[], seconds: readonly Value[]): RArray {
  checkProduct(firsts.length * seconds.length, 2);
  const rows = filled(firsts.length * seconds.length, null);
  for (let first = 0, made = 0; made < rows.length; first++) {
    for (let second = 0; second < seconds.length; second++) rows[made++] = new RArray([firsts[first], seconds[second]]);
  }
  return new RArray(rows);
}

function* product(self: RArray, others: readonly Value[], block: RProc | null): Task {
  const factors = [self.elements.slice()];
  for (const other of others) factors.push((yield* toArray(other)).elements.slice());
  const count = factors.reduce((total, factor) => total * factor.length, 1);
  if (block === null) checkProduct(count, factors.length);
  const rows: Value[] = [];
  const positions = factors.map(() => 0);
  for (let made = 0; made < count; made++) {
    const row = new RArray(filled(factors.length, null));
    for (let index = 0; index < factors.length; index++) row.elements[index] = factors[index][positions[index]];
    if (block === null) rows.push(row);
    else yield yieldValue(block, row);
    for (let index = factors.length - 1; index >= 0 && ++positions[index] === factors[index].length; index--) {
      positions[index] = 0;
    }
  }
  return block === null ? new RArray(rows) : self;
}
