import { RArray } from "../../object/array.ts";
import { changeClass } from "../../object/class-change.ts";
import { isKindOf, singletonClassOf } from "../../object/class-of.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, arityError, checkFrozen, typeError } from "../../object/errors.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { checkModifiable } from "../../vm/definitions.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

const module = core.class<RModule>("Module");

export function requireMixin(value: Value): RModule {
  if (value instanceof RModule && !(value instanceof RClass)) return value;
  throw typeError(`wrong argument type ${typeName(value)} (expected Module)`);
}

function* mixIn(kind: "include" | "prepend", mixin: RModule, target: Value): Task<void> {
  if (!(target instanceof RModule)) throw typeError(`wrong argument type ${typeName(target)} (expected Class)`);
  checkModifiable(target);
  if (requireMixin(mixin).inherits(target)) throw argumentError(`cyclic ${kind} detected`);
  changeClass({ kind, target, module: mixin });
}

/** Sends each module, last first, the message that mixes it in and then its hook. */
function* mixInAll(receiver: Value, mixins: Value[], verb: string, action: string, hook: string): Task {
  if (mixins.length === 0) throw arityError(0, 1, Infinity);
  for (const mixin of mixins) {
    if (!isKindOf(requireMixin(mixin), classNamed("Refinement"))) continue;
    throw typeError(`Cannot ${verb} refinement`);
  }
  for (const mixin of mixins.reverse()) {
    yield send(mixin, action, receiver);
    yield send(mixin, hook, receiver);
  }
  return receiver;
}

module.method("include", [param.rest], (self, mixins) =>
  mixInAll(self, mixins, "include", "append_features", "included"),
);
module.method("prepend", [param.rest], (self, mixins) =>
  mixInAll(self, mixins, "prepend", "prepend_features", "prepended"),
);

core
  .module("Kernel")
  .method("extend", [param.rest], (self, mixins) =>
    mixInAll(self, mixins, "extend object with", "extend_object", "extended"),
  );

module.privateMethod("append_features", [param.value], function* (self, target) {
  yield* mixIn("include", self, target);
  return self;
});

module.privateMethod("prepend_features", [param.value], function* (self, target) {
  yield* mixIn("prepend", self, target);
  return self;
});

module.privateMethod("extend_object", [param.value], function* (self, object) {
  const singleton = singletonClassOf(object);
  if (singleton.isSingleton) checkFrozen(object);
  yield* mixIn("include", self, singleton);
  return object;
});

module.method("ancestors", [], (self) => new RArray([...self.ancestors]));

module.method(
  "included_modules",
  [],
  (self) => new RArray(self.ancestors.filter((ancestor) => ancestor !== self && !(ancestor instanceof RClass))),
);

module.method("include?", [param.value], (self, mixin) => self.inherits(requireMixin(mixin)) && mixin !== self);

/** Null when neither is an ancestor of the other. */
function compare(left: RModule, right: RModule): number | null {
  return left === right ? 0 : left.inherits(right) ? -1 : right.inherits(left) ? 1 : null;
}

module.method("<=>", [param.value], (self, other) => (other instanceof RModule ? compare(self, other) : null));

for (const [name, accepted] of Object.entries({ "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] })) {
  module.method(name, [param.value], (self, other) => {
    if (!(other instanceof RModule)) throw typeError("compared with non class/module");
    const order = compare(self, other);
    return order === null ? null : accepted.includes(order);
  });
}
