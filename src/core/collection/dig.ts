import { methodOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { Outcome, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { sendWith } from "../../vm/call.ts";
import { checkSend, mayConvert } from "../../vm/conversion.ts";

/** The rest of a `dig`, once the first key has given `value`. */
export function digFurther(value: Value, keys: Value[]): Outcome {
  if (keys.length === 0 || value === null) return value;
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
