import type { RBasic } from "./basic.ts";
import type { RFloat } from "./float.ts";
import type { RSymbol } from "./symbol.ts";

/** A number while it is a safe integer, and never -0; a bigint only beyond that. */
export type Integer = number | bigint;

/** Any Ruby object. `null` is nil. `undefined` is never a value: it means absent. */
export type Value = null | boolean | Integer | RFloat | RSymbol | RBasic;

export function isTruthy(value: Value): boolean {
  return value !== null && value !== false;
}

export function isInteger(value: unknown): value is Integer {
  return typeof value === "number" || typeof value === "bigint";
}
