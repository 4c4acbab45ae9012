import { isKindOf, realClassOf } from "../../object/class-of.ts";
import { arityError, typeError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { asciiString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import type { RClass } from "../../object/module.ts";
import { findConstant, scopedTables } from "../../vm/constants.ts";
import { asString, checkSend, equal, toInt, toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { describeError, errorCodeOf } from "./classes.ts";

const systemCallError = core.class<RException>("SystemCallError", { superclass: "StandardError" });

function numberOfClass(klass: RClass): Value {
  const found = findConstant(scopedTables(klass), "Errno");
  if (found === null) throw typeError("no implicit conversion of Module into Integer");
  return found.entry.value ?? null;
}

function* describe(number: Value): Task<string> {
  if (number === null) return "unknown error";
  const converted = yield* toInt(number);
  const code = errorCodeOf(converted);
  return code === undefined ? `Unknown error ${converted}` : describeError(code);
}

systemCallError.method("initialize", [param.rest], function* (self, args) {
  const isGeneric = realClassOf(self) === classNamed("SystemCallError");
  const [min, max] = isGeneric ? [1, 3] : [0, 2];
  if (args.length < min || args.length > max) throw arityError(args.length, min, max);
  if (!isGeneric) args = [args[0] ?? null, numberOfClass(realClassOf(self)), args[1] ?? null];
  else if (args.length === 1 && typeof args[0] === "number") args = [null, args[0]];
  const [detail, number = null, call = null] = args;
  const code = isGeneric && number !== null ? errorCodeOf(yield* toInt(number)) : undefined;
  if (code !== undefined) self.shape = self.shape.transplant(classNamed(`Errno::${code}`));
  const message = asciiString(yield* describe(number));
  if (detail !== null) {
    const text = yield* toStr(detail);
    if (call !== null) message.append(asciiString(" @ ").plus(yield* asString(call)));
    message.append(asciiString(" - ").plus(text));
  }
  self.message = message;
  self.details = { errno: number };
  return null;
});

systemCallError.method("errno", [], (self) => self.details?.errno ?? null);

systemCallError.singletonMethod("===", [param.value], function* (self, other) {
  if (isKindOf(other, self)) return true;
  if (self === classNamed("SystemCallError")) return false;
  const number = yield* checkSend(other, "errno");
  return number !== undefined && (yield* equal(number, numberOfClass(self)));
});
