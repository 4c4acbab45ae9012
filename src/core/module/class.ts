import { allocate, setSuperclass } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { methodOf } from "../../object/class-of.ts";
import { moduleName } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { RClass } from "../../object/module.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { checkInheritable } from "../../vm/definitions.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { moduleExec } from "../binding/instance-eval.ts";

const klass = core.class<RClass>("Class", { allocate: (shape) => new RClass(shape) });

klass.undefine("module_function", "refine", "prepend_features", "append_features", "extend_object");

function isInitialized(subject: RClass): boolean {
  return subject.superclass !== null || subject === classes.BasicObject;
}

klass.method("initialize", [param.optionalValue, param.block], function* (self, given = classes.Object, block) {
  if (isInitialized(self)) throw typeError("already initialized class");
  const superclass = checkInheritable(given);
  if (!isInitialized(superclass)) throw typeError("can't inherit uninitialized class");
  setSuperclass(self, superclass);
  yield send(superclass, "inherited", self);
  if (block !== null) yield moduleExec(self, block, [self]);
  return self;
});

klass.method("allocate", [], (self) => {
  if (methodOf(self, "allocate") === null)
    throw typeError(`calling allocation on undefined new for ${moduleName(self)} is prohibited`);
  return allocate(self);
});

klass.singletonMethod("allocate", [], allocate);

klass.privateMethod("inherited", [param.value], () => null);

klass.method("superclass", [], (self) => {
  if (!isInitialized(self)) throw typeError("uninitialized class");
  return self.superclass;
});

klass.method("subclasses", [], (self) => {
  const heirs = self.liveHeirs() as RClass[];
  return new RArray(heirs.filter((heir) => !heir.isSingleton && !heir.name?.startsWith("%")).reverse());
});

klass.method("attached_object", [], (self) => {
  if (self.attached === undefined) throw typeError(`'${moduleName(self)}' is not a singleton class`);
  return self.attached;
});
