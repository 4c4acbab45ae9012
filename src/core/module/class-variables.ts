import { changeClass } from "../../object/class-change.ts";
import { moduleName } from "../../object/describe.ts";
import { checkFrozen, nameError } from "../../object/errors.ts";
import { RClass, RModule } from "../../object/module.ts";
import { isTruthy } from "../../object/value.ts";
import { classVariableHolders, getClassVariable, setClassVariable } from "../../vm/class-variables.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { isIdentifier, symbolArray } from "../kernel/names.ts";

const module = core.class<RModule>("Module");

function checked(owner: RModule, name: string): string {
  if (isIdentifier(name, "@@")) return name;
  throw nameError(`'${name}' is not allowed as a class variable name`, name, owner);
}

module.method("class_variable_get", [param.name], (self, name) => getClassVariable(self, checked(self, name)));

module.method("class_variable_set", [param.name, param.value], (self, name, value) => {
  checkFrozen(self);
  setClassVariable(self, checked(self, name), value);
  return value;
});

module.method(
  "class_variable_defined?",
  [param.name],
  (self, name) => classVariableHolders(self, checked(self, name)).length > 0,
);

module.method("class_variables", [param.optionalValue], (self, inherit = true) => {
  const attached = self instanceof RClass && self.attached instanceof RModule ? self.attached.ancestors : [];
  const holders = isTruthy(inherit) ? [self, ...attached, ...self.ancestors] : [self];
  return symbolArray(new Set(holders.flatMap((holder) => [...(holder.classVariables?.keys() ?? [])])));
});

module.method("remove_class_variable", [param.name], function* (self, name) {
  const value = self.classVariables?.get(checked(self, name))?.value;
  checkFrozen(self);
  if (value === undefined) {
    const inherited = classVariableHolders(self, checked(self, name)).length > 0;
    const problem = inherited ? `cannot remove ${name}` : `class variable ${name} not defined`;
    throw nameError(`${problem} for ${moduleName(self)}`, name, self);
  }
  changeClass({ kind: "classVariable", target: self, name, value: undefined });
  return value;
});
