import type { ArgumentsNode, BreakNode, NextNode, RedoNode, RetryNode, ReturnNode } from "../syntax/generated/nodes.ts";
import { Label, type Region } from "./assembler.ts";
import { compileArray } from "./collection.ts";
import { compileNode } from "./expression.ts";
import { CompileError, type JumpTarget, type Scope } from "./scope.ts";

const KEYWORDS = { Break: "break", Next: "next", Redo: "redo", Retry: "retry" } as const;

/**
 * Emits `body` so that `redo` or `retry` starts it again. They jump forward to one backward jump at its end,
 * which keeps loops properly nested for the JIT.
 */
export function withRestart(scope: Scope, keyword: "redo" | "retry", body: () => void): void {
  const start = scope.place(new Label());
  const [restart, done] = [new Label(), new Label()];
  scope.withJumps({ ...scope.jumps, [keyword]: scope.jumpTarget(restart) }, body);
  if (restart.branches.length === 0) return;
  scope.jump(done);
  scope.place(restart);
  scope.jump(start);
  scope.place(done);
}

function compileOperand(scope: Scope, operand: ArgumentsNode | null, used: boolean): void {
  const values = operand?.args ?? [];
  if (values.length <= 1) return compileNode(scope, values[0] ?? null, used);
  compileArray(scope, values);
  if (!used) scope.emit("pop");
}

/** Runs the ensure clauses between here and `outer`, and then `exit`. */
function leaveRegions(scope: Scope, outer: Region | null, exit: () => void): void {
  const inner = scope.region;
  for (let region = inner; region && region !== outer; region = region.parent) {
    if (region.role.kind !== "ensure" || !scope.reachable) continue;
    scope.moveTo(region.parent);
    region.role.emitBody();
  }
  scope.moveTo(outer);
  exit();
  scope.moveTo(inner);
}

function jumpTo(scope: Scope, target: JumpTarget, operand: ArgumentsNode | null): void {
  compileOperand(scope, operand, target.takesValue);
  leaveRegions(scope, target.region, () => {
    if (target.takesValue) scope.dropBeneath(scope.depth - target.depth - 1);
    else scope.drop(scope.depth - target.depth);
    scope.jump(target.label);
  });
}

function leaveFrame(scope: Scope, operand: ArgumentsNode | null): void {
  compileOperand(scope, operand, true);
  leaveRegions(scope, null, () => scope.emit("leave"));
}

function throwOut(scope: Scope, kind: "break" | "return", operand: ArgumentsNode | null): void {
  compileOperand(scope, operand, true);
  scope.emit("throw", { kind });
}

export function compileJump(scope: Scope, node: BreakNode | NextNode | RedoNode | RetryNode): void {
  const keyword = KEYWORDS[node.type];
  const operand = "args" in node ? node.args : null;
  const target = scope.jumps[keyword];
  if (target) return jumpTo(scope, target, operand);
  if (scope.kind === "block" && keyword === "next") return leaveFrame(scope, operand);
  if (scope.kind === "block" && keyword === "break") return throwOut(scope, keyword, operand);
  const inEval = scope.kind === "eval" && keyword !== "retry";
  throw new CompileError(scope.line, inEval ? `Can't escape from eval with ${keyword}` : `Invalid ${keyword}`);
}

export function compileReturn(scope: Scope, node: ReturnNode): void {
  const endsFile = scope.kind === "main" || scope.kind === "top";
  if (endsFile && node.args) {
    scope.file.warnings.push({ line: scope.line, message: "argument of top-level return is ignored", verbose: false });
  }
  if (scope.kind === "method" || endsFile) leaveFrame(scope, node.args);
  else throwOut(scope, "return", node.args);
}
