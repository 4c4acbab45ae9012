import { RBasic } from "../../object/basic.ts";
import { classOf } from "../../object/class-of.ts";
import { arityError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RModule } from "../../object/module.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { callProc } from "../../vm/call.ts";
import { toInt, toStr } from "../../vm/conversion.ts";
import { scopeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type RProc } from "../../vm/proc.ts";
import { Scope } from "../../vm/scope.ts";
import { FORWARDED } from "../kernel/calls.ts";
import { callerBinding } from "./environment.ts";
import { evaluate } from "./eval.ts";

// Running a block or a string with another `self`, where `def` defines on a module or on a singleton class.

function execute(self: Value, onSingleton: boolean, block: RProc | null, args: Value[], keywords?: RHash): Result {
  if (!(block instanceof Closure)) return callProc(block, args, keywords);
  const scope = new Scope(self, block.context?.scope ?? scopeOf(block.env), true, onSingleton);
  return callProc(block.rebind(self, { scope }), args, keywords);
}

/** `module.module_exec(*args, &block)` */
export function moduleExec(module: RModule, block: RProc | null, args: Value[], keywords?: RHash): Result {
  return execute(module, false, block, args, keywords);
}

function stringScope(self: Value, onSingleton: boolean, outer: Scope): Scope {
  if (!onSingleton || self instanceof RBasic) return new Scope(self, outer, false, onSingleton);
  // A value that can have no singleton class still sees its class's constants.
  return new Scope(self, new Scope(classOf(self), outer), true, true);
}

function* evaluateString(self: Value, onSingleton: boolean, [code, path = null, number = null]: Value[]): Task {
  const source = yield* toStr(code);
  const file = path === null ? null : yield* toStr(path);
  const line = number === null ? null : yield* toInt(number);
  const binding = yield* callerBinding();
  const scope = stringScope(self, onSingleton, scopeOf(binding.env));
  return yield* evaluate(binding, { source, file, line, self, scope });
}

function evaluateEither(self: Value, onSingleton: boolean, args: Value[], block: RProc | null): Outcome {
  if (block !== null) {
    if (args.length > 0) throw arityError(args.length, 0, 0);
    return execute(self, onSingleton, block, [self]);
  }
  if (args.length < 1 || args.length > 3) throw arityError(args.length, 1, 3);
  return evaluateString(self, onSingleton, args);
}

function evaluateInModule(self: RModule, args: Value[], block: RProc | null): Outcome {
  return evaluateEither(self, false, args, block);
}

function executeInModule(self: RModule, args: Value[], keywords: RHash | undefined, block: RProc | null): Result {
  return moduleExec(self, block, args, keywords);
}

const basicObject = core.class("BasicObject");
const module = core.class<RModule>("Module");

basicObject.method("instance_eval", [param.rest, param.block], (self, args, block) =>
  evaluateEither(self, true, args, block),
);
basicObject.method("instance_exec", FORWARDED, (self, args, keywords, block) =>
  execute(self, true, block, args, keywords),
);

// CRuby defines these one by one, so a backtrace shows the name that was called.
for (const prefix of ["module", "class"]) {
  module.method(`${prefix}_eval`, [param.rest, param.block], evaluateInModule);
  module.method(`${prefix}_exec`, FORWARDED, executeInModule);
}
