import { RFloat } from "../object/float.ts";
import type { RClass } from "../object/module.ts";
import type { Shape } from "../object/shape.ts";
import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes, shapes } from "../object/world.ts";
import { Kind } from "../vm/call-site.ts";

export const enum Tag {
  Fixnum = 1,
  Bignum = 2,
  Float = 4,
  Nil = 8,
  True = 16,
  False = 32,
  Symbol = 64,
  Object = 128,
  /** An argument that was not given. */
  Absent = 256,
  Integer = 3,
  Boolean = 48,
  Falsy = 40,
  Any = 255,
}

/** Which JavaScript class an object has. Unlike its shape, that never changes. */
export type Layout = "Array" | "String" | "Hash" | "Range" | "Proc";

const LAYOUTS: readonly Layout[] = ["Array", "String", "Hash", "Range", "Proc"];

/** What the compiler knows about a value. */
export interface Type {
  readonly tags: number;
  /** The bounds of a Fixnum. */
  readonly min: number;
  readonly max: number;
  /** The shapes that an Object may have, until the next call. Null is any. */
  readonly shapes: readonly Shape[] | null;
  readonly layout: Layout | null;
}

export const MAX = Number.MAX_SAFE_INTEGER;
export const INT32_MIN = -(2 ** 31);
export const INT32_MAX = 2 ** 31 - 1;
export const UINT32_MAX = 2 ** 32 - 1;

function makeType(tags: number, min: number, max: number, known: readonly Shape[] | null, layout: Layout | null): Type {
  return { tags, min, max, shapes: known, layout };
}

export function tagged(tags: number): Type {
  return makeType(tags, -MAX, MAX, null, null);
}

export const ANY = tagged(Tag.Any);
export const BOOLEAN = tagged(Tag.Boolean);
export const FLOAT = tagged(Tag.Float);
export const FIXNUM = tagged(Tag.Fixnum);
export const INTEGER = tagged(Tag.Integer);

export function between(min: number, max: number): Type {
  return makeType(Tag.Fixnum, Math.max(min, -MAX), Math.min(max, MAX), null, null);
}

export const INT32 = between(INT32_MIN, INT32_MAX);
export const LENGTH = between(0, INT32_MAX);

export function laidOut(layout: Layout): Type {
  return makeType(Tag.Object, -MAX, MAX, null, layout);
}

export function layoutOf(klass: RClass): Layout | null {
  return LAYOUTS.find((layout) => klass.inherits(classes[layout])) ?? null;
}

const IMMEDIATES = [
  [Tag.Fixnum, "fixnum"],
  [Tag.Bignum, "bignum"],
  [Tag.Float, "float"],
  [Tag.Nil, "nil"],
  [Tag.True, "true"],
  [Tag.False, "false"],
  [Tag.Symbol, "symbol"],
] as const;

export function tagOf(shape: Shape): Tag {
  if (shape.frozen) for (const [tag, name] of IMMEDIATES) if (shapes[name] === shape) return tag;
  return Tag.Object;
}

export function ofShapes(possible: readonly Shape[]): Type {
  const objects = possible.filter((shape) => tagOf(shape) === Tag.Object);
  const layout = objects.length === 0 ? null : layoutOf(objects[0].klass);
  const shared = objects.every((shape) => shape === objects[0] || layoutOf(shape.klass) === layout);
  const tags = possible.reduce((all, shape) => all | tagOf(shape), 0);
  return makeType(tags, -MAX, MAX, objects, shared ? layout : null);
}

/** Every shape that a value of this type can have, or null if they are not all known. */
export function shapesOf(type: Type): Shape[] | null {
  if (type.tags & Tag.Object && type.shapes === null) return null;
  const possible = type.tags & Tag.Object ? [...type.shapes!] : [];
  for (const [tag, name] of IMMEDIATES) if (type.tags & tag) possible.push(shapes[name]);
  return possible;
}

export function admits(type: Type, shape: Shape): boolean {
  const tag = tagOf(shape);
  if ((type.tags & tag) === 0) return false;
  if (tag !== Tag.Object) return true;
  return type.shapes?.includes(shape) ?? (type.layout === null || type.layout === layoutOf(shape.klass));
}

export function typeOfValue(value: Value | undefined): Type {
  if (typeof value === "number") return between(value, value);
  if (typeof value === "bigint") return tagged(Tag.Bignum);
  if (typeof value === "boolean") return tagged(value ? Tag.True : Tag.False);
  if (value === null || value === undefined) return tagged(value === null ? Tag.Nil : Tag.Absent);
  if (value instanceof RFloat) return FLOAT;
  if (value instanceof RSymbol) return tagged(Tag.Symbol);
  return makeType(Tag.Object, -MAX, MAX, null, layoutOf(value.klass));
}

/** The Fixnums that a profile has seen. */
export function rangeOfKinds(kinds: number): Type {
  if (kinds & Kind.Wide) return FIXNUM;
  return between(kinds & Kind.Negative ? INT32_MIN : 0, kinds & Kind.Unsigned ? UINT32_MAX : INT32_MAX);
}

export function is(type: Type, tags: number): boolean {
  return (type.tags & ~tags) === 0;
}

export function isWithin(type: Type, min: number, max: number): boolean {
  return type.tags === Tag.Fixnum && type.min >= min && type.max <= max;
}

export function isInt32(type: Type): boolean {
  return isWithin(type, INT32_MIN, INT32_MAX);
}

export function withoutShapes(type: Type): Type {
  return type.shapes === null ? type : makeType(type.tags, type.min, type.max, null, type.layout);
}

export function intersect(a: Type, b: Type): Type {
  const min = Math.max(a.min, b.min);
  return makeType(a.tags & b.tags, min, Math.min(a.max, b.max), b.shapes ?? a.shapes, b.layout ?? a.layout);
}

export function union(a: Type, b: Type): Type {
  if (a === b) return a;
  const numbers = (a.tags & Tag.Fixnum) === 0 ? b : (b.tags & Tag.Fixnum) === 0 ? a : null;
  const objects = (a.tags & Tag.Object) === 0 ? b : (b.tags & Tag.Object) === 0 ? a : null;
  const merged = a.shapes === null || b.shapes === null ? null : [...new Set([...a.shapes, ...b.shapes])];
  return makeType(
    a.tags | b.tags,
    numbers?.min ?? Math.min(a.min, b.min),
    numbers?.max ?? Math.max(a.max, b.max),
    objects === null ? merged : objects.shapes,
    objects === null ? (a.layout === b.layout ? a.layout : null) : objects.layout,
  );
}

/** Rounds a loop variable's bounds outwards, so that a few passes find a type that holds on every turn. */
export function widen(type: Type): Type {
  const min = type.min >= 0 ? 0 : type.min >= INT32_MIN ? INT32_MIN : -MAX;
  const max = type.max <= INT32_MAX ? INT32_MAX : type.max <= UINT32_MAX ? UINT32_MAX : MAX;
  return makeType(type.tags, min, max, null, type.layout);
}

/** Ignores shapes, which no loop keeps. */
export function covers(outer: Type, inner: Type): boolean {
  if (!is(inner, outer.tags)) return false;
  if (inner.tags & Tag.Fixnum && (inner.min < outer.min || inner.max > outer.max)) return false;
  return (inner.tags & Tag.Object) === 0 || outer.layout === null || outer.layout === inner.layout;
}

/** What a call receives as its block. */
export const BLOCK = union(laidOut("Proc"), tagged(Tag.Nil));
