import { RBasic } from "../../object/basic.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { equal, respondsTo, tryString } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { stringClass } from "./class.ts";
import { compareIgnoringCase, compareStrings, equalIgnoringCase } from "./order.ts";

function* equalsConvertible(self: RString, other: Value): Task {
  return (yield* respondsTo(other, "to_str")) && (yield* equal(other, self));
}

stringClass.method(["==", "==="], [param.value], (self, other) => {
  if (other instanceof RString) return self.equals(other);
  return other instanceof RBasic && equalsConvertible(self, other);
});

stringClass.method("eql?", [param.value], (self, other) => other instanceof RString && self.equals(other));

/** Strings that are waiting for another object's `<=>`, which may well ask them in turn. */
const asking = new WeakSet<RString>();

function* compareToObject(self: RString, other: Value): Task {
  const string = yield* tryString(other);
  if (string !== null) return compareStrings(self, string);
  if (asking.has(self) || !(yield* respondsTo(other, "<=>"))) return null;
  asking.add(self);
  try {
    const order = yield send(other, "<=>", self);
    if (order === null) return null;
    return isTruthy(yield send(order, ">", 0)) ? -1 : isTruthy(yield send(order, "<", 0)) ? 1 : 0;
  } finally {
    asking.delete(self);
  }
}

stringClass.method("<=>", [param.value], (self, other) =>
  other instanceof RString ? compareStrings(self, other) : compareToObject(self, other),
);

const stringOrNil = param.converted((given) => (given instanceof RString ? given : undefined), tryString);

stringClass.method("casecmp", [stringOrNil], (self, other) => other && compareIgnoringCase(self, other));
stringClass.method("casecmp?", [stringOrNil], (self, other) => other && equalIgnoringCase(self, other));
