import { allocate } from "../../object/allocation.ts";
import { argumentError, arityError, runtimeError, typeError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import { RClass } from "../../object/module.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { builtinFinderByShape } from "../../vm/builtin-finder.ts";
import { send, sendWith } from "../../vm/call.ts";
import { checkSend, tryString } from "../../vm/conversion.ts";
import { defineGlobal } from "../../vm/globals.ts";
import { core, primitives } from "../../vm/library.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { mapResult } from "../../vm/results.ts";
import { currentException } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { runTask } from "../../vm/task.ts";
import { raise } from "../../vm/unwind.ts";

const CAUSE = symbol("cause");

const hasOrdinaryException = builtinFinderByShape("exception", { "Exception.exception": true });
const hasOrdinaryNew = builtinFinderByShape("new", { "Class#new": true });
const hasOrdinaryInitialize = builtinFinderByShape("initialize", { "Exception#initialize": true });

/** Whether `klass.exception` is sure to be `Class#new`. */
function isOrdinaryExceptionClass(klass: Value): klass is RClass {
  return klass instanceof RClass && hasOrdinaryException(klass.shape) === true && hasOrdinaryNew(klass.shape) === true;
}

function raiseNew(klass: RClass, args: Value[]): Result {
  const error = allocate(klass) as RException;
  if (!hasOrdinaryInitialize(error.shape)) {
    return mapResult(sendWith(error, "initialize", args, undefined, null), () => raise(error));
  }
  error.message = args[0] ?? null;
  return raise(error);
}

function* instantiate(args: Value[]): Task<RException> {
  const text = args.length === 1 && args[0] !== null ? yield* tryString(args[0]) : null;
  const [source, ...rest] = text === null ? args : [classNamed("RuntimeError"), text];
  const made = yield* checkSend(source, "exception", ...rest.slice(0, 1));
  if (made === undefined) throw typeError("exception class/object expected");
  if (!(made instanceof RException)) throw typeError("exception object expected");
  if (rest.length > 1) yield send(made, "set_backtrace", rest[1]);
  return made;
}

function setCause(error: RException, cause: Value): void {
  if (cause !== null && !(cause instanceof RException)) throw typeError("exception object expected");
  if (cause === error || (cause === null && error.cause !== undefined)) return void (error.cause ??= null);
  for (let link: Value | undefined = cause; link instanceof RException; link = link.cause) {
    if (link === error) throw argumentError("circular causes");
  }
  error.cause = cause;
}

/** Lets the VM give an exception that is raised again the cause and backtrace that it still lacks. */
function reopen(error: RException): RException {
  if (error.cause === null) error.cause = undefined;
  if (error.backtrace === null) error.trace = null;
  return error;
}

/** What `raise` raises when it is given these arguments, of which there is at least one. */
export function* makeException(args: Value[], keywords?: RHash): Task<RException> {
  const cause = keywords?.getSymbol(CAUSE);
  keywords?.deleteSymbol(CAUSE);
  if (keywords?.size) args.push(keywords);
  if (args.length === 0) throw argumentError("only cause is given with no arguments");
  if (args.length > 3) throw arityError(args.length, 0, 3);
  const error = reopen(yield* instantiate(args));
  if (cause !== undefined) setCause(error, cause);
  return error;
}

function raiseSlowly(args: Value[], keywords: RHash | undefined): Result {
  const task = args.length > 0 || keywords !== undefined ? makeException(args, keywords) : currentException();
  return mapResult(runTask(task), (error) => raise((error as RException | null) ?? runtimeError("")));
}

function kernelRaise(_self: Value, args: Value[], keywords: RHash | undefined): Outcome {
  const first = args[0];
  // The common forms need no generator.
  if (keywords !== undefined || args.length > 2) return raiseSlowly(args, keywords);
  if (isOrdinaryExceptionClass(first)) return raiseNew(first, args.slice(1));
  if (args.length === 1 && first instanceof RString) return raiseNew(classNamed("RuntimeError"), args);
  if (args.length === 1 && first instanceof RException && hasBuiltin(first, "exception")) return raise(reopen(first));
  return raiseSlowly(args, keywords);
}

core.module("Kernel").moduleFunction(["raise", "fail"], [param.rest, param.keywords], kernelRaise);
primitives.method("core#raise", [param.rest, param.keywords], kernelRaise);

core.setup(() => {
  defineGlobal("$!", {
    get: () => (vm.outsideHandlers === vm.context ? vm.context.baseException : currentException()),
  });
  defineGlobal("$@", {
    *get() {
      const error = yield* currentException();
      return error && (yield send(error, "backtrace"));
    },
    *set(backtrace) {
      const error = yield* currentException();
      if (error === null) throw argumentError("$! not set");
      return yield send(error, "set_backtrace", backtrace);
    },
  });
});
