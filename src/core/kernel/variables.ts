import { RArray } from "../../object/array.ts";
import { shapeOf } from "../../object/class-of.ts";
import { anyToString } from "../../object/describe.ts";
import { checkFrozen, nameError } from "../../object/errors.ts";
import { getInstanceVariable, instanceVariableNames, setInstanceVariable } from "../../object/instance-variables.ts";
import { RModule } from "../../object/module.ts";
import type { Shape } from "../../object/shape.ts";
import type { Value } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM, vm } from "../../vm/state.ts";
import { VariableSite } from "../../vm/variable-site.ts";
import { isIdentifier, symbolArray } from "./names.ts";

const kernel = core.module("Kernel");

const sites = perVM(() => new Map<string, VariableSite>());

/** Each name is checked once, and then has a cache such as an instruction would have. */
function siteOf(object: Value, name: string): VariableSite {
  return sites().get(name) ?? newSite(object, name);
}

/** A program that makes up names without end must not fill the memory with their caches. */
const MAX_SITES = 10_000;

function newSite(object: Value, name: string): VariableSite {
  if (!isIdentifier(name, "@")) throw nameError(`'${name}' is not allowed as an instance variable name`, name, object);
  const site = new VariableSite(name);
  if (sites().size < MAX_SITES) sites().set(name, site);
  return site;
}

const namesByShape = new WeakMap<Shape, readonly Value[]>();

kernel.method("instance_variables", [], (self) => {
  const shape = shapeOf(self);
  let names = namesByShape.get(shape);
  if (names === undefined) namesByShape.set(shape, (names = symbolArray(instanceVariableNames(self)).elements));
  return new RArray(names.slice());
});

kernel.method("instance_variable_get", [param.name], (self, name) => siteOf(self, name).read(self));
kernel.method("instance_variable_set", [param.name, param.value], (self, name, value) =>
  siteOf(self, name).write(self, value),
);
kernel.method("instance_variable_defined?", [param.name], (self, name) => {
  // A Ractor object withholds every name, whether it has the variable or not.
  return (
    siteOf(self, name).isIn(self) &&
    (vm.isolation === null || self instanceof RModule || shapeOf(self).indexOf(name) >= 0)
  );
});

kernel.method("remove_instance_variable", [param.name], (self, name) => {
  const value = getInstanceVariable(self, siteOf(self, name).name);
  checkFrozen(self);
  if (value === undefined)
    throw nameError(`instance variable ${name} not defined for ${anyToString(self)}`, name, self);
  setInstanceVariable(self, name, undefined);
  return value;
});
