import { CallFlag, type DefinedKind } from "../bytecode/instruction.ts";
import { CallNodeFlag } from "../syntax/flags.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import { pushPositional } from "./arguments.ts";
import type { Label } from "./assembler.ts";
import { pushReceiver, receiverFlags } from "./call.ts";
import { CompileError, type Scope } from "./scope.ts";
import { send } from "./send.ts";
import {
  instanceVariableName,
  pushConstantOwner,
  readConstantOfTop,
  readGlobal,
  specialKey,
  writeGlobal,
} from "./variable.ts";

/** Something that can be assigned. Its operands, such as a receiver and an index, are evaluated once and stay on the stack. */
export interface Place {
  /** Absent for a place without operands. A nil receiver of `&.` jumps to `skip`, alone on the stack. */
  readonly pushOperands?: (skip: Label | null) => void;
  /** operands -> operands, value */
  readonly read: () => void;
  /** operands, value -> */
  readonly write: () => void;
  /** operands -> operands, whether `read` would succeed. Absent if it always does. */
  readonly testDefined?: () => void;
}

function lexicalTest(scope: Scope, kind: DefinedKind, name: string): () => void {
  return () => {
    scope.emit("putnil");
    scope.emit("defined", { kind, name });
  };
}

function constantPlace(scope: Scope, name: string): Place {
  return {
    read: () => scope.emit("opt_getconstant_path", { path: [name] }),
    write: () => {
      scope.emit("putspecialobject", { kind: "const_base" });
      scope.emit("setconstant", { name });
    },
    testDefined: lexicalTest(scope, "const", name),
  };
}

function scopedConstantPlace(scope: Scope, parent: Node | null, name: string): Place {
  return {
    pushOperands: () => pushConstantOwner(scope, parent),
    read: () => {
      scope.emit("dup");
      readConstantOfTop(scope, name);
    },
    write: () => {
      scope.emit("swap");
      scope.emit("setconstant", { name });
    },
    testDefined: () => {
      scope.emit("dup");
      scope.emit("defined", { kind: "const_from", name });
    },
  };
}

/** An attribute, or with `indexes` an element. */
export function methodPlace(
  scope: Scope,
  node: { readonly receiver: Node | null; readonly flags: number; readonly messageStart?: number | null },
  readName: string,
  writeName: string,
  indexes: readonly Node[] = [],
): Place {
  let argc = 0;
  let flags = receiverFlags(node.receiver);
  const locate = (): void => {
    if (typeof node.messageStart === "number") scope.locate(node.messageStart);
  };
  return {
    pushOperands: (skip) => {
      pushReceiver(scope, node.receiver);
      if (skip && node.flags & CallNodeFlag.SAFE_NAVIGATION) {
        scope.emit("dup");
        scope.branch("branchnil", skip);
      }
      const shape = pushPositional(scope, indexes, true);
      argc = shape.argc;
      flags |= shape.flags;
    },
    read: () => {
      locate();
      if (argc === 0) scope.emit("dup");
      else scope.emit("dupn", { count: argc + 1 });
      send(scope, readName, argc, flags);
    },
    write: () => {
      locate();
      const spreads = flags & CallFlag.ARGS_SPLAT;
      if (spreads) scope.emit("pushtoarray", { count: 1 });
      send(scope, writeName, spreads ? argc : argc + 1, flags);
      scope.emit("pop");
    },
  };
}

/** The place that an assignment, a target or a parameter names. */
export function placeOf(scope: Scope, node: Node): Place {
  switch (node.type) {
    case "LocalVariableWrite":
    case "LocalVariableOperatorWrite":
    case "LocalVariableOrWrite":
    case "LocalVariableAndWrite":
    case "LocalVariableTarget":
    case "RequiredParameter": {
      const local = scope.resolve(node.name, node.type === "RequiredParameter" ? 0 : node.depth);
      return { read: () => scope.emit("getlocal", local), write: () => scope.emit("setlocal", local) };
    }
    case "InstanceVariableWrite":
    case "InstanceVariableOperatorWrite":
    case "InstanceVariableOrWrite":
    case "InstanceVariableAndWrite":
    case "InstanceVariableTarget": {
      const name = instanceVariableName(scope, node.name);
      return {
        read: () => scope.emit("getinstancevariable", { name }),
        write: () => scope.emit("setinstancevariable", { name }),
      };
    }
    case "ClassVariableWrite":
    case "ClassVariableOperatorWrite":
    case "ClassVariableOrWrite":
    case "ClassVariableAndWrite":
    case "ClassVariableTarget":
      return {
        read: () => scope.emit("getclassvariable", { name: node.name }),
        write: () => scope.emit("setclassvariable", { name: node.name }),
        testDefined: lexicalTest(scope, "cvar", node.name),
      };
    case "GlobalVariableWrite":
    case "GlobalVariableOperatorWrite":
    case "GlobalVariableOrWrite":
    case "GlobalVariableAndWrite":
    case "GlobalVariableTarget":
      return {
        read: () => readGlobal(scope, node.name),
        write: () => writeGlobal(scope, node.name),
        testDefined: specialKey(node.name) === null ? lexicalTest(scope, "gvar", node.name) : undefined,
      };
    case "ConstantWrite":
    case "ConstantOperatorWrite":
    case "ConstantOrWrite":
    case "ConstantAndWrite":
    case "ConstantTarget":
      return constantPlace(scope, node.name);
    case "ConstantPathWrite":
    case "ConstantPathOperatorWrite":
    case "ConstantPathOrWrite":
    case "ConstantPathAndWrite":
      return scopedConstantPlace(scope, node.target.parent, node.target.name!);
    case "ConstantPathTarget":
      return scopedConstantPlace(scope, node.parent, node.name!);
    case "CallOperatorWrite":
    case "CallOrWrite":
    case "CallAndWrite":
      return methodPlace(scope, node, node.readName, node.writeName);
    case "CallTarget":
      return methodPlace(scope, node, "", node.name);
    case "IndexOperatorWrite":
    case "IndexOrWrite":
    case "IndexAndWrite":
    case "IndexTarget":
      return methodPlace(scope, node, "[]", "[]=", node.args?.args);
    default:
      throw new CompileError(scope.line, `cannot assign to ${node.type}`);
  }
}
