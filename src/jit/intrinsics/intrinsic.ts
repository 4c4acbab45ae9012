import { Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import type { Call } from "../calls.ts";
import { testShapes } from "../guards.ts";
import { Join } from "../joins.ts";
import { Tag, between, ofShapes, shapesOf } from "../types.ts";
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

/** Ends a call with whatever an Intrinsic gave. */
export function conclude(b: Builder, call: Call, given: ReturnType<Intrinsic>, callBuiltin: () => void): void {
  if (given === undefined) callBuiltin();
  else if (given !== DONE) finish(b, call, given);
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

/** Compiles an intrinsic once for each class that the receiver may have, where they all share the builtin. */
export function perClass(intrinsic: Intrinsic): Intrinsic {
  return (b, call, callBuiltin) => {
    const possible = shapesOf(b.typeOf(call.receiver)) ?? [];
    const klasses = [...new Set(possible.map(({ klass }) => klass))];
    if (klasses.length < 2) return intrinsic(b, call, callBuiltin);
    Join.around(b, (end) => {
      for (const klass of klasses) {
        const own = possible.filter((shape) => shape.klass === klass);
        b.when(klass === klasses.at(-1) ? "true" : testShapes(b, call.receiver, own), () => {
          b.state!.learn(call.receiver, ofShapes(own));
          conclude(b, call, intrinsic(b, call, callBuiltin), callBuiltin);
          end.arrive();
        });
      }
    });
    return DONE;
  };
}

/** `<=>` of two Integers. */
export function integerOrder(b: Builder, left: string, right: string): Val {
  return b.value(`${left} < ${right} ? -1 : ${left} > ${right} ? 1 : 0`, between(-1, 1));
}
