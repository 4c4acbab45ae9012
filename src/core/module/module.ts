import { RArray } from "../../object/array.ts";
import { changeClass } from "../../object/class-change.ts";
import { isIdentical, isKindOf } from "../../object/class-of.ts";
import { anyToString, moduleName } from "../../object/describe.ts";
import { argumentError, checkFrozen, runtimeError } from "../../object/errors.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { concatStrings } from "../../object/string-joining.ts";
import { type RString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { callerFrame } from "../../vm/stack.ts";
import { perVM } from "../../vm/state.ts";
import { moduleExec } from "../binding/instance-eval.ts";
import { isConstantName, nameString } from "../kernel/names.ts";
import { replaceResult } from "../../vm/results.ts";

const module = core.class<RModule>("Module", { allocate: (shape) => new RModule(shape) });

module.undefineSingleton("allocate");

module.method(
  "initialize",
  [param.block],
  (self, block) => block && replaceResult(moduleExec(self, block, [self]), null),
);

module.method("===", [param.value], (self, value) => isKindOf(value, self));
module.method("==", [param.value], isIdentical);
module.method("freeze", [], freeze);
module.method("singleton_class?", [], (self) => self instanceof RClass && self.isSingleton);

const nameStrings = perVM(() => new Map<string, RString>());

module.method("name", [], ({ name }) => {
  if (name === null) return null;
  let string = nameStrings().get(name);
  if (string === undefined) nameStrings().set(name, (string = freeze(nameString(name))));
  return string;
});

function* describeSingleton(attached: RModule): Task<RString> {
  return concatStrings([newString("#<Class:"), yield* inspect(attached), newString(">")]);
}

module.method(["to_s", "inspect"], [], (self) => {
  const attached = self instanceof RClass ? self.attached : undefined;
  if (attached instanceof RModule) return describeSingleton(attached);
  return nameString(attached === undefined ? moduleName(self) : `#<Class:${anyToString(attached)}>`);
});

/** Renames a module, and the modules inside it whose names follow from its own. */
function renameTemporarily(target: RModule, name: string | null, seen: Set<RModule>): void {
  seen.add(target);
  changeClass({ kind: "name", target, name, permanent: false });
  for (const [constant, { value }] of target.constants) {
    if (!(value instanceof RModule) || value.hasPermanentName || seen.has(value)) continue;
    renameTemporarily(value, name === null ? null : `${name}::${constant}`, seen);
  }
}

module.method("set_temporary_name", [param.nullable(param.string)], (self, given) => {
  const name = given && given.text;
  if (self.hasPermanentName) throw runtimeError("can't change permanent name");
  if (name === "") throw argumentError("empty class/module name");
  if (name?.replace(/^::/, "").split("::").every(isConstantName)) {
    throw argumentError("the temporary name must not be a constant path to avoid confusion");
  }
  checkFrozen(self);
  renameTemporarily(self, name, new Set());
  return self;
});

module.singletonMethod("nesting", [], function* () {
  const modules: Value[] = [];
  const frame = yield* callerFrame();
  for (let scope = frame?.origin.scope.lexical; scope?.parent; scope = scope.parent.lexical) modules.push(scope.module);
  return new RArray(modules);
});

for (const hook of [
  "included",
  "extended",
  "prepended",
  "const_added",
  "method_added",
  "method_removed",
  "method_undefined",
]) {
  module.privateMethod(hook, [param.value], () => null);
}
