import { RBasic } from "../../object/basic.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { primitives } from "../../vm/library.ts";
import { LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";

/**
 * A top-down merge sort that stops at each comparison, and compares the pairs that CRuby does. The prelude's loop
 * around it is tiny, which matters because that is compiled again for every block.
 */
class MergeSort extends RBasic {
  private readonly items: Value[];
  /** Holds the lower run while it is merged. */
  private readonly spare: Value[];
  /** The start and end of each range that is yet to be merged. The end is negated once its halves are sorted. */
  private readonly pending: number[];
  private lower: number = 0;
  private middle: number = 0;
  private upper: number = 0;
  private end: number = 0;

  /** There are at least two items. */
  constructor(items: Value[]) {
    super(classes.BasicObject.rootShape());
    this.items = items;
    this.spare = items.slice();
    this.pending = [0, items.length];
    this.startMerge();
  }

  get left(): Value {
    return this.spare[this.lower];
  }

  get right(): Value {
    return this.items[this.upper];
  }

  /** Takes the order of `left` and `right`. False once there is nothing more to compare. */
  advance(order: number): boolean {
    const { items } = this;
    const at = this.lower + this.upper - this.middle;
    items[at] = order > 0 ? items[this.upper++] : this.spare[this.lower++];
    return (this.lower < this.middle && this.upper < this.end) || this.finishMerge(at + 1);
  }

  private finishMerge(at: number): boolean {
    const { items, spare, middle } = this;
    for (let { lower } = this; lower < middle; lower++) items[at++] = spare[lower];
    return this.startMerge();
  }

  private startMerge(): boolean {
    const { items, spare, pending } = this;
    while (pending.length > 0) {
      const marked = pending.pop()!;
      const start = pending.pop()!;
      const end = Math.abs(marked);
      const middle = (start + end) >> 1;
      if (marked > start + 2) {
        pending.push(start, 0 - end, middle, end, start, middle);
      } else if (end - start > 1) {
        for (let at = start; at < middle; at++) spare[at] = items[at];
        this.lower = start;
        this.middle = this.upper = middle;
        this.end = end;
        return true;
      }
    }
    return false;
  }
}

primitives.method("merge_sort", [param.array], (_core, { elements }) => new MergeSort(elements));
primitives.method("merge_left", [param.value], (_core, sort) => (sort as MergeSort).left, LEAF);
primitives.method("merge_right", [param.value], (_core, sort) => (sort as MergeSort).right, LEAF);

primitives.method(
  "merge_on",
  [param.value, param.value],
  (_core, sort, order) => (sort as MergeSort).advance(order as number),
  LEAF,
);
