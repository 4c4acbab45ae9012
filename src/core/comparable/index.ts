import { isIdentical } from "../../object/class-of.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { visitsFinder } from "../../vm/recursion.ts";
import { orderOf } from "./compare.ts";

primitives.method("order_of", [param.value, param.value, param.value], (_, result, left, right) =>
  typeof result === "number" ? Math.sign(result) : orderOf(result, left, right),
);

const comparing = visitsFinder("<=>");

/** False if this fiber is comparing the two already. */
primitives.method("enter_comparison", [param.value, param.value], (_, left, right) => comparing().enter(left, right));
primitives.method("leave_comparison", [param.value], (_, left) => {
  comparing().leave(left);
  return null;
});
primitives.method("identical?", [param.value, param.value], (_, left, right) => isIdentical(left, right));
