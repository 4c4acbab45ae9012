import { nameError } from "../object/errors.ts";
import type { Outcome, Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { vm } from "./state.ts";
import { warn } from "./warnings.ts";

/** A special global's behaviour. Without `set` it is read-only. `name` is the one that it was reached by. */
export interface GlobalAccessor {
  get(): Outcome;
  set?(value: Value, name: string): Outcome;
}

export class GlobalVariable {
  /** Undefined until it is first assigned. */
  value: Value | undefined = undefined;
  accessor: GlobalAccessor | null = null;
}

/** Aliases are several names for one variable. */
export interface GlobalName {
  variable: GlobalVariable;
}

export function globalNamed(name: string): GlobalName {
  let global = vm.globals.get(name);
  if (global === undefined) vm.globals.set(name, (global = { variable: new GlobalVariable() }));
  return global;
}

/** For a library's `setup`. Further names are aliases. */
export function defineGlobal(names: string | readonly string[], accessor: GlobalAccessor): void {
  const variable = new GlobalVariable();
  variable.accessor = accessor;
  for (const name of [names].flat()) globalNamed(name).variable = variable;
}

export function getGlobal(name: string): Outcome {
  const { value, accessor } = globalNamed(name).variable;
  if (accessor !== null) return accessor.get();
  return value === undefined && vm.verbose === true ? warnUninitialized(name) : (value ?? null);
}

function* warnUninitialized(name: string): Task {
  yield* warn(`global variable '${name}' not initialized`, "verbose");
  return null;
}

export function setGlobal(name: string, value: Value): Outcome {
  const variable = globalNamed(name).variable;
  if (variable.accessor === null) return (variable.value = value);
  if (variable.accessor.set === undefined) throw nameError(`${name} is a read-only variable`, name);
  return variable.accessor.set(value, name);
}
