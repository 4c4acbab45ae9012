import { digitsOf } from "../../encoding/digits.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, rangeError, rubyError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { divide, modulo, multiply } from "../../object/integer.ts";
import { RString, asciiBytes } from "../../object/string.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { tryConvert } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { defaultEncodings, encodingParameter } from "../encoding/encoding-object.ts";
import { defineRound } from "../numeric/rounding.ts";
import "./arithmetic.ts";
import "./bits.ts";
import { absolute, bitLength, gcd, integerSqrt, isOdd, roundInteger, MAX_BITS } from "./functions.ts";

const integer = core.class<Integer>("Integer", { allocate: null });
integer.undefineSingleton("new");

integer.singletonMethod("try_convert", [param.value], (_, value) => tryConvert(value, "to_int", "Integer", isInteger));

integer.singletonMethod("sqrt", [param.integer], (_, value) => {
  if (value < 0) throw rubyError("Math::DomainError", 'Numerical argument is out of domain - "isqrt"');
  return integerSqrt(value);
});

integer.method(["to_s", "inspect"], [param.optional(param.int)], (self, radix = 10) => {
  if (radix < 2 || radix > 36) throw argumentError(`invalid radix ${radix}`);
  return asciiBytes(digitsOf(self, radix));
});

integer.method("to_i", [], (self) => self);
integer.method("to_int", [], (self) => self);
integer.method("ord", [], (self) => self);
integer.method("to_f", [], (self) => new RFloat(Number(self)));
integer.method("numerator", [], (self) => self);
integer.method("denominator", [], () => 1);

integer.method("integer?", [], () => true);
integer.method("zero?", [], (self) => self === 0);
integer.method("odd?", [], isOdd);
integer.method("even?", [], (self) => !isOdd(self));

defineRound(integer, param.int, (self, digits = 0, rounding) => roundInteger(self, digits, rounding));

function checkInteger(value: Value): Integer {
  if (isInteger(value)) return value;
  throw typeError("not an integer");
}

function lcm(left: Integer, right: Integer): Integer {
  return left === 0 || right === 0 ? 0 : absolute(multiply(divide(left, gcd(left, right)), right));
}

integer.method("gcd", [param.value], (self, other) => gcd(self, checkInteger(other)));
integer.method("lcm", [param.value], (self, other) => lcm(self, checkInteger(other)));
integer.method(
  "gcdlcm",
  [param.value],
  (self, other) => new RArray([gcd(self, checkInteger(other)), lcm(self, checkInteger(other))]),
);

integer.method("digits", [param.optional(param.integer)], (self, radix = 10) => {
  if (radix < 0) throw argumentError("negative radix");
  if (radix < 2) throw argumentError(`invalid radix ${radix}`);
  if (self < 0) throw rubyError("Math::DomainError", "out of domain");
  if (typeof self === "bigint" && radix <= 36) {
    return new RArray(Array.from(self.toString(Number(radix)), (digit): Value => parseInt(digit, 36)).reverse());
  }
  const digits: Value[] = [];
  const powers = [radix];
  while (typeof self === "bigint" && 2 * bitLength(powers.at(-1)!) <= bitLength(self) + 1) {
    powers.push(multiply(powers.at(-1)!, powers.at(-1)!));
  }
  appendDigits(digits, self, powers, powers.length - 1);
  return new RArray(digits);
});

/** Each of `powers` is the square of the one before. Splitting by them keeps the work near that of one division. */
function appendDigits(digits: Value[], value: Integer, powers: readonly Integer[], level: number): void {
  for (; level > 0; level--) {
    if (value < powers[level]) continue;
    const end = digits.length + 2 ** level;
    appendDigits(digits, modulo(value, powers[level]), powers, level - 1);
    while (digits.length < end) digits.push(0);
    value = divide(value, powers[level]);
  }
  do digits.push(modulo(value, powers[0]));
  while ((value = divide(value, powers[0])) !== 0);
}

integer.method("chr", [param.optional(encodingParameter)], (self, given) => {
  if (self < 0 || self > 0xffffffff) {
    throw rangeError(`${bitLength(self) > 62 ? "bignum" : self} out of char range`);
  }
  const code = self as number;
  if (given === undefined && code < 0x100)
    return code < 0x80 ? asciiBytes(String.fromCharCode(code)) : new RString(String.fromCharCode(code), BINARY);
  const encoding = given ?? defaultEncodings().internal;
  const bytes = encoding?.bytesOf(code);
  if (bytes !== undefined) return new RString(bytes, encoding!);
  if (encoding === null || (encoding.singleByte && code > 0xff) || (encoding.utf8 && code > 0x7fffffff))
    throw rangeError(`${code} out of char range`);
  throw rangeError(`invalid codepoint 0x${code.toString(16).toUpperCase()} in ${encoding.name}`);
});

primitives.method("integer", [param.integer], (_, value) => value);

primitives.method("max_integer_bits", [], () => MAX_BITS);
