import { isIdentical } from "../../object/class-of.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { guardRecursion } from "../../vm/recursion.ts";
import { perVM } from "../../vm/state.ts";
import { orderOf } from "./compare.ts";

primitives.method("order_of", [param.value, param.value, param.value], (_, result, left, right) =>
  typeof result === "number" ? Math.sign(result) : orderOf(result, left, right),
);

function* comparesEqual(left: Value, right: Value): Task<boolean> {
  const result = yield send(left, "<=>", right);
  return result === 0 || (result !== null && (yield* orderOf(result, left, right)) === 0);
}

/** How many calls of `==` are running. A `<=>` that falls back on `==` needs a guard, but only an inner call pays for it. */
const running = perVM(() => ({ count: 0 }));

core.module("Comparable").method("==", [param.value], function* (self, other) {
  if (isIdentical(self, other)) return true;
  const calls = running();
  const comparison = comparesEqual(self, other);
  try {
    return (yield* calls.count++ === 0 ? comparison : guardRecursion("<=>", self, comparison, other)) ?? false;
  } finally {
    calls.count--;
  }
});
