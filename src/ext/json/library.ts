import { typeName } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import type { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { moduleNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";

// What the native halves need from json/common.rb.

export const METHODS = "JSON::Ext::Generator::GeneratorMethods";

export function jsonModule(): RModule {
  return moduleNamed("JSON");
}

export function jsonClass(name: "ParserError" | "NestingError" | "GeneratorError" | "Fragment"): RClass {
  return jsonModule().constants.get(name)!.value as RClass;
}

export function* deprecated(message: string): Task<void> {
  yield send(jsonModule(), "deprecation_warning", newString(message));
}

export function forEachOption(given: Value, use: (name: string, value: Value) => void): void {
  const options = checkType(given, RHash, "Hash");
  for (let at = options.next(0); at >= 0; at = options.next(at + 1)) {
    const key = options.keyAt(at);
    if (key instanceof RSymbol) use(key.name, options.valueAt(at));
  }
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
