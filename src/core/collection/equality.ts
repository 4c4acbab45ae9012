import type { Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { quickEql } from "../../vm/hash-keys.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { quickEqual } from "./compare.ts";

type Verdict = boolean | Task<boolean>;
type PartsComparison = (left: Value, right: Value, ours: readonly Value[], theirs: readonly Value[]) => Verdict;

/** Compares two objects part by part. Meeting the same two again inside themselves counts as a match. */
function comparingParts(method: string, quick: (left: Value, right: Value) => boolean | undefined): PartsComparison {
  function* compareFrom(start: number, ours: readonly Value[], theirs: readonly Value[]): Task<boolean> {
    for (let index = start; index < ours.length && ours.length === theirs.length; index++) {
      const [our, their] = [ours[index], theirs[index]];
      if (!(quick(our, their) ?? isTruthy(yield send(our, method, their)))) return false;
    }
    return ours.length === theirs.length;
  }
  return (left, right, ours, theirs) => {
    if (left === right) return true;
    if (ours.length !== theirs.length) return false;
    for (let index = 0; index < ours.length; index++) {
      const our = ours[index];
      const their = theirs[index];
      const verdict = typeof our === "number" && typeof their === "number" ? our === their : quick(our, their);
      if (verdict !== true) return verdict ?? unlessCyclic(method, left, right, compareFrom(index, ours, theirs));
    }
    return true;
  };
}

export function* unlessCyclic(method: string, left: Value, right: Value, comparison: Task<boolean>): Task<boolean> {
  return (yield* guardRecursion(method, left, comparison, right)) ?? true;
}

export const equalParts = comparingParts("==", quickEqual);
export const eqlParts = comparingParts("eql?", quickEql);
