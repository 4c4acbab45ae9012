import { isIdentical } from "../../object/class-of.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { orderOf } from "./compare.ts";

primitives.method("order_of", [param.value, param.value, param.value], (_, result, left, right) =>
  typeof result === "number" ? Math.sign(result) : orderOf(result, left, right),
);

function* comparesEqual(left: Value, right: Value): Task<boolean> {
  const result = yield send(left, "<=>", right);
  return result === 0 || (result !== null && (yield* orderOf(result, left, right)) === 0);
}

// A `<=>` that falls back on `==` would never end without the guard.
core.module("Comparable").method("==", [param.value], function* (self, other) {
  return isIdentical(self, other) || ((yield* guardRecursion("<=>", self, comparesEqual(self, other), other)) ?? false);
});
