import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { send } from "../../vm/call.ts";
import { checkSend, mayConvert, unguardedMethod } from "../../vm/conversion.ts";
import { continueWith, mapResult } from "../../vm/results.ts";
import { sendCoerce } from "../../vm/senders.ts";
import { raise } from "../../vm/unwind.ts";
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

function isPair(result: Value): result is RArray {
  return result instanceof RArray && result.elements.length === 2;
}

function notPairError(): RException {
  return typeError("coerce must return [x, y]");
}

function pairOf(result: Value): Value[] {
  if (isPair(result)) return result.elements;
  throw notPairError();
}

export function* coerce(left: Value, right: Value): Task<Value[]> {
  const result = yield* checkSend(right, "coerce", left);
  if (result === undefined) throw coercionError(left, right);
  return pairOf(result);
}

export function coerceOperator(left: Value, operator: string, right: Value): Outcome {
  if (unguardedMethod(right, "coerce") === null) {
    return mayConvert(right, "coerce") ? askAndCoerce(left, operator, right) : raise(coercionError(left, right));
  }
  return continueWith(sendCoerce(right, left), (pair) =>
    isPair(pair) ? send(pair.elements[0], operator, pair.elements[1]) : raise(notPairError()),
  );
}

function* askAndCoerce(left: Value, operator: string, right: Value): Task {
  const [first, second] = yield* coerce(left, right);
  return yield send(first, operator, second);
}

/** Nil when the operands cannot be coerced. */
export function* coerceComparison(left: Value, operator: string, right: Value): Task {
  const result = yield* checkSend(right, "coerce", left);
  if (result === undefined || result === null) return null;
  const [first, second] = pairOf(result);
  return yield send(first, operator, second);
}

/** For `<` and its kin. */
export function coerceRelation(left: Value, operator: string, right: Value): Outcome {
  return mayConvert(right, "coerce") ? askAndRelate(left, operator, right) : raise(comparisonError(left, right));
}

function* askAndRelate(left: Value, operator: string, right: Value): Task {
  const result = yield* coerceComparison(left, operator, right);
  if (result === null) throw comparisonError(left, right);
  return result;
}

/** A number leaves it to an unknown operand to say whether they are equal. */
export function reverseEqual(left: Value, right: Value): Result {
  return equalsNoNumber(right) ? false : mapResult(send(right, "==", left), isTruthy);
}
