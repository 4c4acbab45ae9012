import { ExpandFlag } from "../bytecode/bytecode.ts";
import { CallFlag } from "../bytecode/instruction.ts";
import type { MultiTargetNode, Node } from "../syntax/generated/nodes.ts";
import { pushArguments } from "./arguments.ts";
import { pushReceiver, receiverFlags } from "./call.ts";
import { variableOf } from "./place.ts";
import type { Scope } from "./scope.ts";
import { send } from "./send.ts";
import { pushConstantOwner } from "./variable.ts";

type Targets = Pick<MultiTargetNode, "lefts" | "rest" | "rights">;

/** Pops the top of the stack into a target whose operands are somewhere beneath. */
type Store = () => void;

function prepareElement(scope: Scope, target: Extract<Node, { type: "IndexTarget" }>): Store {
  const first = scope.depth;
  pushReceiver(scope, target.receiver);
  const { argc, flags } = pushArguments(scope, target.args?.args ?? [], null);
  const spreads = flags & CallFlag.ARGS_SPLAT;
  return () => {
    for (let slot = first; slot <= first + argc; slot++) scope.copySlot(slot);
    scope.emit("topn", { offset: argc + 1 });
    if (spreads) {
      scope.emit("newarray", { count: 1 });
      scope.emit("concatarray");
    }
    send(scope, "[]=", spreads ? argc : argc + 1, flags | receiverFlags(target.receiver));
    scope.pop(2);
  };
}

/** Pushes a target's operands, which Ruby evaluates before the right-hand side. */
function prepare(scope: Scope, target: Node): Store {
  const first = scope.depth;
  switch (target.type) {
    case "MultiTarget":
      return prepareAll(scope, target);
    case "IndexTarget":
      return prepareElement(scope, target);
    case "CallTarget":
      pushReceiver(scope, target.receiver);
      return () => {
        scope.copySlot(first);
        scope.emit("swap");
        send(scope, target.name, 1, receiverFlags(target.receiver));
        scope.emit("pop");
      };
    case "ConstantPathTarget":
      pushConstantOwner(scope, target.parent);
      return () => {
        scope.copySlot(first);
        scope.emit("setconstant", { name: target.name! });
      };
    default:
      return variableOf(scope, target).write;
  }
}

function prepareAll(scope: Scope, targets: Targets): Store {
  const restTarget = targets.rest?.type === "Splat" ? targets.rest.expression : null;
  const lefts = targets.lefts.map((target) => prepare(scope, target));
  const rest = restTarget && prepare(scope, restTarget);
  const rights = targets.rights.map((target) => prepare(scope, target));
  return () => {
    const hasPost = rights.length > 0;
    scope.emit("expandarray", { count: lefts.length, flags: rest || hasPost ? ExpandFlag.SPLAT : 0 });
    for (const store of lefts) store();
    if (hasPost)
      scope.emit("expandarray", { count: rights.length, flags: ExpandFlag.POST | (rest ? ExpandFlag.SPLAT : 0) });
    rest?.();
    for (const store of rights) store();
  };
}

/** Takes apart what `pushValue` pushes. If it is `used`, that stays on the stack. */
export function destructure(scope: Scope, targets: Targets, used: boolean, pushValue: () => void): void {
  const base = scope.depth;
  const store = prepareAll(scope, targets);
  const operands = scope.depth - base;
  pushValue();
  if (used) scope.emit("dup");
  store();
  if (used && operands > 0) scope.emit("setn", { offset: operands });
  scope.pop(operands);
}
