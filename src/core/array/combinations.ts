import { RArray } from "../../object/array.ts";
import { divide, multiply } from "../../object/integer.ts";
import { type Task, UNWIND } from "../../object/result.ts";
import type { Integer, Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { power } from "../integer/functions.ts";
import { array, checkLength, filled } from "./storage.ts";

/** A way of choosing `count` positions out of `length`. */
interface Choosing {
  /** Whether each position must be above the one before, at least as high, or anything. */
  readonly order: "rising" | "level" | "any";
  readonly repeats: boolean;
  size(length: number, count: number): Integer;
}

function product(count: number, step: (total: Integer, index: number) => Integer): Integer {
  let total: Integer = 1;
  for (let index = 0; index < count && total !== 0; index++) total = step(total, index);
  return total;
}

function binomial(length: number, count: number): Integer {
  if (count > length) return 0;
  return product(Math.min(count, length - count), (total, index) => divide(multiply(total, length - index), index + 1));
}

const CHOOSINGS: Record<string, Choosing> = {
  combination: { order: "rising", repeats: false, size: binomial },
  permutation: {
    order: "any",
    repeats: false,
    size: (length, count) => product(count, (total, index) => multiply(total, length - index)),
  },
  repeated_combination: {
    order: "level",
    repeats: true,
    size: (length, count) => (count === 0 ? 1 : binomial(length + count - 1, count)),
  },
  repeated_permutation: {
    order: "any",
    repeats: true,
    size: power,
  },
};

/** Yields every choice in lexicographic order of positions. */
function* eachChoice(self: RArray, { order, repeats }: Choosing, count: number, block: RProc): Task {
  const values = self.elements.slice();
  if (count < 0 || (count > values.length && (!repeats || values.length === 0))) return self;
  checkLength(count);
  const chosen: number[] = [];
  const taken = values.map(() => false);
  for (let candidate = 0; ;) {
    const end = order === "rising" ? values.length - (count - chosen.length) + 1 : values.length;
    while (candidate < end && taken[candidate]) candidate++;
    if (chosen.length < count && candidate < end) {
      chosen.push(candidate);
      taken[candidate] = !repeats;
      if (order === "any") candidate = 0;
      continue;
    }
    if (chosen.length === count) {
      const choice = filled(count, null);
      for (let index = 0; index < count; index++) choice[index] = values[chosen[index]];
      const result = yieldValue(block, new RArray(choice));
      if (result === UNWIND) yield result;
    }
    if (chosen.length === 0) return self;
    candidate = chosen.pop()!;
    taken[candidate++] = false;
  }
}

function choose(self: RArray, name: string, given: number | null | undefined, block: RProc | null): Value | Task {
  const choosing = CHOOSINGS[name];
  if (block !== null) return eachChoice(self, choosing, given ?? self.elements.length, block);
  return enumeratorFor(self, name, given === undefined ? [] : [given], () => {
    const count = given ?? self.elements.length;
    return count < 0 ? 0 : choosing.size(self.elements.length, count);
  });
}

for (const name of ["combination", "repeated_combination", "repeated_permutation"]) {
  array.method(name, [param.long, param.block], (self, count, block) => choose(self, name, count, block));
}

array.method("permutation", [param.optional(param.nullable(param.long)), param.block], (self, count, block) =>
  choose(self, "permutation", count, block),
);
