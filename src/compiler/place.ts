import { SpecialObject } from "../bytecode/bytecode.ts";
import { CallFlag, type DefinedKind } from "../bytecode/instruction.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import { pushArguments } from "./arguments.ts";
import { pushReceiver, receiverFlags, skipIfNil } from "./call.ts";
import { putLiteral } from "./literal.ts";
import { CompileError, type Scope } from "./scope.ts";
import { send } from "./send.ts";
import { getLocal, instanceVariableName, pushConstantOwner, readConstant, setLocal } from "./variable.ts";

/** Something that can be assigned, and that has no operands such as a receiver. */
export interface Variable {
  readonly read: () => void;
  readonly write: () => void;
  /** Pushes whether `read` would succeed. Absent if `||=` does not ask. */
  readonly testDefined?: () => void;
}

function lexicalTest(scope: Scope, kind: DefinedKind, name: string): () => void {
  return () => {
    scope.emit("putnil");
    scope.emit("defined", { kind, name, result: true });
  };
}

function named(
  scope: Scope,
  name: string,
  kind: "instancevariable" | "classvariable" | "global",
  testDefined?: () => void,
): Variable {
  return {
    read: () => void scope.emit(`get${kind}`, { name }),
    write: () => void scope.emit(`set${kind}`, { name }),
    testDefined,
  };
}

/** The variable or constant that an assignment, a target or a parameter names. */
export function variableOf(scope: Scope, node: Node): Variable {
  const { type } = node;
  const name = "name" in node ? node.name! : "";
  if (type.startsWith("LocalVariable") || type === "RequiredParameter") {
    const depth = "depth" in node ? node.depth : 0;
    return {
      read: () => getLocal(scope, scope.resolve(name, depth)),
      write: () => setLocal(scope, scope.resolve(name, depth)),
      testDefined: () => putLiteral(scope, true),
    };
  }
  if (type.startsWith("InstanceVariable")) return named(scope, instanceVariableName(scope, name), "instancevariable");
  if (type.startsWith("ClassVariable")) return named(scope, name, "classvariable", lexicalTest(scope, "cvar", name));
  if (type.startsWith("GlobalVariable")) return named(scope, name, "global", lexicalTest(scope, "gvar", name));
  if (!type.startsWith("Constant")) throw new CompileError(scope.line, `cannot assign to ${type}`);
  return {
    read: () => readConstant(scope, [name], node),
    write: () => {
      scope.emit("putspecialobject", { type: SpecialObject.CONST_BASE });
      scope.emit("setconstant", { name });
    },
    testDefined: lexicalTest(scope, "const", name),
  };
}

/** receiver, indexes, value -> the result of `[]=` */
export function sendElementWrite(scope: Scope, argc: number, flags: number, blame?: () => void): void {
  const spreads = flags & CallFlag.ARGS_SPLAT;
  if (spreads && !(flags & CallFlag.ARGS_SPLAT_MUT)) {
    scope.emit("swap");
    scope.emit("splatarray", { copy: true });
    scope.emit("swap");
  }
  if (spreads) scope.emit("pushtoarray", { count: 1 });
  blame?.();
  send(scope, "[]=", spreads ? argc : argc + 1, spreads ? flags | CallFlag.ARGS_SPLAT_MUT : flags);
}

/** Stores what `pushValue` pushes, after the target's own operands, as `rescue => target` does. */
export function assignTarget(scope: Scope, target: Node, pushValue: () => void): void {
  if (target.type === "CallTarget") {
    pushReceiver(scope, target.receiver);
    const skip = skipIfNil(scope, target.flags);
    pushValue();
    send(scope, target.name, 1, receiverFlags(target.receiver));
    if (skip) scope.place(skip);
    scope.emit("pop");
  } else if (target.type === "IndexTarget") {
    pushReceiver(scope, target.receiver);
    const { argc, flags } = pushArguments(scope, target.args?.args ?? [], null);
    pushValue();
    sendElementWrite(scope, argc, flags | receiverFlags(target.receiver));
    scope.emit("pop");
  } else if (target.type === "ConstantPathTarget") {
    pushConstantOwner(scope, target.parent);
    pushValue();
    scope.emit("swap");
    scope.emit("setconstant", { name: target.name! });
  } else {
    pushValue();
    variableOf(scope, target).write();
  }
}
