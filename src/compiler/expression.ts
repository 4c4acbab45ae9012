import { NodeFlag } from "../syntax/flags.ts";
import type { Node } from "../syntax/generated/nodes.ts";
import { compileAssignment } from "./assignment.ts";
import { compileCall, compileMatchWrite, compileSuper, compileYield } from "./call.ts";
import { compileArray, compileHash, compileRange, evaluateHashParts, isConstantArray } from "./collection.ts";
import { compileBranch, compileCase, compileFlipFlop, compileIf, compileLogical } from "./conditional.ts";
import { compileDefined } from "./defined.ts";
import {
  compileAlias,
  compileClass,
  compileDef,
  compileLambda,
  compilePostExecution,
  compileUndef,
} from "./definition.ts";
import { compileBegin, compileRescueModifier } from "./exception.ts";
import { compileJump, compileRetry, compileReturn } from "./jump.ts";
import { putLiteral, staticLiteral } from "./literal.ts";
import { compileFor, compileWhile } from "./loop.ts";
import { destructure } from "./multiple-assignment.ts";
import { compileCaseMatch, compileMatchPredicate, compileMatchRequired } from "./pattern-matching.ts";
import { CompileError, type Scope } from "./scope.ts";
import { compileShareableConstant } from "./shareable.ts";
import { compileCommand, compileInterpolation, compileRegexp, compileString } from "./string.ts";
import { compileConstantRead, compileVariableRead } from "./variable.ts";

/** Emits code that leaves a node's value on the stack if it is `used`, and nothing otherwise. A missing node is nil. */
export function compileNode(scope: Scope, node: Node | null, used: boolean): void {
  if (node === null) {
    if (used) scope.emit("putnil");
    return;
  }
  const { line, depth } = scope;
  scope.locate(node.start);
  if (node.flags & NodeFlag.NEWLINE) scope.startLine();
  dispatch(scope, node, used);
  scope.depth = used ? depth + 1 : depth;
  scope.line = line;
}

export function compileValue(scope: Scope, node: Node | null): void {
  compileNode(scope, node, true);
}

export function compileStatements(scope: Scope, nodes: readonly Node[], used: boolean): void {
  for (let index = 0; index < nodes.length - 1; index++) compileNode(scope, nodes[index], false);
  compileNode(scope, nodes.at(-1) ?? null, used);
}

function dispatch(scope: Scope, node: Node, used: boolean): void {
  switch (node.type) {
    case "Call":
      return compileCall(scope, node, used);
    case "Statements":
      return compileStatements(scope, node.body, used);
    case "Parentheses":
      return compileNode(scope, node.body, used);
    case "Else":
      return compileBranch(scope, node.statements, used);
    case "EmbeddedStatements":
      return compileNode(scope, node.statements, used);
    case "EmbeddedVariable":
      return compileNode(scope, node.variable, used);
    case "Implicit":
      return compileNode(scope, node.value, used);
    case "PreExecution":
      return compileNode(scope, null, used);
    case "If":
    case "Unless":
      return compileIf(scope, node, used);
    case "And":
    case "Or":
      return compileLogical(scope, node, used);
    case "Case":
      return compileCase(scope, node, used);
    case "CaseMatch":
      return compileCaseMatch(scope, node, used);
    case "MatchRequired":
      return compileMatchRequired(scope, node, used);
    case "While":
    case "Until":
      return compileWhile(scope, node, used);
    case "Begin":
      return compileBegin(scope, node, used);
    case "RescueModifier":
      return compileRescueModifier(scope, node, used);
    case "Return":
      return compileReturn(scope, node, used);
    case "Break":
    case "Next":
    case "Redo":
      return compileJump(scope, node, used);
    case "Retry":
      return compileRetry(scope, used);
    case "MatchPredicate":
      return compileMatchPredicate(scope, node, used);
    case "Range":
      return compileRange(scope, node, used);
    case "Hash":
    case "KeywordHash":
      return used ? compileHash(scope, node.elements) : evaluateHashParts(scope, node.elements);
    case "Def":
      return compileDef(scope, node, used);
    case "MultiWrite":
      return destructure(scope, node, used, () => compileValue(scope, node.value));
    case "ShareableConstant":
      return compileShareableConstant(scope, node, used);
    case "LocalVariableWrite":
    case "LocalVariableOperatorWrite":
    case "LocalVariableOrWrite":
    case "LocalVariableAndWrite":
    case "InstanceVariableWrite":
    case "InstanceVariableOperatorWrite":
    case "InstanceVariableOrWrite":
    case "InstanceVariableAndWrite":
    case "ClassVariableWrite":
    case "ClassVariableOperatorWrite":
    case "ClassVariableOrWrite":
    case "ClassVariableAndWrite":
    case "GlobalVariableWrite":
    case "GlobalVariableOperatorWrite":
    case "GlobalVariableOrWrite":
    case "GlobalVariableAndWrite":
    case "ConstantWrite":
    case "ConstantOperatorWrite":
    case "ConstantOrWrite":
    case "ConstantAndWrite":
    case "ConstantPathWrite":
    case "ConstantPathOperatorWrite":
    case "ConstantPathOrWrite":
    case "ConstantPathAndWrite":
    case "CallOperatorWrite":
    case "CallOrWrite":
    case "CallAndWrite":
    case "IndexOperatorWrite":
    case "IndexOrWrite":
    case "IndexAndWrite":
      return compileAssignment(scope, node, used);
    default:
      if (!used && isInert(scope, node)) return;
      pushValue(scope, node);
      if (!used) scope.emit("pop");
  }
}

/** Whether a node whose value is not used needs no code. */
function isInert(scope: Scope, node: Node): boolean {
  switch (node.type) {
    case "LocalVariableRead":
    case "ItLocalVariableRead":
    case "InstanceVariableRead":
    case "Self":
    case "Nil":
    case "True":
    case "False":
    case "Integer":
    case "Float":
    case "Symbol":
    case "String":
    case "Rational":
    case "Imaginary":
    case "SourceFile":
    case "SourceLine":
    case "SourceEncoding":
    case "ClassVariableRead":
    case "BackReferenceRead":
    case "NumberedReferenceRead":
    case "Defined":
      return true;
    case "RegularExpression":
      return staticLiteral(scope, node) !== undefined;
    case "Array":
      return isConstantArray(scope, node.elements);
    default:
      return false;
  }
}

/** The nodes whose code is the same whether or not their value is used. */
function pushValue(scope: Scope, node: Node): void {
  switch (node.type) {
    case "LocalVariableRead":
    case "ItLocalVariableRead":
    case "InstanceVariableRead":
    case "ClassVariableRead":
    case "GlobalVariableRead":
    case "BackReferenceRead":
    case "NumberedReferenceRead":
      return compileVariableRead(scope, node);
    case "ConstantRead":
    case "ConstantPath":
      return compileConstantRead(scope, node);
    case "Self":
      return void scope.emit("putself");
    case "String":
    case "SourceFile":
      return compileString(scope, node);
    case "InterpolatedString":
    case "InterpolatedSymbol":
      return compileInterpolation(scope, node);
    case "XString":
    case "InterpolatedXString":
      return compileCommand(scope, node);
    case "InterpolatedRegularExpression":
    case "MatchLastLine":
    case "InterpolatedMatchLastLine":
      return compileRegexp(scope, node);
    case "Array":
      return compileArray(scope, node.elements);
    case "Splat":
      return compileArray(scope, [node]);
    case "Yield":
      return compileYield(scope, node);
    case "Super":
    case "ForwardingSuper":
      return compileSuper(scope, node);
    case "MatchWrite":
      return compileMatchWrite(scope, node);
    case "FlipFlop":
      return compileFlipFlop(scope, node);
    case "Defined":
      return compileDefined(scope, node.value, false);
    case "For":
      return compileFor(scope, node);
    case "Lambda":
      return compileLambda(scope, node);
    case "Class":
    case "Module":
    case "SingletonClass":
      return compileClass(scope, node);
    case "AliasMethod":
    case "AliasGlobalVariable":
      return compileAlias(scope, node);
    case "Undef":
      return compileUndef(scope, node);
    case "PostExecution":
      return compilePostExecution(scope, node);
    default: {
      const literal = staticLiteral(scope, node);
      if (literal === undefined) throw new CompileError(scope.line, `unexpected ${node.type}`);
      putLiteral(scope, literal);
    }
  }
}
