import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { Result, Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { invoke, send } from "../../vm/call.ts";
import { checkSend, unguardedMethod } from "../../vm/conversion.ts";
import { mapResult } from "../../vm/results.ts";
import { comparisonError, namingOperand } from "../comparable/compare.ts";

// The slow paths of the numeric operators: `right.coerce(left)`, and then the operator on the pair.

const equalsNoNumber = builtinFinder("==", {
  "BasicObject#==": true,
  "Symbol#==": true,
  "Struct#==": true,
  "Data#==": true,
});

export function zeroDivisionError(): RException {
  return rubyError("ZeroDivisionError", "divided by 0");
}

export function coercionError(left: Value, right: Value): RException {
  return namingOperand(typeError, "", right, ` can't be coerced into ${className(left)}`);
}

function pairOf(result: Value): Value[] {
  if (result instanceof RArray && result.elements.length === 2) return result.elements;
  throw typeError("coerce must return [x, y]");
}

export function* coerce(left: Value, right: Value): Task<Value[]> {
  const result = yield* checkSend(right, "coerce", left);
  if (result === undefined) throw coercionError(left, right);
  return pairOf(result);
}

export function* coerceOperator(left: Value, operator: string, right: Value): Task {
  const method = unguardedMethod(right, "coerce");
  const pair =
    method === null ? yield* coerce(left, right) : pairOf(yield invoke(method.body, right, [left], undefined, null));
  return yield send(pair[0], operator, pair[1]);
}

/** Nil when the operands cannot be coerced. */
export function* coerceComparison(left: Value, operator: string, right: Value): Task {
  const result = yield* checkSend(right, "coerce", left);
  if (result === undefined || result === null) return null;
  const [first, second] = pairOf(result);
  return yield send(first, operator, second);
}

/** For `<` and its kin. */
export function* coerceRelation(left: Value, operator: string, right: Value): Task {
  const result = yield* coerceComparison(left, operator, right);
  if (result === null) throw comparisonError(left, right);
  return result;
}

/** A number leaves it to an unknown operand to say whether they are equal. */
export function reverseEqual(left: Value, right: Value): Result {
  return equalsNoNumber(right) ? false : mapResult(send(right, "==", left), isTruthy);
}
