import { shapeOf } from "../object/class-of.ts";
import { type Lookup, lookup } from "../object/method-lookup.ts";
import type { Shape } from "../object/shape.ts";
import type { Value } from "../object/value.ts";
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
  const recent = perVM((): Finding<T>[] => []);
  const learn = (shape: Shape): T | undefined => {
    const current = lookup(shape.klass, name);
    const body = current.method?.body;
    const found = body instanceof NativeMethod ? known[body.label] : undefined;
    if (recent().unshift({ shape, lookup: current, found }) > REMEMBERED) recent().pop();
    return found;
  };
  return (value) => {
    const shape = shapeOf(value);
    const findings = recent();
    for (let index = 0; index < findings.length; index++) {
      const finding = findings[index];
      if (finding.shape === shape && finding.lookup.valid) return finding.found;
    }
    return learn(shape);
  };
}
