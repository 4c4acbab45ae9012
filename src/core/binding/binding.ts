import { typeName } from "../../object/describe.ts";
import { argumentError, nameError, typeError, withInspected } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { type Env, scopeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import { codeOf } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type RProc } from "../../vm/proc.ts";
import { callerFrame } from "../../vm/stack.ts";
import { isLocalName, symbolArray } from "../kernel/names.ts";
import { MethodProc } from "../method/method-object.ts";
import { positionArray } from "../module/constants.ts";
import {
  RBinding,
  callerBinding,
  emptySequence,
  enclosingEnvs,
  nestedEnv,
  openEnv,
  topEnv,
  topLevelBinding,
} from "./environment.ts";
import { PLACE, evaluate } from "./eval.ts";

const binding = core.class<RBinding>("Binding", { allocate: null });
const kernel = core.module("Kernel");

const NUMBERED_PARAMETER = /^_[1-9]$/;

binding.undefineSingleton("new");
core.class("Object").constant("TOPLEVEL_BINDING", topLevelBinding);
kernel.moduleFunction("binding", [], callerBinding);

kernel.moduleFunction(
  "eval",
  [param.string, param.optionalValue, ...PLACE],
  function* (receiver, source, given = null, file, line) {
    if (given !== null && !(given instanceof RBinding)) {
      throw typeError(`wrong argument type ${typeName(given)} (expected binding)`);
    }
    return yield* evaluate(given ?? (yield* callerBinding()), {
      source,
      file,
      line,
      self: given === null ? receiver : undefined,
    });
  },
);

binding.method("eval", [param.string, ...PLACE], (self, source, file, line) => evaluate(self, { source, file, line }));
binding.method("receiver", [], (self) => self.env.self);
binding.method("source_location", [], (self) => positionArray(self.position));

function localVariables(env: Env): Value {
  const names = enclosingEnvs(env).flatMap(({ code }) => code.sequence.locals);
  return symbolArray(new Set(names.filter((name) => isLocalName(name) && !NUMBERED_PARAMETER.test(name))));
}

binding.method("local_variables", [], (self) => localVariables(self.env));

kernel.moduleFunction("local_variables", [], function* () {
  const frame = yield* callerFrame();
  return frame === null ? symbolArray([]) : localVariables(frame.env);
});

function* findVariable(subject: RBinding, name: string): Task<{ locals: Value[]; index: number } | null> {
  if (!isLocalName(name))
    throw withInspected(nameError(`wrong local variable name '${name}' for `, name, subject), subject);
  if (NUMBERED_PARAMETER.test(name))
    throw nameError(`numbered parameter '${name}' is not a local variable`, name, subject);
  for (const { code, locals } of enclosingEnvs(yield* openEnv(subject))) {
    const index = code.sequence.locals.indexOf(name);
    if (index >= 0) return { locals, index };
  }
  return null;
}

binding.method("local_variable_defined?", [param.name], function* (self, name) {
  return (yield* findVariable(self, name)) !== null;
});

binding.method("local_variable_get", [param.name], function* (self, name) {
  const variable = yield* findVariable(self, name);
  if (variable !== null) return variable.locals[variable.index] ?? null;
  throw withInspected(nameError(`local variable '${name}' is not defined for `, name, self), self);
});

binding.method("local_variable_set", [param.name, param.value], function* (self, name, value) {
  const variable = yield* findVariable(self, name);
  if (variable !== null) return (variable.locals[variable.index] = value);
  self.env = nestedEnv(emptySequence("eval", [name]), self.env);
  return (self.env.locals[0] = value);
});

/** `it` or the numbered parameters of the innermost block, by name. */
function implicitParameters(subject: RBinding): Map<string, Value> {
  const { code, locals } = enclosingEnvs(subject.env).find((env) => env.code.sequence.kind !== "eval")!;
  const named = code.sequence.locals.map((name, index) => [name, locals[index]] as const);
  const implicit = named.filter(([name]) => name === "%it" || NUMBERED_PARAMETER.test(name));
  return new Map(implicit.map(([name, value]) => [name.replace("%", ""), value]));
}

function implicitParameter(subject: RBinding, name: string): Value | undefined {
  if (name === "it" || NUMBERED_PARAMETER.test(name)) return implicitParameters(subject).get(name);
  throw nameError(`'${name}' is not an implicit parameter`, name, subject);
}

binding.method("implicit_parameters", [], (self) => symbolArray(implicitParameters(self).keys()));
binding.method(
  "implicit_parameter_defined?",
  [param.name],
  (self, name) => implicitParameter(self, name) !== undefined,
);

binding.method("implicit_parameter_get", [param.name], (self, name) => {
  const value = implicitParameter(self, name);
  if (value !== undefined) return value;
  throw withInspected(nameError(`implicit parameter '${name}' is not defined for `, name, self), self);
});

core.class<RProc>("Proc").method("binding", [], (self) => {
  const empty = emptySequence("eval", []);
  if (self instanceof Closure && self.context?.isIsolated)
    throw argumentError("Can't create Binding from isolated Proc");
  if (self instanceof Closure && !self.code.sequence.builtin) {
    const scope = self.context?.scope ?? scopeOf(self.env);
    return new RBinding(nestedEnv(empty, self.env, self.self, scope, self.context), self.code.sequence);
  }
  const code = self instanceof MethodProc ? codeOf(self.method.entry.body) : null;
  if (code === null || code.sequence.builtin) throw argumentError("Can't create Binding from C level Proc");
  return new RBinding(
    topEnv(emptySequence("top", []), (self as MethodProc).method.receiver!, code.scope),
    code.sequence,
  );
});
