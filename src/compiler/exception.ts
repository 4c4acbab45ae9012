import { MatchType, ThrowState } from "../bytecode/bytecode.ts";
import { Event } from "../bytecode/instruction.ts";
import type { BeginNode, EnsureNode, Node, RescueModifierNode, RescueNode } from "../syntax/generated/nodes.ts";
import { compileBranch } from "./conditional.ts";
import { compileNode, compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { builtinClass, putLiteral } from "./literal.ts";
import { assignTarget } from "./place.ts";
import { CompileError, type Ensure, type Extent, type Scope } from "./scope.ts";

interface RescueClause extends Pick<RescueNode, "start" | "end" | "exceptions" | "reference" | "subsequent"> {
  readonly statements: Node | null;
}

/** Each way out of an ensure clause's body gets a copy of the clause, so nested clauses multiply. */
const MAX_ENSURE_COPIES = 100_000;

function pushCaught(handler: Scope): void {
  handler.emit("getlocal", { index: 0, level: 0 });
}

/** Adds a handler, which throws what it caught again if `body` falls through. */
function addHandler(scope: Scope, kind: "rescue" | "ensure", extent: Extent, body: (handler: Scope) => void): number {
  const handler = scope.child(kind, extent.start);
  body(handler);
  pushCaught(handler);
  if (kind === "rescue") handler.locate(extent.start);
  handler.throw(ThrowState.RETHROW);
  return scope.addHandler(handler.finish("", extent));
}

function compileClause(handler: Scope, { start, exceptions, reference, statements }: RescueClause): void {
  const [matched, next] = [new Label(), new Label()];
  handler.locate(start);
  for (const pattern of exceptions.length > 0 ? exceptions : [null]) {
    pushCaught(handler);
    if (pattern === null) putLiteral(handler, builtinClass("StandardError"));
    else compileValue(handler, pattern);
    handler.emit("checkmatch", { flags: MatchType.RESCUE | (pattern?.type === "Splat" ? MatchType.ARRAY : 0) });
    handler.branch("branchif", matched);
  }
  handler.jump(next);
  handler.place(matched);
  handler.trace(Event.RESCUE);
  if (reference) assignTarget(handler, reference, () => pushCaught(handler));
  compileValue(handler, statements);
  handler.emit("leave");
  handler.place(next);
}

function compileRescue(
  scope: Scope,
  body: Node | null,
  first: RescueClause,
  otherwise: Node | null,
  used: boolean,
): void {
  const { depth } = scope;
  const clauses: RescueClause[] = [];
  for (let clause: RescueClause | null = first; clause; clause = clause.subsequent) clauses.push(clause);
  const extent = { start: first.start, end: clauses.at(-1)!.end };
  const handler = addHandler(scope, "rescue", extent, (inner) =>
    clauses.forEach((clause) => compileClause(inner, clause)),
  );
  const start = scope.place(new Label());
  scope.within({ rescued: true, floor: depth }, () => compileBranch(scope, body, true));
  const end = scope.place(new Label());
  if (otherwise) {
    if (used) scope.emit("pop");
    compileNode(scope, otherwise, used);
  }
  scope.emit("nop");
  const done = scope.place(new Label());
  if (!used) scope.emit("pop");
  scope.addRow("rescue", [start, end], done, depth, handler);
  scope.addRow("retry", [end, done], start, depth);
}

function compileEnsure(scope: Scope, clause: EnsureNode, used: boolean, body: () => void): void {
  const { around, depth } = scope;
  const emitIn = (target: Scope): void => {
    if (++scope.file.ensureCopies > MAX_ENSURE_COPIES) throw new CompileError(scope.line, "ensure nested too deeply");
    // Each copy starts its lines afresh.
    if (target.lastLine > scope.file.source.lineAt(clause.start)) target.lastLine = 0;
    compileNode(target, clause.statements, false);
  };
  const ensure: Ensure = {
    outer: around.ensure,
    loop: around.loop,
    emitCopy: () => scope.within(around, () => emitIn(scope)),
    bounds: [scope.place(new Label())],
  };
  const onSuccess = scope.aside(() => {
    scope.depth += Number(used);
    emitIn(scope);
  });
  scope.within({ ensure, floor: depth }, body);
  ensure.bounds.push(scope.place(new Label()));
  const handler = addHandler(scope, "ensure", clause.statements ?? clause, (inner) => {
    emitIn(inner);
    inner.locate(clause.start);
  });
  scope.append(onSuccess);
  const done = scope.place(new Label());
  scope.addRow("ensure", ensure.bounds, done, scope.depth, handler);
}

export function compileBegin(scope: Scope, node: BeginNode, used: boolean): void {
  const body = (): void => {
    if (node.rescueClause) compileRescue(scope, node.statements, node.rescueClause, node.elseClause, used);
    else compileBranch(scope, node.statements, used);
  };
  if (node.ensureClause) compileEnsure(scope, node.ensureClause, used, body);
  else body();
}

export function compileRescueModifier(scope: Scope, node: RescueModifierNode, used: boolean): void {
  const { start, end, rescueExpression: statements } = node;
  const clause = { start, end, exceptions: [], reference: null, subsequent: null, statements };
  compileRescue(scope, node.expression, clause, null, used);
}
