import { CallFlag } from "../bytecode/instruction.ts";
import { RangeFlag } from "../syntax/flags.ts";
import type {
  AndNode,
  CaseNode,
  FlipFlopNode,
  IfNode,
  Node,
  OrNode,
  UnlessNode,
  WhenNode,
} from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { pushSplatOperand } from "./collection.ts";
import { compileNode, compileValue, unparenthesized } from "./expression.ts";
import { putLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { send } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** The operands of `a && b && c`, found without recursion however many there are. */
function operandsOf(node: AndNode | OrNode): Node[] {
  const operands: Node[] = [];
  const pending: Node[] = [node];
  for (let next; (next = pending.pop());) {
    if (next.type === node.type) pending.push(next.right, next.left);
    else operands.push(next);
  }
  return operands;
}

/** Jumps to `target` if the condition's truth is `when`, and otherwise falls through. */
export function branchOn(scope: Scope, condition: Node, when: boolean, target: Label): void {
  const node = unparenthesized(condition);
  switch (node.type) {
    case "And":
    case "Or": {
      const decisive = node.type === "Or";
      const operands = operandsOf(node);
      const last = operands.pop()!;
      const past = new Label();
      for (const operand of operands) branchOn(scope, operand, decisive, decisive === when ? target : past);
      branchOn(scope, last, when, target);
      scope.place(past);
      return;
    }
    case "True":
    case "Integer":
    case "Symbol":
      if (when) scope.jump(target);
      return;
    case "False":
    case "Nil":
      if (!when) scope.jump(target);
      return;
    case "FlipFlop": {
      const past = new Label();
      branchOnFlipFlop(scope, node, when ? target : past, when ? past : target);
      scope.place(past);
      return;
    }
    default:
      compileValue(scope, node);
      scope.branch(when ? "branchif" : "branchunless", target);
  }
}

function branchOnFlipFlop(scope: Scope, node: FlipFlopNode, yes: Label, no: Label): void {
  const key = scope.flipFlopKey(node);
  const active = new Label();
  const turn = (bound: Node | null, state: boolean, otherwise: Label): void => {
    compileValue(scope, bound);
    if (bound?.type === "Integer") {
      scope.emit("getglobal", { name: "$." });
      send(scope, "==", 1);
    }
    scope.branch("branchunless", otherwise);
    putLiteral(scope, state);
    scope.emit("setspecial", { key });
  };
  scope.emit("getspecial", { key, part: null });
  scope.branch("branchif", active);
  turn(node.left, true, no);
  if (node.flags & RangeFlag.EXCLUDE_END) scope.jump(yes);
  scope.place(active);
  turn(node.right, false, yes);
  scope.jump(yes);
}

/** Pushes false if `test` jumps to its label, and true if it falls through. */
export function pushOutcome(scope: Scope, test: (failed: Label) => void): void {
  const [failed, done] = [new Label(), new Label()];
  test(failed);
  putLiteral(scope, true);
  scope.jump(done);
  scope.place(failed);
  putLiteral(scope, false);
  scope.place(done);
}

export function compileTruthValue(scope: Scope, node: Node): void {
  pushOutcome(scope, (failed) => branchOn(scope, node, false, failed));
}

export function compileIf(scope: Scope, first: IfNode | UnlessNode, used: boolean): void {
  const done = new Label();
  let node: Node | null = first;
  while (node?.type === "If" || node?.type === "Unless") {
    const otherwise = new Label();
    scope.locate(node.predicate.start);
    branchOn(scope, node.predicate, node.type === "Unless", otherwise);
    compileNode(scope, node.statements, used);
    node = node.type === "If" ? node.subsequent : node.elseClause;
    if (node || used) scope.jump(done);
    scope.place(otherwise);
  }
  compileNode(scope, node, used);
  scope.place(done);
}

export function compileLogical(scope: Scope, node: AndNode | OrNode, used: boolean): void {
  const done = new Label();
  const operands = operandsOf(node);
  const last = operands.pop()!;
  for (const operand of operands) {
    if (used) {
      compileValue(scope, operand);
      scope.emit("dup");
      scope.branch(node.type === "Or" ? "branchif" : "branchunless", done);
      scope.emit("pop");
    } else {
      branchOn(scope, operand, node.type === "Or", done);
    }
  }
  compileNode(scope, last, used);
  scope.place(done);
}

/** With a subject, it is on top of the stack and stays there. */
function branchOnWhen(scope: Scope, condition: Node, hasSubject: boolean, when: boolean, target: Label): void {
  scope.locate(condition.start);
  if (condition.type === "Splat") {
    scope.emit(hasSubject ? "dup" : "putnil");
    pushSplatOperand(scope, condition);
    scope.emit("splatarray", { copy: false });
    scope.emit("checkmatch", { kind: hasSubject ? "case" : "when", array: true });
  } else if (hasSubject) {
    compileReadOnlyValue(scope, condition);
    scope.emit("topn", { offset: 1 });
    send(scope, "===", 1, CallFlag.FCALL);
  } else {
    return branchOn(scope, condition, when, target);
  }
  scope.branch(when ? "branchif" : "branchunless", target);
}

export function compileCase(scope: Scope, node: CaseNode, used: boolean): void {
  const done = new Label();
  const hasSubject = node.predicate !== null;
  if (hasSubject) compileValue(scope, node.predicate);
  for (const { conditions, statements } of node.conditions as WhenNode[]) {
    const [matched, next] = [new Label(), new Label()];
    conditions.forEach((condition, index) => {
      const isLast = index === conditions.length - 1;
      branchOnWhen(scope, condition, hasSubject, !isLast, isLast ? next : matched);
    });
    scope.place(matched);
    if (hasSubject) scope.emit("pop");
    compileNode(scope, statements, used);
    scope.jump(done);
    scope.place(next);
  }
  if (hasSubject) scope.emit("pop");
  compileNode(scope, node.elseClause, used);
  scope.place(done);
}
