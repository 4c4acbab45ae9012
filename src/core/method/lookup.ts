import { classOf, methodOf } from "../../object/class-of.ts";
import { moduleName } from "../../object/describe.ts";
import { nameError, withInspected } from "../../object/errors.ts";
import { RClass, type RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { world } from "../../object/world.ts";
import { send, sendWith } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import { NativeMethod } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { callerRefinedMethod } from "../../vm/refinements.ts";
import { FORWARDED } from "../kernel/calls.ts";
import { undefinedMethodError } from "../module/definition.ts";
import { RMethod, type Resolution, resolveMethod } from "./method-object.ts";

// How a program gets hold of a Method or an UnboundMethod.

const kernel = core.module("Kernel");
const module = core.class<RModule>("Module");

function checkPublic(found: Resolution): Resolution {
  const { entry, origin } = found;
  if (entry.visibility === "public") return found;
  const subject = `${origin instanceof RClass ? "class" : "module"} '${moduleName(origin)}'`;
  throw nameError(`method '${entry.name}' for ${subject} is ${entry.visibility}`, entry.name, origin);
}

/** The body of a method that only `respond_to_missing?` vouches for. */
export class MissingMethod extends NativeMethod {
  constructor(name: string) {
    super("BasicObject#__send__", name, FORWARDED, (self, args, keywords, block) =>
      sendWith(self, "method_missing", [symbol(name), ...(args as Value[])], keywords as never, block as never),
    );
  }
}

function* missingMethod(receiver: Value, name: string, includePrivate: boolean): Task<RMethod> {
  const owner = classOf(receiver);
  const canAsk = methodOf(receiver, "respond_to_missing?") !== null;
  if (!canAsk || !isTruthy(yield send(receiver, "respond_to_missing?", symbol(name), includePrivate))) {
    throw undefinedMethodError(owner, name);
  }
  const entry = { name, originalName: name, owner, visibility: "public", body: new MissingMethod(name) } as const;
  return new RMethod({ entry, origin: owner, owner }, receiver);
}

/** Looks a method up as the caller would, with its refinements. */
function* resolveForCaller(origin: RModule, name: string): Task<Resolution | null> {
  const entry = yield* callerRefinedMethod(origin, name);
  return entry === null ? resolveMethod(origin, name) : { entry, origin, owner: entry.owner };
}

function* findMethod(receiver: Value, name: string): Task {
  const found = yield* resolveForCaller(classOf(receiver), name);
  return found === null ? yield* missingMethod(receiver, name, true) : new RMethod(found, receiver);
}

kernel.method("method", [param.name], (self, name) => {
  const found = world.refinedNames.size === 0 ? resolveMethod(classOf(self), name) : null;
  return found === null ? findMethod(self, name) : new RMethod(found, self);
});

kernel.method("public_method", [param.name], function* (self, name) {
  const found = yield* resolveForCaller(classOf(self), name);
  return found === null ? yield* missingMethod(self, name, false) : new RMethod(checkPublic(found), self);
});

kernel.method("singleton_method", [param.name], (self, name) => {
  const singleton = classOf(self);
  const found = singleton.attached === self ? resolveMethod(singleton, name) : null;
  if (found !== null && singleton.chain.includes(found.owner)) return new RMethod(found, self);
  throw withInspected(nameError(`undefined singleton method '${name}' for `, name, self), self);
});

function* instanceMethod(origin: RModule, name: string): Task<Resolution> {
  const found = yield* resolveForCaller(origin, name);
  if (found === null) throw undefinedMethodError(origin, name);
  return found;
}

module.method("instance_method", [param.name], function* (self, name) {
  return new RMethod(yield* instanceMethod(self, name), undefined);
});

module.method("public_instance_method", [param.name], function* (self, name) {
  return new RMethod(checkPublic(yield* instanceMethod(self, name)), undefined);
});
