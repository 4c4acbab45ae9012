import { arityError, typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { callProc, sendWith } from "../../vm/call.ts";
import { respondsTo } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, NativeProc, RProc } from "../../vm/proc.ts";
import { MethodProc, RMethod } from "../method/method-object.ts";
import { arityOf } from "./reflection.ts";

// Procs made of other callables.

function call(callable: Value, args: Value[], keywords?: RHash, block: RProc | null = null): Result {
  return callable instanceof RProc
    ? callProc(callable, args, keywords, block)
    : sendWith(callable, "call", args, keywords, block);
}

function* compose(first: Value, second: Value, given: Value): Task {
  if (!(given instanceof RProc || given instanceof RMethod || (yield* respondsTo(given, "call", true)))) {
    throw typeError("callable object is expected");
  }
  const body = function* (args: Value[], keywords: RHash | undefined, block: RProc | null): Task {
    return yield call(second, [yield call(first, args, keywords, block)]);
  };
  return new NativeProc(body, -1, !(first instanceof RProc) || first.isLambda);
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
    const all = collected.concat(args, keywords ?? []);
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
