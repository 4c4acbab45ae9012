import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { runtimeError, frozenError } from "../../object/errors.ts";
import { inheritFlatly } from "../../object/flat.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import type { Outcome } from "../../object/result.ts";
import type { Shape } from "../../object/shape.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { quickSlot, slowSlot, storeAll, withSlowSlot } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import { LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { MOST_RESERVED } from "../array/sets.ts";
import { plainElements } from "../array/storage.ts";
import { guardInspect, inspectList } from "../collection/inspect.ts";
import { andThen } from "../collection/outcome.ts";
import { tableCode, tablesMatch } from "../hash/compare.ts";
import { hasKey } from "../hash/lookup.ts";

export class RSet {
  /** The elements are its keys, and every value is nil. Programs never see it. */
  readonly table: RHash;

  constructor(shape: Shape, table: RHash = new RHash()) {
    this.shape = shape;
    this.table = table;
  }
}
export interface RSet extends RBasic {}
inheritFlatly(RSet, RBasic);

const set = core.class<RSet>("Set", { includes: ["Enumerable"], allocate: (shape) => new RSet(shape) });
core.class("Set::CoreSet", { superclass: "Set" });

/** Gives the Set if `item` is new, and otherwise `present`. */
function add(self: RSet, item: Value, present: Value): Outcome {
  if (self.shape.frozen) throw frozenError(self);
  const slot = quickSlot(self.table, item);
  if (slot !== undefined) return addAt(self, slot, item, present);
  return withSlowSlot(self.table, item, null, (_, found) => addAt(self, found, item, present));
}

function addAt(self: RSet, slot: Slot, item: Value, present: Value): Value {
  if (slot >= 0) return present;
  if (self.table.isIterating) throw runtimeError("can't add a new item into set during iteration");
  self.table.put(slot, item, null);
  return self;
}

/** Gives the Set if `item` was there, and otherwise `absent`. */
function remove(self: RSet, item: Value, absent: Value): Outcome {
  if (self.shape.frozen) throw frozenError(self);
  const slot = quickSlot(self.table, item);
  if (slot !== undefined) return removeAt(self, slot, absent);
  return andThen(slowSlot(self.table, item), (found) => removeAt(self, found, absent));
}

function removeAt(self: RSet, slot: Slot, absent: Value): Value {
  if (slot < 0) return absent;
  self.table.deleteAt(slot);
  return self;
}

set.method(["add", "<<"], [param.value], (self, item) => add(self, item, self));
set.method("add?", [param.value], (self, item) => add(self, item, null));
set.method("delete", [param.value], (self, item) => remove(self, item, self));
set.method("delete?", [param.value], (self, item) => remove(self, item, null));
set.method(["include?", "member?", "==="], [param.value], (self, item) => hasKey(self.table, item));
set.method(["size", "length"], [], (self) => self.table.size);
set.method("empty?", [], (self) => self.table.size === 0);
set.method("to_a", [], (self) => new RArray(self.table.keys()));
set.method("hash", [], (self) => tableCode(self.table));
set.method(
  ["==", "eql?"],
  [param.value],
  (self, other) => other instanceof RSet && tablesMatch(self.table, other.table, "=="),
);

set.method(["inspect", "to_s"], [], (self) => {
  const name = className(self);
  return guardInspect(self, `${name}[...]`, inspectList(`${name}[`, self.table.keys(), "]"));
});

primitives.method("set?", [param.value], (_core, value) => value instanceof RSet, LEAF);
primitives.method("set_table", [param.value], (_core, self) => (self as RSet).table);
primitives.method("set_add", [param.value, param.value], (_core, self, item) => add(self as RSet, item, self));

/** Adds another Set's items, or an Array's. Nil if that would run Ruby, which leaves some to add. */
primitives.method("set_begin_merge", [param.value, param.value], (_core, self, source) => {
  const { table } = self as RSet;
  if (table.isIterating) return null;
  if (source instanceof RSet) return storeAll(table, source.table);
  const items = plainElements(source);
  if (items === null) return null;
  table.reserve(Math.min(items.length, MOST_RESERVED));
  for (let index = 0; index < items.length; index++) {
    const slot = quickSlot(table, items[index]);
    if (slot === undefined) return null;
    table.put(slot, items[index], null);
  }
  return self;
});

const hasBuiltinCopy = builtinFinderByShape("initialize_copy", { "Set#initialize_copy": true });

/** Whether a new Set made from this one needs nothing but a table. */
function isBare({ shape, table }: RSet): boolean {
  return shape.klass === classNamed("Set") && shape.count === 0 && !table.byIdentity && hasBuiltinCopy(shape) === true;
}

/** The items of `self` that `other` has, or that it lacks. Nil if that would run Ruby. */
function sifted(self: RSet, other: RSet, keepsShared: boolean): Value {
  if (!isBare(self) || !isBare(other)) return null;
  const table = self.table.copy();
  for (let at = table.next(0); at >= 0; at = table.next(at + 1)) {
    const slot = quickSlot(other.table, table.keyAt(at));
    if (slot === undefined) return null;
    if (slot >= 0 !== keepsShared) table.refuse(at);
  }
  table.sweep();
  return new RSet(self.shape.klass.rootShape(), table);
}

function operation(name: string, body: (self: RSet, other: RSet) => Outcome): void {
  primitives.method(name, [param.value, param.value], (_core, self, other) => body(self as RSet, other as RSet));
}

operation("set_difference", (self, other) => sifted(self, other, false));

operation("set_intersection", (self, other) =>
  self.table.size <= other.table.size ? sifted(self, other, true) : sifted(other, self, true),
);

operation("set_union", (self, other) => {
  if (!isBare(self)) return null;
  const union = new RSet(self.shape.klass.rootShape(), self.table.copy());
  return andThen(storeAll(union.table, other.table), () => union);
});
