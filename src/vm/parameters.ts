import { RArray } from "../object/array.ts";
import { RFloat } from "../object/float.ts";
import { RHash } from "../object/hash.ts";
import type { Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { RSymbol } from "../object/symbol.ts";
import { type Integer, type Value, isInteger } from "../object/value.ts";
import { toArray, toDouble, toHash, toInt, toInteger, toLong, toName, toStr } from "./conversion.ts";
import type { Cell } from "./env.ts";
import type { RProc } from "./proc.ts";

/** What a builtin declares about one argument of its TypeScript function. Import this module as `param`. */
export interface Parameter<T> {
  readonly role: "required" | "optional" | "rest" | "keywords" | "block" | "cell";
  readonly conversion: Conversion<T> | null;
}

interface Conversion<T> {
  /** The converted value, or undefined if that takes `convert`. */
  readonly accept: (value: Value) => T | undefined;
  readonly convert: (value: Value) => Task<T>;
}

export type ArgumentsOf<P extends readonly Parameter<unknown>[]> = {
  -readonly [K in keyof P]: P[K] extends Parameter<infer T> ? T : never;
};

/** Declares a new kind of converted argument. */
export function converted<T>(accept: Conversion<T>["accept"], convert: Conversion<T>["convert"]): Parameter<T> {
  return { role: "required", conversion: { accept, convert } };
}

export const value: Parameter<Value> = { role: "required", conversion: null };

/** `to_int`, and a RangeError beyond 64 bits. It is inexact beyond 53, which no size or index reaches. */
export const long: Parameter<number> = converted((given) => (typeof given === "number" ? given : undefined), toLong);

/** `to_int`, and a RangeError beyond 32 bits. */
export const int: Parameter<number> = converted(
  (given) => (typeof given === "number" && (given | 0) === given ? given : undefined),
  toInt,
);

/** `to_int` */
export const integer: Parameter<Integer> = converted((given) => (isInteger(given) ? given : undefined), toInteger);

/** Any Numeric, as a JavaScript number. */
export const double: Parameter<number> = converted(
  (given) => (given instanceof RFloat ? given.value : typeof given === "number" ? given : undefined),
  toDouble,
);

/** `to_str` */
export const string: Parameter<RString> = converted((given) => (given instanceof RString ? given : undefined), toStr);

/** `to_ary` */
export const array: Parameter<RArray> = converted((given) => (given instanceof RArray ? given : undefined), toArray);

/** `to_hash` */
export const hash: Parameter<RHash> = converted((given) => (given instanceof RHash ? given : undefined), toHash);

/** The name that a Symbol or an ASCII String stands for. Anything else takes `toName`. */
export function plainName(given: Value): string | undefined {
  return given instanceof RSymbol ? given.name : given instanceof RString && given.isAscii ? given.bytes : undefined;
}

/** A Symbol or String that names something. */
export const name: Parameter<string> = converted(plainName, toName);

/** Undefined when it was not given. */
export function optional<T>(parameter: Parameter<T>): Parameter<T | undefined> {
  return { role: "optional", conversion: parameter.conversion };
}

/** Lets nil through unconverted. */
export function nullable<T>({ role, conversion }: Parameter<T>): Parameter<T | null> {
  if (conversion === null) return { role, conversion };
  return { role, conversion: { ...conversion, accept: (given) => (given === null ? null : conversion.accept(given)) } };
}

export const optionalValue: Parameter<Value | undefined> = optional(value);

/** The remaining arguments, in an array that the builtin may keep. */
export const rest: Parameter<Value[]> = { role: "rest", conversion: null };

/** A fresh Hash, or undefined when there are none. Without this, keywords arrive as a last positional Hash. */
export const keywords: Parameter<RHash | undefined> = { role: "keywords", conversion: null };

export const block: Parameter<RProc | null> = { role: "block", conversion: null };

/** The caller's `$~` and `$_`. To hand them on, set `vm.cell` just before a call. */
export const cell: Parameter<Cell> = { role: "cell", conversion: null };
