import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { checkFrozen, typeError } from "../../object/errors.ts";
import type { RHash, Slot } from "../../object/hash.ts";
import { add } from "../../object/integer.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { sendPublic, send } from "../../vm/call.ts";
import { cellOf } from "../../vm/env.ts";
import { quickSlot, slowSlot } from "../../vm/hash-keys.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure } from "../../vm/proc.ts";
import { callerFrame } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { andThen } from "../collection/outcome.ts";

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

/** Declares a primitive that reads and writes the entry for a key with one search. */
function updating(name: string, update: (table: RHash, slot: Slot, key: Value, item: Value) => Value): void {
  primitives.method(name, [param.hash, param.value, param.optionalValue], (_core, table, key, item = null) => {
    const slot = quickSlot(table, key);
    if (slot !== undefined) return update(table, slot, key, item);
    return andThen(slowSlot(table, key), (found) => update(table, found, key, item));
  });
}

updating("group_add", (groups, slot, key, item) => {
  if (slot < 0) groups.put(slot, key, new RArray([item]));
  else (groups.valueAt(slot) as RArray).elements.push(item);
  return null;
});

updating("tally_add", (counts, slot, key) => {
  const count = slot < 0 ? 0 : counts.valueAt(slot);
  if (!isInteger(count)) throw typeError(`wrong argument type ${className(count)} (expected Integer)`);
  checkFrozen(counts);
  counts.put(slot, key, add(count, 1));
  return null;
});

updating("first_sight?", (seen, slot, key) => {
  seen.put(slot, key, null);
  return slot < 0;
});
