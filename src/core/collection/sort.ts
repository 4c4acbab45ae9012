import { RArray } from "../../object/array.ts";
import { RFloat } from "../../object/float.ts";
import { filledList } from "../../object/lists.ts";
import type { Value } from "../../object/value.ts";
import { arrayOrdering, quickCompare, quickCompareLists } from "./compare.ts";
import { sortByNumbers, sortIntegers } from "./number-sort.ts";
import { ranksOf, sortableTexts } from "./text-order.ts";

// The sorts that run no Ruby. Ruby promises no order among equal elements, but programs print the one they get. So these
// use the algorithms that CRuby does on Linux: a merge sort, and a quicksort for `sort_by` with numbers as keys.

/** Below this length, copying into a typed array costs more than its sort saves. */
const TYPED_SORT_LENGTH = 24;
const INSERTION_SORT_LENGTH = 5;

/** A sorted copy of `values`, or null if comparing them runs Ruby. */
export function plainlySorted(values: readonly Value[]): Value[] | null {
  if (areFixnums(values)) return sortIntegers(values.slice());
  const floats = floatValues(values);
  if (floats === null) return stablySorted(values, values);
  const copy = values.slice();
  if (floats.length < TYPED_SORT_LENGTH) {
    sortByNumbers(floats, copy);
  } else {
    const typed = new Float64Array(floats).sort();
    for (let index = 0; index < typed.length; index++) copy[index] = new RFloat(typed[index]);
  }
  return copy;
}

/** `values` in the order of their `keys`, as `sort_by` gives them, or null again. It may reorder both. */
export function plainlySortedBy(values: Value[], keys: Value[]): Value[] | null {
  const numbers = areFixnums(keys) ? keys : floatValues(keys);
  if (numbers === null) return stablySorted(values, keys);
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

/** Compares keys by their positions. */
class Comparison {
  /** False once two keys have had no order without a call. */
  isSettled: boolean = true;
  private readonly keys: readonly Value[];
  private readonly texts: readonly string[] | null;
  private readonly ranks: readonly number[] | null;
  private readonly areLists: boolean;

  constructor(keys: readonly Value[]) {
    this.keys = keys;
    this.texts = sortableTexts(keys);
    this.ranks = this.texts && ranksOf(this.texts);
    this.areLists = keys.every((key) => key instanceof RArray && arrayOrdering(key.shape));
  }

  isBefore(one: number, other: number): boolean {
    const { texts, ranks } = this;
    if (ranks !== null) return ranks[one] === ranks[other] ? texts![one] < texts![other] : ranks[one] < ranks[other];
    const left = this.keys[other];
    const right = this.keys[one];
    const order = this.areLists
      ? quickCompareLists((left as RArray).elements, (right as RArray).elements, 1)
      : quickCompare(left, right);
    this.isSettled &&= order !== undefined;
    return order === 1;
  }
}

/** Keeps the order of equal keys. Null if comparing some runs Ruby. */
export function stablySorted(values: readonly Value[], keys: readonly Value[]): Value[] | null {
  if (keys.length > 1 && quickCompare(keys[0], keys[1]) === undefined) return null;
  const comparison = new Comparison(keys);
  const order = filledList<number>(keys.length, 0);
  for (let index = 0; index < order.length; index++) order[index] = index;
  mergeSort(comparison, order, order.slice(), 0, order.length);
  if (!comparison.isSettled) return null;
  const result = values.slice();
  for (let index = 0; index < order.length; index++) result[index] = values[order[index]];
  return result;
}

/** `spare` starts with the same entries in that range as `order`. */
function mergeSort(comparison: Comparison, order: number[], spare: number[], start: number, end: number): void {
  if (end - start <= INSERTION_SORT_LENGTH) {
    for (let next = start + 1; next < end; next++) {
      const moving = order[next];
      let at = next;
      for (; at > start && comparison.isBefore(moving, order[at - 1]); at--) order[at] = order[at - 1];
      order[at] = moving;
    }
    return;
  }
  const middle = (start + end) >>> 1;
  mergeSort(comparison, spare, order, start, middle);
  mergeSort(comparison, spare, order, middle, end);
  for (let at = start, lower = start, upper = middle; at < end; at++) {
    const takesUpper = lower === middle || (upper < end && comparison.isBefore(spare[upper], spare[lower]));
    order[at] = takesUpper ? spare[upper++] : spare[lower++];
  }
}
