import { CallFlag } from "../bytecode/instruction.ts";
import type { MatchWriteNode, MultiWriteNode, Node } from "../syntax/generated/nodes.ts";
import { pushArguments } from "./arguments.ts";
import { pushReceiver, receiverFlags, skipIfNil } from "./call.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { putLiteral } from "./literal.ts";
import { sendElementWrite, variableOf } from "./place.ts";
import type { Scope } from "./scope.ts";
import { send } from "./send.ts";
import { pushConstantOwner } from "./variable.ts";

export type Assignment = Exclude<Extract<Node, { type: `${string}Write` }>, MultiWriteNode | MatchWriteNode>;
type AssignmentTo<Target extends string> = Extract<Assignment, { type: `${Target}${string}` }>;

/** Pushes the new value. For `+=` and its kin it replaces the old one, which is on top. */
type PushValue = () => void;

/** The branch that keeps the old value: `branchif` for `||=` and `branchunless` for `&&=`. */
function keepsOld({ type }: Assignment): "branchif" | "branchunless" | null {
  if (type.endsWith("OrWrite")) return "branchif";
  return type.endsWith("AndWrite") ? "branchunless" : null;
}

/** With the old value on top, jumps to the label if it is to stay. There it is still on top if it is `used`. */
function branchIfKept(scope: Scope, node: Assignment, used: boolean): Label | null {
  const op = keepsOld(node);
  if (op === null) return null;
  const kept = new Label();
  if (used) scope.emit("dup");
  scope.branch(op, kept);
  if (used) scope.emit("pop");
  return kept;
}

function readsOld(node: Assignment): boolean {
  return "binaryOperator" in node || keepsOld(node) !== null;
}

/** Reads the old value if the assignment needs it. `||=` skips that for what is not defined. */
function readAndTest(
  scope: Scope,
  node: Assignment,
  used: boolean,
  read: () => void,
  testDefined?: () => void,
): Label | null {
  if (!readsOld(node)) return null;
  const missing = testDefined && keepsOld(node) === "branchif" ? new Label() : null;
  if (missing) {
    testDefined!();
    scope.branch("branchunless", missing);
  }
  read();
  const kept = branchIfKept(scope, node, used);
  if (missing) scope.place(missing);
  return kept;
}

function assignVariable(scope: Scope, node: Assignment, used: boolean, pushValue: PushValue): void {
  const { read, write, testDefined } = variableOf(scope, node);
  const kept = readAndTest(scope, node, used, read, testDefined);
  pushValue();
  if (used) scope.emit("dup");
  write();
  if (kept) scope.place(kept);
}

function assignScopedConstant(
  scope: Scope,
  node: AssignmentTo<"ConstantPath">,
  used: boolean,
  pushValue: PushValue,
): void {
  const name = node.target.name!;
  const read = (): void => {
    scope.emit("dup");
    putLiteral(scope, true);
    scope.blame(node.target);
    scope.emit("getconstant", { name });
  };
  const testDefined = (): void => {
    scope.emit("dup");
    scope.emit("defined", { kind: "const_from", name, result: true });
  };
  pushConstantOwner(scope, node.target.parent);
  const kept = readAndTest(scope, node, used, read, testDefined);
  pushValue();
  if (kept && !used) scope.emit("topn", { offset: 1 });
  else {
    if (kept) scope.emit("dupn", { count: 2 });
    else if (used) copyBeneathOperand(scope);
    scope.emit("swap");
  }
  scope.emit("setconstant", { name });
  if (!kept) return;
  scope.place(kept);
  if (used) scope.emit("swap");
  scope.emit("pop");
}

/** operand, value -> value, operand, value */
function copyBeneathOperand(scope: Scope): void {
  scope.emit("swap");
  scope.emit("topn", { offset: 1 });
}

function assignAttribute(scope: Scope, node: AssignmentTo<"Call">, used: boolean, pushValue: PushValue): void {
  const flags = receiverFlags(node.receiver);
  pushReceiver(scope, node.receiver);
  const skip = skipIfNil(scope, node.flags);
  scope.emit("dup");
  scope.blame(node);
  send(scope, node.readName, 0, flags);
  const kept = branchIfKept(scope, node, used);
  pushValue();
  if (used) copyBeneathOperand(scope);
  scope.blame(node, "write");
  send(scope, node.writeName, 1, flags);
  if (kept) {
    const done = new Label();
    scope.jump(done);
    scope.place(kept);
    if (used) scope.emit("swap");
    scope.place(done);
  }
  if (skip && !used) scope.place(skip);
  scope.emit("pop");
  if (skip && used) scope.place(skip);
}

function assignElement(scope: Scope, node: AssignmentTo<"Index">, used: boolean, pushValue: PushValue): void {
  // The result needs a slot beneath the operands.
  if (used) scope.emit("putnil");
  pushReceiver(scope, node.receiver);
  const { argc, flags: shape } = pushArguments(scope, node.args?.args ?? [], null);
  const flags = shape | receiverFlags(node.receiver);
  scope.emit("dupn", { count: argc + 1 });
  scope.blame(node);
  send(scope, "[]", argc, flags & ~CallFlag.ARGS_SPLAT_MUT);
  const kept = branchIfKept(scope, node, true);
  pushValue();
  if (used) scope.emit("setn", { offset: argc + 2 });
  sendElementWrite(scope, argc, flags, () => scope.blame(node, "write"));
  scope.emit("pop");
  if (!kept) return;
  const done = new Label();
  scope.jump(done);
  scope.place(kept);
  if (used) scope.emit("setn", { offset: argc + 2 });
  scope.emit("adjuststack", { count: argc + 2 });
  scope.place(done);
}

/** `around` may push the value in its own way. */
export function compileAssignment(
  scope: Scope,
  node: Assignment,
  used: boolean,
  around?: (push: PushValue) => void,
): void {
  const pushNewValue = (): void => {
    compileValue(scope, node.value);
    if (!("binaryOperator" in node)) return;
    scope.blame(node, "operator");
    send(scope, node.binaryOperator, 1, "target" in node ? CallFlag.FCALL : 0);
  };
  const pushValue = around ? (): void => around(pushNewValue) : pushNewValue;
  if ("target" in node) assignScopedConstant(scope, node, used, pushValue);
  else if ("readName" in node) assignAttribute(scope, node, used, pushValue);
  else if ("openingStart" in node) assignElement(scope, node, used, pushValue);
  else assignVariable(scope, node, used, pushValue);
}
