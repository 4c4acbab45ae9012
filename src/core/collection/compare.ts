import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { RFloat } from "../../object/float.ts";
import { type Task, type Result } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isInteger, isTruthy } from "../../object/value.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { yieldPair } from "../../vm/call.ts";
import type { RProc } from "../../vm/proc.ts";
import { sendCompare, sendEqual } from "../../vm/senders.ts";
import { orderOf } from "../comparable/compare.ts";

// `==` and `<=>` between elements. Each `quickX` runs no Ruby, and gives undefined when the method must be called.

const enum Builtin {
  Identity,
  String,
  Array,
}

const equalityOf = builtinFinderByShape("==", {
  "BasicObject#==": Builtin.Identity,
  "String#==": Builtin.String,
  "Array#==": Builtin.Array,
});
export const stringOrdering = builtinFinderByShape("<=>", { "String#<=>": true });
export const arrayOrdering = builtinFinderByShape("<=>", { "Array#<=>": true });

/** Anything nested deeper may be a cycle, which only the methods detect. */
const MAX_QUICK_DEPTH = 8;

/** An object always equals itself, as in CRuby's `rb_equal`. */
export function quickEqual(left: Value, right: Value, depth: number = 0): boolean | undefined {
  if (typeof left === "number" && typeof right === "number") return left === right;
  if (left instanceof RString && right instanceof RString && equalityOf(left.shape) === Builtin.String) {
    return left.byteLength === right.byteLength && left.equals(right);
  }
  return left === right || quickEqualOthers(left, right, depth);
}

function quickEqualOthers(left: Value, right: Value, depth: number): boolean | undefined {
  if (left instanceof RSymbol || left === null) return false;
  if (!(left instanceof RBasic)) {
    if (!isInteger(left) && !(left instanceof RFloat)) return false;
    // A number leaves the answer to an object that it does not know.
    if (right instanceof RBasic) return undefined;
    // oxlint-disable-next-line eqeqeq -- This compares a bigint with a number exactly.
    return (left instanceof RFloat ? left.value : left) == (right instanceof RFloat ? right.value : numberOrNaN(right));
  }
  const builtin = equalityOf(left.shape);
  if (builtin === undefined) return undefined;
  if (builtin === Builtin.Identity || !(right instanceof RBasic)) return false;
  if (builtin !== Builtin.Array || !(right instanceof RArray) || depth >= MAX_QUICK_DEPTH) return undefined;
  return quickEqualLists((left as RArray).elements, right.elements, depth + 1);
}

function numberOrNaN(value: Value): number | bigint {
  return isInteger(value) ? value : NaN;
}

export function quickEqualLists(left: readonly Value[], right: readonly Value[], depth: number): boolean | undefined {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) {
    const verdict = quickEqual(left[index], right[index], depth);
    if (verdict !== true) return verdict;
  }
  return true;
}

export function* slowEqual(left: Value, right: Value): Task<boolean> {
  return isTruthy(yield sendEqual(left, right));
}

/** -1, 0 or 1. */
export function quickCompare(left: Value, right: Value, depth: number = 0): number | undefined {
  if (typeof left === "number" && typeof right === "number") return left < right ? -1 : left > right ? 1 : 0;
  return quickCompareOthers(left, right, depth);
}

function quickCompareOthers(left: Value, right: Value, depth: number): number | undefined {
  if (left instanceof RString) {
    if (left === right && stringOrdering(left.shape)) return 0;
    return right instanceof RString && stringOrdering(left.shape) ? compareStrings(left, right) : undefined;
  }
  if (left instanceof RArray) {
    if (!(right instanceof RArray) || depth >= MAX_QUICK_DEPTH || !arrayOrdering(left.shape)) return undefined;
    return quickCompareLists(left.elements, right.elements, depth + 1);
  }
  if (left instanceof RBasic) return undefined;
  if (left instanceof RSymbol) return left === right ? 0 : compareNames(left, right);
  const ours = left instanceof RFloat ? left.value : numberOrNaN(left);
  const theirs = right instanceof RFloat ? right.value : numberOrNaN(right);
  return ours < theirs ? -1 : ours > theirs ? 1 : ours >= theirs ? 0 : undefined;
}

function compareStrings(left: RString, right: RString): number | undefined {
  const ours = left.bytes;
  const theirs = right.bytes;
  if (ours < theirs) return -1;
  if (ours !== theirs) return 1;
  return left.isComparable(right) ? 0 : undefined;
}

/** The first difference decides, and names sort as their bytes do if it is between ASCII characters. */
function compareNames({ name }: RSymbol, right: Value): number | undefined {
  if (!(right instanceof RSymbol)) return undefined;
  for (let index = 0; index < name.length && index < right.name.length; index++) {
    const ours = name.charCodeAt(index);
    const theirs = right.name.charCodeAt(index);
    if ((ours | theirs) >= 0x80) return undefined;
    if (ours !== theirs) return ours < theirs ? -1 : 1;
  }
  return Math.sign(name.length - right.name.length);
}

export function quickCompareLists(left: readonly Value[], right: readonly Value[], depth: number): number | undefined {
  for (let index = 0; index < left.length && index < right.length; index++) {
    const order = quickCompare(left[index], right[index], depth);
    if (order !== 0) return order;
  }
  return Math.sign(left.length - right.length);
}

/** What the block gives for two values, or `<=>` if there is none. `orderOf` makes a sign of anything but a number. */
export function callComparison(left: Value, right: Value, block: RProc | null): Result {
  return block === null ? (quickCompare(left, right) ?? sendCompare(left, right)) : yieldPair(block, left, right);
}

/** Orders two values by the block, or by `<=>` if there is none. */
export function* compare(left: Value, right: Value, block: RProc | null = null): Task<number> {
  const result = callComparison(left, right, block);
  return typeof result === "number" ? Math.sign(result) : yield* orderOf(yield result, left, right);
}
