import type { CaseMatchNode, InNode, MatchPredicateNode, MatchRequiredNode, Node } from "../syntax/generated/nodes.ts";
import { Label } from "./assembler.ts";
import { pushOutcome } from "./conditional.ts";
import { compileNode, compileValue } from "./expression.ts";
import { PatternCompiler } from "./pattern.ts";
import type { Local, Scope } from "./scope.ts";
import { sendToCore } from "./send.ts";

type Clause = Pick<InNode, "pattern" | "statements">;

function withValue(scope: Scope, node: Node | null, body: (value: Local) => void): void {
  compileValue(scope, node);
  scope.withTemporary((value) => {
    scope.emit("setlocal", value);
    body(value);
  });
}

function compileClauses(
  scope: Scope,
  subject: Node | null,
  clauses: readonly Clause[],
  otherwise: Node | null,
  used: boolean,
): void {
  const { line } = scope;
  const done = new Label();
  // A lone pattern's error says why it failed. Several patterns share one `deconstruct` instead.
  const isLone = clauses.length === 1 && !otherwise;
  withValue(scope, subject, (value) =>
    withValue(scope, null, (extra) => {
      const patterns = new PatternCompiler(scope, isLone ? extra : null);
      for (const { pattern, statements } of clauses) {
        const next = new Label();
        scope.locate(pattern.start);
        patterns.match(pattern, { value, deconstructed: isLone ? undefined : extra }, next);
        compileNode(scope, statements, used);
        scope.jump(done);
        scope.place(next);
      }
      if (otherwise) return compileNode(scope, otherwise, used);
      scope.line = line;
      sendToCore(scope, "core#raise_no_matching_pattern", () => {
        scope.emit("getlocal", value);
        if (isLone) scope.emit("getlocal", extra);
        else scope.emit("putnil");
      });
      if (!used) scope.emit("pop");
    }),
  );
  scope.place(done);
}

export function compileCaseMatch(scope: Scope, node: CaseMatchNode, used: boolean): void {
  compileClauses(scope, node.predicate, node.conditions as InNode[], node.elseClause, used);
}

/** `value => pattern` */
export function compileMatchRequired(scope: Scope, node: MatchRequiredNode, used: boolean): void {
  compileClauses(scope, node.value, [{ pattern: node.pattern, statements: null }], null, used);
}

/** `value in pattern` */
export function compileMatchPredicate(scope: Scope, node: MatchPredicateNode): void {
  withValue(scope, node.value, (value) =>
    pushOutcome(scope, (failed) => new PatternCompiler(scope, null).match(node.pattern, { value }, failed)),
  );
}
