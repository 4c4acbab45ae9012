import { CallFlag } from "../bytecode/instruction.ts";
import { RArray } from "../object/array.ts";
import { classOf, isKindOf, methodOf } from "../object/class-of.ts";
import { className, moduleName } from "../object/describe.ts";
import { runtimeError, typeError } from "../object/errors.ts";
import { RHash, symbolHash } from "../object/hash.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import { type Lookup, lookup, searchSuperMethod } from "../object/method-lookup.ts";
import { RClass } from "../object/module.ts";
import { Refinement } from "../object/refinement.ts";
import type { Result, Task } from "../object/result.ts";
import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { world } from "../object/world.ts";
import type { CallSite } from "./call-site.ts";
import { callProc, invoke } from "./call.ts";
import type { MethodContext } from "./code.ts";
import { checkSend, toHash } from "./conversion.ts";
import { type Env, methodContextOf } from "./env.ts";
import { isBuiltin } from "./method-bodies.ts";
import { callMissing } from "./method-missing.ts";
import { NativeMethod } from "./native-method.ts";
import { Closure, type NativeProc, RProc } from "./proc.ts";
import { methodBehind, refinedMethod, refinementsAt } from "./refinements.ts";
import { perVM, vm } from "./state.ts";
import { symbolProc, SymbolProc } from "./symbol-proc.ts";
import { runTask } from "./task.ts";
import { raise } from "./unwind.ts";

// The general case of the three call instructions, for both the interpreter and compiled code.
// `operands` is a fresh array of what the instruction's `argc` counts, and `block` is a Proc or a `&block` value.

export function dispatchSend(
  site: CallSite,
  self: Value,
  receiver: Value,
  operands: Value[],
  block: Value,
  depth: number,
): Result {
  vm.depth = depth;
  const isRefinable = block instanceof RSymbol && world.refinedNames.has(block.name);
  const proc = isRefinable ? new SymbolProc(block, site.position) : asBlock(block);
  if (proc === undefined || needsHashConversion(site, operands)) {
    return runTask(
      convert(site, operands, block, (done) => dispatchSend(site, self, receiver, operands, done, vm.depth)),
    );
  }
  const keywords = unpack(site, operands);
  let method = site.resolve(receiver);
  if (method === null) {
    method = site.methodIn(classOf(receiver)) ?? methodOf(receiver, site.name);
    if (method === null || method.visibility === "private" || !isKindOf(self, method.owner)) {
      const absent = site.flags & CallFlag.VCALL ? "variable" : site.flags & CallFlag.FCALL ? "function" : "undefined";
      const reason = method === null || method.visibility === "public" ? absent : method.visibility;
      return callMissing(receiver, site.name, reason, operands, keywords, proc);
    }
  }
  return invoke(method.body, receiver, operands, keywords, proc);
}

export function dispatchYield(site: CallSite, proc: RProc | null, operands: Value[], depth: number): Result {
  vm.depth = depth;
  if (needsHashConversion(site, operands)) {
    return runTask(convert(site, operands, null, () => dispatchYield(site, proc, operands, vm.depth)));
  }
  const keywords = unpack(site, operands);
  return callProc(proc, proc?.isLambda ? spreadForEnumerable(site, proc, operands) : operands, keywords);
}

/** Enumerable's methods spread a pair over a lambda that needs several arguments, as in `hash.map(&method(:name))`. */
function spreadForEnumerable(site: CallSite, lambda: RProc, operands: Value[]): Value[] {
  const [lone] = operands;
  if (operands.length !== 1 || !(lone instanceof RArray) || !site.inPrelude) return operands;
  const arity = lambda instanceof Closure ? lambda.code.signature.arity : (lambda as NativeProc).arity;
  return arity > 1 && site.position!.code.scope.module.name === "Enumerable" ? lone.elements.slice() : operands;
}

export function dispatchSuper(site: CallSite, env: Env, operands: Value[], block: Value, depth: number): Result {
  vm.depth = depth;
  const proc = asBlock(block);
  if (proc === undefined || needsHashConversion(site, operands)) {
    return runTask(convert(site, operands, block, (done) => dispatchSuper(site, env, operands, done, vm.depth)));
  }
  const self = env.self;
  const context = methodContextOf(env);
  if (context === null) return raise(runtimeError("super called outside of method"));
  if (site.flags & CallFlag.ZSUPER && context !== env.code.method) {
    const advice = "is not supported. Specify all arguments explicitly.";
    return raise(runtimeError(`implicit argument passing of super from method defined by define_method() ${advice}`));
  }
  if (context.owner instanceof RClass && !isKindOf(self, context.owner)) {
    const types = `${className(self)} (expected ${moduleName(context.owner)})`;
    return raise(typeError(`self has wrong type to call super in this context: ${types}`));
  }
  // The site's own name is empty, so this only records the receiver.
  site.resolve(self);
  const keywords = unpack(site, operands);
  const method =
    context.owner instanceof Refinement
      ? methodBehind(context.owner, self, context.name, site.position!)
      : superMethod(classOf(self), context);
  if (method === null) return callMissing(self, context.name, "super", operands, keywords, proc);
  return invoke(method.body, self, operands, keywords, proc);
}

const superMethods = perVM(() => new WeakMap<Lookup, Map<MethodContext, MethodEntry | null>>());

/** Stays right for as long as the class's Lookup of the method's name does. */
export function superMethod(klass: RClass, context: MethodContext): MethodEntry | null {
  const assumption = lookup(klass, context.name);
  let known = superMethods().get(assumption);
  if (known === undefined) superMethods().set(assumption, (known = new Map()));
  let method = known.get(context);
  if (method === undefined)
    known.set(context, (method = searchSuperMethod(klass, context.owner, context.name, context.occurrence)));
  return method;
}

/** The block that `&value` passes, or undefined if that takes a call to `to_proc`. */
export function asBlock(value: Value): RProc | null | undefined {
  if (value === null || value instanceof RProc) return value;
  const method = methodOf(value, "to_proc");
  if (!isBuiltin(method)) return undefined;
  if (value instanceof RSymbol) return symbolProc(value);
  // Those of Hash and Method only wrap their receiver.
  const { body } = method!;
  return body instanceof NativeMethod && !world.refinedNames.has("to_proc") ? (body.body(value) as RProc) : undefined;
}

export function* toBlock(value: Value): Task<RProc | null> {
  const known = asBlock(value);
  if (known !== undefined) return known;
  const proc = yield* checkSend(value, "to_proc");
  if (proc instanceof RProc) return proc;
  const name = className(value);
  if (proc === undefined) throw typeError(`no implicit conversion of ${name} into Proc`);
  throw typeError(`can't convert ${name} to Proc (${name}#to_proc gives ${className(proc)})`);
}

function needsHashConversion(site: CallSite, operands: Value[]): boolean {
  if ((site.flags & CallFlag.KW_SPLAT) === 0) return false;
  const last = operands[operands.length - 1];
  return last !== null && !(last instanceof RHash);
}

function* convert(site: CallSite, operands: Value[], block: Value, retry: (block: RProc | null) => Result): Task {
  const cell = vm.cell;
  if (needsHashConversion(site, operands)) operands.push(yield* toHash(operands.pop()!));
  const refined =
    world.refinedNames.has("to_proc") &&
    refinedMethod(refinementsAt(site.position!), classOf(block).ancestors, "to_proc");
  const proc = yield* toBlock(refined ? yield invoke(refined.body, block, [], undefined, null) : block);
  vm.cell = cell;
  return yield retry(proc);
}

/** Leaves the positional arguments in `operands`, and gives the keywords as a fresh Hash. */
function unpack(site: CallSite, operands: Value[]): RHash | undefined {
  const count = site.keywords.length;
  if (count > 0) return symbolHash(site.keywords, operands.splice(operands.length - count, count));
  const given = site.flags & CallFlag.KW_SPLAT ? (operands.pop() as RHash | null) : undefined;
  if (given) site.sawKeywords(given);
  if (site.flags & CallFlag.ARGS_SPLAT) {
    const { elements } = operands.pop() as RArray;
    site.lengthsSeen |= 1 << Math.min(elements.length, 30);
    for (let index = 0; index < elements.length; index++) operands.push(elements[index]);
    const last = operands[operands.length - 1];
    if (given === undefined && last instanceof RHash && last.isRuby2Keywords) return (operands.pop() as RHash).copy();
  }
  return given?.size ? given.copy() : undefined;
}
