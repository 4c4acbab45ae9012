import type { Operands } from "../bytecode/instruction.ts";
import type { ConstantPathNode, ConstantReadNode, Node } from "../syntax/generated/nodes.ts";
import { compileValue } from "./expression.ts";
import { builtinClass, putLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";

type VariableRead = Exclude<Extract<Node, { type: `${string}Read` }>, ConstantReadNode>;

const LAST_LINE_KEY = 0;
const LAST_MATCH_KEY = 1;

/** The key of a global that really belongs to the method's frame. */
export function specialKey(name: string): number | null {
  if (name === "$_") return LAST_LINE_KEY;
  return name === "$~" ? LAST_MATCH_KEY : null;
}

export function readGlobal(scope: Scope, name: string): void {
  const key = specialKey(name);
  if (key === null) scope.emit("getglobal", { name });
  else scope.emit("getspecial", { key, part: null });
}

export function writeGlobal(scope: Scope, name: string): void {
  const key = specialKey(name);
  if (key === null) scope.emit("setglobal", { name });
  else scope.emit("setspecial", { key });
}

/** The prelude's `@_name` is hidden from reflection. */
export function instanceVariableName(scope: Scope, name: string): string {
  return scope.file.builtin && name.startsWith("@_") ? `%${name.slice(2)}` : name;
}

export function compileVariableRead(scope: Scope, node: VariableRead): void {
  switch (node.type) {
    case "LocalVariableRead":
      return scope.emit("getlocal", scope.resolve(node.name, node.depth));
    case "ItLocalVariableRead":
      return scope.emit("getlocal", scope.resolve("%it"));
    case "InstanceVariableRead":
      return scope.emit("getinstancevariable", { name: instanceVariableName(scope, node.name) });
    case "ClassVariableRead":
      return scope.emit("getclassvariable", { name: node.name });
    case "GlobalVariableRead":
      return readGlobal(scope, node.name);
    case "BackReferenceRead":
      return scope.emit("getspecial", { key: LAST_MATCH_KEY, part: node.name[1] as Operands["getspecial"]["part"] });
    case "NumberedReferenceRead":
      // The parser gives 0 for a number too large to be a group's.
      if (node.number === 0) return scope.emit("putnil");
      return scope.emit("getspecial", { key: LAST_MATCH_KEY, part: node.number });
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

/** Replaces the module on top of the stack with its constant. */
export function readConstantOfTop(scope: Scope, name: string): void {
  putLiteral(scope, false);
  scope.emit("getconstant", { name });
}

export function compileConstantRead(scope: Scope, node: ConstantReadNode | ConstantPathNode): void {
  if (node.type === "ConstantRead" && node.name === "Primitive" && scope.file.builtin) {
    return scope.emit("putspecialobject", { kind: "vmcore" });
  }
  const path = constantPath(node);
  if (path) return scope.emit("opt_getconstant_path", { path });
  compileValue(scope, (node as ConstantPathNode).parent);
  readConstantOfTop(scope, node.name!);
}
