import { CallFlag } from "../../bytecode/instruction.ts";
import { ANCESTRY } from "../../object/class-change.ts";
import { isIdentical, realClassOf } from "../../object/class-of.ts";
import { lookup } from "../../object/method-lookup.ts";
import { RClass, RModule } from "../../object/module.ts";
import { symbol } from "../../object/symbol.ts";
import { classes, world } from "../../object/world.ts";
import { CallSite } from "../../vm/call-site.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import { NativeMethod, isUnsupported } from "../../vm/native-method.ts";
import { symbolProc } from "../../vm/symbol-proc.ts";
import type { Builder } from "../builder.ts";
import { guardTags, negate, shapeExpression, testLayout, testShapes, testTags, testTruthy } from "../guards.ts";
import { booleanOf, evaluated, homeBlock, homePlace } from "../locals.ts";
import { quicklyResponds } from "../runtime.ts";
import { Tag, is, layoutOf, shapesOf } from "../types.ts";
import { Constant, type Val, symbolOf } from "../values.ts";
import { intrinsicFor } from "./index.ts";
import { DONE, type Intrinsic, type Intrinsics, either, expectedTags, finish } from "./intrinsic.ts";

function identical(b: Builder, left: Val, right: Val): Val {
  const shared = b.typeOf(left).tags & b.typeOf(right).tags;
  if (shared === 0) return b.constant(false);
  if (left instanceof Constant && right instanceof Constant) return b.constant(isIdentical(left.value!, right.value!));
  return booleanOf(
    b,
    shared & Tag.Float ? `${b.ref(isIdentical)}(${b.boxAll([left, right])})` : `${b.box(left)} === ${b.box(right)}`,
  );
}

/** The answer to a question about a value's class, if its possible shapes are known and each has one. */
function byShape(b: Builder, value: Val, answer: (klass: RClass) => boolean | undefined): Val | undefined {
  const possible = shapesOf(b.typeOf(value)) ?? [];
  const answers = possible.map(({ klass }) => answer(klass));
  if (possible.length === 0 || answers.includes(undefined)) return undefined;
  return booleanOf(
    b,
    testShapes(
      b,
      value,
      possible.filter((_, index) => answers[index]),
    ),
  );
}

export function kindOf(b: Builder, given: Val, module: Val): Val | undefined {
  if (!(module instanceof Constant && module.value instanceof RModule)) return undefined;
  const target = module.value;
  const value = evaluated(b, given);
  const known = byShape(b, value, (klass) => {
    b.assume(lookup(klass, ANCESTRY));
    return klass.inherits(target);
  });
  if (known !== undefined) return known;
  const tags =
    target === classes.Integer
      ? Tag.Integer
      : target === classes.Float
        ? Tag.Float
        : target === classes.Symbol
          ? Tag.Symbol
          : 0;
  if (tags !== 0) return booleanOf(b, testTags(b, value, tags));
  const layout = target instanceof RClass ? layoutOf(target) : null;
  if (layout !== null && classes[layout] === target) return booleanOf(b, testLayout(b, value, layout));
  const isRooted = target instanceof RClass && target.lineage[0] === classes.BasicObject;
  const test = isRooted ? `descendsFrom(${module.js}, ${target.lineage.length - 1})` : `inherits(${module.js})`;
  return booleanOf(b, `${shapeExpression(b, value)}.klass.${test}`);
}

/** For a literal name. */
const respondsTo: Intrinsic = (b, call, callBuiltin) => {
  const { receiver, args } = call;
  const name = symbolOf(args[0]);
  const includesAll = args.length === 1 ? "false" : testTruthy(b, args[1]);
  if (name === null || (includesAll !== "true" && includesAll !== "false")) return undefined;
  // The builtin hides the prelude's helpers.
  if ((includesAll === "true" && name.name.startsWith("__")) || world.refinedNames.has(name.name)) return undefined;
  const answer = byShape(b, receiver, (klass) => {
    const [found, fallback] = [lookup(klass, name.name), lookup(klass, "respond_to_missing?")];
    b.assume(found);
    b.assume(fallback);
    if (found.method !== null && (includesAll === "true" || found.method.visibility === "public"))
      return !isUnsupported(found.method);
    return isBuiltin(fallback.method) ? false : undefined;
  });
  if (answer !== undefined) return answer;
  const flags = includesAll === "true" ? CallFlag.FCALL : 0;
  const probe = new CallSite({ name: name.name, argc: 0, flags, keywords: [] }, null);
  const fallback = new CallSite({ name: "respond_to_missing?", argc: 2, flags: CallFlag.FCALL, keywords: [] }, null);
  const known = b.temporary(
    `${b.ref(quicklyResponds)}(${b.ref(probe)}, ${b.ref(fallback)}, ${shapeExpression(b, receiver)})`,
  );
  return either(b, call, `${known} !== undefined`, () => booleanOf(b, known), callBuiltin);
};

/** The builtins whose `==` is identity, at least for an argument with these tags. */
const IDENTITY_EQUALITY: Readonly<Record<string, number | undefined>> = {
  "BasicObject#==": Tag.Any,
  "Module#==": Tag.Any,
  "Symbol#==": Tag.Any,
  "Integer#==": Tag.Integer,
};

/** `!=` and `===` ask `==`, which needs no call where it compares identities. */
function viaEquality(negated: boolean): Intrinsic {
  return (b, { receiver, args, site }) => {
    const possible = shapesOf(b.typeOf(receiver));
    if (possible === null) return undefined;
    let allowed: number = Tag.Any;
    for (const { klass } of possible) {
      const equality = lookup(klass, "==");
      b.assume(equality);
      allowed &=
        equality.method?.body instanceof NativeMethod ? (IDENTITY_EQUALITY[equality.method.body.label] ?? 0) : 0;
    }
    const other = evaluated(b, args[0]);
    if (!is(b.typeOf(other), allowed)) {
      const expected = expectedTags(b, other, site.argumentKinds);
      if (b.cautious || expected & ~allowed) return undefined;
      guardTags(b, other, expected);
    }
    const same = identical(b, receiver, other);
    return negated ? booleanOf(b, negate(same.js)) : same;
  };
}

/** `!=` as the opposite of a builtin `==` that has inline code. Where that calls the builtin, it gets this one. */
const viaInlineEquality: Intrinsic = (b, call, callBuiltin) => {
  const lookups = shapesOf(b.typeOf(call.receiver))?.map(({ klass }) => lookup(klass, "=="));
  const body = lookups?.[0]?.method?.body;
  if (!(body instanceof NativeMethod) || lookups!.some(({ method }) => method?.body !== body)) return undefined;
  const invert = (): void => {
    if (b.state !== null) b.push(booleanOf(b, negate(testTruthy(b, b.pop()))));
  };
  const equal = intrinsicFor(body)?.(b, call, () => {
    callBuiltin();
    invert();
  });
  if (equal === undefined) return undefined;
  for (const found of lookups!) b.assume(found);
  if (equal !== DONE) finish(b, call, equal);
  invert();
  return DONE;
};

export function objectIntrinsics(): Intrinsics {
  const differs = viaEquality(true);
  const same: Intrinsic = (b, { receiver, args }) => identical(b, receiver, args[0]);
  const isA: Intrinsic = (b, { receiver, args }) => kindOf(b, receiver, args[0]);
  const not: Intrinsic = (b, { receiver }) => booleanOf(b, negate(testTruthy(b, receiver)));
  const itself: Intrinsic = (_b, { receiver }) => receiver;
  const isNil: Intrinsic = (b, { receiver }) => booleanOf(b, testTags(b, receiver, Tag.Nil));
  return {
    "BasicObject#==": same,
    "BasicObject#equal?": same,
    "%Primitive#absent?": (b, { receiver, args }) => identical(b, receiver, args[0]),
    "%Primitive#identical?": (b, { args }) => identical(b, args[0], args[1]),
    "Module#==": same,
    "Symbol#==": same,
    "Symbol#===": same,
    "BasicObject#!=": (b, call, callBuiltin) =>
      differs(b, call, callBuiltin) ?? viaInlineEquality(b, call, callBuiltin),
    "Kernel#===": viaEquality(false),
    "BasicObject#!": not,
    "BasicObject#initialize": (b) => b.nil,
    "Kernel#nil?": isNil,
    "NilClass#nil?": isNil,
    "Kernel#is_a?": isA,
    "Kernel#kind_of?": isA,
    "Module#===": (b, { receiver, args }) => kindOf(b, args[0], receiver),
    "Kernel#block_given?": (b) => booleanOf(b, negate(testTags(b, homeBlock(b), Tag.Nil))),
    "Kernel#respond_to?": respondsTo,
    "Kernel#__method__"(b) {
      // A block from outside the compilation might be running as the body of a `define_method`.
      const { method, sequence } = b.activation.code;
      return typeof homePlace(b) === "string" || method === null || sequence.builtin
        ? undefined
        : b.constant(symbol(method.name));
    },
    "Kernel#itself": itself,
    "Array#to_ary": itself,
    "Hash#deconstruct_keys": itself,
    "Proc#to_proc": itself,
    "Symbol#to_proc"(b, { receiver }) {
      const name = symbolOf(receiver);
      return name === null ? undefined : b.constant(symbolProc(name));
    },
    "Kernel#class"(b, { receiver }) {
      const [only, other] = new Set(shapesOf(b.typeOf(receiver))?.map((shape) => shape.klass));
      return only?.isSingleton === false && other === undefined
        ? b.constant(only)
        : b.value(`${b.ref(realClassOf)}(${b.box(receiver)})`);
    },
  };
}
