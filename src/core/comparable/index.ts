import { isIdentical } from "../../object/class-of.ts";
import type { Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import type { Context } from "../../vm/frame.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM, vm } from "../../vm/state.ts";
import { orderOf } from "./compare.ts";

primitives.method("order_of", [param.value, param.value, param.value], (_, result, left, right) =>
  typeof result === "number" ? Math.sign(result) : orderOf(result, left, right),
);

/** The pairs whose `==` is running. A `<=>` that falls back on `==` would otherwise never end. */
const comparing = perVM(() => new WeakMap<Context, Value[]>());

core.module("Comparable").method("==", [param.value], function* (self, other) {
  if (isIdentical(self, other)) return true;
  let pairs = comparing().get(vm.context);
  if (pairs === undefined) comparing().set(vm.context, (pairs = []));
  for (let index = 0; index < pairs.length; index += 2) {
    if (pairs[index] === self && pairs[index + 1] === other) return false;
  }
  pairs.push(self, other);
  try {
    const result = yield send(self, "<=>", other);
    return result === 0 || (result !== null && (yield* orderOf(result, self, other)) === 0);
  } finally {
    pairs.length -= 2;
  }
});
