import { arityError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { type Outcome, type Result, type Task, UNWIND } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { callProc, send, sendWith, yieldValue } from "../../vm/call.ts";
import { respondsTo } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type NativeBlock, NativeProc, RProc } from "../../vm/proc.ts";
import { continueWith } from "../../vm/results.ts";
import { vm } from "../../vm/state.ts";
import { MethodProc, RMethod } from "../method/method-object.ts";
import { arityOf } from "./reflection.ts";

// Procs made of other callables.

function call(callable: Value, args: Value[], keywords?: RHash, block: RProc | null = null): Result {
  return callable instanceof RProc
    ? callProc(callable, args, keywords, block)
    : sendWith(callable, "call", args, keywords, block);
}

function callWithOne(callable: Value, value: Value): Result {
  return callable instanceof RProc ? yieldValue(callable, value) : send(callable, "call", value);
}

function chain(result: Result, next: Value): Outcome {
  return result === UNWIND ? chainLater(next) : callWithOne(next, result);
}

function chainLater(next: Value): Outcome {
  return continueWith(UNWIND, (value) => callWithOne(next, value));
}

function* callInTurn(first: Value, second: Value, ...given: Parameters<NativeBlock>): Task {
  return yield callWithOne(second, yield call(first, ...given));
}

/** A chain of compositions recurses in TypeScript, so past the budget it goes on from a Task, on an empty stack. */
function composition(first: Value, second: Value): NativeProc {
  const body: NativeBlock = (args, keywords, block) =>
    vm.depth > vm.depthBudget
      ? callInTurn(first, second, args, keywords, block)
      : chain(call(first, args, keywords, block), second);
  return new NativeProc(body, -1, !(first instanceof RProc) || first.isLambda);
}

function* composeChecked(first: Value, second: Value, given: Value): Task {
  if (!(yield* respondsTo(given, "call", true))) throw typeError("callable object is expected");
  return composition(first, second);
}

function compose(first: Value, second: Value, given: Value): Outcome {
  const isCallable = given instanceof RProc || given instanceof RMethod;
  return isCallable ? composition(first, second) : composeChecked(first, second, given);
}

/** The least and the most positional arguments that a lambda takes. */
function argumentRange(lambda: RProc): [number, number] {
  const arity = arityOf(lambda);
  const code =
    lambda instanceof Closure ? lambda.code : lambda instanceof MethodProc ? codeOf(lambda.method.entry.body) : null;
  if (arity >= 0) return [arity, arity];
  if (code === null || code.signature.rest) return [-arity - 1, Infinity];
  const { lead, optional, post, takesKeywords } = code.signature;
  return [-arity - 1, lead + optional + post + Number(takesKeywords)];
}

function curried(target: RProc, arity: number, collected: readonly Value[]): NativeProc {
  const body = (args: Value[], keywords: RHash | undefined, block: RProc | null): Result => {
    // `concat` is a call into C++.
    const all = collected.length === 0 ? args : collected.slice();
    if (all !== args) for (let index = 0; index < args.length; index++) all.push(args[index]);
    if (keywords !== undefined) all.push(keywords);
    return all.length < arity ? curried(target, arity, all) : callProc(target, all, undefined, block);
  };
  return new NativeProc(body, -1, target.isLambda);
}

function curry(target: RProc, arity: number | null | undefined): Result {
  const [least, most] = argumentRange(target);
  if (typeof arity === "number" && target.isLambda && (arity < least || arity > most))
    throw arityError(arity, least, most);
  return curried(target, arity ?? least, []);
}

for (const name of ["Proc", "Method"]) {
  const callable = core.class<RProc | RMethod>(name);
  callable.method(">>", [param.value], (self, other) => compose(self, other, other));
  callable.method("<<", [param.value], (self, other) => compose(other, self, other));
  callable.method("curry", [param.optional(param.nullable(param.int))], (self, arity) =>
    curry(self instanceof RMethod ? new MethodProc(self) : self, arity),
  );
}
