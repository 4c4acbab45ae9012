import { MatchType } from "../bytecode/bytecode.ts";
import { CallFlag } from "../bytecode/instruction.ts";
import type { Literal } from "../bytecode/literal.ts";
import { NodeFlag, RangeFlag } from "../syntax/flags.ts";
import type {
  AndNode,
  CaseNode,
  FlipFlopNode,
  IfNode,
  Node,
  OrNode,
  SplatNode,
  UnlessNode,
  WhenNode,
} from "../syntax/generated/nodes.ts";
import type { Chunk } from "./assembler.ts";
import { pushSplatOperand } from "./collection.ts";
import { compileDefined } from "./defined.ts";
import { compileNode, compileValue } from "./expression.ts";
import { Label, as } from "./list.ts";
import { putLiteral, staticLiteral, stringLiteral } from "./literal.ts";
import type { Scope } from "./scope.ts";
import { send } from "./send.ts";
import { compileReadOnlyValue } from "./string.ts";

/** The operands of `a && b && c`, found without recursion however many there are. */
function operandsOf(node: AndNode | OrNode): Node[] {
  const operands: Node[] = [];
  const pending: Node[] = [node];
  for (let next; (next = pending.pop());) {
    if (next.type === node.type) pending.push(next.right, next.left);
    else operands.push(next);
  }
  return operands;
}

function branchOnLogical(scope: Scope, node: AndNode | OrNode, yes: Label, no: Label): void {
  const operands = operandsOf(node);
  const last = operands.pop()!;
  for (const operand of operands) {
    const onward = new Label();
    const test = scope.aside(() =>
      branchOn(scope, operand, node.type === "And" ? onward : yes, node.type === "And" ? no : onward),
    );
    if (test.head.next === test.tail && test.tail.target === onward) continue;
    scope.append(test);
    if (onward.references > 0) scope.place(onward);
  }
  branchOn(scope, last, yes, no);
}

function branchOnValue(scope: Scope, node: Node, yes: Label, no: Label): void {
  const test = scope.aside(() => compileValue(scope, node));
  const isAlone =
    test.head.next === test.tail || (test.head.next?.kind === "trace" && test.head.next.next === test.tail);
  const constant = isAlone ? as(test.tail, "putobject") : null;
  if (constant !== null) return scope.jump(constant.value === false ? no : yes);
  scope.append(test);
  branchOnTop(scope, yes, no);
}

function branchOnTop(scope: Scope, yes: Label, no: Label): void {
  scope.branch("branchunless", no);
  scope.jump(yes);
}

/** Jumps to one label or the other. A label that nothing refers to afterwards is never taken. */
export function branchOn(scope: Scope, node: Node, yes: Label, no: Label): void {
  switch (node.type) {
    case "And":
    case "Or":
      return branchOnLogical(scope, node, yes, no);
    case "False":
    case "Nil":
      return scope.jump(no);
    case "True":
    case "Integer":
    case "Float":
    case "Rational":
    case "Imaginary":
    case "String":
    case "Symbol":
    case "Lambda":
      return scope.jump(yes);
    case "FlipFlop":
      return branchOnFlipFlop(scope, node, yes, no);
    case "Defined":
      compileDefined(scope, node.value, true);
      return branchOnTop(scope, yes, no);
    default:
      return branchOnValue(scope, node, yes, no);
  }
}

function branchOnFlipFlop(scope: Scope, node: FlipFlopNode, yes: Label, no: Label): void {
  const key = scope.flipFlopKey(node);
  const active = new Label();
  const turn = (bound: Node | null, state: boolean, otherwise: Label): void => {
    compileValue(scope, bound);
    if (bound?.type === "Integer") {
      scope.emit("getglobal", { name: "$." });
      send(scope, "==", 1);
    }
    scope.branch("branchunless", otherwise);
    putLiteral(scope, state);
    scope.emit("setspecial", { key });
  };
  scope.emit("getspecial", { key, type: 0 });
  scope.branch("branchif", active);
  turn(node.left, true, no);
  if (node.flags & RangeFlag.EXCLUDE_END) scope.jump(yes);
  scope.place(active);
  turn(node.right, false, yes);
  scope.jump(yes);
}

export function compileFlipFlop(scope: Scope, node: FlipFlopNode): void {
  const [yes, no, done] = [new Label(), new Label(), new Label()];
  branchOnFlipFlop(scope, node, yes, no);
  scope.place(yes);
  putLiteral(scope, true);
  scope.jump(done);
  scope.place(no);
  putLiteral(scope, false);
  scope.place(done);
}

/** A branch that may be missing, whose nil belongs to the latest statement's line. */
export function compileBranch(scope: Scope, node: Node | null, used: boolean): void {
  if (node !== null || !used) return compileNode(scope, node, used);
  const { line } = scope;
  scope.line = scope.lastLine || line;
  scope.emit("putnil");
  scope.line = line;
}

/** A loop, because a chain of `elsif` can be longer than the stack has room for. */
export function compileIf(scope: Scope, first: IfNode | UnlessNode, used: boolean): void {
  const ends: Label[] = [];
  for (let node = first; ;) {
    const [yes, no] = [new Label(), new Label()];
    const then = node.type === "If" ? node.statements : node.elseClause;
    const otherwise: Node | null = node.type === "If" ? node.subsequent : node.statements;
    scope.locate(node.predicate.start);
    branchOn(scope, node.predicate, yes, no);
    if (yes.references > 0) {
      scope.place(yes);
      compileBranch(scope, then, used);
      if (no.references === 0) break;
      scope.locate(node.start);
      scope.jump(ends[ends.push(new Label()) - 1]);
      if (used) scope.emit("pop");
    }
    scope.place(no);
    if (otherwise?.type !== "If") {
      compileBranch(scope, otherwise, used);
      break;
    }
    node = otherwise;
    scope.locate(node.start);
    if (node.flags & NodeFlag.NEWLINE) scope.startLine();
  }
  for (const end of ends.reverse()) scope.place(end);
}

export function compileLogical(scope: Scope, node: AndNode | OrNode, used: boolean): void {
  const done = new Label();
  const operands = used ? operandsOf(node) : [node.left, node.right];
  const last = operands.pop()!;
  for (const operand of operands) {
    compileValue(scope, operand);
    if (used) scope.emit("dup");
    scope.branch(node.type === "Or" ? "branchif" : "branchunless", done);
    if (used) scope.emit("pop");
  }
  compileNode(scope, last, used);
  scope.place(done);
}

/** The subject is on top of the stack, and is popped. */
function branchOnSplat(scope: Scope, splat: SplatNode, type: number, matched: Label): void {
  pushSplatOperand(scope, splat);
  scope.emit("splatarray", { copy: true });
  scope.emit("checkmatch", { flags: type | MatchType.ARRAY });
  scope.branch("branchif", matched);
}

function compileSubjectlessCase(scope: Scope, node: CaseNode, used: boolean): void {
  const done = new Label();
  const bodies = (node.conditions as WhenNode[]).map(({ conditions, statements }) => {
    const matched = new Label();
    const body = scope.aside(() => {
      scope.place(matched);
      compileBranch(scope, statements, used);
      scope.jump(done);
    });
    for (const condition of conditions) {
      scope.locate(condition.start);
      if (condition.type === "Splat") {
        scope.emit("putnil");
        branchOnSplat(scope, condition, MatchType.WHEN, matched);
      } else {
        const next = new Label();
        branchOn(scope, condition, matched, next);
        scope.place(next);
      }
    }
    scope.locate(node.start);
    return body;
  });
  compileBranch(scope, node.elseClause?.statements ?? null, used);
  scope.jump(done);
  for (const body of bodies) scope.append(body);
  scope.place(done);
}

/** The key by which `opt_case_dispatch` could find a condition. */
function dispatchKey(scope: Scope, condition: Node): Literal | undefined {
  if (condition.type === "String" || condition.type === "SourceFile") return stringLiteral(scope, condition);
  return /^(Integer|Float|Symbol|Nil|True|False|SourceLine)$/.test(condition.type)
    ? staticLiteral(scope, condition)
    : undefined;
}

function branchOnWhen(scope: Scope, condition: Node, matched: Label): void {
  scope.locate(condition.start);
  if (condition.type === "Splat") {
    scope.emit("dup");
    return branchOnSplat(scope, condition, MatchType.CASE, matched);
  }
  compileReadOnlyValue(scope, condition);
  scope.emit("topn", { offset: 1 });
  send(scope, "===", 1, CallFlag.FCALL);
  scope.branch("branchif", matched);
}

export function compileCase(scope: Scope, node: CaseNode, used: boolean): void {
  if (node.predicate === null) return compileSubjectlessCase(scope, node, used);
  const clauses = node.conditions as WhenNode[];
  const [otherwise, done] = [new Label(), new Label()];
  const cases: [Literal, Label][] = [];
  const dispatches =
    scope.file.passes.specialized_instruction &&
    clauses.every(({ conditions }) => conditions.every((condition) => dispatchKey(scope, condition) !== undefined));
  compileValue(scope, node.predicate);
  if (dispatches) {
    scope.emit("dup");
    scope.dispatch(cases, otherwise);
  }
  const bodies: Chunk[] = [];
  for (const { conditions, statements, start } of clauses) {
    const matched = new Label();
    for (const condition of conditions) {
      branchOnWhen(scope, condition, matched);
      if (dispatches) cases.push([dispatchKey(scope, condition)!, matched]);
    }
    // The table refers to it too.
    if (dispatches) matched.references++;
    const body = (): void => {
      scope.place(matched);
      scope.locate(start);
      scope.emit("pop");
      compileBranch(scope, statements, used);
      scope.jump(done);
    };
    bodies.push(scope.aside(body));
  }
  scope.place(otherwise);
  scope.locate((node.elseClause?.statements ?? node.elseClause ?? node).start);
  scope.emit("pop");
  compileNode(scope, node.elseClause, used);
  scope.jump(done);
  for (const body of bodies) scope.append(body);
  scope.place(done);
}
