import { RBasic } from "./basic.ts";
import { applyChange } from "./class-change.ts";
import { typeError } from "./errors.ts";
import { RFloat } from "./float.ts";
import type { MethodEntry } from "./method-entry.ts";
import { lookup } from "./method-lookup.ts";
import { RClass, type RModule } from "./module.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";
import { classes, shapes } from "./world.ts";

export function shapeOf(value: Value): Shape {
  if (typeof value === "object") {
    if (value === null) return shapes.nil;
    return value.shape ?? (value instanceof RFloat ? shapes.float : shapes.symbol);
  }
  if (typeof value === "number") return shapes.fixnum;
  return typeof value === "bigint" ? shapes.bignum : value ? shapes.true : shapes.false;
}

/** Where method lookup starts, which may be a singleton class. */
export function classOf(value: Value): RClass {
  return shapeOf(value).klass;
}

/** What `Kernel#class` gives. */
export function realClassOf(value: Value): RClass {
  let klass = classOf(value);
  while (klass.isSingleton) klass = klass.superclass!;
  return klass;
}

export function isKindOf(value: Value, module: RModule): boolean {
  const klass = classOf(value);
  return klass === module || klass.inherits(module);
}

export function isFrozen(value: Value): boolean {
  return shapeOf(value).frozen;
}

/** The method of any visibility that `value` has under `name`. */
export function methodOf(value: Value, name: string): MethodEntry | null {
  return lookup(classOf(value), name).method;
}

/** What `equal?` means: Floats and large Integers have no identity apart from their value. */
export function isIdentical(left: Value, right: Value): boolean {
  return left === right || (left instanceof RFloat && right instanceof RFloat && Object.is(left.value, right.value));
}

/** Makes the singleton class on first use. */
export function singletonClassOf(value: Value): RClass {
  if (value === null || typeof value === "boolean") return classOf(value);
  if (!(value instanceof RBasic)) throw typeError("can't define singleton");
  if (value.klass.attached === value) return value.klass;
  let superclass = value.klass;
  if (value instanceof RClass)
    superclass = value.superclass === null ? classes.Class : singletonClassOf(value.superclass);
  const singleton = new RClass(superclass.klass.rootShape());
  singleton.attached = value;
  applyChange({ kind: "superclass", target: singleton, superclass });
  if (value.frozen) applyChange({ kind: "freeze", target: singleton });
  value.shape = value.shape.transplant(singleton);
  return singleton;
}

/** A class's singleton class gets one of its own once Ruby can send to it, so that it inherits the right methods. */
export function exposedSingletonClassOf(value: Value): RClass {
  const singleton = singletonClassOf(value);
  if (value instanceof RClass) singletonClassOf(singleton);
  return singleton;
}
