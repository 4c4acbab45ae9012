import { typeName } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";

// What the native halves need from json/common.rb.

export function jsonModule(): RModule {
  return moduleNamed("JSON");
}

export function jsonClass(name: "ParserError" | "NestingError" | "GeneratorError" | "Fragment"): RClass {
  return jsonModule().constants.get(name)!.value as RClass;
}

export function* deprecated(message: string): Task<void> {
  yield send(jsonModule(), "deprecation_warning", newString(message));
}

export function symbolEntries(options: RHash): [name: string, value: Value][] {
  const entries: [string, Value][] = [];
  for (const [key, value] of options.entries()) if (key instanceof RSymbol) entries.push([key.name, value]);
  return entries;
}

export function checkType<T extends Value>(value: Value, type: new (...args: never[]) => T, name: string): T {
  if (value instanceof type) return value;
  throw typeError(`wrong argument type ${typeName(value)} (expected ${name})`);
}

/** A count among the options, where nil and false mean zero. */
export function countFrom(value: Value): number {
  if (typeof value === "number" || !isTruthy(value)) return Number(value);
  throw typeError(`wrong argument type ${typeName(value)} (expected Integer)`);
}
