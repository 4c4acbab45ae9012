import { isIdentical } from "../../object/class-of.ts";
import { serialOf } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { add, multiply, normalize } from "../../object/integer.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Integer, type Value, isInteger, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import { raiseMissing } from "../../vm/method-missing.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { mapResult } from "../../vm/results.ts";

const basicObject = core.class("BasicObject");

/** Integers are odd, Floats 2 modulo 4, and objects multiples of 8, so no two meet. */
export function objectId(value: Value): Integer {
  if (isInteger(value)) return add(multiply(value, 2), 1);
  if (value === null || typeof value === "boolean") return value === null ? 4 : value ? 20 : 0;
  if (value instanceof RFloat) return normalize(new BigInt64Array(Float64Array.of(value.value).buffer)[0] * 4n + 2n);
  return serialOf(value) * 8;
}

basicObject.method("initialize", [], () => null);
basicObject.method(["==", "equal?"], [param.value], isIdentical);
basicObject.method("!", [], (self) => !isTruthy(self));
basicObject.method("!=", [param.value], (self, other) => mapResult(send(self, "==", other), isFalsy));
basicObject.method("__id__", [], objectId);

function isFalsy(value: Value): boolean {
  return !isTruthy(value);
}

basicObject.privateMethod("method_missing", [param.rest], (self, [name, ...args]) => {
  if (!(name instanceof RSymbol)) throw argumentError("no method name given");
  const reason = vm.missingReason;
  vm.missingReason = "undefined";
  return raiseMissing(self, name.name, reason, args);
});

for (const event of ["added", "removed", "undefined"]) {
  basicObject.privateMethod(`singleton_method_${event}`, [param.value], () => null);
}
