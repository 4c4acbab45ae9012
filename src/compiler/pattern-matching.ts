import type { CaseMatchNode, InNode, MatchPredicateNode, MatchRequiredNode } from "../syntax/generated/nodes.ts";
import { compileBranch } from "./conditional.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { builtinClass, putLiteral, text } from "./literal.ts";
import { PatternCompiler, Slot } from "./pattern.ts";
import type { Scope } from "./scope.ts";
import { callData, pushCore, send, sendToCore } from "./send.ts";

// CRuby counts the stack's depth straight through the code, so it pads after jumps with instructions that never run.

/** Pushes the slots that lie beneath the subject. A lone pattern's error says why it failed, which takes four more. */
function startMatch(scope: Scope, isLone: boolean): PatternCompiler {
  if (isLone) for (const value of [null, null, false, null]) putLiteral(scope, value);
  scope.emit("putnil");
  return new PatternCompiler(scope, scope.depth, isLone);
}

/** With the subject on top, raises the error of a lone pattern. It leaves two more values on the stack. */
function raiseWithReason(scope: Scope): void {
  const subject = scope.depth - 1;
  const [missingKey, done] = [new Label(), new Label()];
  const pushClassAndMessage = (name: string): void => {
    putLiteral(scope, builtinClass(name));
    sendToCore(scope, "core#sprintf", () => {
      putLiteral(scope, text("%p: %s"));
      scope.copySlot(subject);
      scope.copySlot(subject - Slot.REASON);
    });
  };
  pushCore(scope);
  scope.copySlot(subject - Slot.IS_KEY_ERROR);
  scope.branch("branchif", missingKey);
  pushClassAndMessage("NoMatchingPatternError");
  send(scope, "core#raise", 2);
  scope.jump(done);
  scope.place(missingKey);
  pushClassAndMessage("NoMatchingPatternKeyError");
  scope.copySlot(subject - Slot.MATCHEE);
  scope.copySlot(subject - Slot.KEY);
  scope.emit("send", { call: callData("new", 3, 0, ["matchee", "key"]), block: null });
  send(scope, "core#raise", 1);
  scope.place(done);
}

/** Raises for the subject on top, and then makes the stack look as if the `slots` beneath it had been dropped. */
function raiseUnmatched(scope: Scope, slots: number, used: boolean, done: Label): void {
  if (slots > 1) raiseWithReason(scope);
  else {
    sendToCore(scope, "core#raise", () => {
      putLiteral(scope, builtinClass("NoMatchingPatternError"));
      scope.emit("topn", { offset: 2 });
    });
  }
  scope.emit("adjuststack", { count: slots + 2 });
  if (used) scope.emit("putnil");
  scope.jump(done);
  scope.emit("dupn", { count: slots });
  if (!used) scope.emit("putnil");
}

export function compileCaseMatch(scope: Scope, node: CaseMatchNode, used: boolean): void {
  const { line, depth } = scope;
  const done = new Label();
  const patterns = startMatch(scope, node.conditions.length === 1 && !node.elseClause);
  const slots = scope.depth - depth;
  compileValue(scope, node.predicate);
  const bodies = (node.conditions as InNode[]).map(({ pattern, statements, start }) => {
    const [matched, next] = [new Label(), new Label()];
    const body = scope.aside(() => {
      scope.locate(start);
      scope.place(matched);
      scope.emit("adjuststack", { count: slots + 1 });
      compileBranch(scope, statements, used);
      scope.jump(done);
    });
    scope.locate(pattern.start);
    scope.emit("dup");
    patterns.match(pattern, matched, next, true);
    scope.place(next.pin());
    return body;
  });
  scope.line = line;
  if (node.elseClause) {
    scope.pop(2);
    compileBranch(scope, node.elseClause, used);
    scope.jump(done);
    scope.emit("putnil");
    if (!used) scope.emit("putnil");
  } else {
    raiseUnmatched(scope, slots, used, done);
  }
  for (const body of bodies) scope.append(body);
  scope.place(done);
}

/** `value => pattern` */
export function compileMatchRequired(scope: Scope, node: MatchRequiredNode, used: boolean): void {
  const { depth } = scope;
  const [matched, unmatched, done] = [new Label(), new Label(), new Label()];
  const patterns = startMatch(scope, true);
  const slots = scope.depth - depth;
  compileValue(scope, node.value);
  scope.emit("dup");
  patterns.match(node.pattern, matched, unmatched, true);
  scope.place(unmatched);
  raiseUnmatched(scope, slots, used, done);
  scope.place(matched);
  scope.emit("adjuststack", { count: slots + 1 });
  if (used) scope.emit("putnil");
  scope.jump(done);
  scope.place(done);
}

/** `value in pattern` */
export function compileMatchPredicate(scope: Scope, node: MatchPredicateNode, used: boolean): void {
  const [matched, unmatched, done] = [new Label(), new Label(), new Label()];
  const patterns = startMatch(scope, false);
  compileValue(scope, node.value);
  scope.emit("dup");
  patterns.match(node.pattern, matched, unmatched, true);
  scope.place(unmatched);
  scope.pop(2);
  if (used) putLiteral(scope, false);
  scope.jump(done);
  scope.emit("putnil");
  scope.place(matched);
  scope.emit("adjuststack", { count: 2 });
  if (used) putLiteral(scope, true);
  scope.jump(done);
  scope.place(done);
}
