import type { BeginNode, Node, RescueModifierNode, RescueNode } from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { pushSplatOperand } from "./collection.ts";
import { compileNode, compileValue } from "./expression.ts";
import { withRestart } from "./jump.ts";
import { builtinClass, putLiteral } from "./literal.ts";
import { assignTop } from "./multiple-assignment.ts";
import { CompileError, type Local, type Scope } from "./scope.ts";

interface RescueClause extends Pick<RescueNode, "start" | "exceptions" | "reference" | "subsequent"> {
  readonly statements: Node | null;
}

/** Each way out of an ensure clause's body gets a copy of the clause, so nested clauses multiply. */
const MAX_ENSURE_COPIES = 100_000;

/** Emits a handler, which rethrows what it caught if `body` falls through. */
function emitHandler(scope: Scope, handler: Label, body: (caught: Local) => void): void {
  scope.place(handler);
  scope.withTemporary((caught) => {
    scope.emit("setlocal", caught);
    scope.protect({ kind: "handler", index: caught.index }, () => body(caught));
    scope.emit("getlocal", caught);
    scope.emit("throw", { kind: "rethrow" });
  });
}

function branchUnlessRescued(scope: Scope, exceptions: readonly Node[], caught: Local, unmatched: Label): void {
  const matched = new Label();
  const patterns = exceptions.length > 0 ? exceptions : [null];
  patterns.forEach((pattern, index) => {
    scope.emit("getlocal", caught);
    if (pattern === null) {
      putLiteral(scope, builtinClass("StandardError"));
    } else if (pattern.type === "Splat") {
      pushSplatOperand(scope, pattern);
      scope.emit("splatarray", { copy: false });
    } else {
      compileValue(scope, pattern);
    }
    scope.emit("checkmatch", { kind: "rescue", array: pattern?.type === "Splat" });
    if (index < patterns.length - 1) scope.branch("branchif", matched);
    else scope.branch("branchunless", unmatched);
  });
  scope.place(matched);
}

function compileRescue(
  scope: Scope,
  body: Node | null,
  first: RescueClause,
  otherwise: Node | null,
  used: boolean,
): void {
  const [handler, done] = [new Label(), new Label()];
  const { jumps, depth } = scope;
  withRestart(scope, "retry", () => {
    // A `retry` outside the clauses belongs to an enclosing rescue.
    scope.withJumps(jumps, () => {
      scope.protect({ kind: "rescue", handler, depth }, () => compileNode(scope, body, used && !otherwise));
      if (otherwise) compileNode(scope, otherwise, used);
    });
    scope.jump(done);
    scope.locate(first.start);
    emitHandler(scope, handler, (caught) => {
      for (let clause: RescueClause | null = first; clause; clause = clause.subsequent) {
        const next = new Label();
        scope.locate(clause.start);
        branchUnlessRescued(scope, clause.exceptions, caught, next);
        if (clause.reference) {
          scope.emit("getlocal", caught);
          assignTop(scope, clause.reference);
        }
        compileNode(scope, clause.statements, used);
        scope.jump(done);
        scope.place(next);
      }
    });
  });
  scope.place(done);
}

function compileEnsure(scope: Scope, cleanup: Node, body: () => void): void {
  const [handler, done] = [new Label(), new Label()];
  const { jumps, depth } = scope;
  const emitBody = (): void => {
    if (++scope.file.ensureCopies > MAX_ENSURE_COPIES) throw new CompileError(scope.line, "ensure nested too deeply");
    scope.withJumps(jumps, () => compileNode(scope, cleanup, false));
  };
  scope.protect({ kind: "ensure", handler, depth, emitBody }, body);
  if (scope.reachable) emitBody();
  scope.jump(done);
  emitHandler(scope, handler, emitBody);
  scope.place(done);
}

export function compileBegin(scope: Scope, node: BeginNode, used: boolean): void {
  const body = (): void => {
    if (node.rescueClause) compileRescue(scope, node.statements, node.rescueClause, node.elseClause, used);
    else compileNode(scope, node.statements, used);
  };
  const cleanup = node.ensureClause?.statements;
  if (cleanup) compileEnsure(scope, cleanup, body);
  else body();
}

export function compileRescueModifier(scope: Scope, node: RescueModifierNode, used: boolean): void {
  const { keywordStart: start, rescueExpression: statements } = node;
  compileRescue(
    scope,
    node.expression,
    { start, exceptions: [], reference: null, subsequent: null, statements },
    null,
    used,
  );
}
