import { RArray } from "../../object/array.ts";
import { changeClass } from "../../object/class-change.ts";
import { singletonClassOf } from "../../object/class-of.ts";
import { typeError } from "../../object/errors.ts";
import type { Visibility } from "../../object/method-entry.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { toName } from "../../vm/conversion.ts";
import { addMethod, changeMethod, checkModifiable } from "../../vm/definitions.ts";
import { visibilityScopeOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { callerFrame } from "../../vm/stack.ts";
import { warn } from "../../vm/warnings.ts";
import { existingMethod, withBareVisibility } from "./definition.ts";

const module = core.class<RModule>("Module");

function* setVisibility(target: RModule, name: string, visibility: Visibility): Task<void> {
  const method = existingMethod(target, name, target.ancestors.indexOf(target));
  if (method.visibility === visibility) return;
  const own = target.methods.get(name);
  if (own === undefined || own.body === "undefined")
    yield* changeMethod(target, name, { body: "inherited", visibility });
  else changeClass({ kind: "method", target, name, row: { ...own, visibility } });
}

function* setVisibilities(target: RModule, args: Value[], visibility: Visibility): Task<void> {
  checkModifiable(target);
  const names = args.length === 1 && args[0] instanceof RArray ? args[0].elements : args;
  for (const name of names) yield* setVisibility(target, yield* toName(name), visibility);
}

function* setDefault(visibility: Visibility | "module_function"): Task {
  const frame = yield* callerFrame();
  const scope = frame && visibilityScopeOf(frame.env);
  if (scope === null) {
    yield* warn(`calling ${visibility} without arguments inside a method may not have the intended effect`);
    return null;
  }
  scope.visibility = visibility;
  if (scope.subject instanceof RModule) withBareVisibility.add(scope.subject);
  return null;
}

function echo(args: Value[]): Value {
  return args.length === 1 ? args[0] : new RArray(args);
}

for (const visibility of ["public", "private", "protected"] as const) {
  module.privateMethod(visibility, [param.rest], function* (self, args) {
    if (args.length === 0) return yield* setDefault(visibility);
    yield* setVisibilities(self, args, visibility);
    return echo(args);
  });
}

for (const visibility of ["public", "private"] as const) {
  module.method(`${visibility}_class_method`, [param.rest], function* (self, args) {
    if (args.length === 0) yield* warn(`${visibility}_class_method with no argument is just ignored`, "verbose");
    else yield* setVisibilities(singletonClassOf(self), args, visibility);
    return self;
  });
}

module.privateMethod("module_function", [param.rest], function* (self, args) {
  if (self instanceof RClass) throw typeError("module_function must be called for modules");
  if (args.length === 0) return yield* setDefault("module_function");
  checkModifiable(self);
  for (const given of args) {
    const name = yield* toName(given);
    yield* setVisibility(self, name, "private");
    const { body, originalName } = existingMethod(self, name, self.ancestors.indexOf(self));
    yield* addMethod(singletonClassOf(self), name, "public", (owner) => body.rebound(owner, 0), originalName);
  }
  return echo(args);
});
