import { realClassOf } from "../../object/class-of.ts";
import { CODE_MASK, fixnumCode } from "../../object/hash-code.ts";
import { RModule } from "../../object/module.ts";
import type { Shape } from "../../object/shape.ts";
import { shapes } from "../../object/world.ts";
import { testLayout, testShapes, testTags } from "../guards.ts";
import { freezeObject } from "../instance-variables.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { Tag, between, is, shapesOf } from "../types.ts";
import { Constant } from "../values.ts";
import { type Intrinsic, type Intrinsics, either, expectedTags } from "./intrinsic.ts";

// The small methods of Kernel that value objects call all the time.

function freezesPlainly(shape: Shape): boolean {
  return (
    shape.frozen ||
    shape === shapes.array ||
    shape === shapes.hash ||
    (shape.inlineSlots > 0 && !shape.klass.isSingleton)
  );
}

const freeze: Intrinsic = (b, { receiver }) => {
  const possible = shapesOf(b.typeOf(receiver));
  if (possible?.length !== 1 || !freezesPlainly(possible[0])) return undefined;
  if (!possible[0].frozen) freezeObject(b, receiver, possible[0]);
  return receiver;
};

const isFrozen: Intrinsic = (b, { receiver }) => {
  const frozen = shapesOf(b.typeOf(receiver))?.filter((shape) => shape.frozen);
  return frozen && booleanOf(b, testShapes(b, receiver, frozen));
};

const isInstanceOf: Intrinsic = (b, { receiver, args: [module] }) => {
  if (!(module instanceof Constant && module.value instanceof RModule)) return undefined;
  const possible = shapesOf(b.typeOf(receiver));
  if (possible === null || possible.some(({ klass }) => klass.isSingleton)) {
    return booleanOf(b, `${b.ref(realClassOf)}(${b.box(receiver)}) === ${module.js}`);
  }
  const own = possible.filter(({ klass }) => klass === module.value);
  return booleanOf(b, testShapes(b, receiver, own));
};

const hash: Intrinsic = (b, { receiver }) => {
  const type = b.typeOf(receiver);
  if (is(type, Tag.Fixnum)) return b.value(`${b.ref(fixnumCode)}(${receiver.js})`, between(0, CODE_MASK));
  return is(type, Tag.Symbol) ? b.value(`${receiver.js}.code`, between(0, CODE_MASK)) : undefined;
};

/** A conversion gives back a lone argument that needs none. */
function keeping(kind: Tag | "Array" | "String"): Intrinsic {
  return (b, call, callBuiltin) => {
    if (call.args.length !== 1 || call.keywords.keys.length > 0) return undefined;
    const value = evaluated(b, call.args[0]);
    const isLayout = typeof kind === "string";
    if ((expectedTags(b, value, call.site.argumentKinds) & (isLayout ? Tag.Object : kind)) === 0) return undefined;
    return either(b, call, isLayout ? testLayout(b, value, kind) : testTags(b, value, kind), () => value, callBuiltin);
  };
}

export function kernelIntrinsics(): Intrinsics {
  return {
    "Kernel#freeze": freeze,
    "Kernel#frozen?": isFrozen,
    "Kernel#instance_of?": isInstanceOf,
    "Kernel#hash": hash,
    "Kernel#Integer": keeping(Tag.Fixnum),
    "Kernel#Float": keeping(Tag.Float),
    "Kernel#Array": keeping("Array"),
    "Kernel#String": keeping("String"),
    "Symbol#to_sym": (_b, { receiver }) => receiver,
  };
}
