import { MAX_GROWING_LENGTH, RArray } from "../../object/array.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { guardLayout, guardRange, guardTags, testTags } from "../guards.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { elementAt } from "../objects.ts";
import { INT32_MAX, INT32_MIN, LENGTH, Tag, between, is, isInt32, ofShapes, tagged } from "../types.ts";
import { Constant, type Val, VirtualArray, WideInteger } from "../values.ts";
import { type Intrinsic, type Intrinsics, expectedTags } from "./intrinsic.ts";
import { wideComparison } from "./wide-integer.ts";

/** Beyond any Array, and so far within 32 bits that a loop can step on without a test. */
const MAX_INDEX = 2 ** 30;

function elementsOf(b: Builder, array: Val): string {
  return `${b.box(array)}.elements`;
}

function size(b: Builder, array: Val): Val {
  return array instanceof VirtualArray
    ? b.constant(array.elements.length)
    : b.value(`${elementsOf(b, array)}.length`, LENGTH);
}

/** Guards that an index is a small Fixnum. False if that is not to be expected. */
function expectIndex(b: Builder, index: Val, kinds: number): boolean {
  if (isInt32(b.typeOf(index))) return true;
  if (b.cautious || index instanceof WideInteger || expectedTags(b, index, kinds) !== Tag.Fixnum) return false;
  guardRange(b, index, between(kinds & Kind.Negative ? INT32_MIN : 0, INT32_MAX));
  return true;
}

/** The elements of a literal that has only constants. */
function constantsIn(array: Val): Value[] | null {
  const isConstant = array instanceof VirtualArray && array.elements.every((element) => element instanceof Constant);
  return isConstant ? array.elements.map((element) => (element as Constant).value!) : null;
}

/** `%i[a b].include?(x)`, without the Array. */
const includes: Intrinsic = (b, { receiver, args, site }) => {
  const constants = constantsIn(receiver);
  if (constants === null || constants.length === 0) return undefined;
  const item = evaluated(b, args[0]);
  if (constants.every((constant) => typeof constant === "number")) {
    if (b.cautious || expectedTags(b, item, site.argumentKinds) !== Tag.Fixnum) return undefined;
    guardTags(b, item, Tag.Fixnum);
  } else if (!constants.every((constant) => constant instanceof RSymbol)) return undefined;
  return booleanOf(b, constants.map((constant) => `${b.box(item)} === ${b.constant(constant).js}`).join(" || "));
};

/** `index` is a Fixnum, and counts from the end if it is negative. */
function read(b: Builder, array: Val, index: Val): Val {
  if (array instanceof VirtualArray && index instanceof Constant)
    return array.elements.at(index.value as number) ?? b.nil;
  const constants = constantsIn(array);
  const elements = constants === null ? b.temporary(elementsOf(b, array)) : b.ref(constants);
  if (b.typeOf(index).min >= 0) return b.value(`${index.js} < ${elements}.length ? ${elements}[${index.js}] : null`);
  const position = b.temporary(`${index.js} < 0 ? ${index.js} + ${elements}.length : ${index.js}`);
  return b.value(`${position} >= 0 && ${position} < ${elements}.length ? ${elements}[${position}] : null`);
}

export function isKnownMutable(b: Builder, object: Val): boolean {
  return b.typeOf(object).shapes?.every((shape) => !shape.frozen) ?? false;
}

/** Guards that an object may be changed, unless its shape says so. */
export function expectMutable(b: Builder, object: Val): boolean {
  if (isKnownMutable(b, object)) return true;
  if (b.cautious) return false;
  b.guard(`!${b.box(object)}.shape.frozen`);
  return true;
}

function append(b: Builder, array: Val, value: Val): Val | undefined {
  if (b.cautious) return undefined;
  b.guard(`${elementsOf(b, array)}.length < ${MAX_GROWING_LENGTH}`);
  b.emit(`${elementsOf(b, array)}.push(${b.box(value)});`);
  return array;
}

function store(b: Builder, receiver: Val, index: Val, value: Val): Val | undefined {
  if (b.cautious || index instanceof WideInteger || testTags(b, index, Tag.Fixnum) === "false") return undefined;
  expectMutable(b, receiver);
  guardTags(b, index, Tag.Fixnum);
  const elements = b.temporary(elementsOf(b, receiver));
  const position =
    b.typeOf(index).min >= 0
      ? index.js
      : b.temporary(`${index.js} < 0 ? ${index.js} + ${elements}.length : ${index.js}`);
  b.guard(`${position} >= 0 && ${position} <= ${elements}.length`);
  const stored = evaluated(b, value);
  b.emit(`${elements}[${position}] = ${b.box(stored)};`);
  return stored;
}

function floatExtreme(b: Builder, numbers: readonly Val[], operator: "<" | ">"): Val {
  for (const number of numbers) guardTags(b, number, Tag.Float);
  const doubles = numbers.map((number) => b.double(b.unbox(number)));
  b.guard(doubles.map(({ js }) => `${js} === ${js}`).join(" && "));
  return doubles.reduce((best, next) => b.double(`${next.js} ${operator} ${best.js} ? ${next.js} : ${best.js}`));
}

const NUMBER = Tag.Integer | Tag.Float;

/** As where distances start from an infinity. */
function mixedExtreme(b: Builder, numbers: readonly Val[], operator: "<" | ">"): Val {
  const candidates = numbers.map((given) => {
    const number = evaluated(b, given);
    guardTags(b, number, NUMBER);
    const isInteger = testTags(b, number, Tag.Integer);
    const size = b.temporary(`${isInteger} ? ${number.js} : ${isInteger === "true" ? 0 : b.unbox(number)}`);
    b.guard(`${isInteger} || ${size} === ${size}`);
    return { size, value: b.box(number) };
  });
  const best = candidates.reduce((kept, next) => {
    const wins = b.temporary(wideComparison(b, operator, next.size, kept.size));
    return {
      size: b.temporary(`${wins} ? ${next.size} : ${kept.size}`),
      value: b.temporary(`${wins} ? ${next.value} : ${kept.value}`),
    };
  });
  return b.value(best.value, tagged(NUMBER));
}

/** `[a, b].max` of numbers, without the Array. */
function extreme(operator: "<" | ">"): Intrinsic {
  return (b, { receiver, args, block, site }) => {
    if (!(receiver instanceof VirtualArray) || args.length > 0 || block !== b.nil || b.cautious) return undefined;
    const numbers = receiver.elements;
    const mayAllBe = (tags: number): boolean => numbers.every((number) => testTags(b, number, tags) !== "false");
    if (numbers.length === 0 || site.resultKinds & Kind.Other || !mayAllBe(NUMBER)) return undefined;
    // The profile knows only the results, so a failure is the first sign of another kind among the losers.
    const mayBeAlike = !b.unit.history.hasFailedAt(b.position);
    if (mayBeAlike && site.resultKinds === Kind.Float && mayAllBe(Tag.Float)) return floatExtreme(b, numbers, operator);
    if (!mayBeAlike || site.resultKinds & ~Kind.Fixnum || !mayAllBe(Tag.Fixnum))
      return mixedExtreme(b, numbers, operator);
    for (const number of numbers) guardTags(b, number, Tag.Fixnum);
    return numbers.reduce((best, next) => {
      const [x, y] = [b.typeOf(best), b.typeOf(next)];
      const pick = operator === "<" ? Math.min : Math.max;
      return b.value(
        `${next.js} ${operator} ${best.js} ? ${next.js} : ${best.js}`,
        between(pick(x.min, y.min), pick(x.max, y.max)),
      );
    });
  };
}

/** A primitive whose first argument is an Array. */
function primitive(compile: (b: Builder, array: Val, other: Val) => Val | undefined): Intrinsic {
  return (b, { args }) => (guardLayout(b, args[0], "Array") ? compile(b, args[0], args[1]) : undefined);
}

export function arrayIntrinsics(): Intrinsics {
  const length: Intrinsic = (b, { receiver }) => size(b, receiver);
  const push: Intrinsic = (b, { receiver, args }) =>
    args.length === 1 && expectMutable(b, receiver) ? append(b, receiver, args[0]) : undefined;
  const end =
    (index: number): Intrinsic =>
    (b, { receiver, args }) =>
      args.length === 0 ? read(b, receiver, b.constant(index)) : undefined;
  return {
    "Array#length": length,
    "Array#size": length,
    "Array#empty?": (b, { receiver }) =>
      booleanOf(
        b,
        receiver instanceof VirtualArray
          ? String(receiver.elements.length === 0)
          : `${elementsOf(b, receiver)}.length === 0`,
      ),
    "Array#[]": (b, { receiver, args, site }) =>
      args.length === 1 && expectIndex(b, args[0], site.argumentKinds) ? read(b, receiver, args[0]) : undefined,
    "Array#[]=": (b, { receiver, args }) => (args.length === 2 ? store(b, receiver, args[0], args[1]) : undefined),
    "Array#<<": push,
    "Array#push": push,
    "Array#pop": (b, { receiver, args }) =>
      args.length === 0 && expectMutable(b, receiver) ? b.value(`${elementsOf(b, receiver)}.pop() ?? null`) : undefined,
    "Array#include?": includes,
    "Array#first": end(0),
    "Array#last": end(-1),
    "Array#max": extreme(">"),
    "Array#min": extreme("<"),
    "%Primitive#array_size": primitive(size),
    "%Primitive#array_at": primitive((b, array, index) => {
      if (!is(b.typeOf(index), Tag.Fixnum) && !expectIndex(b, index, Kind.Small)) return undefined;
      b.state!.learn(index, between(0, Math.min(b.typeOf(index).max, MAX_INDEX)));
      return read(b, array, index);
    }),
    "%Primitive#array_store": (b, call) =>
      guardLayout(b, call.args[0], "Array") ? store(b, call.args[0], call.args[1], call.args[2]) : undefined,
    "%Primitive#array_put"(b, { args: [array, index, value] }) {
      if (!guardLayout(b, array, "Array")) return undefined;
      b.emit(`${elementsOf(b, array)}[${b.box(index)}] = ${b.box(value)};`);
      return array;
    },
    "%Primitive#array_copy": primitive((b, array) =>
      b.value(
        `new ${b.ref(RArray)}(${elementsOf(b, array)}.slice(), ${b.ref(shapes.array)})`,
        ofShapes([shapes.array]),
      ),
    ),
    "%Primitive#array_truncate": primitive((b, array, length) => {
      const elements = b.temporary(elementsOf(b, array));
      b.emit(`if (${elements}.length > ${b.box(length)}) ${elements}.length = ${b.box(length)};`);
      return array;
    }),
    "%Primitive#array_push": primitive(append),
    "%Primitive#pack": primitive((b, values) => {
      if (values instanceof VirtualArray) return values.elements.length > 1 ? values : elementAt(b, values, 0);
      return b.value(`${elementsOf(b, values)}.length > 1 ? ${values.js} : ${elementAt(b, values, 0).js}`);
    }),
  };
}
