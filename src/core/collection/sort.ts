import { RFloat } from "../../object/float.ts";
import { type Result, type Task, UNWIND } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send, yieldPair } from "../../vm/call.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import type { RProc } from "../../vm/proc.ts";
import { orderOf } from "../comparable/compare.ts";
import { quickCompare } from "./compare.ts";

// Ruby promises no order among equal elements, but programs print the one they get. So these use the algorithms that
// CRuby does on Linux: a top-down merge sort, and a quicksort for `sort_by` with numbers as keys.

/** Below this length, copying into a typed array costs more than its sort saves. */
const TYPED_SORT_LENGTH = 24;

/** A sorted copy of `values`, by the block or by `<=>`. */
export function sorted(values: readonly Value[], block: RProc | null): Value[] | Task<Value[]> {
  if (block === null && values.every((value) => typeof value === "number")) return sortedNumbers(values);
  const floats = block === null && values.length >= TYPED_SORT_LENGTH ? uniformNumbers(values) : null;
  if (floats !== null) return sortedNumbers(floats).map((value) => new RFloat(value));
  const copy = values.slice();
  return sortedByKeys(copy, copy, block);
}

function sortedNumbers(values: readonly number[]): number[] {
  const result = values.slice();
  if (values.length < TYPED_SORT_LENGTH) {
    insertionSort(result, values.slice(), 0, values.length);
    return result;
  }
  const typed = values.every((value) => Object.is(value | 0, value))
    ? new Int32Array(values)
    : new Float64Array(values);
  typed.sort();
  for (let index = 0; index < typed.length; index++) result[index] = typed[index];
  return result;
}

/** `values` in the order of their `keys`, as `sort_by` gives them. */
export function sortedBy(values: readonly Value[], keys: readonly Value[]): Value[] | Task<Value[]> {
  const numbers = uniformNumbers(keys);
  const result = values.slice();
  if (numbers === null) return sortedByKeys(result, keys, null);
  if (numbers.every((key, index) => index === 0 || numbers[index - 1] <= key)) return result;
  const depthLimit = 2 * (31 - Math.clz32(numbers.length));
  quicksort(numbers, result, 0, numbers.length, depthLimit);
  return result;
}

function uniformNumbers(keys: readonly Value[]): number[] | null {
  if (keys.every((key) => typeof key === "number")) return keys.slice();
  return keys.every((key) => key instanceof RFloat && !Number.isNaN(key.value))
    ? keys.map((key) => (key as RFloat).value)
    : null;
}

function quicksort(keys: number[], values: Value[], start: number, end: number, depthLeft: number): void {
  if (end - start <= 16) return insertionSort(keys, values, start, end);
  if (depthLeft === 0) return librarySort(keys, values, start, end);
  const first = keys[start];
  const middle = keys[start + ((end - start) >> 1)];
  const pivot = Math.max(Math.min(first, middle), Math.min(Math.max(first, middle), keys[end - 1]));
  let low = start;
  let high = end - 1;
  while (low <= high) {
    while (keys[low] < pivot) low++;
    while (pivot < keys[high]) high--;
    if (low > high) break;
    const key = keys[low];
    const value = values[low];
    keys[low] = keys[high];
    values[low++] = values[high];
    keys[high] = key;
    values[high--] = value;
  }
  quicksort(keys, values, high + 1, end, depthLeft - 1);
  quicksort(keys, values, start, low, depthLeft - 1);
}

function insertionSort(keys: number[], values: Value[], start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    const key = keys[next];
    const value = values[next];
    let at = next;
    for (; at > start && key < keys[at - 1]; at--) {
      keys[at] = keys[at - 1];
      values[at] = values[at - 1];
    }
    keys[at] = key;
    values[at] = value;
  }
}

function librarySort(keys: number[], values: Value[], start: number, end: number): void {
  const entries = keys.slice(start, end).map((key, index) => ({ key, value: values[start + index] }));
  entries.sort((left, right) => left.key - right.key || 0);
  entries.forEach(({ key, value }, index) => {
    keys[start + index] = key;
    values[start + index] = value;
  });
}

function sortableTexts(keys: readonly Value[]): string[] | null {
  const [first] = keys;
  if (!(first instanceof RString) || !hasBuiltin(first, "<=>")) return null;
  const isAlike = (key: Value): key is RString =>
    key instanceof RString && key.klass === first.klass && key.isComparable(first);
  return keys.every(isAlike) ? keys.map((key) => key.bytes) : null;
}

/** Where a merge sort has got to, so that it can stop for a comparison that only Ruby can make. */
class MergeSort {
  /** Positions in `keys`, which end up sorted. */
  readonly order: number[] = [];
  /** The keys that `advance` last stopped at. */
  left: Value = null;
  right: Value = null;
  private readonly keys: readonly Value[];
  private readonly block: RProc | null;
  /** The keys as JavaScript strings, if they all sort as those do. */
  private readonly texts: readonly string[] | null;
  private readonly spare: number[];
  /** The start and end of each range still to do. A range whose halves are sorted has its end negated. */
  private readonly pending: number[];
  private lower: number = 0;
  private middle: number = 0;
  private upper: number = 0;
  private end: number = 0;

  constructor(keys: readonly Value[], block: RProc | null) {
    for (let index = 0; index < keys.length; index++) this.order.push(index);
    this.keys = keys;
    this.block = block;
    this.texts = block === null ? sortableTexts(keys) : null;
    this.spare = this.order.slice();
    this.pending = [0, keys.length];
  }

  /**
   * Goes on until it is done, when it gives undefined, or until a comparison gives something other than a small
   * Integer. Then it gives that Result, and must be called again with its sign.
   */
  advance(sign?: number): Result | undefined {
    const { keys, texts, order, spare, block } = this;
    do {
      let { lower, upper } = this;
      const { middle, end } = this;
      // The lower half is in `spare`, and the merged entries go just below what is left of both halves.
      while (lower < middle && upper < end) {
        if (texts !== null) {
          sign = texts[spare[lower]] <= texts[order[upper]] ? -1 : 1;
        } else if (sign === undefined) {
          const left = keys[spare[lower]];
          const right = keys[order[upper]];
          const result =
            block === null ? (quickCompare(left, right) ?? send(left, "<=>", right)) : yieldPair(block, left, right);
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

export function* sortedByKeys(values: readonly Value[], keys: readonly Value[], block: RProc | null): Task<Value[]> {
  const sort = new MergeSort(keys, block);
  for (let result = sort.advance(); result !== undefined;) {
    const order = result === UNWIND ? yield result : result;
    result = sort.advance(yield* orderOf(order, sort.left, sort.right));
  }
  const result: Value[] = [];
  for (const position of sort.order) result.push(values[position]);
  return result;
}
