import { RArray } from "../../object/array.ts";
import { argumentError, runtimeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { filledList } from "../../object/lists.ts";
import type { Task } from "../../object/result.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import * as param from "../../vm/parameters.ts";
import { randomIndex, twisterOf } from "../random/generator.ts";
import { drawInteger } from "../random/twister.ts";
import { array, elementAt, modify } from "./storage.ts";

// These draw the same numbers in the same order as CRuby, so that a seeded program prints the same.

const RANDOM = symbol("random");

function generatorIn(keywords: RHash | undefined): Value | undefined {
  if (keywords === undefined) return undefined;
  return keywords.size === 1 && keywords.keyAt(0) === RANDOM
    ? keywords.valueAt(0)
    : takeKeywords(keywords, ["random"])[0];
}

function swap(elements: Value[], one: number, other: number): void {
  const displaced = elements[one];
  elements[one] = elements[other];
  elements[other] = displaced;
}

function shuffle(self: RArray, keywords: RHash | undefined): RArray | Task {
  const generator = generatorIn(keywords);
  const elements = modify(self);
  const twister = twisterOf(generator);
  if (twister === undefined) return shuffleBy(self, generator);
  for (let last = elements.length - 1; last > 0; last--) swap(elements, last, drawInteger(twister, last) as number);
  return self;
}

function* shuffleBy(self: RArray, generator: Value | undefined): Task {
  const { elements } = self;
  const { length } = elements;
  for (let last = length - 1; last > 0; last--) {
    const other = yield* randomIndex(generator, last + 1);
    if (elements.length !== length) throw runtimeError("modified during shuffle");
    swap(elements, last, other);
  }
  return self;
}

array.method("shuffle!", [param.keywords], shuffle);
array.method("shuffle", [param.keywords], (self, keywords) => shuffle(new RArray(self.elements.slice()), keywords));

/** Up to this many, a draw counts among the positions not yet chosen. Beyond it, draws are steps of a shuffle. */
const FEW = 10;

array.method("sample", [param.optional(param.long), param.keywords], (self, count, keywords) => {
  const generator = generatorIn(keywords);
  const twister = twisterOf(generator);
  if (count !== undefined && count < 0) throw argumentError("negative sample number");
  if (twister === undefined) return sampleBy(self, count, generator);
  const { length } = self.elements;
  if (count === undefined) return elementAt(self, length <= 1 ? 0 : (drawInteger(twister, length - 1) as number));
  const draws = filledList<number>(Math.min(count, length), 0);
  for (let index = 0; index < draws.length; index++) draws[index] = drawInteger(twister, length - index - 1) as number;
  return drawnElements(self, draws);
});

function* sampleBy(self: RArray, count: number | undefined, generator: Value | undefined): Task {
  const { length } = self.elements;
  if (count === undefined) return elementAt(self, yield* randomIndex(generator, length));
  const draws: number[] = [];
  for (let left = length; draws.length < count && left > 0; left--) draws.push(yield* randomIndex(generator, left));
  return drawnElements(self, draws);
}

function drawnElements(self: RArray, draws: number[]): RArray {
  const positions = draws.length <= FEW ? skippingChosen(draws) : partlyShuffled(draws);
  const chosen = filledList<Value>(positions.length, null);
  for (let index = 0; index < chosen.length; index++) chosen[index] = elementAt(self, positions[index]);
  return new RArray(chosen);
}

/** Turns the draws into positions, in place. */
function skippingChosen(draws: number[]): number[] {
  const ascending = draws.slice();
  for (let count = 0; count < draws.length; count++) {
    let below = 0;
    while (below < count && ascending[below] <= draws[count] + below) below++;
    for (let at = count; at > below; at--) ascending[at] = ascending[at - 1];
    ascending[below] = draws[count] += below;
  }
  return draws;
}

function partlyShuffled(draws: readonly number[]): number[] {
  const moved = new Map<number, number>();
  return draws.map((draw, index) => {
    const chosen = moved.get(index + draw) ?? index + draw;
    moved.set(index + draw, moved.get(index) ?? index);
    return chosen;
  });
}
