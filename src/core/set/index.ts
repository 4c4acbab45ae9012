import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { className } from "../../object/describe.ts";
import { runtimeError, frozenError } from "../../object/errors.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import type { Outcome } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { quickSlot, slowSlot, storeAll } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { MOST_RESERVED } from "../array/sets.ts";
import { guardInspect, inspectList } from "../collection/inspect.ts";
import { andThen } from "../collection/outcome.ts";
import { tableCode, tablesMatch } from "../hash/compare.ts";
import { hasKey } from "../hash/lookup.ts";

export class RSet extends RBasic {
  /** The elements are its keys, and every value is nil. Programs never see it. */
  readonly table: RHash = new RHash();
}

const set = core.class<RSet>("Set", { includes: ["Enumerable"], allocate: (shape) => new RSet(shape) });
core.class("Set::CoreSet", { superclass: "Set" });

/** Gives the Set if `item` is new, and otherwise `present`. */
function add(self: RSet, item: Value, present: Value): Outcome {
  if (self.shape.frozen) throw frozenError(self);
  const slot = quickSlot(self.table, item);
  if (slot !== undefined) return addAt(self, slot, item, present);
  return andThen(slowSlot(self.table, item), (found) => addAt(self, found, item, present));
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

primitives.method("set_table", [param.value], (_core, self) => (self as RSet).table);
primitives.method("set_add", [param.value, param.value], (_core, self, item) => add(self as RSet, item, self));

/** Adds another Set's items, or makes room for an Array's. Nil if that leaves something to add. */
primitives.method("set_begin_merge", [param.value, param.value], (_core, self, source) => {
  const { table } = self as RSet;
  if (source instanceof RArray) table.reserve(Math.min(source.elements.length, MOST_RESERVED));
  return source instanceof RSet && !table.isIterating ? storeAll(table, source.table) : null;
});
