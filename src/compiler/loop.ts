import { CallFlag } from "../bytecode/instruction.ts";
import { NO_PARAMETERS } from "../bytecode/sequence.ts";
import { CallNodeFlag, LoopFlag } from "../syntax/flags.ts";
import type { ForNode, Node, UntilNode, WhileNode } from "../syntax/generated/nodes.ts";
import { catchBreak } from "./call.ts";
import { branchOn } from "./conditional.ts";
import { finishBlock, transparentBlock } from "./definition.ts";
import { compileNode, compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { builtinClass, putLiteral } from "./literal.ts";
import { destructure } from "./multiple-assignment.ts";
import { assignTarget } from "./place.ts";
import type { Scope } from "./scope.ts";
import { send } from "./send.ts";

export function compileWhile(scope: Scope, node: WhileNode | UntilNode, used: boolean): void {
  const { depth, line } = scope;
  const [next, redo, finished, done, thrownNext] = [new Label(), new Label(), new Label(), new Label(), new Label()];
  const first = node.flags & LoopFlag.BEGIN_MODIFIER ? new Label() : next;
  scope.jump(first);
  // A `next` that is thrown arrives here, with a value to drop.
  const before = scope.place(new Label()).pin();
  scope.emit("putnil");
  scope.place(thrownNext);
  scope.emit("pop");
  scope.jump(next);
  if (first !== next) scope.place(first);
  const holes: Label[] = [];
  scope.within(
    { loop: { outer: scope.around.loop, holes, next, redo, break: done, depth, ensure: scope.around.ensure } },
    () => {
      scope.place(redo);
      compileNode(scope, node.statements, false);
      scope.place(next);
      scope.locate(node.predicate.start);
      if (node.type === "While") branchOn(scope, node.predicate, redo, finished);
      else branchOn(scope, node.predicate, finished, redo);
    },
  );
  scope.line = line;
  scope.place(finished);
  scope.restore(before);
  scope.emit("putnil");
  scope.place(done);
  if (!used) scope.emit("pop");
  const bounds = [redo, ...holes, done];
  scope.addRow("break", bounds, done, depth);
  scope.addRow("next", bounds, thrownNext, depth);
  scope.addRow("redo", bounds, redo, depth);
}

/** Replaces the list of yielded values with the only one, if that is an Array. */
function unwrapLoneArray(block: Scope): void {
  const [several, notArray] = [new Label(), new Label()];
  block.emit("dup");
  send(block, "length", 0, CallFlag.FCALL);
  putLiteral(block, 1);
  send(block, "==", 1, CallFlag.FCALL);
  block.branch("branchunless", several);
  block.emit("dup");
  putLiteral(block, 0);
  send(block, "[]", 1, CallFlag.FCALL);
  putLiteral(block, builtinClass("Array"));
  block.emit("swap");
  send(block, "try_convert", 1, CallFlag.FCALL);
  block.emit("dup");
  block.branch("branchunless", notArray);
  block.emit("swap");
  block.place(notArray);
  block.emit("pop");
  block.place(several);
}

function assignLoopVariables(block: Scope, target: Node): void {
  const index = block.addLocal("%for");
  const pushYielded = (): void => void block.emit("getlocal", { index, level: 0 });
  const isSafeCall = target.type === "CallTarget" && (target.flags & CallNodeFlag.SAFE_NAVIGATION) !== 0;
  const takesOne = target.type === "LocalVariableTarget" || isSafeCall;
  block.parameters = { ...NO_PARAMETERS, lead: Number(takesOne), rest: !takesOne };
  if (takesOne) return assignTarget(block, target, pushYielded);
  if (target.type !== "MultiTarget")
    return destructure(block, { lefts: [target], rest: null, rights: [] }, false, pushYielded);
  destructure(block, target, false, () => {
    pushYielded();
    unwrapLoneArray(block);
  });
}

export function compileFor(scope: Scope, node: ForNode): void {
  const start = scope.place(new Label());
  compileValue(scope, node.collection);
  const block = transparentBlock(scope, node.start);
  assignLoopVariables(block, node.index);
  const body = finishBlock(block, node, () => compileValue(block, node.statements));
  send(scope, "each", 0, 0, body);
  catchBreak(scope, start);
}
