import { Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { Join } from "../joins.ts";
import { Tag, between } from "../types.ts";
import type { Val } from "../values.ts";

/** From an intrinsic that has dropped the operands and pushed the result itself. */
export const DONE = Symbol("DONE");

/**
 * Inline code for one builtin. It may guard, and gives the result, or undefined to have the builtin called.
 * The number of arguments fits the builtin. `callBuiltin` compiles that call, for a path that needs it.
 */
export type Intrinsic = (b: Builder, call: Call, callBuiltin: () => void) => Val | typeof DONE | undefined;

/** By the builtin's label. */
export type Intrinsics = Readonly<Record<string, Intrinsic>>;

/** Ends a call with its result. */
export function finish(b: Builder, call: Call, result: Val): void {
  b.drop(call.operandCount);
  b.push(call.constructed ?? result);
}

/** What a value is likely to be, from what is known and what the site has seen. */
export function expectedTags(b: Builder, value: Val, kinds: number): number {
  const known = b.typeOf(value).tags;
  const numbers =
    (kinds & Kind.Fixnum ? Tag.Fixnum : 0) |
    (kinds & Kind.Bignum ? Tag.Bignum : 0) |
    (kinds & Kind.Float ? Tag.Float : 0);
  return known & (numbers | (kinds & Kind.Other ? Tag.Any & ~(Tag.Integer | Tag.Float) : 0)) || known;
}

/** Inline code for when `condition` holds, and the builtin for when it does not. */
export function either(
  b: Builder,
  call: Call,
  condition: string,
  quick: () => Val,
  callBuiltin: () => void,
): typeof DONE {
  Join.around(b, (end) => {
    b.when(condition, () => {
      finish(b, call, quick());
      end.arrive();
    });
    if (b.state !== null) callBuiltin();
    end.arrive();
  });
  return DONE;
}

/** `<=>` of two Integers. */
export function integerOrder(b: Builder, left: string, right: string): Val {
  return b.value(`${left} < ${right} ? -1 : ${left} > ${right} ? 1 : 0`, between(-1, 1));
}
