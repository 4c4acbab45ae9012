import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { frozenError, typeError } from "../../object/errors.ts";
import { RHash, type Slot } from "../../object/hash.ts";
import { add } from "../../object/integer.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { sendPublic, send } from "../../vm/call.ts";
import { cellOf } from "../../vm/env.ts";
import { quickSlot, withSlowSlot } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { callerFrame } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { plainElements } from "../array/storage.ts";

core.module("Enumerable");

/** `pattern === item`, leaving any match in the `$~` that the block sees. */
primitives.method("grep_match", [param.value, param.value, param.value], (_core, pattern, item, block) => {
  vm.cell = block instanceof Closure ? cellOf(block.env) : null;
  return send(pattern, "===", item);
});

/** A block whose `$~` is that of the code that is running the prelude, or nil if `pattern` sets none. */
primitives.method("match_receiver", [param.value], function* (_core, pattern) {
  const env = pattern instanceof RRegexp ? (yield* callerFrame())?.env : undefined;
  if (env === undefined) return null;
  env.captured = true;
  return new Closure(env.code, env, env.self);
});

primitives.method("call_public", [param.value, param.name, param.value], (_core, receiver, name, argument) =>
  sendPublic(receiver, name, [argument], undefined, null),
);

// Each of these reads and writes the entry for a key with one search.

function group(groups: RHash, slot: Slot, key: Value, item: Value): null {
  if (slot < 0) groups.put(slot, key, new RArray([item]));
  else (groups.valueAt(slot) as RArray).elements.push(item);
  return null;
}

primitives.method("group_add", [param.hash, param.value, param.value], (_core, groups, key, item) => {
  const slot = quickSlot(groups, key);
  return slot === undefined ? withSlowSlot(groups, key, item, group) : group(groups, slot, key, item);
});

function tally(counts: RHash, slot: Slot, key: Value): null {
  const count = slot < 0 ? 0 : counts.valueAt(slot);
  if (!isInteger(count)) throw typeError(`wrong argument type ${className(count)} (expected Integer)`);
  if (counts.shape.frozen) throw frozenError(counts);
  counts.put(slot, key, add(count, 1));
  return null;
}

primitives.method("tally_add", [param.hash, param.value], (_core, counts, key) => {
  const slot = quickSlot(counts, key);
  return slot === undefined ? withSlowSlot(counts, key, null, tally) : tally(counts, slot, key);
});

/** The whole `tally` of an Array, or nil if that would run Ruby. */
primitives.method("plain_tally", [param.value], (_core, self) => {
  const elements = plainElements(self);
  if (elements === null) return null;
  const counts = new RHash();
  for (let index = 0; index < elements.length; index++) {
    const slot = quickSlot(counts, elements[index]);
    if (slot === undefined) return null;
    counts.put(slot, elements[index], slot < 0 ? 1 : (counts.valueAt(slot) as number) + 1);
  }
  return counts;
});

function sight(seen: RHash, slot: Slot, key: Value): boolean {
  if (slot < 0) seen.append(key, null, -1 - slot);
  return slot < 0;
}

primitives.method("first_sight?", [param.hash, param.value], (_core, seen, key) => {
  const slot = quickSlot(seen, key);
  return slot === undefined ? withSlowSlot(seen, key, null, sight) : sight(seen, slot, key);
});
