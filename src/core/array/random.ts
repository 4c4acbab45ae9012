import { RArray } from "../../object/array.ts";
import { argumentError, runtimeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import * as param from "../../vm/parameters.ts";
import { randomIndex, twisterOf } from "../random/generator.ts";
import { drawInteger } from "../random/twister.ts";
import { array, elementAt, modify, splice } from "./storage.ts";

// These draw the same numbers in the same order as CRuby, so that a seeded program prints the same.

function generatorIn(keywords: RHash | undefined): Value | undefined {
  return keywords && takeKeywords(keywords, ["random"])[0];
}

function* shuffle(self: RArray, keywords: RHash | undefined): Task {
  const generator = generatorIn(keywords);
  const elements = modify(self);
  const length = elements.length;
  const twister = twisterOf(generator);
  for (let last = length - 1; last > 0; last--) {
    const other = twister ? (drawInteger(twister, last) as number) : yield* randomIndex(generator, last + 1);
    if (elements.length !== length) throw runtimeError("modified during shuffle");
    const displaced = elements[last];
    elements[last] = elements[other];
    elements[other] = displaced;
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
  if (count !== undefined || twister === undefined) return sample(self, count, generator);
  const { length } = self.elements;
  return elementAt(self, length <= 1 ? 0 : (drawInteger(twister, length - 1) as number));
});

function* sample(self: RArray, count: number | undefined, generator: Value | undefined): Task {
  const length = self.elements.length;
  if (count === undefined) return elementAt(self, yield* randomIndex(generator, length));
  if (count < 0) throw argumentError("negative sample number");
  const draws: number[] = [];
  const twister = twisterOf(generator);
  for (let left = length; draws.length < count && left > 0; left--) {
    draws.push(twister && left > 1 ? (drawInteger(twister, left - 1) as number) : yield* randomIndex(generator, left));
  }
  const positions = draws.length <= FEW ? skippingChosen(draws) : partlyShuffled(draws);
  return new RArray(positions.map((position) => elementAt(self, position)));
}

function skippingChosen(draws: readonly number[]): number[] {
  const ascending: number[] = [];
  return draws.map((draw) => {
    let below = 0;
    while (below < ascending.length && ascending[below] <= draw + below) below++;
    splice(ascending, below, 0, [draw + below]);
    return draw + below;
  });
}

function partlyShuffled(draws: readonly number[]): number[] {
  const moved = new Map<number, number>();
  return draws.map((draw, index) => {
    const chosen = moved.get(index + draw) ?? index + draw;
    moved.set(index + draw, moved.get(index) ?? index);
    return chosen;
  });
}
