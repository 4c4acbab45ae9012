import { CallFlag, type Instruction, type InstructionOf } from "../instruction.ts";
import { stackEffect } from "../stack-effect.ts";
import type { Step } from "./flow.ts";
import { Expansion } from "./lower.ts";

// Once `opt_new` and its kin are lowered, the instructions that served them only shuffle the stack.

const MAX_SPREAD_CONSTANTS = 32;

/** The steps, and how far back from each the code runs in a straight line that nothing else enters. */
class StraightLines {
  private readonly steps: readonly Step[];
  private readonly entered: Set<Step>;

  constructor(steps: readonly Step[], entries: readonly Step[]) {
    this.steps = steps;
    this.entered = new Set(entries);
    steps.forEach(({ next, taken }, position) => {
      if (taken !== null) this.entered.add(taken);
      if (next !== null && next !== steps[position + 1]) this.entered.add(next);
    });
  }

  /** The step that always runs just before this one, if there is one. */
  before(step: Step | null): Step | null {
    const previous = step === null || this.entered.has(step) ? undefined : this.steps[step.order - 2];
    const isStraight = previous?.next === step && previous.taken === null && previous.handler === step!.handler;
    return isStraight ? previous : null;
  }

  /** The step before those that pushed the `count` values on top of the stack as `step` starts. */
  beneath(step: Step, count: number): Step | null {
    const floor = step.depth - count;
    let first: Step | null = step;
    while (first !== null && first.depth > floor) {
      first = this.before(first);
      let depth = first?.depth ?? 0;
      for (const instruction of first?.code ?? []) {
        const { pops, pushes } = stackEffect(instruction);
        if (depth - pops < floor) return null;
        depth += pushes - pops;
      }
    }
    return this.before(first);
  }
}

function only(step: Step | null): Instruction | undefined {
  return step?.code.length === 1 ? step.code[0] : undefined;
}

function erase(step: Step): void {
  const [first] = step.code;
  step.code = first.events === undefined ? [] : new Expansion(first).add("nop", {}).code;
}

/** `putnil; swap; arguments; new; swap; pop`, ending at `last`. */
function simplifyNew(lines: StraightLines, last: Step, swap: Step): void {
  const send = lines.before(swap);
  const instruction = only(send);
  if (instruction === undefined || !("call" in instruction) || instruction.call.name !== "new") return;
  if (instruction.op === "invokeblock" || instruction.call.flags & CallFlag.ARGS_BLOCKARG) return;
  const firstSwap = lines.beneath(send!, instruction.call.argc);
  const filler = lines.before(firstSwap);
  if (only(firstSwap)?.op !== "swap" || only(filler)?.op !== "putnil") return;
  for (const step of [filler!, firstSwap!, swap, last]) erase(step);
}

/** `duphash; putspecialobject; swap; pairs; core#hash_merge_ptr` builds what `newhash` would. */
function simplifyHash(lines: StraightLines, merge: Step, argc: number): void {
  const swap = lines.beneath(merge, argc - 1);
  const core = lines.before(swap);
  const start = lines.before(core);
  const literal = only(start);
  if (only(swap)?.op !== "swap" || only(core)?.op !== "putspecialobject" || literal?.op !== "duphash") return;
  if (literal.pairs.length > MAX_SPREAD_CONSTANTS) return;
  start!.code = spread(literal, literal.pairs);
  merge.code = new Expansion(merge.code[0]).add("newhash", { count: literal.pairs.length + argc - 1 }).code;
  erase(core!);
  erase(swap!);
}

function spread(origin: Instruction, values: InstructionOf<"duparray">["values"]): Instruction[] {
  const out = new Expansion(origin);
  for (const value of values) out.add("putobject", { value });
  return out.code;
}

/** `a, b = 1, 2` needs no Array. */
function simplifyExpansion(step: Step, previous: Step, { count, splat, post }: InstructionOf<"expandarray">): void {
  const literal = only(previous);
  if (literal?.op !== "duparray" || literal.values.length !== count || splat || post || count === 0) return;
  previous.code = spread(literal, literal.values.toReversed());
  erase(step);
}

export function removeScaffolding(steps: readonly Step[], entries: readonly Step[]): void {
  let lines: StraightLines | undefined;
  for (let position = 1; position < steps.length; position++) {
    const step = steps[position];
    const instruction = only(step);
    if (instruction === undefined) continue;
    const { op } = instruction;
    const previous = steps[position - 1];
    const before = only(previous)?.op;
    const merges = op === "opt_send_without_block" && instruction.call.name === "core#hash_merge_ptr";
    const discards = op === "pop" && (before === "swap" || before === "dup" || before === "putnil");
    if (!merges && !discards && !(op === "expandarray" && before === "duparray")) continue;
    lines ??= new StraightLines(steps, entries);
    if (lines.before(step) === null) continue;
    if (merges) simplifyHash(lines, step, instruction.call.argc);
    else if (op === "expandarray") simplifyExpansion(step, previous, instruction);
    else if (before === "swap") simplifyNew(lines, step, previous);
    else for (const each of [previous, step]) erase(each);
  }
}
