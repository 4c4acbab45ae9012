import { RArray } from "../../object/array.ts";
import { methodOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { RHash } from "../../object/hash.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { sendWith } from "../../vm/call.ts";
import { checkSend, mayConvert } from "../../vm/conversion.ts";
import { elementAt } from "../array/storage.ts";

const hasBuiltinDig = builtinFinderByShape("dig", { "Array#dig": true, "Hash#dig": true });
export const hasBuiltinDefault = builtinFinderByShape("default", { "Hash#default": true });

/** What a Hash has for a key, or undefined if finding that out may run Ruby. */
export function quickStep(table: RHash, key: Value): Value | undefined {
  const slot = table.find(key);
  if (slot === undefined) return undefined;
  if (slot >= 0) return table.valueAt(slot);
  return !table.hasDefaultProc && hasBuiltinDefault(table.shape) ? table.fallback : undefined;
}

/** The rest of a `dig`, once the first key has given `value`. */
export function digFurther(value: Value, keys: Value[]): Outcome {
  for (let index = 0; index < keys.length && value !== null; index++) {
    const key = keys[index];
    let next: Value | undefined;
    if (value instanceof RHash) next = hasBuiltinDig(value.shape) ? quickStep(value, key) : undefined;
    else if (value instanceof RArray && typeof key === "number" && hasBuiltinDig(value.shape))
      next = elementAt(value, key);
    if (next === undefined) return callDig(value, keys.slice(index));
    value = next;
  }
  return value;
}

function callDig(value: Value, keys: Value[]): Outcome {
  if (!mayConvert(value, "dig")) throw cannotDig(value);
  return methodOf(value, "dig") === null ? digDynamically(value, keys) : sendWith(value, "dig", keys, undefined, null);
}

function* digDynamically(value: Value, keys: Value[]): Task {
  const found = yield* checkSend(value, "dig", ...keys);
  if (found === undefined) throw cannotDig(value);
  return found;
}

function cannotDig(value: Value): RException {
  return typeError(`${className(value)} does not have #dig method`);
}
