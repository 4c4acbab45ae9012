import { argumentError } from "../../object/errors.ts";
import { add, bitAnd, bitAt, bitOr, bitXor, subtract } from "../../object/integer.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { checkSend, toInteger } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { coerce, coercionError } from "../numeric/coerce.ts";
import { absolute, bitLength, negate, shift } from "./functions.ts";

const integer = core.class<Integer>("Integer");

function* coerceBits(self: Integer, operator: string, other: Value): Task {
  const [left, right] = yield* coerce(self, other);
  const result = yield* checkSend(left, operator, right);
  if (result === undefined || result === null) throw coercionError(self, other);
  return result;
}

integer.method("&", [param.value], (self, other) =>
  isInteger(other) ? bitAnd(self, other) : coerceBits(self, "&", other),
);
integer.method("|", [param.value], (self, other) =>
  isInteger(other) ? bitOr(self, other) : coerceBits(self, "|", other),
);
integer.method("^", [param.value], (self, other) =>
  isInteger(other) ? bitXor(self, other) : coerceBits(self, "^", other),
);
integer.method("~", [], (self) => subtract(-1, self));
integer.method("<<", [param.integer], shift);
integer.method(">>", [param.integer], (self, count) => shift(self, negate(count)));

integer.method("allbits?", [param.integer], (self, mask) => bitAnd(self, mask) === mask);
integer.method("anybits?", [param.integer], (self, mask) => bitAnd(self, mask) !== 0);
integer.method("nobits?", [param.integer], (self, mask) => bitAnd(self, mask) === 0);
integer.method("bit_length", [], bitLength);
integer.method("size", [], (self) => Math.max(8, Math.ceil(bitLength(absolute(self)) / 8)));

function bitOf(value: Integer, index: Integer): number {
  return index < 0 ? 0 : typeof index === "number" && index < 2 ** 30 ? bitAt(value, index) : value < 0 ? 1 : 0;
}

/** A negative length takes every bit from `start` up. */
function bitField(value: Integer, start: Integer, length: Integer): Integer {
  const shifted = shift(value, negate(start));
  if (length < 0 || (shifted >= 0 && length >= bitLength(shifted))) return shifted;
  return bitAnd(shifted, subtract(shift(1, length), 1));
}

function* bitsAt(self: Integer, index: Value, length: Value | undefined): Task {
  if (length !== undefined) return bitField(self, yield* toInteger(index), yield* toInteger(length));
  if (!(index instanceof RRange)) return bitOf(self, yield* toInteger(index));
  const last = index.end === null ? null : yield* toInteger(index.end);
  const limit = last === null || index.exclusive ? last : add(last, 1);
  if (index.begin === null) {
    if (limit === null || (limit > 0 && bitField(self, 0, limit) !== 0)) {
      throw argumentError("The beginless range for Integer#[] results in infinity");
    }
    return 0;
  }
  const first = yield* toInteger(index.begin);
  return bitField(self, first, last === null || last < first ? -1 : subtract(limit!, first));
}

integer.method("[]", [param.value, param.optionalValue], (self, index, length) =>
  length === undefined && isInteger(index) ? bitOf(self, index) : bitsAt(self, index, length),
);
