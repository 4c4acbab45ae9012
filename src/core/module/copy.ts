import { allocate, setSuperclass } from "../../object/allocation.ts";
import { changeClass } from "../../object/class-change.ts";
import { realClassOf, singletonClassOf } from "../../object/class-of.ts";
import { typeError } from "../../object/errors.ts";
import { copyInstanceVariables } from "../../object/instance-variables.ts";
import type { MethodBody } from "../../object/method-entry.ts";
import { RClass, type RModule } from "../../object/module.ts";
import { classes } from "../../object/world.ts";
import { Code } from "../../vm/code.ts";
import { Scope } from "../../vm/scope.ts";

/** A copied method finds constants and class variables in the copy. */
function copyBody(body: MethodBody, source: RModule, target: RModule): MethodBody {
  const scope = body instanceof Code ? body.scope : null;
  if (scope === null || scope.onlyDefines || scope.module !== source) return body.rebound(target, 0);
  return (body as Code).copy({ ...(body as Code).method!, owner: target }, new Scope(target, scope.parent));
}

/** Gives `target` the mixins, methods, constants and variables of `source`. */
export function copyTables(source: RModule, target: RModule): void {
  const origin = source.chain.indexOf(source);
  for (const module of source.chain.slice(origin + 1).reverse()) changeClass({ kind: "include", target, module });
  for (const module of source.chain.slice(0, origin).reverse()) changeClass({ kind: "prepend", target, module });
  for (const [name, original] of source.methods) {
    const row =
      "owner" in original ? { ...original, owner: target, body: copyBody(original.body, source, target) } : original;
    changeClass({ kind: "method", target, name, row });
  }
  for (const [name, entry] of source.constants) changeClass({ kind: "constant", target, name, entry });
  for (const [name, { value }] of source.classVariables ?? [])
    changeClass({ kind: "classVariable", target, name, value });
  copyInstanceVariables(source, target);
}

/** Unlike other objects, a module keeps its singleton methods through `dup`. */
export function copyModule(source: RModule): RModule {
  if (source === classes.BasicObject) throw typeError("can't copy the root class");
  const copy = allocate(realClassOf(source)) as RModule;
  if (source instanceof RClass && copy instanceof RClass) {
    if (source.isSingleton) throw typeError("can't copy singleton class");
    if (source.superclass !== null) setSuperclass(copy, source.superclass);
    copy.allocator = source.allocator;
  }
  copyTables(source, copy);
  if (source.klass.attached === source) copyTables(source.klass, singletonClassOf(copy));
  return copy;
}
