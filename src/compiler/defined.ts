import type { DefinedKind } from "../bytecode/instruction.ts";
import type { Literal } from "../bytecode/literal.ts";
import { CallNodeFlag, ParenthesesFlag } from "../syntax/flags.ts";
import type { CallNode, Node } from "../syntax/generated/nodes.ts";
import { callOnTop } from "./call.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { putLiteral, string } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { instanceVariableName, pushConstantOwner } from "./variable.ts";

/** Emits one `defined?`. Any test but the last jumps away if it fails, to a nil that was pushed beforehand. */
class DefinedTest {
  readonly missing = new Label();
  /** The same, with a receiver still to pop. */
  readonly missingOnReceiver = new Label();
  private readonly scope: Scope;

  constructor(scope: Scope) {
    this.scope = scope;
  }

  /** Pushes nil, or else the node's description, which in a condition is just true. */
  push(node: Node | null, inCondition: boolean): void {
    const { scope } = this;
    const result = (description: string): Literal => inCondition || string(description, "US-ASCII");
    const ask = (kind: DefinedKind, name: string, description: string): void => {
      scope.emit("putnil");
      scope.emit("defined", { kind, name, result: result(description) });
    };
    switch (node?.type) {
      case undefined:
      case "Nil":
        return putLiteral(scope, result("nil"));
      case "Self":
      case "True":
      case "False":
        return putLiteral(scope, result(node.type.toLowerCase()));
      case "LocalVariableRead":
      case "ItLocalVariableRead":
        return putLiteral(scope, result("local-variable"));
      case "InstanceVariableRead":
        scope.emit("definedivar", {
          name: instanceVariableName(scope, node.name),
          result: result("instance-variable"),
        });
        return;
      case "ClassVariableRead":
        return ask("cvar", node.name, "class variable");
      case "GlobalVariableRead":
        return ask("gvar", node.name, "global-variable");
      case "BackReferenceRead":
        return ask("ref", node.name, "global-variable");
      case "NumberedReferenceRead":
        return ask("ref", `$${node.number}`, "global-variable");
      case "ConstantRead":
        return ask("const", node.name, "constant");
      case "ConstantPath":
        if (node.parent) this.require(node.parent);
        pushConstantOwner(scope, node.parent);
        scope.emit("defined", { kind: "const_from", name: node.name!, result: result("constant") });
        return;
      case "Yield":
        scope.home.passesBlockOn = true;
        return ask("yield", "", "yield");
      case "Super":
      case "ForwardingSuper":
        return ask("zsuper", "", "super");
      case "Call":
        if (node.block?.type === "Block") break;
        return this.pushForCall(node, result("method"), false);
      case "MatchWrite":
        return this.push(node.call, inCondition);
      case "Implicit":
        return this.push(node.value, inCondition);
      case "Parentheses":
        if (node.flags & ParenthesesFlag.MULTIPLE_STATEMENTS) break;
        return this.push(node.body, inCondition);
      case "Begin":
        if (node.rescueClause || node.elseClause || node.ensureClause) break;
        return this.push(node.statements, inCondition);
      case "Statements":
        if (node.body.length !== 1) break;
        return this.push(node.body[0], inCondition);
      case "Array":
      case "Hash":
      case "KeywordHash":
        for (const element of node.elements) this.require(element);
        break;
      case "Arguments":
        for (const argument of node.args) this.require(argument);
        break;
      case "Splat":
        this.require(node.expression);
        break;
      default:
        if (node!.type.endsWith("Write") || node!.type === "ShareableConstant")
          return putLiteral(scope, result("assignment"));
    }
    putLiteral(scope, result("expression"));
  }

  private require(node: Node | null): void {
    if (node?.type === "Assoc") this.require(node.key);
    this.push(node?.type === "Assoc" || node?.type === "AssocSplat" ? node.value : node, true);
    this.scope.branch("branchunless", this.missing);
  }

  /** Evaluates each link of a chain only once. */
  private pushForCall({ receiver, args, name }: CallNode, result: Literal, keepsReceiver: boolean): void {
    const { scope } = this;
    if (args) this.require(args);
    if (
      receiver?.type === "Call" &&
      receiver.block?.type !== "Block" &&
      !(receiver.flags & CallNodeFlag.ATTRIBUTE_WRITE)
    ) {
      this.pushForCall(receiver, true, true);
      scope.branch("branchunless", this.missingOnReceiver);
      callOnTop(scope, receiver, null);
    } else if (receiver) {
      this.require(receiver);
      compileValue(scope, receiver);
    } else scope.emit("putself");
    if (keepsReceiver) scope.emit("dup");
    scope.emit("defined", { kind: receiver ? "method" : "func", name, result });
  }
}

function addGuard(scope: Scope, start: Label, end: Label, target: Label, depth: number): void {
  const guard = scope.child("guard", 0);
  guard.line = 0;
  guard.emit("putnil");
  guard.emit("leave");
  scope.addRow("rescue", [start, end], target, depth, scope.addHandler(guard.finish("", null)));
}

export function compileDefined(scope: Scope, node: Node, inCondition: boolean): void {
  const { depth } = scope;
  const test = new DefinedTest(scope);
  const { missing, missingOnReceiver } = test;
  const code = scope.aside(() => {
    scope.depth++;
    test.push(node, inCondition);
  });
  if (missing.references + missingOnReceiver.references === 0) return scope.append({ ...code, depth: depth + 1 });
  // The tests run Ruby code, whose exceptions mean "not defined".
  scope.emit("putnil");
  const start = scope.place(new Label());
  scope.append(code);
  addGuard(scope, start, scope.place(new Label()), missing, depth);
  scope.emit("swap");
  scope.place(missingOnReceiver);
  scope.emit("pop");
  scope.place(missing);
}
