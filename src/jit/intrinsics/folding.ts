import { divide, modulo, normalize, shiftLeft } from "../../object/integer.ts";
import type { Integer, Value } from "../../object/value.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { Constant, type Val } from "../values.ts";
import { GENERAL, MAX_SHIFT } from "./wide-integer.ts";

const MAX_OPERAND = 1n << BigInt(MAX_SHIFT);

function isCount(value: Integer): value is number {
  return typeof value === "number" && value >= 0 && value <= MAX_SHIFT;
}

/** Each gives undefined where the builtin would raise, or would give something other than a modest Integer. */
const OPERATORS: Readonly<Record<string, (left: Integer, right: Integer) => Value | undefined>> = {
  ...GENERAL,
  "/": (left, right) => (right === 0 ? undefined : divide(left, right)),
  "%": (left, right) => (right === 0 ? undefined : modulo(left, right)),
  "<<": (left, right) => (isCount(right) ? shiftLeft(left, right) : undefined),
  ">>": (left, right) => (isCount(right) ? shiftLeft(left, -right) : undefined),
  "**": (left, right) => (isCount(right) ? normalize(BigInt(left) ** BigInt(right)) : undefined),
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "==": (left, right) => left === right,
  "===": (left, right) => left === right,
};

function modestInteger(operand: Val): Integer | undefined {
  const value = operand instanceof Constant ? operand.value : undefined;
  return typeof value === "number" || (typeof value === "bigint" && value <= MAX_OPERAND && value >= -MAX_OPERAND)
    ? value
    : undefined;
}

/** The result of an operator of Integer on two constants, as in `% 2**32` or `& (SIZE - 1)`. */
export function folded(b: Builder, operator: string, { receiver, args }: Call): Val | undefined {
  const [left, right] = [modestInteger(receiver), modestInteger(args[0])];
  const result = left === undefined || right === undefined ? undefined : OPERATORS[operator](left, right);
  return result === undefined ? undefined : b.constant(result);
}
