import type { RBasic } from "./basic.ts";
import { changeClass } from "./class-change.ts";
import { singletonClassOf } from "./class-of.ts";
import { moduleName } from "./describe.ts";
import { typeError } from "./errors.ts";
import { RClass, RModule } from "./module.ts";
import { inlineSlotsFor, objectConstructor } from "./object.ts";
import type { Shape } from "./shape.ts";
import { classes } from "./world.ts";

/** An uninitialized instance, as `Class#allocate` gives. */
export function allocate(klass: RClass): RBasic {
  const allocator = klass.allocator;
  if (allocator === null) {
    if (klass.isSingleton) throw typeError("can't create instance of singleton class");
    if (klass.superclass === null) throw typeError("can't instantiate uninitialized class");
    throw typeError(`allocator undefined for ${moduleName(klass)}`);
  }
  const shape = instanceShapeOf(klass);
  return allocator === "object" ? new (objectConstructor(shape.inlineSlots))(shape) : allocator(shape);
}

export function instanceShapeOf(klass: RClass): Shape {
  return (klass.instanceShape ??= klass.rootShape(
    klass.allocator === "object" ? inlineSlotsFor(expectedVariableCount(klass)) : 0,
  ));
}

/** Guessing before the first object exists gives them all one layout, which keeps call sites monomorphic. */
function expectedVariableCount(klass: RClass): number {
  const names = new Set<string>();
  for (const module of klass.ancestors) {
    if (module === classes.Object) break;
    for (const { body } of module.methods.values()) {
      if (typeof body === "object") for (const name of body.assignedVariables()) names.add(name);
    }
  }
  return names.size;
}

export function newModule(): RModule {
  return new RModule(classes.Module.rootShape());
}

export function newClass(superclass: RClass): RClass {
  const klass = new RClass(classes.Class.rootShape());
  setSuperclass(klass, superclass);
  return klass;
}

/** Completes a class that has no superclass yet. Its singleton class is made now, to inherit class methods. */
export function setSuperclass(klass: RClass, superclass: RClass): void {
  changeClass({ kind: "superclass", target: klass, superclass });
  singletonClassOf(klass);
}
