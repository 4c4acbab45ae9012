import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import { type Task, UNWIND, type Outcome, settle } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { toArray } from "../../vm/conversion.ts";
import { quickEql, quickSlot, slowSlot } from "../../vm/hash-keys.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { andThen } from "../collection/outcome.ts";
import { array, modify, adopt, appendAll, concatenated } from "./storage.ts";

/** CRuby compares the elements of Arrays this short by `eql?` alone, and never asks for their `hash`. */
const SHORT = 16;
const FEW = 6;
/** A long Array may hold few distinct values, so a table starts with room for no more than this. */
export const MOST_RESERVED = 16_384;

/** A set of elements for one operation. */
class Members {
  private readonly table: RHash = new RHash();
  private readonly isShort: boolean;

  constructor(isShort: boolean) {
    this.isShort = isShort;
  }

  quickSlot(value: Value): Slot | undefined {
    return this.skipsHash(value) ? undefined : quickSlot(this.table, value);
  }

  slowSlot(value: Value): Task<Slot> {
    return this.skipsHash(value) ? slowSlot(this.table, value, 0) : slowSlot(this.table, value);
  }

  /** Appends to `added` each of `values` that is new. It is a Task only if comparing some runs Ruby. */
  add(values: readonly Value[], added: Value[] | null): null | Task<null> {
    this.table.reserve(Math.min(values.length, MOST_RESERVED));
    for (let index = 0; index < values.length; index++) {
      const slot = this.quickSlot(values[index]);
      if (slot === undefined) return this.addFrom(index, values, added, null);
      this.addAt(slot, values[index], values[index], added);
    }
    return null;
  }

  /** With a block, it is what that gives for each value that must be new. */
  *addFrom(start: number, values: readonly Value[], added: Value[] | null, block: RProc | null): Task<null> {
    for (let index = start; index < values.length; index++) {
      const value = values[index];
      let key = block === null ? value : yieldValue(block, value);
      if (key === UNWIND) key = yield key;
      this.addAt(this.quickSlot(key) ?? (yield* this.slowSlot(key)), key, value, added);
    }
    return null;
  }

  /** Those of `values` that are members, each only once, or all that are not. */
  filter(values: readonly Value[], keepsMembers: boolean): RArray | Task<RArray> {
    const kept: Value[] = [];
    for (let index = 0; index < values.length; index++) {
      const slot = this.quickSlot(values[index]);
      if (slot === undefined) return this.filterFrom(index, values, keepsMembers, kept);
      if (this.keeps(slot, keepsMembers)) kept.push(values[index]);
    }
    return new RArray(kept);
  }

  private *filterFrom(start: number, values: readonly Value[], keepsMembers: boolean, kept: Value[]): Task<RArray> {
    for (let index = start; index < values.length; index++) {
      const value = values[index];
      if (this.keeps(this.quickSlot(value) ?? (yield* this.slowSlot(value)), keepsMembers)) kept.push(value);
    }
    return new RArray(kept);
  }

  private addAt(slot: Slot, key: Value, value: Value, added: Value[] | null): void {
    if (slot >= 0) return;
    this.table.append(key, null, -1 - slot);
    added?.push(value);
  }

  /** An entry's value says whether it has been kept already. */
  private keeps(slot: Slot, keepsMembers: boolean): boolean {
    if (slot < 0 || !keepsMembers) return slot < 0 !== keepsMembers;
    const isFirst = this.table.valueAt(slot) === null;
    this.table.setValueAt(slot, true);
    return isFirst;
  }

  private skipsHash(value: Value): boolean {
    return this.isShort && value instanceof RBasic && !(value instanceof RString);
  }
}

/** Whether a list is short and has only safe Integers and Symbols, which are quicker to scan for than to hash. */
function isScannable(values: readonly Value[]): boolean {
  if (values.length > SHORT) return false;
  for (let index = 0; index < values.length; index++) {
    if (typeof values[index] !== "number" && !(values[index] instanceof RSymbol)) return false;
  }
  return true;
}

/** `value` is a safe Integer or a Symbol. */
function holds(values: readonly Value[], value: Value): boolean {
  if (typeof value !== "number") return values.includes(value);
  for (let index = 0; index < values.length; index++) {
    const other = values[index];
    if (typeof other === "number" && other === value) return true;
  }
  return false;
}

function filteredByScan(ours: readonly Value[], theirs: readonly Value[], keepsMembers: boolean): RArray {
  const kept: Value[] = [];
  for (let index = 0; index < ours.length; index++) {
    const value = ours[index];
    if (keepsMembers ? holds(theirs, value) && !holds(kept, value) : !holds(theirs, value)) kept.push(value);
  }
  return new RArray(kept);
}

function filtered({ elements: ours }: RArray, { elements }: RArray, keepsMembers: boolean): Outcome {
  if (elements.length <= SHORT && isScannable(ours)) return filteredByScan(ours, elements, keepsMembers);
  const few = keepsMembers || elements.length > FEW ? undefined : withoutFew(ours, elements);
  if (few !== undefined) return few;
  const members = new Members((keepsMembers ? Math.max(ours.length, elements.length) : elements.length) <= SHORT);
  return andThen(members.add(elements, null), () => members.filter(ours, keepsMembers));
}

function* filterByEach(self: RArray, others: Value[], keepsMembers: boolean): Task {
  let kept = new RArray(self.elements.slice());
  for (const other of others) kept = (yield* settle(filtered(kept, yield* toArray(other), keepsMembers))) as RArray;
  return kept;
}

function distinct(values: readonly Value[], isShort: boolean, block: RProc | null): Outcome {
  if (block === null && isScannable(values)) return filteredByScan(values, values, true);
  const members = new Members(isShort);
  const kept: Value[] = [];
  const adding = block === null ? members.add(values, kept) : members.addFrom(0, values, kept, block);
  return andThen(adding, () => new RArray(kept));
}

function union(all: readonly Value[]): Outcome {
  return distinct(all, all.length <= SHORT, null);
}

/** Subtracting a few elements needs no table. Undefined if comparing them runs Ruby. */
function withoutFew(elements: readonly Value[], removed: readonly Value[]): RArray | undefined {
  const kept: Value[] = [];
  for (const element of elements) {
    let verdict: boolean | undefined = false;
    for (let index = 0; verdict === false && index < removed.length; index++)
      verdict = quickEql(element, removed[index]);
    if (verdict === undefined) return undefined;
    if (!verdict) kept.push(element);
  }
  return new RArray(kept);
}

array.method("-", [param.array], (self, other) => filtered(self, other, false));
array.method("&", [param.array], (self, other) => filtered(self, other, true));
array.method("|", [param.array], (self, other) => union(concatenated(self.elements, other.elements)));
array.method("difference", [param.rest], (self, others) => filterByEach(self, others, false));
array.method("intersection", [param.rest], (self, others) => filterByEach(self, others, true));

array.method("union", [param.rest], function* (self, others) {
  const all = self.elements.slice();
  for (const other of others) appendAll(all, (yield* toArray(other)).elements);
  return yield* settle(union(all));
});

array.method("intersect?", [param.array], (self, other) =>
  andThen(filtered(self, other, true), (common) => (common as RArray).elements.length > 0),
);

function unique({ elements }: RArray, block: RProc | null): Outcome {
  return elements.length <= 1 ? new RArray(elements.slice()) : distinct(elements, false, block);
}

array.method("uniq", [param.block], unique);

array.method("uniq!", [param.block], function* (self, block) {
  modify(self);
  const { elements: kept } = (yield* settle(unique(self, block))) as RArray;
  return kept.length === self.elements.length ? null : adopt(self, kept);
});
