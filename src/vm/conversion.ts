import { nameFromBytes } from "../encoding/name.ts";
import { RArray } from "../object/array.ts";
import { isIdentical, isKindOf, methodOf, shapeOf } from "../object/class-of.ts";
import { anyToString, className, typeName } from "../object/describe.ts";
import { isError, rangeError, rubyError, typeError, withInspected } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import { RFloat } from "../object/float.ts";
import { RHash } from "../object/hash.ts";
import { normalize } from "../object/integer.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import { methodFinder } from "../object/method-finder.ts";
import { lookup } from "../object/method-lookup.ts";
import type { Result, Task } from "../object/result.ts";
import { RString, newString } from "../object/string.ts";
import { RSymbol, symbol } from "../object/symbol.ts";
import { type Integer, type Value, isInteger, isTruthy } from "../object/value.ts";
import { classes } from "../object/world.ts";
import { invoke, send } from "./call.ts";
import { hasBuiltin, isBuiltin } from "./method-bodies.ts";
import { mapResult } from "./results.ts";
import { sendEqual, sendToA, sendToAry, sendToS } from "./senders.ts";
import { runTask } from "./task.ts";
import { raise } from "./unwind.ts";

// Ruby's implicit conversion protocols. `toX` raises the TypeError, and `tryX` gives null instead.

function isOverride(method: MethodEntry | null): boolean {
  return method !== null && !isBuiltin(method);
}

const overridesRespondTo = methodFinder("respond_to?", isOverride);
const overridesRespondToMissing = methodFinder("respond_to_missing?", isOverride);
const overridesMethodMissing = methodFinder("method_missing", isOverride);
const hasToAry = methodFinder("to_ary", (method) => method !== null);
const hasToA = methodFinder("to_a", (method) => method !== null);

/** False when `checkSend` is certain to find nothing, which saves running it. */
export function mayConvert(receiver: Value, name: string): boolean {
  const shape = shapeOf(receiver);
  const exists = name === "to_ary" ? hasToAry(shape) : lookup(shape.klass, name).method !== null;
  return exists || overridesMethodMissing(shape) || overridesRespondTo(shape);
}

/** False when `Array(value)` is certain to be `[value]`. */
export function mayBecomeArray(value: Value): boolean {
  const shape = shapeOf(value);
  return hasToAry(shape) || hasToA(shape) || overridesMethodMissing(shape) || overridesRespondTo(shape);
}

/** The method that `checkSend` would call with no question asked, or null. */
export function unguardedMethod(receiver: Value, name: string): MethodEntry | null {
  const shape = shapeOf(receiver);
  return overridesRespondTo(shape) ? null : lookup(shape.klass, name).method;
}

function* askRespondTo(receiver: Value, name: string, includePrivate: boolean): Task<boolean> {
  const takesOne = methodOf(receiver, "respond_to?")!.body.signature.arity === 1;
  const args = takesOne || !includePrivate ? [symbol(name)] : [symbol(name), true];
  return isTruthy(yield send(receiver, "respond_to?", ...args));
}

/** What `respond_to?` would say, asking any override of it. */
export function* respondsTo(receiver: Value, name: string, includePrivate: boolean = false): Task<boolean> {
  if (overridesRespondTo(shapeOf(receiver))) return yield* askRespondTo(receiver, name, includePrivate);
  const method = methodOf(receiver, name);
  if (method !== null && (includePrivate || method.visibility === "public")) return true;
  if (!overridesRespondToMissing(shapeOf(receiver))) return false;
  return isTruthy(yield send(receiver, "respond_to_missing?", symbol(name), includePrivate));
}

/** Calls the method if the receiver has it, through `method_missing` too. Undefined if it has not. */
export function* checkSend(receiver: Value, name: string, ...args: Value[]): Task<Value | undefined> {
  if (overridesRespondTo(shapeOf(receiver)) && !(yield* askRespondTo(receiver, name, true))) return undefined;
  const method = methodOf(receiver, name);
  if (method !== null) return yield invoke(method.body, receiver, args, undefined, null);
  const asks = overridesRespondToMissing(shapeOf(receiver));
  if (asks && !isTruthy(yield send(receiver, "respond_to_missing?", symbol(name), true))) return undefined;
  if (!overridesMethodMissing(shapeOf(receiver))) return undefined;
  try {
    return yield send(receiver, name, ...args);
  } catch (thrown) {
    if (!asks && isError(thrown, "NoMethodError")) return undefined;
    throw thrown;
  }
}

type Test<T extends Value> = (value: Value) => value is T;

const IMPLICIT = new Set(["to_int", "to_ary", "to_str", "to_sym", "to_hash", "to_proc", "to_io"]);

function wrongResult(value: Value, result: Value, method: string, type: string): RException {
  const name = className(value);
  return typeError(`can't convert ${name} to ${type} (${name}#${method} gives ${className(result)})`);
}

function checkConverted<T extends Value>(value: Value, result: Value, method: string, type: string, test: Test<T>): T {
  if (test(result)) return result;
  throw wrongResult(value, result, method, type);
}

export function* convert<T extends Value>(value: Value, method: string, type: string, test: Test<T>): Task<T> {
  if (test(value)) return value;
  const result = yield* checkSend(value, method);
  if (result !== undefined) return checkConverted(value, result, method, type, test);
  throw typeError(
    `${IMPLICIT.has(method) ? "no implicit conversion of" : "can't convert"} ${typeName(value)} into ${type}`,
  );
}

export function* tryConvert<T extends Value>(
  value: Value,
  method: string,
  type: string,
  test: Test<T>,
): Task<T | null> {
  if (test(value)) return value;
  const result = mayConvert(value, method) ? yield* checkSend(value, method) : undefined;
  return result === undefined || result === null ? null : checkConverted(value, result, method, type, test);
}

const isString = (value: Value): value is RString => value instanceof RString;
const isArray = (value: Value): value is RArray => value instanceof RArray;
const isHash = (value: Value): value is RHash => value instanceof RHash;
const isFloat = (value: Value): value is RFloat => value instanceof RFloat;

export function toStr(value: Value): Task<RString> {
  return convert(value, "to_str", "String", isString);
}

export function tryString(value: Value): Task<RString | null> {
  return tryConvert(value, "to_str", "String", isString);
}

export function toArray(value: Value): Task<RArray> {
  return convert(value, "to_ary", "Array", isArray);
}

export function tryArray(value: Value): Task<RArray | null> {
  return tryConvert(value, "to_ary", "Array", isArray);
}

/** What `*value` spreads. It may be the value itself. */
export function* splat(value: Value): Task<RArray> {
  if (value === null) return new RArray([]);
  return (yield* tryConvert(value, "to_a", "Array", isArray)) ?? new RArray([value]);
}

/** The Array that a splat or a multiple assignment makes of something else. Most need no Task. */
export function arrayFor(value: Value, method: "to_a" | "to_ary"): Result {
  const shape = shapeOf(value);
  const exists = method === "to_a" ? hasToA(shape) : hasToAry(shape);
  let result: Result = null;
  if (overridesRespondTo(shape) || (!exists && overridesMethodMissing(shape)))
    result = runTask(tryConvert(value, method, "Array", isArray));
  else if (exists) result = method === "to_a" ? sendToA(value) : sendToAry(value);
  return mapResult(result, (given) => {
    if (given === null) return new RArray([value]);
    return given instanceof RArray ? given : raise(wrongResult(value, given, method, "Array"));
  });
}

export function toHash(value: Value): Task<RHash> {
  return convert(value, "to_hash", "Hash", isHash);
}

export function tryHash(value: Value): Task<RHash | null> {
  return tryConvert(value, "to_hash", "Hash", isHash);
}

export function toInteger(value: Value): Task<Integer> {
  return convert(value, "to_int", "Integer", isInteger);
}

export function* toLong(value: Value): Task<number> {
  if (value === null) throw typeError("no implicit conversion from nil to integer");
  if (value instanceof RFloat) {
    if (value.value < 2 ** 63 && value.value >= -(2 ** 63)) return Math.trunc(value.value) + 0;
    const shown = Number.isFinite(value.value)
      ? Number(value.value.toPrecision(10)).toExponential()
      : String(value.value).replace("inity", "");
    throw rangeError(`float ${shown} out of range of integer`);
  }
  const integer = yield* toInteger(value);
  if (typeof integer === "bigint" && BigInt.asIntN(64, integer) !== integer) {
    throw rangeError("bignum too big to convert into 'long'");
  }
  return Number(integer);
}

export function* toInt(value: Value): Task<number> {
  const long = yield* toLong(value);
  if ((long | 0) === long) return long;
  throw rangeError(`integer ${normalize(BigInt(long))} too ${long < 0 ? "small" : "big"} to convert to 'int'`);
}

export function* toDouble(value: Value): Task<number> {
  if (isInteger(value)) return Number(value);
  if (!isKindOf(value, classes.Numeric)) throw typeError(`can't convert ${typeName(value)} into Float`);
  return (yield* convert(value, "to_f", "Float", isFloat)).value;
}

export function symbolFromString(string: RString): RSymbol {
  if (string.isAscii) return symbol(string.bytes);
  if (string.isValid) return symbol(nameFromBytes(string.bytes, string.encoding.name));
  throw withInspected(rubyError("EncodingError", `invalid symbol in encoding ${string.encoding.name} :`), string);
}

export function* toName(value: Value): Task<string> {
  if (value instanceof RSymbol) return value.name;
  const string = yield* tryString(value);
  if (string === null) throw withInspected(typeError(""), value, " is not a symbol nor a string");
  return symbolFromString(string).name;
}

/** What interpolation makes of a value. */
export function* asString(value: Value): Task<RString> {
  if (value instanceof RString) return value;
  const result = yield sendToS(value);
  return result instanceof RString ? result : newString(anyToString(value));
}

export function* inspect(value: Value): Task<RString> {
  if (methodOf(value, "inspect") === null && hasBuiltin(value, "method_missing")) return newString(anyToString(value));
  return yield* asString(yield send(value, "inspect"));
}

/** `==` as containers use it, where an object always equals itself. */
export function* equal(left: Value, right: Value): Task<boolean> {
  return isIdentical(left, right) || isTruthy(yield sendEqual(left, right));
}
