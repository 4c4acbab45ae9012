import { ThrowState, isHandler } from "../bytecode/bytecode.ts";
import { Event } from "../bytecode/instruction.ts";
import type { ArgumentsNode, BreakNode, NextNode, RedoNode, ReturnNode } from "../syntax/generated/nodes.ts";
import { compileArray } from "./collection.ts";
import { compileValue } from "./expression.ts";
import { Label } from "./list.ts";
import { CompileError, type Ensure, type Scope } from "./scope.ts";

const KEYWORDS = { Break: "break", Next: "next", Redo: "redo" } as const;
const STATES = { Break: ThrowState.BREAK, Next: ThrowState.NEXT, Redo: ThrowState.REDO } as const;

type Jump = BreakNode | NextNode | RedoNode;

function pushOperand(scope: Scope, operand: ArgumentsNode | null): void {
  const values = operand?.args ?? [];
  if (values.length <= 1) return compileValue(scope, values[0] ?? null);
  if (values.some(({ type }) => type === "Splat")) return compileArray(scope, values);
  for (const value of values) compileValue(scope, value);
  scope.emit("newarray", { count: values.length });
}

/** A jump that the copy of a clause throws is not meant for the loops that the copy happens to lie in. */
function hideFromLoops(scope: Scope, ensure: Ensure, start: Label): void {
  const end = scope.place(new Label());
  for (let loop = scope.around.loop; loop !== null && loop !== ensure.loop; loop = loop.outer)
    loop.holes.push(start, end);
}

/** Emits copies of the ensure clauses between here and `outer`. No clause protects its own copy or a later one. */
function runEnsures(scope: Scope, outer: Ensure | null): void {
  const left: Ensure[] = [];
  for (let ensure = scope.around.ensure; ensure !== null && ensure !== outer; ensure = ensure.outer) {
    const { thrownJumps } = scope.file;
    const start = scope.place(new Label());
    ensure.bounds.push(start);
    ensure.emitCopy();
    if (scope.file.thrownJumps > thrownJumps) hideFromLoops(scope, ensure, start);
    left.push(ensure);
  }
  for (const ensure of left) ensure.bounds.push(scope.place(new Label()));
}

/**
 * Whether a jump to code at `depth` can be made in line. Otherwise it is a `throw`: a rescue would protect the copy of
 * an ensure clause, or a handler would find the stack beneath it gone.
 */
function canJump({ around }: Scope, depth: number): boolean {
  return !(around.rescued && around.ensure !== null) && around.floor <= depth;
}

/** Emits `leave`, which never comes back. What follows it goes on as if the jump had a value. */
function inLine(scope: Scope, used: boolean, leave: () => void, pins = true): void {
  const before = scope.place(new Label()).pin();
  before.pinned = pins;
  leave();
  scope.restore(before);
  if (used) scope.emit("putnil");
}

function throwOut(scope: Scope, state: number, operand: ArgumentsNode | null, used: boolean): void {
  pushOperand(scope, operand);
  scope.throw(state);
  scope.depth++;
  if (!used) scope.emit("pop");
}

function jumpInLoop(scope: Scope, node: Jump): void {
  const loop = scope.around.loop!;
  if (node.type === "Next") {
    pushOperand(scope, node.args);
    runEnsures(scope, loop.ensure);
    scope.adjust(loop.depth);
  } else {
    scope.adjust(loop.depth);
    if (node.type === "Break") pushOperand(scope, node.args);
    runEnsures(scope, loop.ensure);
  }
  scope.jump(loop[KEYWORDS[node.type]]);
}

function jumpInBlock(scope: Scope, node: NextNode | RedoNode): void {
  const { start, end } = scope.body!;
  if (node.type === "Redo") runEnsures(scope, null);
  scope.adjust(0);
  if (node.type === "Redo") return scope.jump(start.pin());
  start.pin();
  pushOperand(scope, node.args);
  runEnsures(scope, null);
  scope.jump(end);
}

export function compileJump(scope: Scope, node: Jump, used: boolean): void {
  const { loop } = scope.around;
  if (loop !== null && canJump(scope, loop.depth)) return inLine(scope, used, () => jumpInLoop(scope, node));
  if (loop === null && scope.body !== null && node.type !== "Break" && canJump(scope, 0)) {
    return inLine(scope, used, () => jumpInBlock(scope, node), node.type !== "Next");
  }
  let target = scope;
  while (target.around.loop === null && isHandler(target.kind)) target = target.parent!;
  const inLoop = target.around.loop !== null;
  if (!inLoop && target.body === null) {
    const keyword = KEYWORDS[node.type];
    throw new CompileError(
      scope.line,
      target.kind === "eval" ? `Can't escape from eval with ${keyword}` : `Invalid ${keyword}`,
    );
  }
  const state = STATES[node.type] | (inLoop || node.type !== "Break" ? ThrowState.NO_ESCAPE : 0);
  if (state & ThrowState.NO_ESCAPE) scope.file.thrownJumps++;
  throwOut(scope, state, "args" in node ? node.args : null, used);
}

export function compileRetry(scope: Scope, used: boolean): void {
  if (scope.kind !== "rescue") throw new CompileError(scope.line, "Invalid retry");
  throwOut(scope, ThrowState.RETRY, null, used);
}

export function compileReturn(scope: Scope, node: ReturnNode, used: boolean): void {
  let frame = scope;
  while (isHandler(frame.kind)) frame = frame.parent!;
  const endsFile = frame.kind === "main" || frame.kind === "top";
  if (endsFile && node.args) {
    scope.file.warnings.push({ line: scope.line, message: "argument of top-level return is ignored", verbose: false });
  }
  const isDirect = frame === scope && (endsFile || scope.kind === "method") && canJump(scope, 0);
  if (!isDirect) return throwOut(scope, ThrowState.RETURN, node.args, used);
  inLine(scope, used, () => {
    scope.adjust(0);
    pushOperand(scope, node.args);
    runEnsures(scope, null);
    scope.trace(Event.RETURN);
    scope.emit("leave");
  });
}
