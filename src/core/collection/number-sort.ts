import { filledList } from "../../object/lists.ts";
import type { Value } from "../../object/value.ts";

/** Below this length, counting digits costs more than comparing. */
const RADIX_SORT_LENGTH = 64;
const MAX_DIGIT_BITS = 11;

/** It may reorder `numbers`, and may give that same array. */
export function sortIntegers(numbers: number[]): number[] {
  if (numbers.length >= RADIX_SORT_LENGTH) {
    let least = numbers[0];
    let greatest = least;
    for (let index = 1; index < numbers.length; index++) {
      if (numbers[index] < least) least = numbers[index];
      else if (numbers[index] > greatest) greatest = numbers[index];
    }
    if (greatest - least < 2 ** 32) return radixSort(numbers, least, 32 - Math.clz32(greatest - least));
  }
  sortByNumbers(numbers, numbers.slice());
  return numbers;
}

/** Each number is `least` plus something of at most that many bits. */
function radixSort(numbers: number[], least: number, bits: number): number[] {
  const { length } = numbers;
  const passes = Math.ceil(bits / Math.min(32 - Math.clz32(length), MAX_DIGIT_BITS));
  const width = Math.ceil(bits / passes);
  const mask = (1 << width) - 1;
  let source = numbers;
  let target = numbers.slice();
  for (let shift = 0; shift < bits; shift += width) {
    const starts = filledList<number>(mask + 2, 0);
    for (let index = 0; index < length; index++) starts[(((source[index] - least) >>> shift) & mask) + 1]++;
    for (let digit = 1; digit <= mask; digit++) starts[digit] += starts[digit - 1];
    for (let index = 0; index < length; index++)
      target[starts[((source[index] - least) >>> shift) & mask]++] = source[index];
    [source, target] = [target, source];
  }
  return source;
}

/** Sorts both in place, leaving equal keys in the order that CRuby's `sort_by` does. No key is NaN. */
export function sortByNumbers(keys: number[], values: Value[]): void {
  let sorted = 1;
  while (sorted < keys.length && keys[sorted - 1] <= keys[sorted]) sorted++;
  if (sorted < keys.length) quicksort(keys, values, 0, keys.length, 2 * (31 - Math.clz32(keys.length)));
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
