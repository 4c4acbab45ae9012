import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { anyToString } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { type Integer, type Value, isTruthy } from "../../object/value.ts";
import { callProc, send, yieldValue } from "../../vm/call.ts";
import { inspect } from "../../vm/conversion.ts";
import { quickCode, slowCode } from "../../vm/hash-keys.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { objectId } from "../basic-object/index.ts";

interface Reference {
  deref(): Value | undefined;
}

function weakly(value: Value): Reference {
  return value instanceof RBasic ? new WeakRef(value) : { deref: () => value };
}

/** Dead entries are dropped whenever a table has doubled, which keeps insertion constant time on average. */
function sweepThreshold(size: number): number {
  return 2 * size + 64;
}

/** Compares keys by identity. An entry goes when either its key or its value does. */
class RWeakMap extends RBasic {
  private readonly table: Map<Integer, [key: Reference, value: Reference]> = new Map();
  private sweepAt: number = sweepThreshold(0);

  get(key: Value): Value | undefined {
    return this.table.get(objectId(key))?.[1].deref();
  }

  set(key: Value, value: Value): void {
    if (this.table.size > this.sweepAt) this.entries();
    this.table.set(objectId(key), [weakly(key), weakly(value)]);
  }

  delete(key: Value): void {
    this.table.delete(objectId(key));
  }

  entries(): Value[][] {
    const live: Value[][] = [];
    for (const [id, references] of this.table) {
      const [key, value] = references.map((reference) => reference.deref());
      if (key === undefined || value === undefined) this.table.delete(id);
      else live.push([key, value]);
    }
    this.sweepAt = sweepThreshold(live.length);
    return live;
  }
}

const weakMap = core.class<RWeakMap>("ObjectSpace::WeakMap", {
  includes: ["Enumerable"],
  allocate: (shape) => new RWeakMap(shape),
});

weakMap.method("[]", [param.value], (self, key) => self.get(key) ?? null);
weakMap.method(["include?", "member?", "key?"], [param.value], (self, key) => self.get(key) !== undefined);
weakMap.method(["size", "length"], [], (self) => self.entries().length);
weakMap.method("keys", [], (self) => new RArray(self.entries().map(([key]) => key)));
weakMap.method("values", [], (self) => new RArray(self.entries().map(([, value]) => value)));

weakMap.method("[]=", [param.value, param.value], (self, key, value) => {
  self.set(key, value);
  return value;
});

weakMap.method("delete", [param.value, param.block], (self, key, block) => {
  const value = self.get(key);
  self.delete(key);
  return value === undefined ? block && yieldValue(block, key) : value;
});

for (const [names, start, end] of [
  [["each", "each_pair"], 0, 2],
  ["each_key", 0, 1],
  ["each_value", 1, 2],
] as const) {
  weakMap.method(names, [param.block], function* (self, block) {
    for (const entry of self.entries()) yield callProc(block, entry.slice(start, end));
    return self;
  });
}

weakMap.method("inspect", [], function* (self) {
  const show = function* (value: Value): Task<string> {
    return value instanceof RBasic ? anyToString(value) : (yield* inspect(value)).text;
  };
  const pairs: string[] = [];
  for (const [key, value] of self.entries()) pairs.push(`${yield* show(key)} => ${yield* show(value)}`);
  return newString(`${anyToString(self).slice(0, -1)}${pairs.length > 0 ? ": " : ""}${pairs.join(", ")}>`);
});

/** Compares keys with `eql?`, and holds a value for as long as its key lives. */
class RWeakKeyMap extends RBasic {
  /** The keys by hash code. */
  readonly buckets: Map<number, Reference[]> = new Map();
  values: WeakMap<object, Value> = new WeakMap();
  private sweepAt: number = sweepThreshold(0);

  add(code: number, key: Value): void {
    if (this.buckets.size > this.sweepAt) this.sweep();
    this.buckets.set(code, [...(this.buckets.get(code) ?? []), weakly(key)]);
  }

  /** Gives the number of entries left. */
  sweep(): number {
    let size = 0;
    for (const [code, bucket] of this.buckets) {
      const live = bucket.filter((reference) => this.values.has(reference.deref() as object));
      if (live.length === 0) this.buckets.delete(code);
      else this.buckets.set(code, live);
      size += live.length;
    }
    this.sweepAt = sweepThreshold(size);
    return size;
  }
}

/** The stored key that equals `key`, if any. */
function* findKey(map: RWeakKeyMap, key: Value): Task<{ code: number; stored: (Value & object) | null }> {
  const code = quickCode(key) ?? (yield* slowCode(key));
  for (const reference of map.buckets.get(code) ?? []) {
    const stored = reference.deref() as Value & object;
    if (map.values.has(stored) && (stored === key || isTruthy(yield send(key, "eql?", stored))))
      return { code, stored };
  }
  return { code, stored: null };
}

const weakKeyMap = core.class<RWeakKeyMap>("ObjectSpace::WeakKeyMap", { allocate: (shape) => new RWeakKeyMap(shape) });

weakKeyMap.method("[]", [param.value], function* (self, key) {
  const { stored } = yield* findKey(self, key);
  return stored && self.values.get(stored)!;
});

weakKeyMap.method("[]=", [param.value, param.value], function* (self, key, value) {
  if (!(key instanceof RBasic)) {
    throw argumentError("WeakKeyMap keys must be garbage collectable");
  }
  const { code, stored } = yield* findKey(self, key);
  if (stored === null) self.add(code, key);
  self.values.set(stored ?? key, value);
  return value;
});

weakKeyMap.method("getkey", [param.value], function* (self, key) {
  return (yield* findKey(self, key)).stored;
});

weakKeyMap.method("key?", [param.value], function* (self, key) {
  return (yield* findKey(self, key)).stored !== null;
});

weakKeyMap.method("delete", [param.value, param.block], function* (self, key, block) {
  const { code, stored } = yield* findKey(self, key);
  if (stored === null) return block && (yield yieldValue(block, key));
  const value = self.values.get(stored)!;
  self.values.delete(stored);
  self.buckets.set(
    code,
    self.buckets.get(code)!.filter((reference) => reference.deref() !== stored),
  );
  return value;
});

weakKeyMap.method("clear", [], (self) => {
  self.buckets.clear();
  self.values = new WeakMap();
  return self;
});

weakKeyMap.method("inspect", [], (self) => newString(`${anyToString(self).slice(0, -1)} size=${self.sweep()}>`));
