import { RArray } from "../object/array.ts";
import { RBasic } from "../object/basic.ts";
import { methodOf } from "../object/class-of.ts";
import { anyToString, className, moduleName } from "../object/describe.ts";
import { nameError, rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import type { RHash } from "../object/hash.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Result } from "../object/result.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { invoke } from "./call.ts";
import { isBuiltin } from "./method-bodies.ts";
import type { RProc } from "./proc.ts";
import { type VM, vm } from "./state.ts";
import { raise } from "./unwind.ts";

export function callMissing(
  receiver: Value,
  name: string,
  reason: VM["missingReason"],
  args: Value[],
  keywords: RHash | undefined,
  block: RProc | null,
): Result {
  const handler = methodOf(receiver, "method_missing");
  if (handler === null || isBuiltin(handler)) {
    return raise(missingMethodError(receiver, name, reason, keywords?.size ? [...args, keywords] : args));
  }
  vm.missingReason = reason;
  args.unshift(symbol(name));
  return invoke(handler.body, receiver, args, keywords, block);
}

export function missingMethodError(
  receiver: Value,
  name: string,
  reason: VM["missingReason"],
  args: Value[],
): RException {
  const subject = describeReceiver(receiver);
  if (reason === "variable") {
    return nameError(`undefined local variable or method '${name}' for ${subject}`, name, receiver);
  }
  const message =
    reason === "undefined"
      ? `undefined method '${name}' for ${subject}`
      : reason === "super"
        ? `super: no superclass method '${name}' for ${subject}`
        : `${reason} method '${name}' called for ${subject}`;
  return rubyError("NoMethodError", message, { name: symbol(name), receiver, args: new RArray(args) });
}

function describeReceiver(receiver: Value): string {
  if (receiver === null) return "nil";
  if (typeof receiver === "boolean") return String(receiver);
  if (receiver === vm.main) return "main";
  if (receiver instanceof RModule) return `${receiver instanceof RClass ? "class" : "module"} ${moduleName(receiver)}`;
  if (receiver instanceof RBasic && receiver.klass.isSingleton) return anyToString(receiver);
  return `an instance of ${className(receiver)}`;
}
