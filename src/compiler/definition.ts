import { type Bytecode, ClassFlag, SpecialObject } from "../bytecode/bytecode.ts";
import { CallFlag, Event } from "../bytecode/instruction.ts";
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
import { Label } from "./list.ts";
import { putLiteral, symbol } from "./literal.ts";
import { compileParameters } from "./parameters.ts";
import { type Extent, Scope } from "./scope.ts";
import { pushCore, send, sendToCore } from "./send.ts";
import { pushConstantOwner } from "./variable.ts";

function leaveAtEnd(scope: Scope, event: number, extent: Extent): void {
  scope.locate(extent.end - 1);
  scope.trace(event);
  scope.emit("leave");
}

export function leaveOnLastLine(scope: Scope): void {
  scope.line = scope.lastLine || scope.line;
  scope.emit("leave");
}

/** A block that the compiler introduces, whose variables are those of the code around it. */
export function transparentBlock(scope: Scope, start: number): Scope {
  const block = scope.child("block", start);
  block.transparent = true;
  return block;
}

export function finishBlock(block: Scope, extent: Extent, pushValue: () => void, node?: Node): Bytecode {
  const [start, end] = [new Label(), new Label()];
  block.body = { start, end };
  block.locate(extent.start);
  block.trace(Event.B_CALL);
  block.emit("nop");
  block.place(start);
  pushValue();
  block.place(end);
  leaveAtEnd(block, Event.B_RETURN, extent);
  block.addRow("redo", [start, end], start, 0);
  block.addRow("next", [start, end], end, 0);
  return block.finish("", extent, node);
}

function lambdaStart({ parameters, operatorStart }: LambdaNode): number {
  if (parameters === null) return operatorStart + "->".length;
  return parameters.start;
}

export function compileBlock(scope: Scope, node: BlockNode | LambdaNode): Bytecode {
  const start = node.type === "Lambda" ? lambdaStart(node) : node.start;
  const block = scope.child("block", node.start);
  compileParameters(block, node.parameters, node.locals);
  return finishBlock(block, { start, end: node.end }, () => compileValue(block, node.body), node);
}

export function compileLambda(scope: Scope, node: LambdaNode): void {
  pushCore(scope);
  send(scope, "lambda", 0, CallFlag.FCALL, compileBlock(scope, node));
}

/** Pushes the value that `pushValue` produced the first time that this code ran. */
export function emitOnce(scope: Scope, extent: Extent, pushValue: (body: Scope) => void): void {
  const body = scope.child("plain", extent.start);
  pushValue(body);
  body.emit("leave");
  scope.emit("once", { body: body.finish("", extent) });
}

export function compilePostExecution(scope: Scope, node: PostExecutionNode): void {
  const outer = scope.child("plain", node.start);
  const register = (): void => {
    const inner = transparentBlock(outer, node.start);
    const block = finishBlock(inner, node.statements ?? node, () => compileValue(inner, node.statements));
    pushCore(outer);
    send(outer, "core#set_postexe", 0, CallFlag.FCALL, block);
  };
  scope.emit("once", { body: finishBlock(outer, node, register) });
}

export function compileMethod(scope: Scope, node: DefNode): Bytecode {
  const method = scope.child("method", node.start);
  compileParameters(method, node.parameters, node.locals);
  method.trace(Event.CALL);
  compileValue(method, node.body);
  leaveAtEnd(method, Event.RETURN, node);
  return method.finish(node.name, node, node);
}

export function compileDef(scope: Scope, node: DefNode, used: boolean): void {
  if (node.receiver) compileValue(scope, node.receiver);
  scope.emit(node.receiver ? "definesmethod" : "definemethod", { name: node.name, body: compileMethod(scope, node) });
  if (used) putLiteral(scope, symbol(node.name));
}

function compileClassBody(scope: Scope, node: ClassNode | ModuleNode | SingletonClassNode, label: string): Bytecode {
  const isNamed = node.type !== "SingletonClass";
  const body = isNamed ? scope.child("class", node.start) : new Scope(scope.file, "class", null, scope.line);
  body.declare(node.locals);
  if (isNamed) body.trace(Event.CLASS);
  compileValue(body, node.body);
  if (isNamed) leaveAtEnd(body, Event.END, node);
  else leaveOnLastLine(body);
  return body.finish(label, node);
}

export function compileClass(scope: Scope, node: ClassNode | ModuleNode | SingletonClassNode): void {
  if (node.type === "SingletonClass") {
    compileValue(scope, node.expression);
    scope.emit("putnil");
    const body = compileClassBody(scope, node, "singleton class");
    scope.emit("defineclass", { name: "singletonclass", body, flags: ClassFlag.SINGLETON });
    return;
  }
  const { name, constantPath } = node;
  const superclass = node.type === "Class" ? node.superclass : null;
  const scoped = constantPath.type === "ConstantPath";
  if (scoped) pushConstantOwner(scope, constantPath.parent);
  else scope.emit("putspecialobject", { type: SpecialObject.CONST_BASE });
  compileValue(scope, superclass);
  const body = compileClassBody(scope, node, `<${node.type.toLowerCase()}:${name}>`);
  const kind = node.type === "Class" ? ClassFlag.CLASS : ClassFlag.MODULE;
  const flags = kind | (scoped ? ClassFlag.SCOPED : 0) | (superclass ? ClassFlag.HAS_SUPERCLASS : 0);
  scope.emit("defineclass", { name, body, flags });
}

function changeMethodTable(scope: Scope, operation: string, names: readonly Node[]): void {
  sendToCore(scope, operation, () => {
    scope.emit("putspecialobject", { type: SpecialObject.CBASE });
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
