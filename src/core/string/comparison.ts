import { RBasic } from "../../object/basic.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { equal, respondsTo, tryString } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { inverseComparison } from "../comparable/compare.ts";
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

function* compareToObject(self: RString, other: Value): Task {
  const string = yield* tryString(other);
  return string === null ? yield* inverseComparison(self, other) : compareStrings(self, string);
}

stringClass.method("<=>", [param.value], (self, other) =>
  other instanceof RString ? compareStrings(self, other) : compareToObject(self, other),
);

const stringOrNil = param.converted((given) => (given instanceof RString ? given : undefined), tryString);

stringClass.method("casecmp", [stringOrNil], (self, other) => other && compareIgnoringCase(self, other));
stringClass.method("casecmp?", [stringOrNil], (self, other) => other && equalIgnoringCase(self, other));
