import type { RArray } from "../../object/array.ts";
import { classOf, realClassOf } from "../../object/class-of.ts";
import type { Visibility } from "../../object/method-entry.ts";
import { lookup, searchMethod } from "../../object/method-lookup.ts";
import { RClass, type RModule } from "../../object/module.ts";
import { Refinement } from "../../object/refinement.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { core } from "../../vm/library.ts";
import { isPreludeHelper } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { symbolArray } from "../kernel/names.ts";

// Which methods a module or an object has.

const module = core.class<RModule>("Module");
const kernel = core.module("Kernel");

const VISIBLE: readonly Visibility[] = ["public", "protected"];

function listMethods(tables: readonly RModule[], wanted: readonly Visibility[]): RArray {
  const listed = new Map<string, boolean>();
  for (const table of tables) {
    for (const [name, row] of table.methods) {
      if (!listed.has(name) && !isPreludeHelper(name, row))
        listed.set(name, row.body !== "undefined" && wanted.includes(row.visibility));
    }
  }
  return symbolArray([...listed.keys()].filter((name) => listed.get(name)));
}

/** An object's ancestors before its class: its singleton classes and what extends them. */
function singletonTables(object: Value): readonly RModule[] {
  const { ancestors } = classOf(object);
  return ancestors.slice(0, ancestors.length - realClassOf(object).ancestors.length);
}

function singletonMethods(object: Value, all: Value = true): RArray {
  const klass = classOf(object);
  if (klass.attached !== object) return listMethods([], VISIBLE);
  return listMethods(isTruthy(all) ? singletonTables(object) : [klass], VISIBLE);
}

function objectTables(object: Value, all: Value): readonly RModule[] {
  if (isTruthy(all)) return classOf(object).ancestors;
  const { chain } = realClassOf(object);
  return [...singletonTables(object), ...chain.slice(0, chain.indexOf(realClassOf(object)) + 1)];
}

for (const visibility of [null, "public", "protected", "private"] as const) {
  const prefix = visibility === null ? "" : `${visibility}_`;
  const wanted = visibility === null ? VISIBLE : [visibility];

  module.method(`${prefix}instance_methods`, [param.optionalValue], (self, inherit = true) =>
    listMethods(
      isTruthy(inherit) ? [...self.ancestors, ...(self instanceof Refinement ? self.target.ancestors : [])] : [self],
      wanted,
    ),
  );

  module.method(`${prefix}method_defined?`, [param.name, param.optionalValue], (self, name, inherit = true) => {
    if (!isTruthy(inherit) && !self.methods.has(name)) return false;
    const start = isTruthy(inherit) ? 0 : self.ancestors.indexOf(self);
    const method =
      self instanceof RClass && start === 0 ? lookup(self, name).method : searchMethod(self.ancestors, name, start);
    return method !== null && !isPreludeHelper(name, method) && wanted.includes(method.visibility);
  });

  kernel.method(`${prefix}methods`, [param.optionalValue], (self, all = true) =>
    visibility === null && !isTruthy(all)
      ? singletonMethods(self, false)
      : listMethods(objectTables(self, all), wanted),
  );
}

kernel.method("singleton_methods", [param.optionalValue], singletonMethods);

module.method("undefined_instance_methods", [], ({ methods }) =>
  symbolArray([...methods.keys()].filter((name) => methods.get(name)!.body === "undefined")),
);
