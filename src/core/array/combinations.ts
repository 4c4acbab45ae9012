import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { divide, multiply } from "../../object/integer.ts";
import { nilList } from "../../object/lists.ts";
import type { Integer, Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { power } from "../integer/functions.ts";
import { filled } from "./storage.ts";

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

/** Every choice in turn, in lexicographic order of positions. */
class Choices extends RBasic {
  private readonly values: readonly Value[];
  private readonly choosing: Choosing;
  /** The positions, of which the first `depth` are chosen. It is null once there are no more. */
  private chosen: number[] | null;
  private readonly taken: number[];
  private depth: number = 0;
  private candidate: number = 0;

  constructor(values: readonly Value[], choosing: Choosing, count: number) {
    super(classes.BasicObject.rootShape());
    const hasNone = count < 0 || (count > values.length && (!choosing.repeats || values.length === 0));
    this.values = values;
    this.choosing = choosing;
    this.chosen = hasNone ? null : (filled(count, 0) as number[]);
    this.taken = filled(values.length, 0) as number[];
  }

  next(): RArray | null {
    const { values, chosen, taken } = this;
    if (chosen === null) return null;
    const { order, repeats } = this.choosing;
    let { depth, candidate } = this;
    let choice: Value[] | null = null;
    while (choice === null) {
      const end = order === "rising" ? values.length - (chosen.length - depth) + 1 : values.length;
      if (depth === chosen.length) {
        choice = nilList(depth);
        for (let index = 0; index < depth; index++) choice[index] = values[chosen[index]];
      } else {
        while (candidate < end && taken[candidate] !== 0) candidate++;
        if (candidate < end) {
          chosen[depth++] = candidate;
          if (!repeats) taken[candidate] = 1;
          if (order === "any") candidate = 0;
          continue;
        }
      }
      if (depth === 0) {
        this.chosen = null;
        break;
      }
      candidate = chosen[--depth];
      taken[candidate++] = 0;
    }
    this.depth = depth;
    this.candidate = candidate;
    return choice && new RArray(choice);
  }
}

/** The method's name, and its count. Nil means all. */
const CHOOSING = [param.array, param.name, param.nullable(param.long)] as const;

primitives.method(
  "choices",
  CHOOSING,
  (_core, { elements }, name, count) => new Choices(elements.slice(), CHOOSINGS[name], count ?? elements.length),
);

primitives.method("next_choice", [param.value], (_core, choices) => (choices as Choices).next());

primitives.method("choice_count", CHOOSING, (_core, { elements: { length } }, name, count) =>
  count !== null && count < 0 ? 0 : CHOOSINGS[name].size(length, count ?? length),
);
