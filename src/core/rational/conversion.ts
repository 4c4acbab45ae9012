import { isKindOf } from "../../object/class-of.ts";
import { argumentError, typeError, withInspected } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { checkSend, convert, respondsTo, tryConvert, tryString } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { isComplex } from "../complex/value.ts";
import { numeralBytes, quietly, raises } from "../numeric/kernel.ts";
import { divideExact, floatToRational, isExact, numeratorOf } from "./exact.ts";
import { parseRational } from "./parse.ts";
import { type Rational, isRational, newRational, reducedRational } from "./value.ts";

function stringToRational(string: RString): Rational {
  const parsed = parseRational(numeralBytes(string), true);
  if (parsed !== undefined) return parsed;
  if (string.bytes.includes("\0")) throw argumentError("string contains null byte");
  throw withInspected(argumentError("invalid value for convert(): "), string);
}

/** Makes exact whatever can be made so without `to_r`. */
function* operand(value: Value): Task {
  if (isComplex(value) && isExact(value.s1) && numeratorOf(value.s1) === 0) value = value.s0;
  if (value instanceof RFloat) return floatToRational(value.value);
  if (value instanceof RString) return stringToRational(value);
  if (isKindOf(value, classes.Numeric) || (yield* respondsTo(value, "to_r"))) return value;
  const integer = yield* quietly(checkSend(value, "to_int") as Task);
  if (isInteger(integer)) return integer;
  const string = yield* tryString(value);
  return string === null ? value : stringToRational(string);
}

function* convertToRational(first: Value, second: Value | undefined): Task {
  if (first === null || second === null) throw typeError("can't convert nil into Rational");
  let top = yield* operand(first);
  if (second === undefined)
    return isInteger(top) ? reducedRational(top, 1) : yield* convert(top, "to_r", "Rational", isRational);
  let bottom = yield* operand(second);
  if (!isKindOf(top, classes.Numeric)) top = yield* convert(top, "to_r", "Rational", isRational);
  if (!isKindOf(bottom, classes.Numeric)) bottom = yield* convert(bottom, "to_r", "Rational", isRational);
  if (isExact(top) && isExact(bottom)) return divideExact(top, bottom);
  return yield send((yield* quietly(tryConvert(top, "to_r", "Rational", isRational))) ?? top, "/", bottom);
}

core
  .module("Kernel")
  .moduleFunction("Rational", [param.value, param.optionalValue, param.keywords], (_, first, second, options) => {
    if (!raises(options)) return quietly(convertToRational(first, second));
    if (isInteger(first) && (second === undefined || isInteger(second))) return newRational(first, second ?? 1);
    return convertToRational(first, second);
  });

primitives.method("core#rational", [param.integer, param.integer], (_, top, bottom) => newRational(top, bottom));

core.class<Integer>("Integer").method("to_r", [], (self) => reducedRational(self, 1));
core.class<RFloat>("Float").method("to_r", [], (self) => floatToRational(self.value));
core.class<RString>("String").method("to_r", [], (self) => parseRational(numeralBytes(self), false)!);

core.class("Numeric").method("quo", [param.value], function* (self, other) {
  if (other instanceof RFloat) return yield send(self, "fdiv", other);
  const dividend = isExact(self) ? self : yield* convert(self, "to_r", "Rational", isRational);
  return isExact(other) ? divideExact(dividend, other) : yield send(divideExact(dividend, 1), "/", other);
});
