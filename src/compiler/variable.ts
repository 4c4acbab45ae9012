import { SpecialKey } from "../bytecode/bytecode.ts";
import type { ConstantPathNode, ConstantReadNode, Node } from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { as } from "./list.ts";
import { builtinClass, putLiteral } from "./literal.ts";
import type { Local, Scope } from "./scope.ts";
import { pushCore } from "./send.ts";

type VariableRead = Exclude<Extract<Node, { type: `${string}Read` }>, ConstantReadNode>;

/** Takes over `local`, as `setLocal` does. */
export function getLocal(scope: Scope, local: Local): void {
  scope.emit(scope.isBlockParameter(local) ? "getblockparam" : "getlocal", local);
}

export function setLocal(scope: Scope, local: Local): void {
  scope.emit(scope.isBlockParameter(local) ? "setblockparam" : "setlocal", local);
}

/** Pushes what follows `&`. A block parameter that is only passed on or called need not become a Proc. */
export function pushBlockArgument(scope: Scope, node: Node | null): void {
  if (node) compileValue(scope, node);
  else getLocal(scope, scope.resolve("&"));
  const read = node === null || node.type === "LocalVariableRead" ? as(scope.tail, "getblockparam") : null;
  if (read) scope.tail.become("getblockparamproxy", { index: read.index, level: read.level });
}

/** The prelude's `@_name` is hidden from reflection. */
export function instanceVariableName(scope: Scope, name: string): string {
  return scope.file.builtin && name.startsWith("@_") ? `%${name.slice(2)}` : name;
}

export function compileVariableRead(scope: Scope, node: VariableRead): void {
  switch (node.type) {
    case "LocalVariableRead":
      return getLocal(scope, scope.resolve(node.name, node.depth));
    case "ItLocalVariableRead":
      return getLocal(scope, scope.resolve("%it"));
    case "InstanceVariableRead":
      return void scope.emit("getinstancevariable", { name: instanceVariableName(scope, node.name) });
    case "ClassVariableRead":
      return void scope.emit("getclassvariable", { name: node.name });
    case "GlobalVariableRead":
      return void scope.emit("getglobal", { name: node.name });
    case "BackReferenceRead":
      return void scope.emit("getspecial", { key: SpecialKey.LAST_MATCH, type: node.name.charCodeAt(1) * 2 + 1 });
    case "NumberedReferenceRead":
      // The parser gives 0 for a number too large to be a group's.
      if (node.number === 0 || node.number >= 2 ** 30) return void scope.emit("putnil");
      return void scope.emit("getspecial", { key: SpecialKey.LAST_MATCH, type: node.number * 2 });
  }
}

/** The names of a path made only of constants. */
function constantPath(node: Node | null): string[] | null {
  if (node === null) return [""];
  if (node.type === "ConstantRead") return [node.name];
  if (node.type !== "ConstantPath") return null;
  const path = constantPath(node.parent);
  path?.push(node.name!);
  return path;
}

/** Pushes what stands before `::`, which is Object if nothing does. */
export function pushConstantOwner(scope: Scope, parent: Node | null): void {
  if (parent) compileValue(scope, parent);
  else putLiteral(scope, builtinClass("Object"));
}

/** Replaces the module on top of the stack with its constant. A nil there means the lexical scope if it `isFirst`. */
function readConstantOfTop(scope: Scope, name: string, isFirst: boolean, node: Node): void {
  putLiteral(scope, isFirst);
  scope.blame(node);
  scope.emit("getconstant", { name });
}

export function readConstant(scope: Scope, path: readonly string[], node: Node): void {
  if (scope.file.passes.inline_const_cache) {
    scope.blame(node);
    return void scope.emit("opt_getconstant_path", { path });
  }
  const isAbsolute = path[0] === "";
  putLiteral(scope, isAbsolute ? builtinClass("Object") : null);
  path.slice(Number(isAbsolute)).forEach((name, index) => readConstantOfTop(scope, name, index === 0, node));
}

export function compileConstantRead(scope: Scope, node: ConstantReadNode | ConstantPathNode): void {
  if (node.type === "ConstantRead" && node.name === "Primitive" && scope.file.builtin) return pushCore(scope);
  const path = constantPath(node);
  if (path) return readConstant(scope, path, node);
  compileValue(scope, (node as ConstantPathNode).parent);
  readConstantOfTop(scope, node.name!, false, node);
}
