import { shapeOf } from "../object/class-of.ts";
import { methodFinder } from "../object/method-finder.ts";
import type { Result } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { pollAfter, send } from "./call.ts";
import { BUILTIN_WEIGHT, vm } from "./state.ts";

// `send` for the methods that builtins call on every element. These need no search and no list of arguments.

function sender(name: string, count: 0 | 1): (receiver: Value, argument?: Value) => Result {
  const bodyOf = methodFinder(name, (method) => {
    const isDirect = method !== null && (method.body.signature.directCounts & (1 << count)) !== 0;
    return isDirect ? method.body : null;
  });
  return (receiver, argument) => {
    const body = bodyOf(shapeOf(receiver));
    if (body === null) return argument === undefined ? send(receiver, name) : send(receiver, name, argument);
    const depth = vm.depth;
    const result = body.entry(receiver, null, depth + BUILTIN_WEIGHT, argument);
    vm.depth = depth;
    return pollAfter(result);
  };
}

type Unary = (receiver: Value) => Result;
type Binary = (receiver: Value, argument: Value) => Result;

export const sendHash: Unary = sender("hash", 0);
export const sendToS: Unary = sender("to_s", 0);
export const sendToA: Unary = sender("to_a", 0);
export const sendToAry: Unary = sender("to_ary", 0);
export const sendCoerce: Binary = sender("coerce", 1);
export const sendCaseEqual: Binary = sender("===", 1);
export const sendEql: Binary = sender("eql?", 1);
export const sendEqual: Binary = sender("==", 1);
export const sendCompare: Binary = sender("<=>", 1);
export const sendPlus: Binary = sender("+", 1);
