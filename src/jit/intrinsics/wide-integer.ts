import {
  add,
  bitAnd,
  bitOr,
  bitXor,
  divide,
  isLess,
  lowWord,
  modulo,
  multiply,
  normalize,
  normalizeUnsigned,
  productModulo,
  shiftLeft,
  shiftRight,
  subtract,
  toBigInt,
} from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import { type CallSite, Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { guardRange } from "../guards.ts";
import { evaluated } from "../locals.ts";
import { INT32_MAX, INTEGER, MAX, Tag, UINT32_MAX, between, is, isInt32, isWithin } from "../types.ts";
import { Constant, type Val, WideInteger } from "../values.ts";

// CRuby's Fixnums have 62 bits and ours 53, so hashes and modular arithmetic that are cheap there would need BigInts here.

export type IntegerOperator = "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>";

export const GENERAL = { "+": add, "-": subtract, "*": multiply, "&": bitAnd, "|": bitOr, "^": bitXor } as const;
/** Shifts beyond this are left to the builtin, which refuses absurd ones. */
export const MAX_SHIFT = 128;
const MAX_VARIABLE_SHIFT = 1 << 16;

export function constantOf(value: Val): number | undefined {
  return value instanceof Constant && typeof value.value === "number" ? value.value : undefined;
}

export function masked(b: Builder, low32: string, mask: Val): Val {
  const max = b.typeOf(mask).max;
  return b.value(max <= INT32_MAX ? `${low32} & ${mask.js}` : `(${low32} & ${mask.js}) >>> 0`, between(0, max));
}

/** The remainder, from the dividend's low 32 bits and a quotient that is right or one short. The divisor fits 31 bits. */
export function remainderNear(b: Builder, low32: string, quotient: string, divisor: string): string {
  const excess = b.temporary(`(${low32} - Math.imul(${quotient}, ${divisor})) >>> 0`);
  return `(${excess} >= ${divisor} ? (${excess} - ${divisor}) | 0 : ${excess} | 0)`;
}

function estimateOf(b: Builder, value: Val): string | null {
  if (value instanceof WideInteger) return value.estimate;
  const type = b.typeOf(value);
  return !is(type, Tag.Fixnum) ? null : type.min >= 0 ? value.js : `(${value.js} >= 0 ? ${value.js} : NaN)`;
}

/** For a product, perhaps with something added: its remainder by a positive Fixnum, with no BigInt on the way. */
const remainders = new WeakMap<Val, (divisor: string) => string>();

function wideDivision(b: Builder, operator: "/" | "%", left: Val, right: Val, site: CallSite): Val | undefined {
  if (right instanceof WideInteger) return undefined;
  const power = right instanceof Constant ? BigInt(right.value as Integer) : 0n;
  if (operator === "%" && power > UINT32_MAX && (power & (power - 1n)) === 0n) {
    return wideOperation(b, "&", left, b.constant(normalize(power - 1n)), site);
  }
  if (!b.cautious && site.argumentKinds !== 0 && (site.argumentKinds & ~(Kind.Small | Kind.Unsigned | Kind.Wide)) === 0)
    guardRange(b, right, between(1, site.argumentKinds === Kind.Small ? INT32_MAX : MAX));
  const divisor = b.typeOf(right);
  const general = `${b.ref(operator === "/" ? divide : modulo)}(${left.js}, ${right.js})`;
  if (!isWithin(divisor, 1, MAX)) {
    if (b.cautious) return undefined;
    b.guard(`${right.js} !== 0`);
    return b.value(general, INTEGER);
  }
  if (operator === "/") return b.value(general, INTEGER);

  const type = between(0, divisor.max - 1);
  const exact = remainders.get(left)?.(right.js) ?? general;
  const [low32, estimate] = [low32Of(b, left), estimateOf(b, left)];
  const bits = Math.log2(constantOf(right) ?? NaN);
  if (low32 !== null && Number.isInteger(bits) && bits < 32) return masked(b, low32, b.constant(2 ** bits - 1));
  if (low32 === null || estimate === null || !isInt32(divisor)) return b.value(exact, type);
  // It is scaled down by more than the estimate's few roundings can add, and by less than one while it is under 2**44.
  const quotient = b.temporary(`${estimate} * (${1 - 2 ** -46} / ${right.js})`);
  return b.value(`${quotient} < ${2 ** 44} ? ${remainderNear(b, low32, quotient, right.js)} : ${exact} | 0`, type);
}

function low32Of(b: Builder, value: Val): string | null {
  if (value instanceof WideInteger) return value.low32;
  if (value instanceof Constant) return `(${BigInt.asIntN(32, BigInt(value.value as bigint))})`;
  return is(b.typeOf(value), Tag.Fixnum) ? `(${value.js} | 0)` : null;
}

function bigintOf(b: Builder, value: Val): string {
  if (value instanceof WideInteger) return value.bigint;
  if (value instanceof Constant) return `(${value.value as bigint}n)`;
  if (isInt32(b.typeOf(value)) || isWithin(b.typeOf(value), 0, UINT32_MAX)) return `BigInt(${value.js})`;
  const converted = `${b.ref(toBigInt)}(${value.js})`;
  return is(b.typeOf(value), Tag.Fixnum) ? converted : `(typeof ${value.js} === "bigint" ? ${value.js} : ${converted})`;
}

/** Compares two variables that each hold a BigInt or a number other than NaN. */
export function wideComparison(b: Builder, operator: string, left: string, right: string): string {
  const [low, high] = operator === "<" || operator === ">=" ? [left, right] : [right, left];
  const general = `${operator.endsWith("=") ? "!" : ""}${b.ref(isLess)}(${low}, ${high})`;
  return `typeof ${left} === "number" && typeof ${right} === "number" ? ${left} ${operator} ${right} : ${general}`;
}

/** `~value` */
export function wideComplement(b: Builder, value: Val): Val {
  const low32 = low32Of(b, value);
  return new WideInteger(`${b.ref(subtract)}(-1, ${value.js})`, low32 && `(~${low32})`, `(~${bigintOf(b, value)})`);
}

/** The count may vary. */
export function wideShift(b: Builder, operator: "<<" | ">>", left: Val, right: Val, site: CallSite): Val | undefined {
  const count = constantOf(right);
  const shifted = `${b.ref(operator === "<<" ? shiftLeft : shiftRight)}(${left.js}, ${right.js})`;
  if (count === undefined) {
    if (b.cautious || site.argumentKinds !== Kind.Small || right instanceof WideInteger) return undefined;
    guardRange(b, right, between(0, operator === "<<" ? MAX_VARIABLE_SHIFT : INT32_MAX));
    return b.value(shifted, INTEGER);
  }
  if (count < 0 || count > MAX_SHIFT) return undefined;
  const x = low32Of(b, left);
  const low32 = operator === "<<" && x !== null ? (count < 32 ? `(${x} << ${count})` : "0") : null;
  return new WideInteger(shifted, low32, `(${bigintOf(b, left)} ${operator} ${count}n)`);
}

const MAX_WIDE_EXPRESSION = 300;

/** An operation on Integers of any size. */
export function wideOperation(
  b: Builder,
  operator: IntegerOperator,
  left: Val,
  right: Val,
  site: CallSite,
): Val | undefined {
  if (left.js.length > MAX_WIDE_EXPRESSION) left = evaluated(b, left);
  if (right.js.length > MAX_WIDE_EXPRESSION) right = evaluated(b, right);
  const [x, y] = [low32Of(b, left), low32Of(b, right)];
  const bigint = `(${bigintOf(b, left)} ${operator} ${bigintOf(b, right)})`;
  if (operator === "/" || operator === "%") return wideDivision(b, operator, left, right, site);
  if (operator === "<<" || operator === ">>") return wideShift(b, operator, left, right, site);
  if (operator === "&" && right instanceof Constant) {
    const mask = BigInt(right.value as bigint);
    if (x !== null && isWithin(b.typeOf(right), 0, UINT32_MAX)) return masked(b, x, right);
    if (!(left instanceof WideInteger) && isWithin(b.typeOf(right), 0, UINT32_MAX))
      return masked(b, `${b.ref(lowWord)}(${left.js})`, right);
    if (mask >= 0n && mask < 1n << 64n) {
      // V8 does this in machine words.
      const word = `BigInt.asUintN(64, ${mask === (1n << 64n) - 1n ? bigintOf(b, left) : bigint})`;
      if (mask <= INT32_MAX) return b.value(`${b.ref(lowWord)}(${word})`, between(0, Number(mask)));
      return b.value(`${b.ref(normalizeUnsigned)}(${word})`, mask <= MAX ? between(0, Number(mask)) : INTEGER);
    }
  }
  const low32 =
    x === null || y === null ? null : operator === "*" ? `Math.imul(${x}, ${y})` : `((${x} ${operator} ${y}) | 0)`;
  const estimates = operator === "+" || operator === "*" ? [estimateOf(b, left), estimateOf(b, right)] : [null];
  const estimate = estimates.includes(null) ? null : `(${estimates.join(` ${operator} `)})`;
  const result = new WideInteger(`${b.ref(GENERAL[operator])}(${left.js}, ${right.js})`, low32, bigint, estimate);
  const reduceLeft = remainders.get(left);
  if (operator === "*") remainders.set(result, (by) => `${b.ref(productModulo)}(${left.js}, ${right.js}, ${by})`);
  else if (operator === "+" && reduceLeft !== undefined)
    remainders.set(result, (by) => `${b.ref(modulo)}(${b.ref(add)}(${reduceLeft(by)}, ${right.js}), ${by})`);
  return result;
}
