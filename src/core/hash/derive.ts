import { instanceShapeOf } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { className, typeName } from "../../object/describe.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { filledList } from "../../object/lists.ts";
import { type Outcome, type Task, settle, UNWIND, type Result } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { callProc, send } from "../../vm/call.ts";
import { toHash, tryArray, tryHash } from "../../vm/conversion.ts";
import { hashDelete, hashGet, hashSet, quickSlot, slowSlot, storeAll, storePairs } from "../../vm/hash-keys.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { hash, pairAt, store } from "./lookup.ts";
import { duplicate, emptyTable } from "./settings.ts";

hash.singletonMethod("try_convert", [param.value], (_klass, value) => tryHash(value));

hash.singletonMethod("[]", [param.rest], function* (klass, args) {
  const result = new RHash(instanceShapeOf(klass));
  if (args.length === 1) {
    const source = yield* tryHash(args[0]);
    if (source !== null) return yield* settle(storeAll(result, source));
    const rows = yield* tryArray(args[0]);
    if (rows !== null) return yield* storeRows(result, rows.elements);
  }
  if (args.length % 2 !== 0) throw argumentError("odd number of arguments for Hash");
  return yield* settle(storePairs(result, args));
});

function* storeRows(result: RHash, rows: readonly Value[]): Task {
  for (const [index, row] of rows.entries()) {
    const pair = (yield* tryArray(row))?.elements;
    if (pair === undefined) throw argumentError(`wrong element type ${typeName(row)} at ${index} (expected array)`);
    if (pair.length < 1 || pair.length > 2) throw argumentError(`invalid number of elements (${pair.length} for 1..2)`);
    yield* hashSet(result, pair[0], pair[1] ?? null);
  }
  return result;
}

/** One step of a `to_h`. Errors name the index, if there is one. */
primitives.method("hash_store_pair", [param.hash, param.value, param.value], (_core, self, pair, index) =>
  pair instanceof RArray && pair.elements.length === 2
    ? store(self, pair.elements[0], pair.elements[1])
    : convertAndStorePair(self, pair, index as number | null),
);

function* convertAndStorePair(self: RHash, given: Value, index: number | null): Task {
  const pair = (yield* tryArray(given))?.elements;
  const place = index === null ? "" : ` at ${index}`;
  if (pair === undefined) throw typeError(`wrong element type ${className(given)}${place} (expected array)`);
  if (pair.length === 2) return yield* hashSet(self, pair[0], pair[1]);
  const problem = index === null ? "element has wrong array length" : "wrong array length";
  throw argumentError(`${problem}${place} (expected 2, was ${pair.length})`);
}

function merge(target: RHash, others: Value[], block: RProc | null): Outcome {
  const [only] = others;
  const isPlain = block === null && others.length === 1 && only instanceof RHash;
  return isPlain ? storeAll(target, only) : mergeSeveral(target, others, block);
}

function* mergeSeveral(target: RHash, others: Value[], block: RProc | null): Task {
  for (const other of others) {
    const flat = (other instanceof RHash ? other : yield* toHash(other)).keysAndValues();
    for (let index = 0; index < flat.length; index += 2) {
      const key = flat[index];
      let slot = quickSlot(target, key) ?? (yield* slowSlot(target, key));
      let value: Result = flat[index + 1];
      if (block !== null && slot >= 0) {
        value = callProc(block, [key, target.valueAt(slot), value]);
        if (value === UNWIND) value = yield value;
        slot = quickSlot(target, key) ?? (yield* slowSlot(target, key));
      }
      checkFrozen(target);
      target.put(slot, key, value);
    }
  }
  return target;
}

hash.method("merge", [param.rest, param.block], (self, others, block) => merge(duplicate(self), others, block));

hash.method(["merge!", "update"], [param.rest, param.block], (self, others, block) => {
  checkFrozen(self);
  return merge(self, others, block);
});

hash.method("slice", [param.rest], (self, keys) => {
  const result = emptyTable(self.byIdentity);
  for (const key of keys) {
    const slot = self.find(key);
    if (slot === undefined) return sliceSlowly(self, keys);
    if (slot >= 0) result.set(key, self.valueAt(slot));
  }
  return result;
});

function* sliceSlowly(self: RHash, keys: readonly Value[]): Task {
  const result = emptyTable(self.byIdentity);
  for (const key of keys) {
    const value = yield* hashGet(self, key);
    if (value !== undefined) yield* hashSet(result, key, value);
  }
  return result;
}

hash.method("except", [param.rest], (self, keys) => {
  const result = self.copy();
  for (const key of keys) {
    const slot = result.find(key);
    if (slot === undefined) return deleteSlowly(result, keys);
    if (slot >= 0) result.deleteAt(slot);
  }
  return result;
});

function* deleteSlowly(table: RHash, keys: readonly Value[]): Task {
  for (const key of keys) yield* hashDelete(table, key);
  return table;
}

hash.method("invert", [], (self) => {
  const flat = filledList<Value>(2 * self.size, null);
  for (let at = self.next(0), index = 0; at >= 0; at = self.next(at + 1)) {
    flat[index++] = self.valueAt(at);
    flat[index++] = self.keyAt(at);
  }
  return storePairs(new RHash(), flat);
});

function pairs(self: RHash): RArray {
  const all = filledList<Value>(self.size, null);
  for (let at = self.next(0), index = 0; at >= 0; at = self.next(at + 1)) all[index++] = pairAt(self, at);
  return new RArray(all);
}

hash.method("to_a", [], pairs);
hash.method("flatten", [param.optional(param.long)], (self, depth = 1) => send(pairs(self), "flatten", depth));

// How the prelude walks a table. A block or another thread may have deleted the entry at a position.

primitives.method("hash_enter", [param.hash], (_core, self) => {
  self.beginIteration();
  return -1;
});

primitives.method("hash_leave", [param.hash], (_core, self) => {
  self.endIteration();
  return null;
});

primitives.method("hash_next", [param.hash, param.long], (_core, self, position) => self.next(position + 1));
primitives.method("hash_key", [param.hash, param.long], (_core, self, position) => self.keyAt(position) ?? null);
primitives.method("hash_value", [param.hash, param.long], (_core, self, position) => self.valueAt(position) ?? null);
primitives.method("hash_size", [param.hash], (_core, self) => self.size);
primitives.method("hash_with_room", [param.long], (_core, count) => {
  const table = new RHash();
  table.reserve(count);
  return table;
});

primitives.method("hash_copy", [param.hash], (_core, self) => self.copy());
primitives.method("hash_duplicate", [param.hash], (_core, self) => duplicate(self));
primitives.method("hash_iterating?", [param.hash], (_core, self) => self.isIterating);

primitives.method("hash_set_value", [param.hash, param.long, param.value], (_core, self, position, value) => {
  checkFrozen(self);
  if (self.holds(position)) self.setValueAt(position, value);
  return null;
});

/** For a Hash that no program has seen yet. */
primitives.method("hash_put_at", [param.hash, param.long, param.value], (_core, self, position, value) => {
  self.setValueAt(position, value);
  return null;
});

primitives.method("hash_refuse_at", [param.hash, param.long], (_core, self, position) => {
  self.refuse(position);
  return null;
});

primitives.method("hash_sweep", [param.hash], (_core, self) => {
  self.sweep();
  return self;
});

primitives.method("hash_delete_at", [param.hash, param.long], (_core, self, position) => {
  checkFrozen(self);
  if (self.holds(position)) self.deleteAt(position);
  return null;
});
