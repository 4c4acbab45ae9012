import { shapeOf } from "../object/class-of.ts";
import { methodFinder } from "../object/method-finder.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { labelOf } from "./backtrace.ts";
import { PreludeMethod, codeOf } from "./method-bodies.ts";
import { NativeMethod } from "./native-method.ts";

/**
 * For fast paths that stand in for a call. The function says what `known` has under the label of the builtin that
 * a value would run for `name`, and undefined if it would run anything else. Each shape remembers the answer.
 */
export function builtinFinder<T>(name: string, known: Readonly<Record<string, T>>): (value: Value) => T | undefined {
  const find = builtinFinderByShape(name, known);
  return (value) => find(shapeOf(value));
}

/** The same for a caller that knows what kind of object it has, and so reads its shape far sooner than `shapeOf`. */
export function builtinFinderByShape<T>(
  name: string,
  known: Readonly<Record<string, T>>,
): (shape: Shape) => T | undefined {
  return methodFinder(name, (method) => {
    const body = method?.body;
    const builtin = body instanceof PreludeMethod ? codeOf(body) : body instanceof NativeMethod ? body : null;
    return builtin === null ? undefined : known[labelOf(builtin)];
  });
}
