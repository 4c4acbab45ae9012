import { RFloat } from "../../object/float.ts";
import { filledList } from "../../object/lists.ts";
import { type Result, type Task, UNWIND } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import type { RProc } from "../../vm/proc.ts";
import { orderOf } from "../comparable/compare.ts";
import { callComparison } from "./compare.ts";
import { sortByNumbers, sortIntegers } from "./number-sort.ts";
import { sortTexts, sortableTexts } from "./text-sort.ts";

// Ruby promises no order among equal elements, but programs print the one they get. So these use the algorithms that
// CRuby does on Linux: a top-down merge sort, and a quicksort for `sort_by` with numbers as keys.

/** Below this length, copying into a typed array costs more than its sort saves. */
const TYPED_SORT_LENGTH = 24;

/** A sorted copy of `values`, by the block or by `<=>`. */
export function sorted(values: readonly Value[], block: RProc | null): Value[] | Task<Value[]> {
  if (block === null && areFixnums(values)) return sortIntegers(values.slice());
  const copy = values.slice();
  const floats = block === null ? floatValues(values) : null;
  if (floats === null) return sortedByKeys(copy, copy, block);
  if (floats.length < TYPED_SORT_LENGTH) {
    sortByNumbers(floats, copy);
  } else {
    const typed = new Float64Array(floats).sort();
    for (let index = 0; index < typed.length; index++) copy[index] = new RFloat(typed[index]);
  }
  return copy;
}

/** `values` in the order of their `keys`, as `sort_by` gives them. It may reorder both. */
export function sortedBy(values: Value[], keys: Value[]): Value[] | Task<Value[]> {
  const numbers = areFixnums(keys) ? keys : floatValues(keys);
  if (numbers === null) return sortedByKeys(values, keys, null);
  sortByNumbers(numbers, values);
  return values;
}

function areFixnums(values: readonly Value[]): values is number[] {
  for (let index = 0; index < values.length; index++) if (typeof values[index] !== "number") return false;
  return true;
}

/** Null unless they are all Floats that can be ordered. */
function floatValues(values: readonly Value[]): number[] | null {
  const numbers: number[] = [];
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (!(value instanceof RFloat) || Number.isNaN(value.value)) return null;
    numbers.push(value.value);
  }
  return numbers;
}

function positions(count: number): number[] {
  const order = filledList<number>(count, 0);
  for (let index = 0; index < count; index++) order[index] = index;
  return order;
}

function arranged(values: readonly Value[], order: readonly number[]): Value[] {
  const result = values.slice();
  for (let index = 0; index < order.length; index++) result[index] = values[order[index]];
  return result;
}

/** Where a merge sort has got to, so that it can stop for a comparison that only Ruby can make. */
class MergeSort {
  /** Positions in `keys`, which end up sorted. */
  readonly order: number[];
  /** The keys that `advance` last stopped at. */
  left: Value = null;
  right: Value = null;
  private readonly keys: readonly Value[];
  private readonly block: RProc | null;
  private readonly spare: number[];
  /** The start and end of each range still to do. A range whose halves are sorted has its end negated. */
  private readonly pending: number[];
  private lower: number = 0;
  private middle: number = 0;
  private upper: number = 0;
  private end: number = 0;

  constructor(keys: readonly Value[], block: RProc | null) {
    this.order = positions(keys.length);
    this.keys = keys;
    this.block = block;
    this.spare = this.order.slice();
    this.pending = [0, keys.length];
  }

  /**
   * Goes on until it is done, when it gives undefined, or until a comparison gives something other than a small
   * Integer. Then it gives that Result, and must be called again with its sign.
   */
  advance(sign?: number): Result | undefined {
    const { keys, order, spare, block } = this;
    do {
      let { lower, upper } = this;
      const { middle, end } = this;
      // The lower half is in `spare`, and the merged entries go just below what is left of both halves.
      while (lower < middle && upper < end) {
        if (sign === undefined) {
          const left = keys[spare[lower]];
          const right = keys[order[upper]];
          const result = callComparison(left, right, block);
          if (typeof result !== "number") return this.pause(lower, upper, left, right, result);
          sign = result;
        }
        const target = lower + upper - middle;
        order[target] = sign <= 0 ? spare[lower++] : order[upper++];
        sign = undefined;
      }
      for (; lower < middle; lower++) order[lower + upper - middle] = spare[lower];
    } while (this.startMerge());
    return undefined;
  }

  private pause(lower: number, upper: number, left: Value, right: Value, result: Result): Result {
    this.lower = lower;
    this.upper = upper;
    this.left = left;
    this.right = right;
    return result;
  }

  private startMerge(): boolean {
    const pending = this.pending;
    while (pending.length > 0) {
      const marked = pending.pop()!;
      const start = pending.pop()!;
      const end = Math.abs(marked);
      const middle = start + ((end - start) >> 1);
      if (marked < 0 || end - start === 2) {
        for (let index = start; index < middle; index++) this.spare[index] = this.order[index];
        this.lower = start;
        this.middle = this.upper = middle;
        this.end = end;
        return true;
      }
      if (end - start > 2) pending.push(start, -end, middle, end, start, middle);
    }
    return false;
  }
}

export function sortedByKeys(
  values: readonly Value[],
  keys: readonly Value[],
  block: RProc | null,
): Value[] | Task<Value[]> {
  const texts = block === null ? sortableTexts(keys) : null;
  return texts === null
    ? sortedByCalls(values, keys, block)
    : arranged(values, sortTexts(texts, positions(texts.length)));
}

function* sortedByCalls(values: readonly Value[], keys: readonly Value[], block: RProc | null): Task<Value[]> {
  const sort = new MergeSort(keys, block);
  for (let result = sort.advance(); result !== undefined;) {
    const order = result === UNWIND ? yield result : result;
    result = sort.advance(typeof order === "number" ? order : yield* orderOf(order, sort.left, sort.right));
  }
  return arranged(values, sort.order);
}
