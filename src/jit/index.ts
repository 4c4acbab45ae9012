import type { Entry } from "../object/method-entry.ts";
import { Code, type ResumePoint } from "../vm/code.ts";
import type { Reentry, StackLayout } from "../vm/stack-layout.ts";
import type { RubyFrame } from "../vm/ruby-frame.ts";
import { vm } from "../vm/state.ts";
import { keyOfBlock, keyOfLastBlock } from "../vm/symbol-proc.ts";
import { compileContinuationFunction, compileEntryFunction, compileResumeFunction } from "./compilation.ts";
import { type History, Unit } from "./unit.ts";

const CALL_THRESHOLD = 150;
/**
 * A compilation costs as much as some thousands of interpreted calls, and in a large program most never earn that back.
 * So each one makes the next wait longer, up to a limit.
 */
const THRESHOLD_GROWTH = 1.03;
const MAX_THRESHOLD = 5000;
/** An iterator's loop is compiled once for each block, up to this many. */
const MAX_BLOCK_VARIANTS = 48;

const LONG_LOOP_TURNS = 8;

/** A count of calls that is far from any threshold. */
const NEVER = -(2 ** 30);

/** Turns the JIT on for the running VM. */
export function enableJit(): void {
  vm.compiler = { compileEntry, compileResume, compileContinuation };
  vm.callThreshold = vm.options.callThreshold ?? (vm.options.stress ? 2 : CALL_THRESHOLD);
  vm.resumeThreshold = vm.callThreshold * 2;
  // Lower, so that the frames which it replaces do not get resume functions as well.
  vm.continuationThreshold = Math.ceil(vm.callThreshold * 0.6);
}

/** How many runs to wait before compiling again. A wrong guess is soon mended, but what is redefined once often is again. */
function delayAfter(history: History, threshold: number): number {
  return Math.min(Math.ceil(threshold * 2 ** (history.recompilations + (history.wasInvalidated ? 1 : -4))), -NEVER);
}

function raiseThresholds(): void {
  if (vm.options.stress || vm.options.callThreshold !== undefined || vm.callThreshold >= MAX_THRESHOLD) return;
  vm.callThreshold = Math.ceil(vm.callThreshold * THRESHOLD_GROWTH);
  vm.resumeThreshold = vm.callThreshold * 2;
}

function compileEntry(code: Code): void {
  // Compiled code that is too deep in the stack comes through the interpreter as well.
  code.calls = NEVER;
  if (code.entry !== code.interpret) return;
  raiseThresholds();
  const unit: Unit = new Unit("entry", code, code, () => {
    code.entry = code.interpret;
    code.compiledSize = 0;
    code.calls = vm.callThreshold - delayAfter(unit.history, vm.callThreshold);
  });
  code.entry = compileEntryFunction<Entry>(unit) ?? code.interpret;
  unit.warmCallees.forEach(compileEntry);
}

function compileResume(frame: RubyFrame): ResumePoint | null {
  const { code, block, captured } = frame.env;
  const op = code.ops[frame.pc];
  const points = (): ResumePoint[] => {
    const all = [];
    for (let point = op.resumePoints; point !== null; point = point.next) all.push(point);
    return all;
  };
  const yields = code.sequence.instructions.some((instruction) => instruction.op === "invokeblock");
  const inlined = yields && points().length < MAX_BLOCK_VARIANTS ? keyOfBlock(block) : null;
  const lastBlock = inlined && keyOfLastBlock(block);
  // An iterator's loop serves many blocks, and what fails for one says nothing about the next.
  const unit: Unit = new Unit("resume", code, (lastBlock instanceof Code ? lastBlock.ops : lastBlock) ?? op, () => {
    const kept = points().filter((other) => other !== point);
    kept.forEach((other, index) => (other.next = kept[index + 1] ?? null));
    op.resumePoints = kept[0] ?? null;
    op.heat = vm.resumeThreshold - delayAfter(unit.history, vm.resumeThreshold);
  });
  code.loopsLong ||= !yields && code.calls >= 0 && code.calls * LONG_LOOP_TURNS < vm.resumeThreshold;
  raiseThresholds();
  const run = compileResumeFunction<ResumePoint["run"]>(unit, frame, inlined);
  unit.warmCallees.forEach(compileEntry);
  if (run === null) return null;
  const point: ResumePoint = { run, sharesLocals: captured, block: inlined, lastBlock, next: op.resumePoints };
  return (op.resumePoints = point);
}

function compileContinuation(layout: StackLayout, reentry: Reentry): void {
  const unit: Unit = new Unit("continuation", layout.levels[0].code, reentry, () => {
    reentry.run = null;
    reentry.heat = vm.continuationThreshold - delayAfter(unit.history, vm.continuationThreshold);
  });
  reentry.run = compileContinuationFunction(unit, layout, reentry);
}
