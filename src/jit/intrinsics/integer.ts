import { POWERS_OF_TWO, divide, modulo } from "../../object/integer.ts";
import { type CallSite, Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { guardRange, testRange } from "../guards.ts";
import { FIXNUM, INT32_MAX, INT32, MAX, type Type, UINT32_MAX, between, isInt32, isWithin } from "../types.ts";
import { Constant, type Val } from "../values.ts";
import {
  type IntegerOperator,
  MAX_SHIFT,
  constantOf,
  masked,
  remainderNear,
  wideOperation,
  wideShift,
} from "./wide-integer.ts";

/** The division behind each remainder by a variable. */
const quotients = new WeakMap<Val, string>();

/** To ask only whether a number divides another, floating point is half as fast again. V8 then drops the unused remainder. */
export function testZero(b: Builder, fixnum: Val): string {
  const quotient = quotients.get(fixnum);
  if (quotient === undefined) return `${fixnum.js} === 0`;
  const exact = b.temporary(quotient);
  return `Math.floor(${exact}) === ${exact}`;
}

/** Narrows a Fixnum to the range that the site has seen. */
function expectRange(b: Builder, value: Val, kinds: number): Type {
  if (!b.cautious && kinds & Kind.Fixnum && !(value instanceof Constant)) guardRange(b, value, b.expectedRange(kinds));
  return b.typeOf(value);
}

/** The result of exact arithmetic that lies in [min, max] mathematically, guarded to be what the site has seen. */
function checked(b: Builder, expression: string, min: number, max: number, site: CallSite): Val {
  const seen = site.resultKinds & Kind.Fixnum ? b.expectedRange(site.resultKinds) : FIXNUM;
  // V8 checks 32-bit overflow anyway, so knowing that much is free.
  const wanted = !b.cautious && isInt32(seen) ? INT32 : FIXNUM;
  site.wasNarrow ||= wanted === INT32;
  const type = between(Math.max(min, wanted.min), Math.min(max, wanted.max));
  const result = b.value(expression, type);
  if (!isInt32(type)) {
    b.guardSize(testRange(result.js, { min, max }, wanted));
    return result;
  }
  // As `compact` does.
  const narrow = b.value(`${result.js} | 0`, type);
  if (min < type.min || max > type.max) b.guardSize(`${narrow.js} === ${result.js}`);
  return narrow;
}

/** Undefined leaves the operation to the builtin. */
export function fixnumOperation(
  b: Builder,
  operator: IntegerOperator,
  left: Val,
  right: Val,
  site: CallSite,
): Val | undefined {
  const factor = constantOf(right) ?? 0;
  if (operator === "*" && factor > 1 && b.activation.narrowing !== null) {
    // V8 multiplies in floating point for good once it has seen a product overflow.
    const limit = Math.floor(INT32_MAX / factor);
    guardRange(b, left, between(-limit, limit));
  }
  const [x, y] = [b.typeOf(left), b.typeOf(right)];
  const exact = (expression: string, bounds: number[]): Val | undefined => {
    const [min, max] = [Math.min(...bounds), Math.max(...bounds)];
    const mayOverflow = (min < -MAX || max > MAX) && (b.cautious || (site.resultKinds & Kind.Bignum) !== 0);
    return mayOverflow ? wideOperation(b, operator, left, right, site) : checked(b, expression, min, max, site);
  };
  switch (operator) {
    case "+":
      return exact(`${left.js} + ${right.js}`, [x.min + y.min, x.max + y.max]);
    case "-":
      return exact(`${left.js} - ${right.js}`, [x.min - y.max, x.max - y.min]);
    case "*": {
      const mayBeNegativeZero = (x.min < 0 && y.min <= 0 && y.max >= 0) || (y.min < 0 && x.min <= 0 && x.max >= 0);
      const bounds = [x.min * y.min, x.min * y.max, x.max * y.min, x.max * y.max];
      return exact(`${left.js} * ${right.js}${mayBeNegativeZero ? " + 0" : ""}`, bounds);
    }
    case "/":
      return division(b, operator, left, right, site);
    case "%": {
      const remainder = division(b, operator, left, right, site);
      if (remainder && !(right instanceof Constant)) quotients.set(remainder, `${left.js} / ${right.js}`);
      return remainder;
    }
    case "<<": {
      const count = constantOf(right);
      if (count === undefined) return variableShift(b, operator, left, right, site);
      if (count < 0 || count > MAX_SHIFT) return undefined;
      return exact(`${left.js} * ${2 ** count}`, [x.min * 2 ** count, x.max * 2 ** count]);
    }
    case ">>":
      return shiftRight(b, left, right, site);
    default:
      return bitwise(b, operator, left, right, site);
  }
}

function division(b: Builder, operator: "/" | "%", left: Val, right: Val, site: CallSite): Val | undefined {
  if (b.typeOf(right).min <= 0) {
    if (b.cautious) return undefined;
    if (site.argumentKinds & Kind.Negative || b.typeOf(right).max <= 0) {
      b.guard(`${right.js} !== 0`);
      return b.value(`${b.ref(operator === "/" ? divide : modulo)}(${left.js}, ${right.js})`, FIXNUM);
    }
    guardRange(b, right, between(1, site.argumentKinds === Kind.Small ? INT32_MAX : MAX));
  }
  const [x, y] = [expectRange(b, left, site.receiverKinds), b.typeOf(right)];
  const [dividend, divisor] = [left.js, right.js];
  const small = isInt32(x) && isInt32(y);
  if (operator === "/") {
    const type = between(Math.min(Math.floor(x.min / y.min), 0), Math.max(Math.floor(x.max / y.min), 0));
    if (small && x.min >= 0) return b.value(`((${dividend} | 0) / (${divisor} | 0)) | 0`, type);
    return b.value(`Math.floor(${dividend} / ${divisor})${isInt32(type) ? " | 0" : ""}`, type);
  }

  const type = between(0, y.max - 1);
  const fixed = constantOf(right);
  if (fixed !== undefined && fixed <= 2 ** 32 && (fixed & (fixed - 1)) === 0)
    return masked(b, dividend, b.constant(fixed - 1));
  if (small) {
    const remainder = b.temporary(`((${dividend} | 0) % (${divisor} | 0)) | 0`);
    return b.value(x.min >= 0 ? remainder : `(${remainder} + (${remainder} >> 31 & ${divisor})) | 0`, type);
  }
  let remainder = wideRemainder(b, dividend, right);
  if (x.min < 0) remainder = `(${dividend} >= 0 ? ${remainder} : ${b.ref(modulo)}(${dividend}, ${divisor}))`;
  return b.value(isInt32(type) ? `${remainder} | 0` : remainder, type);
}

/** The dividend is not negative and the divisor is positive. JavaScript's `%` on such numbers is a slow library call. */
function wideRemainder(b: Builder, dividend: string, right: Val): string {
  const divisor = right.js;
  if (!isInt32(b.typeOf(right))) return `(${dividend} - Math.floor(${dividend} / ${divisor}) * ${divisor})`;
  const fixed = constantOf(right);
  // The remainder fits 32 bits, so the low 32 of everything else are enough.
  if (fixed === undefined || fixed < 16)
    return `(((${dividend} | 0) - Math.imul(${dividend} / ${divisor}, ${divisor})) | 0)`;
  return remainderNear(b, `(${dividend} | 0)`, `${dividend} * ${(1 / fixed) * (1 - 2 ** -51)}`, divisor);
}

function shiftRight(b: Builder, left: Val, right: Val, site: CallSite): Val | undefined {
  const count = constantOf(right);
  if (count === undefined) return variableShift(b, ">>", left, right, site);
  if (count < 0 || count > MAX_SHIFT) return undefined;
  const x = expectRange(b, left, site.receiverKinds);
  const type = between(Math.floor(x.min / 2 ** count), Math.floor(x.max / 2 ** count));
  if (count < 32 && isInt32(x)) return b.value(`${left.js} >> ${count}`, type);
  if (count < 32 && isWithin(x, 0, UINT32_MAX)) return b.value(`${left.js} >>> ${count}`, type);
  return b.value(`Math.floor(${left.js} * ${2 ** -count})${isInt32(type) ? " | 0" : ""}`, type);
}

function variableShift(b: Builder, operator: "<<" | ">>", left: Val, right: Val, site: CallSite): Val | undefined {
  if (b.cautious || site.argumentKinds !== Kind.Small) return undefined;
  const x = expectRange(b, left, site.receiverKinds);
  if (operator === ">>") {
    const general = `Math.floor(${left.js} * ${b.ref(POWERS_OF_TWO)}[${right.js} < 64 ? 64 - ${right.js} : 0])`;
    const native = isInt32(x) ? ">>" : isWithin(x, 0, UINT32_MAX) ? ">>>" : null;
    guardRange(b, right, between(0, INT32_MAX));
    const type = between(Math.min(x.min, 0), Math.max(x.max, 0));
    return b.value(
      native === null
        ? general
        : `${right.js} < 32 ? ${left.js} ${native} ${right.js} : ${x.min < 0 ? `${left.js} >> 31` : 0}`,
      type,
    );
  }
  if (site.resultKinds & Kind.Bignum) return wideShift(b, operator, left, right, site);
  const most = site.resultKinds & (Kind.Unsigned | Kind.Wide) ? 63 : 30;
  guardRange(b, right, between(0, most));
  const factor = most === 30 ? `(1 << ${right.js})` : `${b.ref(POWERS_OF_TWO)}[64 + ${right.js}]`;
  const [min, max] = [Math.min(x.min * 2 ** most, x.min), Math.max(x.max * 2 ** most, x.max)];
  return checked(b, `${left.js} * ${factor}`, min, max, site);
}

function bitwise(b: Builder, operator: "&" | "|" | "^", left: Val, right: Val, site: CallSite): Val | undefined {
  const isMask = (value: Val): boolean => operator === "&" && isWithin(b.typeOf(value), 0, UINT32_MAX);
  // JavaScript takes the low 32 bits of any safe integer exactly.
  if (!isMask(left)) expectRange(b, right, site.argumentKinds);
  if (!isMask(right) && !isMask(left)) expectRange(b, left, site.receiverKinds);
  if (isMask(right)) return masked(b, left.js, right);
  if (isMask(left)) return masked(b, right.js, left);
  const [x, y] = [b.typeOf(left), b.typeOf(right)];
  const native = `${left.js} ${operator} ${right.js}`;
  const natural = x.min >= 0 && y.min >= 0;
  const ceiling = 2 ** Math.max(x.max, y.max, 0).toString(2).length - 1;
  if (isInt32(x) && isInt32(y)) return b.value(native, natural ? between(0, ceiling) : INT32);
  if (natural && ceiling <= UINT32_MAX) return b.value(`(${native}) >>> 0`, between(0, ceiling));
  const highs = [left, right].map(({ js }) => `Math.floor(${js} * ${2 ** -32})`);
  const joined = `(${highs.join(` ${operator} `)}) * ${2 ** 32} + ((${native}) >>> 0)`;
  if (natural) return b.value(joined, between(0, ceiling));
  if (operator === "&" && (x.min >= 0 || y.min >= 0)) return b.value(joined, between(0, x.min >= 0 ? x.max : y.max));
  if (b.cautious) return wideOperation(b, operator, left, right, site);
  // The one result that is not a Fixnum is -2**53.
  const result = b.value(joined, FIXNUM);
  b.guard(`${result.js} >= ${-MAX}`);
  return result;
}
