import { RArray } from "../../object/array.ts";
import { shapeOf } from "../../object/class-of.ts";
import { anyToString } from "../../object/describe.ts";
import { checkFrozen, nameError } from "../../object/errors.ts";
import {
  WITHHELD,
  getInstanceVariable,
  instanceVariableNames,
  isWithheld,
  setInstanceVariable,
} from "../../object/instance-variables.ts";
import { RModule } from "../../object/module.ts";
import { RObject, writeSlot } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import type { Value } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { isIdentifier, symbolArray } from "./names.ts";

const kernel = core.module("Kernel");

/** A variable that exists has a valid name, so only a miss pays for the check. */
function read(object: Value, name: string): Value | undefined {
  const value = name.startsWith("%") ? undefined : getInstanceVariable(object, name);
  if (value !== undefined || isIdentifier(name, "@")) return value;
  throw nameError(`'${name}' is not allowed as an instance variable name`, name, object);
}

const namesByShape = new WeakMap<Shape, readonly Value[]>();

kernel.method("instance_variables", [], (self) => {
  const shape = shapeOf(self);
  let names = namesByShape.get(shape);
  if (names === undefined) namesByShape.set(shape, (names = symbolArray(instanceVariableNames(self)).elements));
  return new RArray(names.slice());
});

kernel.method("instance_variable_get", [param.name], (self, name) => {
  const isRemote = vm.isolation !== null && isWithheld(shapeOf(self), name);
  return isRemote ? vm.isolation!.withheldVariable(self, name) : (read(self, name) ?? null);
});
kernel.method("instance_variable_defined?", [param.name], (self, name) => {
  return read(self, name) !== undefined || (self instanceof RModule && isWithheld(self.shape, name));
});

kernel.method("instance_variable_set", [param.name, param.value], (self, name, value) => {
  if (vm.isolation !== null && shapeOf(self).indexOf(WITHHELD) >= 0) return vm.isolation.withheldVariable(self, name);
  const index = self instanceof RObject && !self.shape.frozen && name[0] === "@" ? self.shape.indexOf(name) : -1;
  if (index >= 0) {
    writeSlot(self as RObject, index, value);
  } else {
    read(self, name);
    setInstanceVariable(self, name, value);
  }
  return value;
});

kernel.method("remove_instance_variable", [param.name], (self, name) => {
  const value = read(self, name);
  checkFrozen(self);
  if (value === undefined)
    throw nameError(`instance variable ${name} not defined for ${anyToString(self)}`, name, self);
  setInstanceVariable(self, name, undefined);
  return value;
});
