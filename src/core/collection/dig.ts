import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { sendWith } from "../../vm/call.ts";
import { checkSend } from "../../vm/conversion.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";

/** The rest of a `dig`, once the first key has given `value`. */
export function digFurther(value: Value, keys: Value[]): Outcome {
  if (keys.length === 0 || value === null) return value;
  return hasBuiltin(value, "dig") ? sendWith(value, "dig", keys, undefined, null) : digInObject(value, keys);
}

function* digInObject(value: Value, keys: Value[]): Task {
  const found = yield* checkSend(value, "dig", ...keys);
  if (found === undefined) throw typeError(`${className(value)} does not have #dig method`);
  return found;
}
