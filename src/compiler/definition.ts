import type { Sequence } from "../bytecode/sequence.ts";
import type {
  AliasGlobalVariableNode,
  AliasMethodNode,
  BlockNode,
  ClassNode,
  DefNode,
  GlobalVariableReadNode,
  LambdaNode,
  ModuleNode,
  Node,
  PostExecutionNode,
  SingletonClassNode,
  UndefNode,
} from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { withRestart } from "./jump.ts";
import { putLiteral, symbol } from "./literal.ts";
import { compileParameters } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import { sendToCore } from "./send.ts";
import { pushConstantOwner } from "./variable.ts";

function leaveAt(scope: Scope, end: number, name: string): Sequence {
  scope.locate(end - 1);
  scope.emit("leave");
  return scope.finish(name);
}

/** A block that the compiler introduces, whose variables are those of the code around it. */
export function transparentBlock(scope: Scope): Scope {
  const block = scope.child("block");
  block.transparent = true;
  return block;
}

export function finishBlock(block: Scope, body: Node | null, end: number): Sequence {
  withRestart(block, "redo", () => compileValue(block, body));
  return leaveAt(block, end, "");
}

export function compileBlock(scope: Scope, node: BlockNode | LambdaNode): Sequence {
  const { line } = scope;
  scope.locate(node.start);
  const block = scope.child("block");
  scope.line = line;
  compileParameters(block, node.parameters, node.locals);
  return finishBlock(block, node.body, node.end);
}

export function compileLambda(scope: Scope, node: LambdaNode): void {
  sendToCore(scope, "lambda", () => {}, compileBlock(scope, node));
}

/** Pushes the value that `pushValue` produced the first time that this code ran. */
export function emitOnce(scope: Scope, pushValue: (body: Scope) => void): void {
  const body = transparentBlock(scope);
  pushValue(body);
  body.emit("leave");
  scope.emit("once", { body: body.finish("") });
}

export function compilePostExecution(scope: Scope, node: PostExecutionNode): void {
  emitOnce(scope, (body) => {
    sendToCore(body, "core#set_postexe", () => {}, finishBlock(transparentBlock(body), node.statements, node.end));
  });
}

export function compileMethod(scope: Scope, node: DefNode): Sequence {
  const method = scope.child("method");
  compileParameters(method, node.parameters, node.locals);
  compileValue(method, node.body);
  return leaveAt(method, node.end, node.name);
}

export function compileDef(scope: Scope, node: DefNode, used: boolean): void {
  if (node.receiver) compileValue(scope, node.receiver);
  scope.emit(node.receiver ? "definesmethod" : "definemethod", { name: node.name, body: compileMethod(scope, node) });
  if (used) putLiteral(scope, symbol(node.name));
}

function compileClassBody(scope: Scope, node: ClassNode | ModuleNode | SingletonClassNode, label: string): Sequence {
  const body = scope.child("class");
  body.declare(node.locals);
  compileValue(body, node.body);
  return leaveAt(body, node.end, label);
}

export function compileClass(scope: Scope, node: ClassNode | ModuleNode | SingletonClassNode): void {
  if (node.type === "SingletonClass") {
    compileValue(scope, node.expression);
    scope.emit("putnil");
    const body = compileClassBody(scope, node, "singleton class");
    return scope.emit("defineclass", {
      name: "singletonclass",
      body,
      kind: "singleton",
      scoped: false,
      hasSuperclass: false,
    });
  }
  const { name, constantPath } = node;
  const kind = node.type === "Class" ? "class" : "module";
  const superclass = node.type === "Class" ? node.superclass : null;
  const scoped = constantPath.type === "ConstantPath";
  if (scoped) pushConstantOwner(scope, constantPath.parent);
  else scope.emit("putspecialobject", { kind: "const_base" });
  compileValue(scope, superclass);
  const body = compileClassBody(scope, node, `<${kind}:${name}>`);
  scope.emit("defineclass", { name, body, kind, scoped, hasSuperclass: superclass !== null });
}

function changeMethodTable(scope: Scope, operation: string, names: readonly Node[]): void {
  sendToCore(scope, operation, () => {
    scope.emit("putspecialobject", { kind: "cbase" });
    for (const name of names) compileValue(scope, name);
  });
}

export function compileAlias(scope: Scope, node: AliasMethodNode | AliasGlobalVariableNode): void {
  const names = [node.newName, node.oldName];
  if (node.type === "AliasMethod") return changeMethodTable(scope, "core#set_method_alias", names);
  sendToCore(scope, "core#set_variable_alias", () => {
    for (const { name } of names as GlobalVariableReadNode[]) putLiteral(scope, symbol(name));
  });
}

export function compileUndef(scope: Scope, node: UndefNode): void {
  node.names.forEach((name, index) => {
    if (index > 0) scope.emit("pop");
    changeMethodTable(scope, "core#undef_method", [name]);
  });
}
