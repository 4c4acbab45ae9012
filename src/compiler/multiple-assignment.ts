import type { MultiTargetNode, MultiWriteNode, Node } from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { compileValue } from "./expression.ts";
import { placeOf } from "./place.ts";
import type { Scope } from "./scope.ts";

/** Pops the top of the stack into a target whose operands are somewhere beneath. */
type Store = () => void;

/** Pushes a target's operands, which Ruby evaluates before the right-hand side. */
function prepare(scope: Scope, target: Node | null, skip: Label | null = null): Store {
  if (target === null) return () => scope.emit("pop");
  if (target.type === "MultiTarget") return prepareDestructuring(scope, target);
  const place = placeOf(scope, target);
  if (!place.pushOperands) return place.write;
  const first = scope.depth;
  place.pushOperands(skip);
  const end = scope.depth;
  return () => {
    const value = scope.depth - 1;
    for (let slot = first; slot < end; slot++) scope.copySlot(slot);
    scope.copySlot(value);
    place.write();
    scope.emit("pop");
  };
}

function prepareDestructuring(scope: Scope, node: MultiTargetNode | MultiWriteNode): Store {
  const restTarget = node.rest?.type === "Splat" ? node.rest.expression : null;
  const lefts = node.lefts.map((target) => prepare(scope, target));
  const rest = restTarget && prepare(scope, restTarget);
  const rights = node.rights.map((target) => prepare(scope, target));
  return () => {
    const hasPost = rights.length > 0;
    if (lefts.length > 0 || !hasPost) {
      scope.emit("expandarray", { count: lefts.length, splat: rest !== null || hasPost, post: false });
    }
    for (const store of lefts) store();
    if (hasPost) scope.emit("expandarray", { count: rights.length, splat: rest !== null, post: true });
    rest?.();
    for (const store of rights) store();
  };
}

/** Pops the top of the stack into a target, as `rescue => target`, `for` and destructuring parameters do. */
export function assignTop(scope: Scope, target: Node): void {
  const value = scope.depth - 1;
  const skipped = new Label();
  const store = prepare(scope, target, skipped);
  if (scope.depth === value + 1) return store();
  scope.copySlot(value);
  store();
  scope.place(skipped);
  scope.drop(scope.depth - value);
}

/** The values of `a, b = x, y`, if they can go to their targets without an Array. */
function parallelValues({ value, rest }: MultiWriteNode): readonly Node[] | null {
  if (rest || value.type !== "Array") return null;
  return value.elements.some(({ type }) => type === "Splat" || type === "KeywordHash") ? null : value.elements;
}

function assignInParallel(scope: Scope, targets: readonly Node[], values: readonly Node[]): void {
  const stores = targets.map((target) => prepare(scope, target));
  for (const value of values) compileValue(scope, value);
  scope.drop(values.length - targets.length);
  for (let missing = values.length; missing < targets.length; missing++) scope.emit("putnil");
  const names = new Set(targets.map((target) => (target.type === "LocalVariableTarget" ? target.name : null)));
  // Nothing can observe the order in which distinct locals are assigned.
  if (names.size === targets.length && !names.has(null)) stores.reverse();
  else if (targets.length === 2) scope.emit("swap");
  else scope.emit("opt_reverse", { count: targets.length });
  for (const store of stores) store();
}

export function compileMultiWrite(scope: Scope, node: MultiWriteNode, used: boolean): void {
  const base = scope.depth;
  const values = used ? null : parallelValues(node);
  if (values) {
    assignInParallel(scope, node.lefts, values);
  } else {
    const store = prepareDestructuring(scope, node);
    compileValue(scope, node.value);
    if (used) scope.emit("dup");
    store();
  }
  if (used) scope.dropBeneath(scope.depth - base - 1);
  else scope.drop(scope.depth - base);
}
