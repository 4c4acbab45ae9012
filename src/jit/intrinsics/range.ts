import { RFloat } from "../../object/float.ts";
import { RRange } from "../../object/range.ts";
import type { Value } from "../../object/value.ts";
import type { Builder } from "../builder.ts";
import { testTags } from "../guards.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { Tag } from "../types.ts";
import { Constant, type Val } from "../values.ts";
import { DONE, type Intrinsic, type Intrinsics, either, expectedTags } from "./intrinsic.ts";

/** A Range's ends as JavaScript numbers, which they are if all of `tests` hold. */
interface Bounds {
  readonly tests: readonly string[];
  readonly holds: (number: string) => string;
}

function isBound(end: Value): boolean {
  return end === null || typeof end === "number" || end instanceof RFloat;
}

function boundsOf(b: Builder, range: Val): Bounds | null {
  if (!(range instanceof Constant)) {
    const [begin, end] = ["begin", "end"].map((name) => b.temporary(`${range.js}.${name}`));
    return {
      tests: [`typeof ${begin} === "number"`, `typeof ${end} === "number"`],
      holds: (number) => `${begin} <= ${number} && (${range.js}.exclusive ? ${number} < ${end} : ${number} <= ${end})`,
    };
  }
  if (!(range.value instanceof RRange) || !range.value.frozen) return null;
  const { begin, end, exclusive } = range.value;
  if (!isBound(begin) || !isBound(end) || (begin === null && end === null)) return null;
  const raw = (bound: Value): string => (bound instanceof RFloat ? b.unbox(b.constant(bound)) : b.constant(bound).js);
  const comparisons = (number: string): string[] => [
    ...(begin === null ? [] : [`${raw(begin)} <= ${number}`]),
    ...(end === null ? [] : [`${number} ${exclusive ? "<" : "<="} ${raw(end)}`]),
  ];
  return { tests: [], holds: (number) => comparisons(number).join(" && ") };
}

/** For Fixnums and Floats, which JavaScript compares exactly. A NaN is within nothing. */
const covers: Intrinsic = (b, call, callBuiltin) => {
  const value = evaluated(b, call.args[0]);
  const expected = expectedTags(b, value, call.site.argumentKinds);
  const bounds = expected & (Tag.Fixnum | Tag.Float) ? boundsOf(b, call.receiver) : null;
  if (bounds === null) return undefined;
  const tryAs = (tag: Tag, number: () => string, otherwise: () => void): void => {
    if ((expected & tag) === 0) return otherwise();
    const tests = [testTags(b, value, tag), ...bounds.tests].filter((test) => test !== "true");
    either(b, call, tests.join(" && ") || "true", () => booleanOf(b, bounds.holds(number())), otherwise);
  };
  const asFloat = (): void => tryAs(Tag.Float, () => b.unbox(value), callBuiltin);
  tryAs(Tag.Fixnum, () => value.js, asFloat);
  return DONE;
};

export function rangeIntrinsics(): Intrinsics {
  return { "Range#===": covers, "Range#cover?": covers, "Range#include?": covers };
}
