import { RObject, objectConstructor } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { perVM } from "../../vm/state.ts";

/** A frozen object whose two slots are hidden instance variables, which the prelude reads and Ractors copy like any other. */
export interface Pair<Name extends string, Part extends Value> extends RObject {
  s0: Part;
  s1: Part;
  /** Tells the kinds of pair apart for the type checker alone. */
  readonly pairOf?: Name;
}

export function pairShape(className: string, first: string, second: string): () => Shape {
  return perVM(() => classNamed(className).rootShape(2).withVariable(first).withVariable(second).asFrozen());
}

export function newPair<Name extends string, Part extends Value>(
  shape: Shape,
  first: Part,
  second: Part,
): Pair<Name, Part> {
  const pair = new (objectConstructor(2))(shape) as Pair<Name, Part>;
  pair.s0 = first;
  pair.s1 = second;
  return pair;
}

export function isPair(value: Value, shape: Shape): boolean {
  return value instanceof RObject && (value.shape === shape || value.klass.inherits(shape.klass));
}
