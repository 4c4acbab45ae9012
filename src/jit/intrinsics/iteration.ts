import type { Builder } from "../builder.ts";
import { guardLayout, testTags } from "../guards.ts";
import { booleanOf } from "../locals.ts";
import { FIXNUM, INT32_MAX, MAX, Tag, between } from "../types.ts";
import { type Val, WideInteger } from "../values.ts";
import { DONE, type Intrinsic, type Intrinsics, either, integerOrder } from "./intrinsic.ts";

// The primitives in the loops of the prelude's iterators.

/** A primitive of two values that is simple for Fixnums for which `fits` holds. */
function onFixnums(
  quick: (b: Builder, left: string, right: string) => Val,
  fits?: (left: string, right: string) => string,
): Intrinsic {
  return (b, call, callBuiltin) => {
    const [left, right] = call.args;
    if (left instanceof WideInteger || right instanceof WideInteger) return undefined;
    const tests = [testTags(b, left, Tag.Fixnum), testTags(b, right, Tag.Fixnum)];
    if (tests.includes("false")) return undefined;
    if (fits !== undefined) tests.push(fits(left.js, right.js));
    return either(b, call, tests.join(" && "), () => quick(b, left.js, right.js), callBuiltin);
  };
}

const addFixnums = onFixnums(
  (b, left, right) => b.value(`${left} + ${right}`, FIXNUM),
  (left, right) => `Math.abs(${left} + ${right}) <= ${MAX}`,
);

const addToSum: Intrinsic = (b, call, callBuiltin) => {
  const [total, value] = call.args;
  const isFloat =
    value instanceof WideInteger || total instanceof WideInteger ? "false" : testTags(b, value, Tag.Float);
  const otherwise = (): void => {
    if (isFloat === "false" || (b.typeOf(total).tags & Tag.Object) === 0) return callBuiltin();
    const addFloat = (): Val => {
      b.emit(`${total.js}.addFloat(${b.unbox(value)});`);
      return total;
    };
    either(b, call, `${isFloat} && ${b.property(total, "addsFloats")} === true`, addFloat, callBuiltin);
  };
  if (addFixnums(b, call, otherwise) === undefined) otherwise();
  return DONE;
};

/** A conversion that gives a Fixnum back as it is. */
const keepsFixnum: Intrinsic = (b, call, callBuiltin) => {
  const [value] = call.args;
  const test = value instanceof WideInteger ? "false" : testTags(b, value, Tag.Fixnum);
  const known = (): Val => {
    b.state!.learn(value, FIXNUM);
    return value;
  };
  return test === "false" ? undefined : either(b, call, test, known, callBuiltin);
};

/** A primitive whose arguments are a Hash and perhaps a position in it. */
function onTable(compile: (b: Builder, table: string, position: string) => Val): Intrinsic {
  return (b, { args: [table, position = b.nil] }) =>
    guardLayout(b, table, "Hash") ? compile(b, b.box(table), b.box(position)) : undefined;
}

export function iterationIntrinsics(): Intrinsics {
  return {
    "%Primitive#nil?": (b, { args }) => booleanOf(b, testTags(b, args[0], Tag.Nil)),
    "%Primitive#order": onFixnums(integerOrder),
    "%Primitive#plain_order": onFixnums(integerOrder),
    "%Primitive#order_of"(b, call, callBuiltin) {
      const [result] = call.args;
      const test = result instanceof WideInteger ? "false" : testTags(b, result, Tag.Fixnum);
      return test === "false" ? undefined : either(b, call, test, () => integerOrder(b, result.js, "0"), callBuiltin);
    },
    "%Primitive#same?": onFixnums((b, left, right) => booleanOf(b, `${left} === ${right}`)),
    "%Primitive#sum_add": addToSum,
    "%Primitive#hash_enter": onTable((b, table) => {
      b.emit(`${table}.beginIteration();`);
      return b.constant(-1);
    }),
    "%Primitive#hash_leave": onTable((b, table) => {
      b.emit(`${table}.endIteration();`);
      return b.nil;
    }),
    "%Primitive#hash_refuse_at": onTable((b, table, at) => {
      b.emit(`${table}.refuse(${at});`);
      return b.nil;
    }),
    "%Primitive#hash_put_at"(b, { args: [table, at, value] }) {
      b.emit(`${b.box(table)}.valueList[${b.box(at)}] = ${b.box(value)};`);
      return b.nil;
    },
    "%Primitive#to_long": keepsFixnum,
    "%Primitive#to_integer": keepsFixnum,
    "%Primitive#sum_result": keepsFixnum,
    "%Primitive#hash_next": onTable((b, table, at) => b.value(`${table}.next(${at} + 1)`, between(-1, INT32_MAX))),
    "%Primitive#hash_key": onTable((b, table, at) => b.value(`${table}.keyAt(${at}) ?? null`)),
    "%Primitive#hash_value": onTable((b, table, at) => b.value(`${table}.valueList[${at}] ?? null`)),
  };
}
