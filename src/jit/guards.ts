import { RArray } from "../object/array.ts";
import { shapeOf } from "../object/class-of.ts";
import { RFloat } from "../object/float.ts";
import { RHash } from "../object/hash.ts";
import { RRange } from "../object/range.ts";
import type { Shape } from "../object/shape.ts";
import { RString } from "../object/string.ts";
import { RSymbol } from "../object/symbol.ts";
import { RProc } from "../vm/proc.ts";
import type { Builder } from "./builder.ts";
import { INT32_MAX, INT32_MIN, type Layout, Tag, type Type, UINT32_MAX } from "./types.ts";
import { is, isWithin, laidOut, ofShapes, shapesOf, tagOf, tagged } from "./types.ts";
import { MaybeDouble, type Val } from "./values.ts";

export const NEW_TYPE = "a new type";

// Each test is a JavaScript condition, or "true" or "false" where the answer is known already.

function anyOf(conditions: string[]): string {
  return conditions.length === 0 ? "false" : conditions.length === 1 ? conditions[0] : `(${conditions.join(" || ")})`;
}

export function negate(condition: string): string {
  return condition === "true" ? "false" : condition === "false" ? "true" : `!(${condition})`;
}

/** `tags` does not include Object. */
export function testTags(b: Builder, value: Val, tags: number): string {
  const type = b.typeOf(value);
  if (is(type, tags)) return "true";
  const possible = type.tags & tags;
  const js = value.js;
  const conditions: string[] = [];
  if (possible & Tag.Fixnum) conditions.push(`typeof ${js} === "number"`);
  if (possible & Tag.Bignum) conditions.push(`typeof ${js} === "bigint"`);
  if (possible & Tag.Float && value instanceof MaybeDouble) conditions.push(`${js} === undefined`);
  // V8 turns this into one check of the hidden class, where `instanceof` walks the prototypes.
  if (possible & Tag.Float) conditions.push(`${b.property(value, "constructor")} === ${b.ref(RFloat)}`);
  if (possible & Tag.Symbol) conditions.push(`${b.property(value, "constructor")} === ${b.ref(RSymbol)}`);
  if (possible & Tag.Nil) conditions.push(`${js} === null`);
  if (possible & Tag.True) conditions.push(`${js} === true`);
  if (possible & Tag.False) conditions.push(`${js} === false`);
  if (possible & Tag.Absent) conditions.push(`${js} === undefined`);
  return anyOf(conditions);
}

export function guardTags(b: Builder, value: Val, tags: number): void {
  b.guard(testTags(b, value, tags), NEW_TYPE);
  b.state!.learn(value, tagged(tags));
}

export function testTruthy(b: Builder, value: Val): string {
  return b.typeOf(value).tags === Tag.Boolean ? value.js : negate(testTags(b, value, Tag.Falsy));
}

/** An expression for any value's shape. */
export function shapeExpression(b: Builder, value: Val): string {
  return `(${b.property(value, "shape")} ?? ${b.ref(shapeOf)}(${b.box(value)}))`;
}

export function testShapes(b: Builder, value: Val, wanted: readonly Shape[]): string {
  if (shapesOf(b.typeOf(value))?.every((shape) => wanted.includes(shape))) return "true";
  const objects = wanted.filter((shape) => tagOf(shape) === Tag.Object);
  const conditions = objects.map((shape) => `${b.property(value, "shape")} === ${b.ref(shape)}`);
  const tags = ofShapes(wanted).tags & ~Tag.Object;
  return anyOf(tags === 0 ? conditions : [testTags(b, value, tags), ...conditions]);
}

export function guardShapes(b: Builder, value: Val, wanted: readonly Shape[]): void {
  const condition = testShapes(b, value, wanted);
  if (condition === "true") return;
  b.guard(condition, "a new class or shape");
  b.state!.learn(value, ofShapes(wanted));
}

export function testLayout(b: Builder, value: Val, layout: Layout): string {
  const type = b.typeOf(value);
  if ((type.tags & Tag.Object) === 0 || (type.layout !== null && type.layout !== layout)) return "false";
  if (type.tags === Tag.Object && type.layout === layout) return "true";
  const constructor = { Array: RArray, String: RString, Hash: RHash, Range: RRange, Proc: RProc }[layout];
  return `${value.js} instanceof ${b.ref(constructor)}`;
}

/** False, with nothing emitted, if the guard could never pass. */
export function guardLayout(b: Builder, value: Val, layout: Layout): boolean {
  const condition = testLayout(b, value, layout);
  if (condition === "false" || (condition !== "true" && b.cautious)) return false;
  b.guard(condition, NEW_TYPE);
  b.state!.learn(value, laidOut(layout));
  return true;
}

/** The comparisons that bring a number of type `known` within `wanted`. */
export function testRange(js: string, known: Pick<Type, "min" | "max">, wanted: Type): string {
  const tooLow = known.min < wanted.min;
  const tooHigh = known.max > wanted.max;
  // These forms tell V8 that the number is a machine integer.
  if (
    (tooHigh || (tooLow && wanted.min === INT32_MIN)) &&
    wanted.max === INT32_MAX &&
    wanted.min <= 0 &&
    wanted.min >= INT32_MIN
  ) {
    return `(${js} | 0) === ${js}${tooLow && wanted.min > INT32_MIN ? ` && ${js} >= ${wanted.min}` : ""}`;
  }
  if (tooHigh && wanted.max === UINT32_MAX && wanted.min === 0) return `${js} >>> 0 === ${js}`;
  const bounds = [tooLow ? `${js} >= ${wanted.min}` : "", tooHigh ? `${js} <= ${wanted.max}` : ""];
  return bounds.filter((bound) => bound !== "").join(" && ") || "true";
}

export function guardRange(b: Builder, value: Val, wanted: Type): void {
  const type = b.typeOf(value);
  if (isWithin(type, wanted.min, wanted.max)) return;
  b.guard(testTags(b, value, Tag.Fixnum), NEW_TYPE);
  b.guardSize(testRange(value.js, type, wanted));
  b.state!.learn(value, wanted);
}
