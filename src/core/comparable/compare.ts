import { className } from "../../object/describe.ts";
import { RBasic } from "../../object/basic.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isInteger, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { checkSend } from "../../vm/conversion.ts";
import { guardRecursion } from "../../vm/recursion.ts";

/** Ends a message as CRuby names an operand: an immediate by its `inspect`, and any other by its class. */
export function namingOperand(
  error: (message: string) => RException,
  before: string,
  operand: Value,
  after: string,
): RException {
  if (operand instanceof RBasic || typeof operand === "bigint") return error(before + className(operand) + after);
  return withInspected(error(before), operand, after);
}

export function comparisonError(left: Value, right: Value): RException {
  return namingOperand(argumentError, `comparison of ${className(left)} with `, right, " failed");
}

/** The sign of what `left <=> right` gave. */
export function* orderOf(result: Value, left: Value, right: Value): Task<number> {
  if (isInteger(result)) return result > 0 ? 1 : result < 0 ? -1 : 0;
  if (result === null) throw comparisonError(left, right);
  if (isTruthy(yield send(result, ">", 0))) return 1;
  return isTruthy(yield send(result, "<", 0)) ? -1 : 0;
}

function* askInverse(left: Value, right: Value): Task {
  const result = (yield* checkSend(right, "<=>", left)) ?? null;
  return result === null ? null : 0 - (yield* orderOf(result, left, right));
}

/** `left <=> right` by asking `right`. Nil if that asks `left` in turn. */
export function* inverseComparison(left: Value, right: Value): Task {
  return (yield* guardRecursion("inverse <=>", left, askInverse(left, right))) ?? null;
}
