import { RArray } from "../../object/array.ts";
import { CallFlag } from "../../bytecode/instruction.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { filledList } from "../../object/lists.ts";
import { type Task, UNWIND } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import type { RProc } from "../../vm/proc.ts";
import { callerFrame } from "../../vm/stack.ts";
import { orderOf } from "../comparable/compare.ts";
import { compare, quickCompare, callComparison, stringOrdering } from "./compare.ts";
import { stablySorted } from "./sort.ts";

/** -1 seeks the least and 1 the greatest. */
export type Direction = -1 | 1;

/** The first least or greatest element, or nil. */
export function extreme(values: readonly Value[], direction: Direction, block: RProc | null): Value | Task {
  if (values.length <= 1) return values[0] ?? null;
  if (block !== null) return extremeFrom(values, 1, values[0], direction, block);
  const first = values[0];
  let best: Value | undefined;
  if (typeof first === "number") best = extremeFixnum(values, first, direction);
  else if (first instanceof RFloat) best = extremeFloat(values, first, direction);
  else if (first instanceof RString) best = extremeString(values, first, direction);
  if (best !== undefined) return best;
  best = first;
  for (let index = 1; index < values.length; index++) {
    const order = quickCompare(values[index], best);
    if (order === undefined) return extremeFrom(values, index, best, direction, null);
    if (order === direction) best = values[index];
  }
  return best;
}

// Each of these gives undefined unless all the values are of its kind.

function extremeFixnum(values: readonly Value[], best: number, direction: Direction): number | undefined {
  for (let index = 1; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "number") return undefined;
    if (direction > 0 ? value > best : value < best) best = value;
  }
  return best;
}

function extremeFloat(values: readonly Value[], first: RFloat, direction: Direction): RFloat | undefined {
  let best = first.value * direction;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!(value instanceof RFloat) || Number.isNaN(value.value)) return undefined;
    if (value.value * direction > best) best = value.value * direction;
  }
  return new RFloat(best * direction);
}

function extremeString(values: readonly Value[], best: RString, direction: Direction): RString | undefined {
  const { shape } = best;
  if (!stringOrdering(shape)) return undefined;
  for (let index = 1; index < values.length; index++) {
    const value = values[index];
    if (!(value instanceof RString) || value.shape !== shape || !value.sharesEncoding(best)) return undefined;
    if (direction > 0 ? value.bytes > best.bytes : value.bytes < best.bytes) best = value;
  }
  return best;
}

/** Up to this many of the best are quicker to keep in order than to select. */
const MOST_KEPT_IN_ORDER = 16;

/** The `count` best of some safe Integers, which cannot be told apart if they are equal. Otherwise undefined. */
export function extremeFixnums(values: readonly Value[], count: number, direction: Direction): Value[] | undefined {
  if (count < 1 || count > MOST_KEPT_IN_ORDER || count > values.length) return undefined;
  const best = filledList<number>(count, 0);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (typeof value !== "number") return undefined;
    let at = Math.min(index, count);
    for (; at > 0 && (direction > 0 ? value > best[at - 1] : value < best[at - 1]); at--) {
      if (at < count) best[at] = best[at - 1];
    }
    if (at < count) best[at] = value;
  }
  return best;
}

function* extremeFrom(
  values: readonly Value[],
  start: number,
  best: Value,
  direction: Direction,
  block: RProc | null,
): Task {
  for (let index = start; index < values.length; index++) {
    const value = values[index];
    let order = block === null ? callComparison(best, value, null) : callComparison(value, best, block);
    if (order === UNWIND) order = yield order;
    if (typeof order !== "number")
      order = yield* block === null ? signForBest(order, value, best) : orderOf(order, value, best);
    if (order * direction * (block === null ? -1 : 1) > 0) best = value;
  }
  return best;
}

/** CRuby asks the best so far, except in `[a, b].max`, which is `opt_newarray_send`. */
function* signForBest(order: Value, value: Value, best: Value): Task<number> {
  const frame = order === null ? yield* callerFrame() : null;
  if ((frame?.place.site?.flags ?? 0) & CallFlag.ON_LITERAL) return -(yield* compare(value, best));
  return yield* orderOf(order, best, value);
}

/**
 * The `count` values with the least or greatest keys, best first. It keeps a buffer of candidates and thins it by
 * quickselect whenever it is four times too long, as CRuby does, which decides which of several equals are chosen.
 */
export function* extremes(
  values: readonly Value[],
  keys: readonly Value[],
  count: number,
  direction: Direction,
  block: RProc | null,
): Task<Value[]> {
  if (count < 0) throw argumentError(`negative size (${count})`);
  if (count === 0) return [];
  const kept: number[] = [];
  let limit: Value | undefined;
  for (let index = 0; index < keys.length; index++) {
    if (limit !== undefined) {
      const order =
        (block === null ? quickCompare(keys[index], limit) : undefined) ?? (yield* compare(keys[index], limit, block));
      if (order !== direction) continue;
    }
    if (kept.push(index) === 4 * count) limit = yield* keepBest(kept, keys, count, direction, block);
  }
  if (kept.length > count) yield* keepBest(kept, keys, count, direction, block);
  const pick = (list: readonly Value[]): Value[] => kept.map((index) => list[index] ?? null);
  const chosen = pick(values);
  const best =
    (block === null ? stablySorted(chosen, pick(keys)) : null) ??
    ((yield send(new RArray(chosen), "__sorted_by", new RArray(pick(keys)), block)) as RArray).elements;
  return direction > 0 ? best.reverse() : best;
}

/** Cuts `kept` down to its best `count`, and gives a key that nothing worse than is needed. */
function* keepBest(
  kept: number[],
  keys: readonly Value[],
  count: number,
  direction: Direction,
  block: RProc | null,
): Task {
  const swap = (one: number, other: number): void => {
    const displaced = kept[one];
    kept[one] = kept[other];
    kept[other] = displaced;
  };
  for (let left = 0, right = kept.length - 1; ;) {
    swap(left + ((right - left) >> 1), right);
    const pivot = keys[kept[right]] ?? null;
    let equals = 1;
    let better = left;
    for (let at = left; at <= right - equals;) {
      const key = keys[kept[at]] ?? null;
      const order = (block === null ? quickCompare(key, pivot) : undefined) ?? (yield* compare(key, pivot, block));
      if (order === 0) swap(at, right - equals++);
      else if (order === direction) swap(at++, better++);
      else at++;
    }
    for (let from = right, to = better; from > right - equals && from > to;) swap(to++, from--);
    if (count < better) right = better - 1;
    else if (count > better + equals) left = better + equals;
    else {
      while (kept.length > count) kept.pop();
      return pivot;
    }
  }
}
