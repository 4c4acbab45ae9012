import { isIdentical, realClassOf } from "../../object/class-of.ts";
import { RFloat } from "../../object/float.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isInteger, isTruthy } from "../../object/value.ts";
import { checkSend, equal } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { comparisonError } from "../comparable/compare.ts";
import { floatToInteger } from "../float/functions.ts";
import { coerceOperator } from "./coerce.ts";
import "./kernel.ts";
import { numericRemainder } from "./remainder.ts";

const numeric = core.class("Numeric");

numeric.method("-@", [], (self) => coerceOperator(0, "-", self));
numeric.method("remainder", [param.value], numericRemainder);

numeric.method("eql?", [param.value], (self, other) => {
  if (isInteger(self)) return isIdentical(self, other);
  return realClassOf(self) === realClassOf(other) && equal(self, other);
});

function* comparesWithZero(self: Value, operator: string): Task {
  const result = yield* checkSend(self, operator, 0);
  if (result === undefined) throw comparisonError(self, 0);
  return isTruthy(result);
}

numeric.method("positive?", [], (self) => (isInteger(self) ? self > 0 : comparesWithZero(self, ">")));
numeric.method("negative?", [], (self) => (isInteger(self) ? self < 0 : comparesWithZero(self, "<")));

/** How many values a stepping over Floats yields, allowing for the rounding error in its operands. */
export function floatStepCount(start: number, limit: number, stride: number, exclusive: boolean): number {
  if (stride === 0) return Infinity;
  if (Math.abs(stride) === Infinity) return (stride > 0 ? start <= limit : start >= limit) ? 1 : 0;
  const steps = (limit - start) / stride;
  const spread = Math.abs(start) + Math.abs(limit) + Math.abs(limit - start);
  const error = Math.min((spread / Math.abs(stride)) * Number.EPSILON, 0.5);
  if (!(exclusive ? steps > 0 : steps >= 0)) return 0;
  const last = !exclusive ? Math.floor(steps + error) : steps < 1 ? 0 : Math.floor(steps - error);
  const overshoot = ((last + 1) * stride + start - limit) * Math.sign(stride);
  return last + (start !== limit && (exclusive ? overshoot < 0 : overshoot <= 0) ? 2 : 1);
}

primitives.method(
  "float_step_count",
  [param.double, param.double, param.double, param.value],
  (_, start, limit, stride, exclusive) => {
    const count = floatStepCount(start, limit, stride, isTruthy(exclusive));
    return count === Infinity ? new RFloat(count) : floatToInteger(count);
  },
);

primitives.method("coerce_operator", [param.value, param.name, param.value], (_, left, operator, right) =>
  coerceOperator(left, operator, right),
);
