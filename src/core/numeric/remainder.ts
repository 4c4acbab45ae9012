import { isKindOf } from "../../object/class-of.ts";
import { RFloat } from "../../object/float.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { equal } from "../../vm/conversion.ts";
import { coerce } from "./coerce.ts";

/** The remainder with the dividend's sign, by way of `%`. */
export function* numericRemainder(dividend: Value, divisor: Value): Task {
  if (!isKindOf(divisor, classes.Numeric)) [dividend, divisor] = yield* coerce(dividend, divisor);
  const modulus = yield send(dividend, "%", divisor);
  if (yield* equal(modulus, 0)) return modulus;
  const signsDiffer =
    (isTruthy(yield send(dividend, "<", 0)) && isTruthy(yield send(divisor, ">", 0))) ||
    (isTruthy(yield send(dividend, ">", 0)) && isTruthy(yield send(divisor, "<", 0)));
  if (!signsDiffer) return modulus;
  return divisor instanceof RFloat && Math.abs(divisor.value) === Infinity
    ? dividend
    : yield send(modulus, "-", divisor);
}
