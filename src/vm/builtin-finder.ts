import { shapeOf } from "../object/class-of.ts";
import { type Lookup, lookup } from "../object/method-lookup.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
import { labelOf } from "./backtrace.ts";
import { PreludeMethod, codeOf } from "./method-bodies.ts";
import { NativeMethod } from "./native-method.ts";
import { perVM } from "./state.ts";

interface Finding<T> {
  readonly shape: Shape;
  readonly lookup: Lookup;
  readonly found: T | undefined;
}

const REMEMBERED = 6;

/**
 * For fast paths that stand in for a call. The function says what `known` has under the label of the builtin that
 * a value would run for `name`, and undefined if it would run anything else. It caches as a call site does.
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
  const recent = perVM((): Finding<T>[] => []);
  const learn = (shape: Shape): Finding<T> => {
    const findings = recent();
    for (let index = 0; index < findings.length; index++) {
      if (findings[index].shape === shape && findings[index].lookup.valid) return findings[index];
    }
    const current = lookup(shape.klass, name);
    const body = current.method?.body;
    const builtin = body instanceof PreludeMethod ? codeOf(body) : body instanceof NativeMethod ? body : null;
    const found = builtin === null ? undefined : known[labelOf(builtin)];
    if (findings.unshift({ shape, lookup: current, found }) > REMEMBERED) findings.pop();
    return findings[0];
  };
  let last: Finding<T> | null = null;
  return (shape) => (last !== null && last.shape === shape && last.lookup.valid ? last : (last = learn(shape))).found;
}
