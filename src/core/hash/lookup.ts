import { RArray } from "../../object/array.ts";
import { arityError, frozenError, rubyError, withInspected } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import { type Outcome, type Result, type Task, settle } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { young } from "../../object/young.ts";
import { send, yieldPair, yieldValue } from "../../vm/call.ts";
import { quickSlot, slowSlot, withSlowSlot } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { NativeProc, type RProc } from "../../vm/proc.ts";
import { runOutcome } from "../../vm/task.ts";
import { raise } from "../../vm/unwind.ts";
import { quickEqual, slowEqual } from "../collection/compare.ts";
import { digFurther, quickStep, hasBuiltinDefault } from "../collection/dig.ts";
import { andThen } from "../collection/outcome.ts";
import { inspectString } from "../string/inspect.ts";

export const hash = core.class<RHash>("Hash", { includes: ["Enumerable"], allocate: (shape) => new RHash(shape) });

function builtinDefault(self: RHash, key: Value): Result {
  return self.hasDefaultProc ? yieldPair(self.fallback as RProc, self, key) : self.fallback;
}

function valueOrDefault(self: RHash, slot: Slot, key: Value): Result {
  if (slot >= 0) return self.valueAt(slot);
  return hasBuiltinDefault(self.shape) ? builtinDefault(self, key) : send(self, "default", key);
}

/** `Hash#[]` */
export function lookUp(self: RHash, key: Value): Outcome {
  const slot = quickSlot(self, key);
  return slot === undefined ? withSlowSlot(self, key, null, valueOrDefault) : valueOrDefault(self, slot, key);
}

function putAt(self: RHash, slot: Slot, key: Value, value: Value): Value {
  self.put(slot, key, value);
  return value;
}

function isOccupied(_table: RHash, slot: Slot): boolean {
  return slot >= 0;
}

/** `Hash#[]=` */
export function store(self: RHash, key: Value, value: Value): Outcome {
  if (self.shape.frozen) throw frozenError(self);
  const slot = quickSlot(self, key);
  return slot === undefined ? withSlowSlot(self, key, value, putAt) : putAt(self, slot, key, value);
}

export function hasKey(table: RHash, key: Value): Outcome {
  const slot = quickSlot(table, key);
  return slot === undefined ? withSlowSlot(table, key, null, isOccupied) : slot >= 0;
}

hash.method("[]", [param.value], lookUp);
hash.method(["[]=", "store"], [param.value, param.value], store);
hash.method(["key?", "has_key?", "include?", "member?"], [param.value], hasKey);
hash.method(["size", "length"], [], (self) => self.size);
hash.method("empty?", [], (self) => self.size === 0);
hash.method("keys", [], (self) => new RArray(self.keys()));
hash.method("values", [], (self) => new RArray(self.values()));

primitives.method("hash_store", [param.hash, param.value, param.value], (_core, self, key, value) =>
  store(self, key, value),
);

/** The value for `key`, or `fallback`. */
primitives.method("hash_get", [param.hash, param.value, param.value], (_core, self, key, fallback) =>
  fetch(self, key, fallback),
);

hash.method("default", [param.optionalValue], (self, key) =>
  key === undefined && self.hasDefaultProc ? null : builtinDefault(self, key ?? null),
);

const LONGEST_KEY_SHOWN = 65;

function keyNotFound(self: RHash, key: Value): RException {
  const error = (message: string): RException =>
    rubyError("KeyError", `key not found: ${message}`, { receiver: self, key });
  const isLong = key instanceof RString && key.length > LONGEST_KEY_SHOWN - 2;
  return isLong
    ? error(`${inspectString(key).text.slice(0, LONGEST_KEY_SHOWN - 3)}...`)
    : withInspected(error(""), key);
}

function fetch(self: RHash, key: Value, fallback: Value): Outcome {
  const slot = quickSlot(self, key);
  return slot === undefined ? withSlowSlot(self, key, fallback, valueOr) : valueOr(self, slot, key, fallback);
}

function valueOr(self: RHash, slot: Slot, _key: Value, fallback: Value): Value {
  return slot >= 0 ? self.valueAt(slot) : fallback;
}

primitives.method("key_not_found", [param.hash, param.value], (_core, self, key) => raise(keyNotFound(self, key)));

hash.method("values_at", [param.rest], (self, keys) => {
  for (let index = 0; index < keys.length; index++) {
    const slot = quickSlot(self, keys[index]) ?? -1;
    if (slot < 0) return lookUpFrom(self, keys, index);
    keys[index] = self.valueAt(slot);
  }
  return new RArray(keys);
});

/** Replaces the keys from `start` on with their values. */
function* lookUpFrom(self: RHash, keys: Value[], start: number): Task {
  for (let index = start; index < keys.length; index++) {
    const key = keys[index];
    keys[index] = yield valueOrDefault(self, quickSlot(self, key) ?? (yield* slowSlot(self, key)), key);
  }
  return new RArray(keys);
}

hash.method("dig", [param.value, param.rest], (self, key, keys) => {
  const value = quickStep(self, key);
  return value === undefined
    ? andThen(settle(lookUp(self, key)), (found) => digFurther(found, keys))
    : digFurther(value, keys);
});

function removeAt(self: RHash, slot: Slot, key: Value, block: RProc | null): Result {
  if (slot < 0) return block === null ? null : yieldValue(block, key);
  const value = self.valueAt(slot);
  self.deleteAt(slot);
  return value;
}

function remove(self: RHash, key: Value, block: RProc | null): Outcome {
  if (self.shape.frozen) throw frozenError(self);
  const slot = quickSlot(self, key);
  if (slot !== undefined) return removeAt(self, slot, key, block);
  return andThen(slowSlot(self, key), (found) => removeAt(self, found, key, block));
}

hash.method("delete", [param.value, param.block], remove);
primitives.method("hash_delete", [param.hash, param.value], (_core, self, key) => remove(self, key, null));

export function pairAt(self: RHash, position: number): RArray {
  return new RArray([self.keyAt(position), self.valueAt(position)]);
}

hash.method("shift", [], (self) => {
  if (self.shape.frozen) throw frozenError(self);
  const position = self.next(0);
  if (position < 0) return null;
  const pair = pairAt(self, position);
  self.deleteAt(position);
  return pair;
});

/** The first entry whose key (column 0) or value (column 1) is `== wanted`. */
function findEntry(self: RHash, column: 0 | 1, wanted: Value): RArray | null | Task<RArray | null> {
  for (let at = self.next(0); at >= 0; at = self.next(at + 1)) {
    const verdict = quickEqual(column === 0 ? self.keyAt(at) : self.valueAt(at), wanted);
    if (verdict !== false) return verdict ? pairAt(self, at) : findEntryFrom(self, at, column, wanted);
  }
  return null;
}

function* findEntryFrom(self: RHash, start: number, column: 0 | 1, wanted: Value): Task<RArray | null> {
  for (let at = self.next(start); at >= 0; at = self.next(at + 1)) {
    const pair = pairAt(self, at);
    if (quickEqual(pair.elements[column], wanted) ?? (yield* slowEqual(pair.elements[column], wanted))) return pair;
  }
  return null;
}

const keyOf = (pair: RArray | null): Value => pair && pair.elements[0];
const isFound = (pair: RArray | null): boolean => pair !== null;

hash.method("key", [param.value], (self, value) => andThen(findEntry(self, 1, value), keyOf));
hash.method(["value?", "has_value?"], [param.value], (self, value) => andThen(findEntry(self, 1, value), isFound));
hash.method("rassoc", [param.value], (self, value) => findEntry(self, 1, value));

hash.method("assoc", [param.value], (self, key) => {
  const slot = quickSlot(self, key) ?? -1;
  return slot >= 0 ? pairAt(self, slot) : findEntry(self, 0, key);
});

hash.method("to_proc", [], (self) => {
  const body = (args: Value[], keywords: RHash | undefined): Outcome => {
    if (keywords !== undefined) args.push(keywords);
    if (args.length !== 1) throw arityError(args.length, 1, 1);
    return lookUp(self, args[0]);
  };
  const proc = new NativeProc(body, 1, true);
  proc.unary = young((key) => runOutcome(lookUp(self, key)));
  return proc;
});
