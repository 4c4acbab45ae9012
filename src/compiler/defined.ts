import type { DefinedKind } from "../bytecode/instruction.ts";
import { CallNodeFlag, ParenthesesFlag } from "../syntax/flags.ts";
import type { CallNode, ConstantPathNode, Node } from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { callOnTop } from "./call.ts";
import { compileValue } from "./expression.ts";
import { putLiteral, string } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { instanceVariableName, pushConstantOwner, readConstantOfTop, specialKey } from "./variable.ts";

/** Emits the tests of one `defined?`. Each falls through if it passes, and otherwise jumps to `missing`. */
class DefinedTest {
  readonly missing = new Label();
  private readonly scope: Scope;
  private readonly depth: number;

  constructor(scope: Scope) {
    this.scope = scope;
    this.depth = scope.depth;
  }

  /** Returns what `defined?` calls the node. */
  check(node: Node | null): string {
    switch (node?.type) {
      case undefined:
      case "Nil":
        return "nil";
      case "Self":
      case "True":
      case "False":
        return node.type.toLowerCase();
      case "LocalVariableRead":
      case "ItLocalVariableRead":
        return "local-variable";
      case "InstanceVariableRead":
        this.scope.emit("definedivar", { name: instanceVariableName(this.scope, node.name) });
        this.require();
        return "instance-variable";
      case "ClassVariableRead":
        return this.ask("cvar", node.name, "class variable");
      case "GlobalVariableRead":
        return specialKey(node.name) === null ? this.ask("gvar", node.name, "global-variable") : "global-variable";
      case "BackReferenceRead":
        return this.ask("ref", node.name.slice(1), "global-variable");
      case "NumberedReferenceRead":
        return this.ask("ref", String(node.number), "global-variable");
      case "ConstantRead":
        return this.ask("const", node.name, "constant");
      case "ConstantPath":
        this.checkConstantPath(node, false);
        return "constant";
      case "Yield":
        return this.ask("yield", "", "yield");
      case "Super":
      case "ForwardingSuper":
        return this.ask("zsuper", "", "super");
      case "Call":
        if (node.block?.type === "Block") return "expression";
        this.checkCall(node, false);
        return "method";
      case "MatchWrite":
        return this.check(node.call);
      case "Implicit":
        return this.check(node.value);
      case "Parentheses":
        return node.flags & ParenthesesFlag.MULTIPLE_STATEMENTS ? "expression" : this.check(node.body);
      case "Begin":
        return node.rescueClause || node.elseClause || node.ensureClause ? "expression" : this.check(node.statements);
      case "Statements":
        return node.body.length === 1 ? this.check(node.body[0]) : "expression";
      case "Array":
      case "Hash":
      case "KeywordHash":
        return this.checkAll(node.elements);
      case "Assoc":
        return this.checkAll([node.key, node.value]);
      case "AssocSplat":
        return this.checkAll([node.value]);
      case "Splat":
        return this.checkAll([node.expression]);
      default:
        return node!.type.endsWith("Write") || node!.type === "ShareableConstant" ? "assignment" : "expression";
    }
  }

  private checkAll(nodes: readonly (Node | null)[]): string {
    for (const node of nodes) this.check(node);
    return "expression";
  }

  private ask(kind: DefinedKind, name: string, description: string): string {
    this.scope.emit("putnil");
    this.askAboutTop(kind, name, false);
    return description;
  }

  private askAboutTop(kind: DefinedKind, name: string, keep: boolean): void {
    if (keep) this.scope.emit("dup");
    this.scope.emit("defined", { kind, name });
    this.require();
  }

  /** Pops an answer, and gives up unless it is true. */
  private require(): void {
    const { scope } = this;
    if (scope.depth === this.depth + 1) return scope.branch("branchunless", this.missing);
    const passed = new Label();
    scope.branch("branchif", passed);
    scope.drop(scope.depth - this.depth);
    scope.jump(this.missing);
    scope.place(passed);
  }

  private checkConstantPath(node: ConstantPathNode, keepOwner: boolean): void {
    if (node.parent) this.checkAndEvaluate(node.parent);
    else pushConstantOwner(this.scope, null);
    this.askAboutTop("const_from", node.name!, keepOwner);
  }

  private checkCall(node: CallNode, keepReceiver: boolean): void {
    this.checkAll(node.args?.args ?? []);
    if (node.receiver) this.checkAndEvaluate(node.receiver);
    else this.scope.emit("putself");
    this.askAboutTop(node.receiver ? "method" : "func", node.name, keepReceiver);
  }

  /** Evaluates each link of a chain only once. */
  private checkAndEvaluate(node: Node): void {
    if (node.type === "Call" && node.block?.type !== "Block" && !(node.flags & CallNodeFlag.ATTRIBUTE_WRITE)) {
      this.checkCall(node, true);
      callOnTop(this.scope, node);
    } else if (node.type === "ConstantPath") {
      this.checkConstantPath(node, true);
      readConstantOfTop(this.scope, node.name!);
    } else {
      this.check(node);
      compileValue(this.scope, node);
    }
  }
}

/** Whether the tests run Ruby code, whose exceptions mean "not defined". */
function mayRaise(node: Node): boolean {
  return !node.type.endsWith("Read") && node.type !== "Yield";
}

export function compileDefined(scope: Scope, node: Node): void {
  const test = new DefinedTest(scope);
  const [handler, done] = [new Label(), new Label()];
  const body = (): void => putLiteral(scope, string(test.check(node), "US-ASCII"));
  if (mayRaise(node)) scope.protect({ kind: "rescue", handler, depth: scope.depth }, body);
  else body();
  scope.jump(done);
  scope.place(handler);
  scope.emit("pop");
  scope.place(test.missing);
  scope.emit("putnil");
  scope.place(done);
}
