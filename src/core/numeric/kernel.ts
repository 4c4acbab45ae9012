import { methodOf } from "../../object/class-of.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, isError, rubyError, typeError, withInspected } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import type { RHash } from "../../object/hash.ts";
import type { Result, Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";

import { takeKeywords } from "../../vm/arguments.ts";
import { checkSend, convert, toInt, tryString } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raise } from "../../vm/unwind.ts";
import { floatToInteger } from "../float/functions.ts";
import { parseFloat, parseInteger } from "./parse.ts";

// `Kernel#Integer` and `Kernel#Float`, and what they share with `Rational` and `Complex`.

const kernel = core.module("Kernel");

/** Reads the `exception:` option. */
export function raises(options: RHash | undefined): boolean {
  if (options === undefined) return true;
  const [given = true] = takeKeywords(options, ["exception"]);
  if (typeof given === "boolean") return given;
  throw withInspected(argumentError("expected true or false as exception: "), given);
}

/** Nil in place of any exception. */
export function* quietly(task: Task): Task {
  try {
    return yield* task;
  } catch (thrown) {
    if (isError(thrown, "Exception")) return null;
    throw thrown;
  }
}

export function numeralBytes(string: RString): string {
  if (string.encoding.asciiCompatible) return string.bytes;
  throw rubyError("Encoding::CompatibilityError", `ASCII incompatible encoding: ${string.encoding.name}`);
}

function invalidValue(kind: string, string: RString): RException {
  return withInspected(argumentError(`invalid value for ${kind}(): `), string);
}

// These two give the error, as `Integer(text) rescue text` is common and a JavaScript throw is slow.

function stringToInteger(string: RString, radix: number, raising: boolean): Integer | RException | null {
  if (radix === 1 || Math.abs(radix) > 36) throw argumentError(`invalid radix ${Math.abs(radix)}`);
  return parseInteger(numeralBytes(string), radix, true) ?? (raising ? invalidValue("Integer", string) : null);
}

function stringToFloat(string: RString, raising: boolean): RFloat | RException | null {
  const parsed = parseFloat(numeralBytes(string), true);
  if (parsed !== undefined) return new RFloat(parsed);
  if (!raising) return null;
  return string.bytes.includes("\0")
    ? argumentError("string for Float contains null byte")
    : invalidValue("Float", string);
}

function orThrow<T>(result: T | RException): T {
  if (result instanceof RException) throw result;
  return result;
}

function orRaise(result: Value): Result {
  return result instanceof RException ? raise(result) : result;
}

function nilError(type: string): RException {
  return typeError(`can't convert nil into ${type}`);
}

/** What `Integer(value)` gives. */
export function* convertToInteger(value: Value): Task<Integer> {
  if (isInteger(value)) return value;
  if (value instanceof RFloat) return floatToInteger(value.value);
  if (value instanceof RString) return orThrow(stringToInteger(value, 0, true))!;
  if (value === null) throw nilError("Integer");
  const implicit = yield* quietly(checkSend(value, "to_int") as Task);
  if (isInteger(implicit)) return implicit;
  const string = yield* tryString(value);
  return string === null
    ? yield* convert(value, "to_i", "Integer", isInteger)
    : orThrow(stringToInteger(string, 0, true))!;
}

/** What `Float(value)` gives. */
export function* convertToFloat(value: Value): Task<RFloat> {
  if (value instanceof RFloat) return value;
  if (isInteger(value)) return new RFloat(Number(value));
  if (value === null || typeof value === "boolean") throw typeError(`can't convert ${typeName(value)} into Float`);
  const string = methodOf(value, "to_f") !== null && !(value instanceof RString) ? null : yield* tryString(value);
  if (string !== null) return orThrow(stringToFloat(string, true))!;
  return yield* convert(value, "to_f", "Float", (result) => result instanceof RFloat);
}

function* convertInRadix(value: Value, base: Value, raising: boolean): Task {
  const radix = yield* toInt(base);
  if (radix === 0) return yield* raising ? convertToInteger(value) : quietly(convertToInteger(value));
  const string = yield* tryString(value);
  if (string !== null) return orThrow(stringToInteger(string, radix, raising));
  if (raising) throw argumentError("base specified for non string value");
  return null;
}

kernel.moduleFunction("Integer", [param.value, param.optionalValue, param.keywords], (_, value, base = 0, options) => {
  const raising = raises(options);
  if (value instanceof RString && typeof base === "number") return orRaise(stringToInteger(value, base, raising));
  if (value === null && base === 0) return raising ? raise(nilError("Integer")) : null;
  return isInteger(value) && base === 0 ? value : convertInRadix(value, base, raising);
});

kernel.moduleFunction("Float", [param.value, param.keywords], (_, value, options) => {
  const raising = raises(options);
  if (value instanceof RFloat || isInteger(value)) return value instanceof RFloat ? value : new RFloat(Number(value));
  if (value instanceof RString) return orRaise(stringToFloat(value, raising));
  if (value === null) return raising ? raise(nilError("Float")) : null;
  return raising ? convertToFloat(value) : quietly(convertToFloat(value));
});
