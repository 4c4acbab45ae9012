import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { toArray } from "../../vm/conversion.ts";
import { quickEql, quickSlot, slotWithCode, slowSlot } from "../../vm/hash-keys.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { array, assign, modify } from "./storage.ts";

/** CRuby compares the elements of Arrays this short by `eql?` alone, and never asks for their `hash`. */
const SHORT = 16;
const FEW = 6;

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
    return this.skipsHash(value) ? slotWithCode(this.table, value, 0) : slowSlot(this.table, value);
  }

  /** Appends to `added` each of `values` that is new, or whose key by the block is. */
  *add(values: readonly Value[], added: Value[] = [], block: RProc | null = null): Task<Value[]> {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const key = block === null ? value : yield yieldValue(block, value);
      const slot = this.quickSlot(key) ?? (yield* this.slowSlot(key));
      if (slot >= 0) continue;
      this.table.append(key, null, -1 - slot);
      added.push(value);
    }
    return added;
  }

  /** Those of `values` that are members, each only once, or all that are not. */
  *filter(values: readonly Value[], keepsMembers: boolean): Task<Value[]> {
    const kept: Value[] = [];
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const slot = this.quickSlot(value) ?? (yield* this.slowSlot(value));
      if (slot >= 0 === keepsMembers) kept.push(value);
      if (slot >= 0 && keepsMembers) this.table.deleteAt(slot);
    }
    return kept;
  }

  private skipsHash(value: Value): boolean {
    return this.isShort && value instanceof RBasic && !(value instanceof RString);
  }
}

function* filterBy(self: RArray, others: Value[], keepsMembers: boolean): Task {
  let kept = self.elements.slice();
  for (const other of others) {
    const { elements } = yield* toArray(other);
    const members = new Members((keepsMembers ? Math.max(kept.length, elements.length) : elements.length) <= SHORT);
    yield* members.add(elements);
    kept = yield* members.filter(kept, keepsMembers);
  }
  return new RArray(kept);
}

function* union(self: RArray, others: Value[]): Task {
  const lists = [self.elements];
  for (const other of others) lists.push((yield* toArray(other)).elements);
  const members = new Members(lists.reduce((total, list) => total + list.length, 0) <= SHORT);
  const united: Value[] = [];
  for (const list of lists) yield* members.add(list, united);
  return new RArray(united);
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

array.method(
  "-",
  [param.array],
  (self, other) =>
    (other.elements.length <= FEW ? withoutFew(self.elements, other.elements) : undefined) ??
    filterBy(self, [other], false),
);
array.method("&", [param.value], (self, other) => filterBy(self, [other], true));
array.method("|", [param.value], (self, other) => union(self, [other]));
array.method("difference", [param.rest], (self, others) => filterBy(self, others, false));
array.method("intersection", [param.rest], (self, others) => filterBy(self, others, true));
array.method("union", [param.rest], union);

array.method("intersect?", [param.value], function* (self, other) {
  return ((yield* filterBy(self, [other], true)) as RArray).elements.length > 0;
});

function* unique({ elements }: RArray, block: RProc | null): Task<Value[]> {
  return elements.length <= 1 ? elements.slice() : yield* new Members(false).add(elements, [], block);
}

array.method("uniq", [param.block], function* (self, block) {
  return new RArray(yield* unique(self, block));
});

array.method("uniq!", [param.block], function* (self, block) {
  modify(self);
  const kept = yield* unique(self, block);
  if (kept.length === self.elements.length) return null;
  assign(modify(self), kept);
  return self;
});
