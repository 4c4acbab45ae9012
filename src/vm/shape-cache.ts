import type { Shape } from "../object/shape.ts";

/** A site lists this many shapes, and one more to show that there are too many. */
export const MAX_SHAPES = 8;

const TABLE_BITS = 7;

/** What a site that has seen too many shapes to list knows about each. A collision replaces an entry. */
export type ShapeTable<T> = (T | null)[];

export function newShapeTable<T>(): ShapeTable<T> {
  return Array.from({ length: 1 << TABLE_BITS }, () => null);
}

/** The shapes of similar classes have ids a fixed step apart, which the multiplication scatters. */
export function binOf(shape: Shape): number {
  return Math.imul(shape.code, 0x9e3779b1) >>> (32 - TABLE_BITS);
}
