import { RBasic } from "./basic.ts";
import { changeClass } from "./class-change.ts";
import { checkFrozen } from "./errors.ts";
import { RModule } from "./module.ts";
import { deleteVariable, readSlot, writeVariable } from "./object.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";

/**
 * A module has a variable of this prefix in place of one whose value only the main Ractor has. A Ractor object on a
 * worker has one of just this name, which stands for all.
 */
export const WITHHELD = "%withheld";

export function isWithheld(shape: Shape, name: string): boolean {
  return shape.indexOf(WITHHELD + name) >= 0 || shape.indexOf(WITHHELD) >= 0;
}

export function getInstanceVariable(object: Value, name: string): Value | undefined {
  if (!(object instanceof RBasic)) return undefined;
  const index = object.shape.indexOf(name);
  return index < 0 ? undefined : readSlot(object, index);
}

/** Sets the variable, or removes it when `value` is undefined. */
export function setInstanceVariable(object: Value, name: string, value: Value | undefined): void {
  checkFrozen(object);
  if (object instanceof RModule) changeClass({ kind: "instanceVariable", target: object, name, value });
  else if (value === undefined) deleteVariable(object as RBasic, name);
  else writeVariable(object as RBasic, name, value);
}

/** The names that Ruby can see. The runtime's own start with `%`. */
export function instanceVariableNames(object: Value): string[] {
  const names = object instanceof RBasic ? object.shape.names() : [];
  const shown = object instanceof RModule ? names.map((name) => name.replace(WITHHELD, "")) : names;
  return shown.filter((name) => name.startsWith("@"));
}

/** Copies hidden variables too. */
export function copyInstanceVariables(from: RBasic, to: RBasic): void {
  from.shape.names().forEach((name, index) => setInstanceVariable(to, name, readSlot(from, index)));
}

export function freeze<T extends Value>(value: T): T {
  if (!(value instanceof RBasic) || value.frozen) return value;
  if (value instanceof RModule) changeClass({ kind: "freeze", target: value });
  else value.shape = value.shape.asFrozen();
  if (value.klass.attached === value) freeze(value.klass);
  return value;
}
