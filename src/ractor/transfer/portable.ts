import { RArray } from "../../object/array.ts";
import type { RBasic } from "../../object/basic.ts";
import { RHash } from "../../object/hash.ts";
import { RObject, readSlot } from "../../object/object.ts";
import type { Shape } from "../../object/shape.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";

export type Fact = number | string | null;

/** How instances of one builtin class, beyond String, Array, Hash and Proc, cross between Ractors. */
export interface Portable<T extends RBasic = RBasic> {
  /**
   * canonical  always shareable, and `create` finds the one instance that the facts name
   * plain      can be copied and moved, and is shareable when deeply frozen
   * copied     can be copied and moved, and is never shareable
   * result     crosses only in the value of a Ractor that has ended
   */
  readonly kind: "canonical" | "plain" | "copied" | "result";
  /** A plain one whose facts are few, and which is quick to create. */
  readonly isLight?: true;
  /** What `create` needs. It throws if this instance cannot cross. */
  facts?(object: T, isCopy: boolean): Fact[];
  create(facts: Fact[], shape: Shape): T;
  /** The Ruby objects that it holds outside its instance variables, as `fill` takes them. */
  parts?(object: T): Value[];
  /** The parts exist, but may not have been filled yet. */
  fill?(object: T, parts: Value[]): void;
  /** The parcel is complete. Unless it is a copy, the object has been moved away or was in the value of a Ractor. */
  depart?(object: T, isCopy: boolean): void;
}

/** In the order that they were declared, which is the same on every node. */
export const portables: Portable[] = [];
const indexByType = new Map<unknown, number>();

export function declarePortable<T extends RBasic>(type: new (...args: never[]) => T, portable: Portable<T>): void {
  indexByType.set(type, portables.push(portable) - 1);
}

export function portableIndexOf(object: RBasic): number | undefined {
  return indexByType.get(object.constructor);
}

export function portableOf(object: RBasic): Portable | undefined {
  return portables[portableIndexOf(object) ?? portables.length];
}

/** Whether it is stored in one of the four ways that need no Portable. */
export function isPlainData(object: RBasic): boolean {
  return object instanceof RObject || object instanceof RString || object instanceof RArray || object instanceof RHash;
}

/** Visits every value that an object holds, apart from its class and a Proc's environment. */
export function forEachPart(object: RBasic, visit: (part: Value) => void): void {
  for (let index = 0; index < object.shape.count; index++) visit(readSlot(object, index));
  if (object instanceof RArray) {
    for (const element of object.elements) visit(element);
  } else if (object instanceof RHash) {
    for (let at = object.next(0); at >= 0; at = object.next(at + 1)) {
      visit(object.keyAt(at));
      visit(object.valueAt(at));
    }
    visit(object.fallback);
  } else if (!isPlainData(object)) {
    for (const part of portableOf(object)?.parts?.(object) ?? []) visit(part);
  }
}
