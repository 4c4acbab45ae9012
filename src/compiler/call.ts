import type { Bytecode } from "../bytecode/bytecode.ts";
import { type CallData, CallFlag } from "../bytecode/instruction.ts";
import { CallNodeFlag } from "../syntax/flags.ts";
import type {
  BlockArgumentNode,
  CallNode,
  ForwardingSuperNode,
  LocalVariableTargetNode,
  MatchWriteNode,
  Node,
  SuperNode,
  YieldNode,
} from "../syntax/generated/nodes.ts";
import { pushArguments, pushOwnParameters } from "./arguments.ts";
import { compileBlock } from "./definition.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { putLiteral, stringLiteral, symbol } from "./literal.ts";
import { CompileError, type Scope } from "./scope.ts";
import { callData, send } from "./send.ts";
import { pushBlockArgument, setLocal } from "./variable.ts";

const NO_NODES: readonly Node[] = [];

function blockArgument(block: Node | null): BlockArgumentNode | null {
  return block?.type === "BlockArgument" ? block : null;
}

function literalBlock(scope: Scope, block: Node | null): Bytecode | null {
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

/** Follows a call that passes a block. `start` is where the code of that call begins. */
export function catchBreak(scope: Scope, start: Label): void {
  const end = scope.place(new Label());
  scope.addRow("block", [start, end], end, scope.depth - 1);
}

/** With `&.`, jumps to the label if the receiver on top is nil. */
export function skipIfNil(scope: Scope, flags: number): Label | null {
  if (!(flags & CallNodeFlag.SAFE_NAVIGATION)) return null;
  const skip = new Label();
  scope.emit("dup");
  scope.branch("branchnil", skip);
  return skip;
}

/** A slot beneath the receiver keeps the new object while `initialize` runs. */
function emitNew(scope: Scope, call: CallData, node: CallNode): void {
  const [general, done] = [new Label(), new Label()];
  scope.lead(scope.emit("opt_new", { call, target: 0 }), general);
  scope.emit("send", { call: { ...call, name: "initialize", flags: call.flags | CallFlag.FCALL }, block: null });
  scope.jump(done);
  scope.place(general);
  scope.blame(node);
  scope.emit("send", { call, block: null });
  scope.emit("swap");
  scope.place(done);
  scope.emit("pop");
}

/** An assignment's value is its last argument, which is copied to the slot beneath the receiver. */
function keepAssignedValue(scope: Scope, { argc, flags }: CallData): void {
  if (!(flags & CallFlag.ARGS_SPLAT)) return void scope.emit("setn", { offset: argc + 1 });
  scope.emit("dup");
  putLiteral(scope, -1);
  send(scope, "[]", 1);
  scope.emit("setn", { offset: argc + 2 });
  scope.emit("pop");
}

/** Makes the call, given its receiver on the stack. `start` is needed if it has a block. */
export function callOnTop(scope: Scope, node: CallNode, start: Label | null, keepsAssigned = false): void {
  const nodes = node.args?.args ?? NO_NODES;
  scope.locate(node.messageStart ?? node.start);
  const skip = skipIfNil(scope, node.flags);
  const allocates =
    node.name === "new" &&
    scope.file.passes.specialized_instruction &&
    !node.block &&
    nodes.at(-1)?.type !== "ForwardingArguments";
  if (allocates) {
    scope.emit("putnil");
    scope.emit("swap");
  }
  const { argc, flags, keywords, forwards } = pushArguments(scope, nodes, blockArgument(node.block));
  // The prelude stands for C code, whose calls are never mistaken for variables.
  const mayBeVariable = (node.flags & CallNodeFlag.VARIABLE_CALL) !== 0 && !scope.file.builtin;
  const style = receiverFlags(node.receiver) | (mayBeVariable ? CallFlag.VCALL : 0);
  const call = callData(node.name, argc, flags | style, keywords);
  const block = literalBlock(scope, node.block);
  if (keepsAssigned) keepAssignedValue(scope, call);
  if (allocates) emitNew(scope, call, node);
  else {
    scope.blame(node);
    scope.emit(forwards ? "sendforward" : "send", { call, block });
  }
  if (block?.catchTable.length) catchBreak(scope, start!);
  if (!skip) return;
  const done = new Label();
  scope.jump(done);
  scope.place(skip);
  scope.place(done);
}

function isPlainCall(node: Node | null): node is CallNode {
  return node?.type === "Call" && !(node.flags & CallNodeFlag.ATTRIBUTE_WRITE);
}

/** `"literal".freeze` and `-"literal"` */
function emitFrozenString(scope: Scope, { receiver, name, args, block, flags }: CallNode): boolean {
  if (receiver?.type !== "String" || (name !== "freeze" && name !== "-@") || args || block) return false;
  if (!scope.file.passes.specialized_instruction || flags & CallNodeFlag.SAFE_NAVIGATION) return false;
  const op = name === "freeze" ? "opt_str_freeze" : "opt_str_uminus";
  scope.emit(op, { value: stringLiteral(scope, receiver), call: callData(name, 0) });
  return true;
}

export function compileCall(scope: Scope, node: CallNode, used: boolean): void {
  const keepsAssigned = used && (node.flags & CallNodeFlag.ATTRIBUTE_WRITE) !== 0;
  if (keepsAssigned) scope.emit("putnil");
  // A loop, because generated code can chain more calls than the stack has room for.
  const chain = [node];
  for (let inner = node.receiver; isPlainCall(inner); inner = inner.receiver) chain.push(inner);
  const start = chain.some(({ block }) => block?.type === "Block") ? scope.place(new Label()) : null;
  const first = chain[chain.length - 1];
  if (emitFrozenString(scope, first)) chain.pop();
  else if (first.name === "call" && first.receiver?.type === "LocalVariableRead")
    pushBlockArgument(scope, first.receiver);
  else pushReceiver(scope, first.receiver);
  for (let link; (link = chain.pop());) callOnTop(scope, link, start, keepsAssigned && link === node);
  if (keepsAssigned || !used) scope.emit("pop");
}

export function compileYield(scope: Scope, node: YieldNode): void {
  if (scope.home.kind !== "method") throw new CompileError(scope.line, "Invalid yield");
  const { argc, flags, keywords } = pushArguments(scope, node.args?.args ?? NO_NODES, null);
  scope.home.passesBlockOn = true;
  scope.emit("invokeblock", { call: callData("", argc, flags, keywords) });
}

export function compileSuper(scope: Scope, node: SuperNode | ForwardingSuperNode): void {
  const start = scope.place(new Label());
  if (node.type === "Super") start.pin();
  scope.home.passesBlockOn = true;
  scope.emit("putself");
  const explicit = node.type === "Super";
  const { argc, flags, keywords, forwards } = explicit
    ? pushArguments(scope, node.args?.args ?? NO_NODES, blockArgument(node.block))
    : pushOwnParameters(scope);
  const call = callData("", argc, flags | CallFlag.FCALL | (explicit ? 0 : CallFlag.ZSUPER), keywords);
  const block = literalBlock(scope, node.block);
  scope.emit(forwards ? "invokesuperforward" : "invokesuper", { call, block });
  if (block) catchBreak(scope, start);
}

/** `/(?<name>.)/ =~ text` also assigns a local for each named group. */
export function compileMatchWrite(scope: Scope, node: MatchWriteNode): void {
  const targets = node.targets as LocalVariableTargetNode[];
  const [unmatched, done] = [new Label(), new Label()];
  const assign = ({ name, depth }: LocalVariableTargetNode): void => setLocal(scope, scope.resolve(name, depth));
  compileValue(scope, node.call);
  scope.emit("getglobal", { name: "$~" });
  scope.emit("dup");
  scope.branch("branchunless", unmatched);
  targets.forEach((target, index) => {
    if (index < targets.length - 1) scope.emit("dup");
    putLiteral(scope, symbol(target.name));
    send(scope, "[]", 1);
    if (targets.length === 1) scope.place(unmatched);
    assign(target);
  });
  if (targets.length === 1) return;
  scope.jump(done);
  scope.place(unmatched);
  scope.emit("pop");
  for (const target of targets) {
    scope.emit("putnil");
    assign(target);
  }
  scope.place(done);
}
