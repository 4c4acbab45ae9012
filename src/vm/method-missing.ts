import { RArray } from "../object/array.ts";
import { RBasic } from "../object/basic.ts";
import { methodOf, realClassOf } from "../object/class-of.ts";
import { anyToString, moduleName } from "../object/describe.ts";
import { nameError, rubyError } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import type { RHash } from "../object/hash.ts";
import { RClass, RModule } from "../object/module.ts";
import type { Result, Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { invoke } from "./call.ts";
import { checkSend } from "./conversion.ts";
import { hasBuiltin, isBuiltin } from "./method-bodies.ts";
import type { RProc } from "./proc.ts";
import { guardRecursion } from "./recursion.ts";
import { type VM, vm } from "./state.ts";
import { runTask } from "./task.ts";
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
  if (handler === null || (handler.owner === classes.BasicObject && isBuiltin(handler))) {
    return raiseMissing(receiver, name, reason, keywords?.size ? [...args, keywords] : args);
  }
  vm.missingReason = reason;
  // `unshift` is a call into C++.
  const all: Value[] = [symbol(name)];
  for (let index = 0; index < args.length; index++) all.push(args[index]);
  return invoke(handler.body, receiver, all, keywords, block);
}

export function raiseMissing(receiver: Value, name: string, reason: VM["missingReason"], args: Value[]): Result {
  const module = receiver instanceof RModule ? receiver : realClassOf(receiver);
  const fail = (label: Value | undefined): Result =>
    raise(missingMethodError(receiver, name, reason, args, label instanceof RString ? label.text : moduleName(module)));
  if (hasBuiltin(module, "name")) return fail(null);
  return runTask(
    (function* (): Task {
      return yield fail(yield* guardRecursion("name", module, checkSend(module, "name")));
    })(),
  );
}

function missingMethodError(
  receiver: Value,
  name: string,
  reason: VM["missingReason"],
  args: Value[],
  label: string,
): RException {
  const subject = describeReceiver(receiver, label);
  if (reason === "variable") {
    return nameError(`undefined local variable or method '${name}' for ${subject}`, name, receiver);
  }
  const message =
    reason === "undefined" || reason === "function"
      ? `undefined method '${name}' for ${subject}`
      : reason === "super"
        ? `super: no superclass method '${name}' for ${subject}`
        : `${reason} method '${name}' called for ${subject}`;
  return rubyError("NoMethodError", message, {
    name: symbol(name),
    receiver,
    args: new RArray(args),
    private_call: reason === "function",
  });
}

/** `label` names the receiver if that is a module, and otherwise its class. */
function describeReceiver(receiver: Value, label: string): string {
  if (receiver === null) return "nil";
  if (typeof receiver === "boolean") return String(receiver);
  if (receiver === vm.main) return "main";
  if (receiver instanceof RModule) return `${receiver instanceof RClass ? "class" : "module"} ${label}`;
  if (receiver instanceof RBasic && receiver.klass.isSingleton) return anyToString(receiver);
  return `an instance of ${label}`;
}
