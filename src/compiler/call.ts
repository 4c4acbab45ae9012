import { CallFlag } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import { CallNodeFlag } from "../syntax/flags.ts";
import type {
  BlockArgumentNode,
  CallNode,
  ForwardingSuperNode,
  MatchWriteNode,
  Node,
  SuperNode,
  YieldNode,
} from "../syntax/generated/nodes.ts";
import { pushArguments, pushOwnParameters } from "./arguments.ts";
import { Label } from "./assembler.ts";
import { compileAttributeAssignment } from "./assignment.ts";
import { compileBlock } from "./definition.ts";
import { compileValue } from "./expression.ts";
import { putLiteral, stringLiteral, symbol } from "./literal.ts";
import { assignTop } from "./multiple-assignment.ts";
import { CompileError, type Scope } from "./scope.ts";
import { callData, emitSend, send } from "./send.ts";
import { readGlobal } from "./variable.ts";

function blockArgument(block: Node | null): BlockArgumentNode | null {
  return block?.type === "BlockArgument" ? block : null;
}

function literalBlock(scope: Scope, block: Node | null): Sequence | null {
  return block?.type === "Block" ? compileBlock(scope, block) : null;
}

export function pushReceiver(scope: Scope, receiver: Node | null): void {
  if (receiver) compileValue(scope, receiver);
  else scope.emit("putself");
}

/** Private methods may be called on an implicit or literal `self`. */
export function receiverFlags(receiver: Node | null): number {
  return receiver === null || receiver.type === "Self" ? CallFlag.FCALL : 0;
}

/** Makes the call, given its receiver on the stack. */
export function callOnTop(scope: Scope, node: CallNode): void {
  const skip = node.flags & CallNodeFlag.SAFE_NAVIGATION ? new Label() : null;
  if (skip) {
    scope.emit("dup");
    scope.branch("branchnil", skip);
  }
  scope.locate(node.messageStart ?? node.start);
  const { argc, flags, keywords } = pushArguments(scope, node.args?.args ?? [], blockArgument(node.block));
  // The prelude stands for C code, whose calls are never mistaken for variables.
  const mayBeVariable = (node.flags & CallNodeFlag.VARIABLE_CALL) !== 0 && !scope.file.builtin;
  const style = receiverFlags(node.receiver) | (mayBeVariable ? CallFlag.VCALL : 0);
  emitSend(scope, callData(node.name, argc, flags | style, keywords), literalBlock(scope, node.block));
  if (skip) scope.place(skip);
}

function isPlainCall(node: Node | null): node is CallNode {
  return node?.type === "Call" && !(node.flags & CallNodeFlag.ATTRIBUTE_WRITE);
}

/** Pushes the result of the first call of a chain. */
function startChain(scope: Scope, node: CallNode): void {
  const { receiver, name } = node;
  if (receiver?.type === "String" && (name === "freeze" || name === "-@") && !node.args && !node.block) {
    const op = name === "freeze" ? "opt_str_freeze" : "opt_str_uminus";
    return scope.emit(op, { value: stringLiteral(scope, receiver), call: callData(name, 0) });
  }
  pushReceiver(scope, receiver);
  callOnTop(scope, node);
}

export function compileCall(scope: Scope, node: CallNode, used: boolean): void {
  if (node.flags & CallNodeFlag.ATTRIBUTE_WRITE) return compileAttributeAssignment(scope, node, used);
  // A loop, because generated code can chain more calls than the stack has room for.
  const chain = [node];
  for (let inner = node.receiver; isPlainCall(inner); inner = inner.receiver) chain.push(inner);
  startChain(scope, chain.pop()!);
  while (chain.length > 0) callOnTop(scope, chain.pop()!);
  if (!used) scope.emit("pop");
}

export function compileYield(scope: Scope, node: YieldNode): void {
  if (scope.home.kind !== "method") throw new CompileError(scope.line, "Invalid yield");
  const { argc, flags, keywords } = pushArguments(scope, node.args?.args ?? [], null);
  scope.emit("invokeblock", { call: callData("", argc, flags, keywords) });
}

export function compileSuper(scope: Scope, node: SuperNode | ForwardingSuperNode): void {
  scope.emit("putself");
  const explicit = node.type === "Super";
  const { argc, flags, keywords } = explicit
    ? pushArguments(scope, node.args?.args ?? [], blockArgument(node.block))
    : pushOwnParameters(scope);
  const call = callData("", argc, flags | CallFlag.FCALL | (explicit ? 0 : CallFlag.ZSUPER), keywords);
  scope.emit("invokesuper", { call, block: literalBlock(scope, node.block) });
}

/** `/(?<name>.)/ =~ text` also assigns a local for each named group. */
export function compileMatchWrite(scope: Scope, node: MatchWriteNode): void {
  compileValue(scope, node.call);
  for (const target of node.targets) {
    if (target.type !== "LocalVariableTarget") continue;
    const unmatched = new Label();
    readGlobal(scope, "$~");
    scope.emit("dup");
    scope.branch("branchnil", unmatched);
    putLiteral(scope, symbol(target.name));
    send(scope, "[]", 1);
    scope.place(unmatched);
    assignTop(scope, target);
  }
}
