import { NO_PARAMETERS } from "../bytecode/sequence.ts";
import { LoopFlag } from "../syntax/flags.ts";
import type { ForNode, Node, UntilNode, WhileNode } from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { branchOn } from "./conditional.ts";
import { finishBlock, transparentBlock } from "./definition.ts";
import { compileNode, compileValue } from "./expression.ts";
import { withRestart } from "./jump.ts";
import { putLiteral } from "./literal.ts";
import { assignTop } from "./multiple-assignment.ts";
import type { Scope } from "./scope.ts";
import { callData, emitSend, send } from "./send.ts";

export function compileWhile(scope: Scope, node: WhileNode | UntilNode, used: boolean): void {
  const [next, finished, done] = [new Label(), new Label(), new Label()];
  const exits = { ...scope.jumps, break: scope.jumpTarget(done, used), next: scope.jumpTarget(next) };
  const test = (): void => branchOn(scope, node.predicate, node.type === "Until", finished);
  const testsLast = node.flags & LoopFlag.BEGIN_MODIFIER;
  const header = scope.place(new Label());
  const again = new Label();
  // In the condition, `next` and `redo` start the iteration over.
  const conditionExits = { ...exits, next: scope.jumpTarget(again), redo: scope.jumpTarget(again) };
  if (!testsLast) scope.withJumps(conditionExits, test);
  scope.withJumps(exits, () => withRestart(scope, "redo", () => compileNode(scope, node.statements, false)));
  scope.place(next);
  if (testsLast) scope.withJumps(conditionExits, test);
  scope.place(again);
  scope.jump(header);
  scope.place(finished);
  if (used) scope.emit("putnil");
  scope.place(done);
}

/** Takes all the yielded values, and spreads the only one or else the list of them. */
function assignAllYielded(block: Scope, target: Node): void {
  const several = new Label();
  block.parameters = { ...NO_PARAMETERS, rest: true };
  block.emit("getlocal", { index: block.addLocal("%for"), level: 0 });
  block.emit("dup");
  send(block, "length", 0);
  putLiteral(block, 1);
  send(block, "==", 1);
  block.branch("branchunless", several);
  putLiteral(block, 0);
  send(block, "[]", 1);
  block.place(several);
  assignTop(block, target);
}

function assignLoopVariables(block: Scope, index: Node): void {
  if (index.type === "MultiTarget" && index.rest?.type === "Splat") return assignAllYielded(block, index);
  const targets = index.type === "MultiTarget" ? index.lefts : [index];
  const trailingComma = index.type === "MultiTarget" && targets.length === 1;
  block.parameters = { ...NO_PARAMETERS, lead: targets.length, trailingComma };
  const parameters = targets.map(() => block.addLocal("%for"));
  targets.forEach((target, position) => {
    block.emit("getlocal", { index: parameters[position], level: 0 });
    assignTop(block, target);
  });
}

export function compileFor(scope: Scope, node: ForNode): void {
  compileValue(scope, node.collection);
  const block = transparentBlock(scope);
  assignLoopVariables(block, node.index);
  emitSend(scope, callData("each", 0), finishBlock(block, node.statements, node.end));
}
