import { changeClass } from "../object/class-change.ts";
import { moduleName } from "../object/describe.ts";
import { nameError, runtimeError, frozenError } from "../object/errors.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Value } from "../object/value.ts";
import type { Scope } from "./scope.ts";
import { vm } from "./state.ts";

/** The module whose class variables code in this scope sees. Null at the top level. */
export function classVariableBase(scope: Scope): RModule | null {
  for (let outer = scope.lexical; outer.parent !== null; outer = outer.parent.lexical) {
    const module = outer.module;
    if (!(module instanceof RClass && module.isSingleton)) return module;
  }
  return null;
}

function searchedModules(module: RModule): readonly RModule[] {
  const attached = module instanceof RClass ? module.attached : undefined;
  return attached instanceof RModule ? [module, ...attached.ancestors] : module.ancestors;
}

/** The modules that hold the variable, nearest first. More than one is an error to use. */
export function classVariableHolders(module: RModule, name: string): RModule[] {
  return searchedModules(module).filter((ancestor) => ancestor.classVariables?.has(name));
}

function soleHolder(module: RModule, name: string): RModule | undefined {
  const searched = searchedModules(module);
  let first: RModule | undefined;
  let last: RModule | undefined;
  for (let index = 0; index < searched.length; index++) {
    if (!searched[index].classVariables?.has(name)) continue;
    last = searched[index];
    first ??= last;
  }
  if (last === first) return last;
  throw runtimeError(`class variable ${name} of ${moduleName(first!)} is overtaken by ${moduleName(last!)}`);
}

export function getClassVariable(module: RModule, name: string): Value {
  const holder = soleHolder(module, name);
  if (holder === undefined)
    throw nameError(`uninitialized class variable ${name} in ${moduleName(module)}`, name, module);
  if (vm.isolation !== null) throw vm.isolation.classVariableError(holder, name);
  return holder.classVariables!.get(name)!.value;
}

export function setClassVariable(module: RModule, name: string, value: Value): void {
  const target = soleHolder(module, name) ?? module;
  if (target.shape.frozen) throw frozenError(target);
  changeClass({ kind: "classVariable", target, name, value });
}
