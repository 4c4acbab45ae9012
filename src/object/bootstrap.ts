import { applyChange } from "./class-change.ts";
import { constantEntry } from "./constant-entry.ts";
import { RClass } from "./module.ts";
import { Shape } from "./shape.ts";
import { singletonClassOf } from "./class-of.ts";
import { type CoreClasses, type CoreShapes, classes, shapes, world } from "./world.ts";

const SUPERCLASSES: Record<keyof CoreClasses, keyof CoreClasses | null> = {
  BasicObject: null,
  Object: "BasicObject",
  Module: "Object",
  Class: "Module",
  Numeric: "Object",
  Integer: "Numeric",
  Float: "Numeric",
  String: "Object",
  Symbol: "Object",
  Array: "Object",
  Hash: "Object",
  Range: "Object",
  Proc: "Object",
  NilClass: "Object",
  TrueClass: "Object",
  FalseClass: "Object",
  Exception: "Object",
};

/** Ties the knot of Class being its own class, in a World that is empty. */
export function createCoreClasses(): void {
  const names = Object.keys(SUPERCLASSES) as (keyof CoreClasses)[];
  // No shape can exist before Class does, so these start without one.
  const created = names.map((name) => [name, new RClass(undefined as unknown as Shape)]);
  Object.assign(classes, Object.fromEntries(created));
  Object.assign(shapes, {
    string: classes.String.rootShape(),
    array: classes.Array.rootShape(),
    queue: new Shape(classes.Array, 0),
    hash: classes.Hash.rootShape(),
    range: classes.Range.rootShape().asFrozen(),
    proc: classes.Proc.rootShape(),
    fixnum: classes.Integer.rootShape().asFrozen(),
    bignum: classes.Integer.rootShape().withVariable("%digits").asFrozen(),
    float: classes.Float.rootShape().asFrozen(),
    symbol: classes.Symbol.rootShape().asFrozen(),
    nil: classes.NilClass.rootShape().asFrozen(),
    true: classes.TrueClass.rootShape().asFrozen(),
    false: classes.FalseClass.rootShape().asFrozen(),
  } satisfies CoreShapes);

  classes.BasicObject.allocator = "object";
  for (const name of names) {
    const target = classes[name];
    const superclass = SUPERCLASSES[name];
    target.shape = classes.Class.rootShape();
    world.builtins.set(name, target);
    if (superclass !== null) applyChange({ kind: "superclass", target, superclass: classes[superclass] });
    applyChange({ kind: "name", target, name, permanent: true });
    applyChange({ kind: "constant", target: classes.Object, name, entry: constantEntry(target) });
  }
  for (const name of names) singletonClassOf(classes[name]);
  classes.BasicObject.constants.set("BasicObject", constantEntry(classes.BasicObject));
}
