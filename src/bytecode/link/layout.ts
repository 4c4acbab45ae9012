import type { Bytecode } from "../bytecode.ts";
import type { Instruction } from "../instruction.ts";
import type { CatchEntry, HandlerRange } from "../sequence.ts";
import { Flow, type Handler, type Step } from "./flow.ts";
import { type LocalScope, LocalTable } from "./locals.ts";
import { lower } from "./lower.ts";
import { headerFirst } from "./order.ts";
import { removeScaffolding } from "./scaffolding.ts";

export interface LinkedBody {
  readonly locals: readonly string[];
  readonly instructions: readonly Instruction[];
  readonly optionalEntries: readonly number[];
  readonly catchTable: readonly CatchEntry[];
  readonly handlerRanges: readonly HandlerRange[];
}

type Branch = Extract<Instruction, { target: number }>;

const NONE: readonly never[] = [];
const OPPOSITES: Partial<Record<Instruction["op"], Branch["op"]>> = {
  branchif: "branchunless",
  branchunless: "branchif",
};

/** Writes the steps one after another, and gives each its `position`. */
function write(steps: readonly Step[]): Instruction[] {
  const instructions: Instruction[] = [];
  const branches: [{ target: number }, Step][] = [];
  const branch = (instruction: Branch, target: Step): void => {
    instructions.push(instruction);
    branches.push([instruction, target]);
  };
  for (let turn = 0; turn < steps.length; turn++) {
    const step = steps[turn];
    const following = steps[turn + 1];
    const { code, taken } = step;
    let { next } = step;
    step.position = instructions.length;
    if (taken === null) {
      const end = instructions.length + code.length;
      for (let index = 0; index < code.length; index++) {
        const instruction = code[index];
        instructions.push(index > 0 && "target" in instruction ? { ...instruction, target: end } : instruction);
      }
    } else {
      const test = code[0] as Branch;
      const opposite = taken === following && next !== following ? OPPOSITES[test.op] : undefined;
      branch(opposite ? { ...test, op: opposite, inverted: true } : { ...test }, opposite ? next! : taken);
      if (opposite) next = taken;
    }
    if (next !== null && next !== following) branch({ op: "jump", line: step.line, target: 0 }, next);
  }
  for (const [instruction, target] of branches) instruction.target = target.position;
  return instructions;
}

/** The stretches of code whose steps agree on something. */
function runs<Value>(
  steps: readonly Step[],
  size: number,
  valueOf: (step: Step) => Value | null | undefined,
): { start: number; end: number; value: Value }[] {
  const found: { start: number; end: number; value: Value }[] = [];
  steps.forEach((step, turn) => {
    const [start, end] = [step.position, steps[turn + 1]?.position ?? size];
    const value = valueOf(step) ?? null;
    const last = found.at(-1);
    if (value === null || start === end) return;
    if (last?.value === value && last.end === start) last.end = end;
    else found.push({ start, end, value });
  });
  return found;
}

function catchEntries(steps: readonly Step[], size: number): CatchEntry[] {
  const entries = (handlerOf: (step: Step) => Handler | null): CatchEntry[] =>
    runs(steps, size, handlerOf).map(({ start, end, value: { kind, entry, depth } }) => ({
      kind,
      start,
      end,
      target: entry.position,
      depth,
    }));
  return entries(({ handler }) => handler).concat(entries(({ ensure }) => ensure));
}

function heldRanges(steps: readonly Step[], size: number): HandlerRange[] {
  const ranges: HandlerRange[] = [];
  for (let nesting = 0; ; nesting++) {
    const found = runs(steps, size, ({ held }) => held[nesting]);
    if (found.length === 0) return ranges;
    for (const { start, end, value } of found) ranges.push({ start, end, index: value });
  }
}

/** The instructions that change the flow of control, or that may be scaffolding. */
const NEEDS_GRAPH: ReadonlySet<string> = new Set(
  "nop jump branchif branchunless branchnil opt_new throw leave defined definedivar expandarray swap".split(" "),
);

/** Most files, class bodies and small methods run straight through, and need only lowering. */
function linkStraight(bytecode: Bytecode, outer: LocalScope | null): LinkedBody | null {
  const { instructions: all, handlers, optionalEntries, keywordDefaults } = bytecode;
  if (handlers.length + optionalEntries.length + keywordDefaults.length > 0) return null;
  const last = all.length - 1;
  if (all[last].op !== "leave") return null;
  for (let index = 0; index < last; index++) if (NEEDS_GRAPH.has(all[index].op)) return null;
  const table = new LocalTable(bytecode, outer);
  const context = { bytecode, scope: table.scope, table };
  const instructions: Instruction[] = [];
  for (let index = 0; index <= last; index++) lower(all[index], context, instructions);
  return { locals: table.names, instructions, optionalEntries: NONE, catchTable: NONE, handlerRanges: NONE };
}

/** Throws InvalidBytecode if the paths through it do not agree. */
export function linkBody(bytecode: Bytecode, outer: LocalScope | null): LinkedBody {
  const straight = linkStraight(bytecode, outer);
  if (straight !== null) return straight;
  const flow = new Flow(bytecode, outer);
  const reached = flow.steps();
  removeScaffolding(reached, flow.entries);
  const steps = headerFirst(reached, flow.entries);
  const instructions = write(steps);
  const isProtected = bytecode.handlers.length > 0;
  return {
    locals: flow.table.names,
    instructions,
    optionalEntries: bytecode.optionalEntries.length > 0 ? flow.entries.map(({ position }) => position) : NONE,
    catchTable: isProtected ? catchEntries(steps, instructions.length) : NONE,
    handlerRanges: isProtected ? heldRanges(steps, instructions.length) : NONE,
  };
}
