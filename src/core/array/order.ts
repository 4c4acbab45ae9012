import { RArray } from "../../object/array.ts";
import type { Outcome } from "../../object/result.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { type Direction, extreme, extremeFixnums, extremes } from "../collection/extremes.ts";
import { andThen } from "../collection/outcome.ts";
import { plainlySorted } from "../collection/sort.ts";
import { integerTotal, sumOf } from "../collection/sum.ts";
import { array, plainElements } from "./storage.ts";

const toRArray = (elements: Value[]): RArray => new RArray(elements);

primitives.method("plain_sort", [param.array], (_core, self) => {
  const elements = plainlySorted(self.elements);
  return elements && new RArray(elements);
});

/** Up to this many elements, sorting them all is quicker than selecting some. */
const FEW = 32;

function best({ elements }: RArray, direction: Direction, count: number | null, block: RProc | null): Outcome {
  if (count === null) return extreme(elements, direction, block);
  const few = block === null ? extremeFixnums(elements, count, direction) : undefined;
  if (few !== undefined) return new RArray(few);
  // Equal Integers cannot be told apart, so it does not matter which are chosen.
  if (block === null && count >= 0 && elements.length <= FEW && elements.every(isInteger)) {
    const sorted = plainlySorted(elements)!;
    return new RArray((direction > 0 ? sorted.reverse() : sorted).slice(0, count));
  }
  return andThen(extremes(elements, elements, count, direction, block), toRArray);
}

const COUNT_AND_BLOCK = [param.optional(param.nullable(param.long)), param.block] as const;

array.method("min", COUNT_AND_BLOCK, (self, count = null, block) => best(self, -1, count, block));
array.method("max", COUNT_AND_BLOCK, (self, count = null, block) => best(self, 1, count, block));

array.method("minmax", [param.block], (self, block) =>
  andThen(extreme(self.elements, -1, block), (least) =>
    andThen(extreme(self.elements, 1, block), (greatest) => new RArray([least, greatest])),
  ),
);

primitives.method("array_sum", [param.array, param.value], (_core, self, initial) => sumOf(self.elements, initial));

/** What `inject(:+)` gives for an Array of Integers that has the builtin `each`, and otherwise nil. */
primitives.method("integer_total", [param.value], (_core, self) => {
  const elements = plainElements(self);
  return elements?.length ? (integerTotal(elements) ?? null) : null;
});
