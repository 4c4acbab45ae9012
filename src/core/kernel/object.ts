import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import {
  isFrozen,
  isIdentical,
  isKindOf,
  methodOf,
  realClassOf,
  exposedSingletonClassOf,
  classOf,
} from "../../object/class-of.ts";
import { anyToString, className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { identityCode } from "../../object/hash-code.ts";
import { freeze, getInstanceVariable, instanceVariableNames } from "../../object/instance-variables.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import { RModule } from "../../object/module.ts";
import type { Result, Task } from "../../object/result.ts";
import { type RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { world } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { checkSend, inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { isBuiltin, isPreludeHelper } from "../../vm/method-bodies.ts";
import { isUnsupported } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { callerRefinedMethod } from "../../vm/refinements.ts";
import { vm } from "../../vm/state.ts";
import { objectId } from "../basic-object/index.ts";
import { mapResult } from "../../vm/results.ts";
import { quickInspect } from "../collection/inspect.ts";

const kernel = core.module("Kernel");

function requireModule(value: Value): RModule {
  if (value instanceof RModule) return value;
  throw typeError("class or module required");
}

kernel.method("class", [], realClassOf);
kernel.method("singleton_class", [], exposedSingletonClassOf);
kernel.method("itself", [], (self) => self);
kernel.method("nil?", [], () => false);
kernel.method("frozen?", [], isFrozen);
kernel.method("freeze", [], freeze);
kernel.method("object_id", [], objectId);
kernel.method("hash", [], identityCode);
kernel.method("eql?", [param.value], isIdentical);
kernel.method(["is_a?", "kind_of?"], [param.value], (self, module) => isKindOf(self, requireModule(module)));
kernel.method("instance_of?", [param.value], (self, module) => realClassOf(self) === requireModule(module));

kernel.method(
  "===",
  [param.value],
  (self, other) => isIdentical(self, other) || mapResult(send(self, "==", other), isTruthy),
);

kernel.method("<=>", [param.value], (self, other) =>
  isIdentical(self, other) ? 0 : mapResult(send(self, "==", other), (equal) => (isTruthy(equal) ? 0 : null)),
);

kernel.method("!~", [param.value, param.cell], (self, other, cell) => {
  vm.cell = cell;
  return mapResult(send(self, "=~", other), (match) => !isTruthy(match));
});

function respondsWith(method: MethodEntry | null, self: Value, name: string, includeAll: boolean): Result {
  if (method !== null && (includeAll || method.visibility === "public"))
    return !isUnsupported(method) && !isPreludeHelper(name, method);
  const fallback = methodOf(self, "respond_to_missing?");
  if (fallback === null || isBuiltin(fallback)) return false;
  return mapResult(send(self, "respond_to_missing?", symbol(name), includeAll), isTruthy);
}

function* respondsRefined(self: Value, name: string, includeAll: boolean): Task {
  const refined = yield* callerRefinedMethod(classOf(self), name);
  return yield respondsWith(refined ?? methodOf(self, name), self, name, includeAll);
}

kernel.method("respond_to?", [param.name, param.optionalValue], (self, name, includeAll = false) =>
  world.refinedNames.size > 0 && world.refinedNames.has(name)
    ? respondsRefined(self, name, isTruthy(includeAll))
    : respondsWith(methodOf(self, name), self, name, isTruthy(includeAll)),
);

kernel.method("respond_to_missing?", [param.value, param.value], () => false);

kernel.method("to_s", [], (self) => newString(anyToString(self)));

kernel.privateMethod("instance_variables_to_inspect", [], () => null);

function* inspectedVariables(object: Value): Task<string[]> {
  const names = instanceVariableNames(object);
  const chosen = (yield* checkSend(object, "instance_variables_to_inspect")) ?? null;
  if (chosen === null) return names;
  if (chosen instanceof RArray) return names.filter((name) => chosen.elements.includes(symbol(name)));
  throw typeError(
    `Expected #instance_variables_to_inspect to return an Array or nil, but it returned ${className(chosen)}`,
  );
}

function* inspectVariables(object: RBasic, names: string[], text: RString): Task<RString> {
  for (const [index, name] of names.entries()) {
    text.append(newString(`${index === 0 ? "" : ","} ${name}=`));
    const value = getInstanceVariable(object, name) ?? null;
    text.append(quickInspect(value) ?? (yield* inspect(value)));
  }
  text.append(newString(">"));
  return text;
}

kernel.method("inspect", [], function* (self) {
  const names = yield* inspectedVariables(self);
  if (names.length === 0) return newString(anyToString(self));
  const opening = anyToString(self).slice(0, -1);
  return (
    (yield* guardRecursion("inspect", self, inspectVariables(self as RBasic, names, newString(opening)))) ??
    newString(`${opening} ...>`)
  );
});
