import { type Bytecode, type CatchRow, ThrowState, type YarvInstructionOf } from "../bytecode.ts";
import type { Instruction } from "../instruction.ts";
import { stackEffect } from "../stack-effect.ts";
import { InvalidBytecode } from "./error.ts";
import { type LocalScope, LocalTable } from "./locals.ts";
import { type Context, Expansion, keywordDefault, lower } from "./lower.ts";

// Follows every path through a body and its handlers, and builds one graph of them. A `throw` whose target is in the
// same method or block becomes plain jumps, through a copy of each `ensure` on its way.

/** Each way out of an `ensure` gets a copy of the clause, so nested clauses multiply. */
const MAX_INLINED_HANDLERS = 100_000;
const MAX_STACK_DEPTH = 1_000_000;
const NO_CODE: readonly Instruction[] = [];
const NO_SLOTS: readonly number[] = [];

export interface Handler {
  readonly kind: "rescue" | "ensure";
  readonly depth: number;
  readonly entry: Step;
}

/** One instruction on one path, lowered. */
export class Step {
  code: readonly Instruction[] = NO_CODE;
  /** The stack's depth before it, counted from the bottom of the linked frame. */
  readonly depth: number;
  readonly line: number;
  next: Step | null = null;
  /** Where the branch that ends `code` goes. */
  taken: Step | null = null;
  /** The innermost handler that covers it, and behind a `rescue` the innermost `ensure`. */
  handler: Handler | null = null;
  ensure: Handler | null = null;
  /** The locals that hold what the handlers around it caught, innermost first. */
  readonly held: readonly number[];
  /** Its place in the source. */
  order: number = 0;
  /** Its place in the linked code. It never holds a fraction, or V8 would keep the interpreter's `pc` as a double. */
  position: number = 0;
  /** How many steps have to be laid out before it. */
  waiting: number = 0;

  constructor(depth: number, line: number, held: readonly number[]) {
    this.depth = depth;
    this.line = line;
    this.held = held;
  }
}

/** A point in the bytecode. */
interface Point {
  readonly part: Part;
  readonly index: number;
}

/** The body, or one copy of a handler in it. */
class Part implements Context {
  readonly bytecode: Bytecode;
  readonly scope: LocalScope;
  readonly table: LocalTable;
  /** The depth at which its own stack starts. */
  readonly base: number;
  readonly held: readonly number[];
  /** For a handler, where the frame around it waits: just before the row's target. */
  readonly outer: Point | null;
  /** For the copy of an `ensure` that a jump passes through, what follows it. */
  resume: (() => Step) | null = null;
  readonly steps: (Step | undefined)[];
  /** What is laid out before an instruction, by its index. */
  readonly inserted: Map<number, (Part | Step)[]> = new Map();
  readonly handlers: Map<string, Handler> = new Map();
  /** The innermost `rescue` or `ensure` row at each instruction, and the innermost `ensure` row. */
  readonly protection: (CatchRow | undefined)[] = [];
  readonly ensuring: (CatchRow | undefined)[] = [];

  constructor(context: Context, base: number, held: readonly number[], outer: Point | null) {
    const { instructions, catchTable } = (this.bytecode = context.bytecode);
    this.scope = context.scope;
    this.table = context.table;
    this.base = base;
    this.held = held;
    this.outer = outer;
    this.steps = new Array<Step | undefined>(instructions.length);
    if (this.bytecode.handlers.length > 0) this.protection.length = this.ensuring.length = instructions.length;
    for (let row = catchTable.length - 1; row >= 0; row--) {
      const { kind, start, end, handler } = catchTable[row];
      if (handler >= 0) this.protection.fill(catchTable[row], start, end);
      if (kind === "ensure") this.ensuring.fill(catchTable[row], start, end);
    }
  }

  insert(index: number, item: Part | Step): void {
    const items = this.inserted.get(index);
    if (items === undefined) this.inserted.set(index, [item]);
    else items.push(item);
  }

  collect(steps: Step[]): Step[] {
    for (let index = 0; index <= this.steps.length; index++) {
      const items = this.inserted.size > 0 ? this.inserted.get(index) : undefined;
      if (items !== undefined) {
        for (const item of items)
          if (item instanceof Part) item.collect(steps);
          else item.order = steps.push(item);
      }
      const step = this.steps[index];
      if (step !== undefined) step.order = steps.push(step);
    }
    return steps;
  }
}

const THROWN_TO: Readonly<Record<number, CatchRow["kind"] | undefined>> = {
  [ThrowState.BREAK | ThrowState.NO_ESCAPE]: "break",
  [ThrowState.NEXT | ThrowState.NO_ESCAPE]: "next",
  [ThrowState.REDO | ThrowState.NO_ESCAPE]: "redo",
  [ThrowState.RETRY]: "retry",
};

function reject({ part, index }: Point, problem: string): never {
  throw new InvalidBytecode(part.bytecode, index, problem);
}

/** Cuts the stack from `depth` to `floor`, and leaves the top value above that if it is `kept`. */
function cut(out: Expansion, from: Point, depth: number, floor: number, kept: boolean): Instruction[] {
  const count = depth - floor - Number(kept);
  if (count < 0) reject(from, "leaves the stack shallower than its catch table says");
  if (count > 0 && kept) out.add("setn", { offset: count });
  return count > 0 ? out.add("adjuststack", { count }).code : out.code;
}

export class Flow {
  readonly table: LocalTable;
  /** The start, and then one for each number of optional arguments. */
  readonly entries: Step[];
  private readonly body: Part;
  private readonly pending: Point[] = [];
  private inlinedHandlers: number = 0;

  constructor(bytecode: Bytecode, outer: LocalScope | null) {
    const table = (this.table = new LocalTable(bytecode, outer));
    this.body = new Part({ bytecode, scope: table.scope, table }, 0, NO_SLOTS, null);
    const starts = bytecode.optionalEntries.length > 0 ? bytecode.optionalEntries : [0];
    this.entries = starts.map((index) => this.reach(this.body, index, 0, { part: this.body, index }));
    for (let point; (point = this.pending.pop()) !== undefined;) this.follow(point);
    if (bytecode.keywordDefaults.length > 0) this.addKeywordDefaults(starts.at(-1)!);
  }

  /** All that can be reached, in the order of the source. */
  steps(): Step[] {
    return this.body.collect([]);
  }

  /** They follow the defaults of optional parameters, and come before those of other keywords, which may read them. */
  private addKeywordDefaults(index: number): void {
    const { body } = this;
    const first = body.steps[index]!;
    const added = body.bytecode.keywordDefaults.map(([keyword, value]) => {
      const step = new Step(0, body.bytecode.line, NO_SLOTS);
      step.code = keywordDefault(body.bytecode, keyword, value);
      return step;
    });
    for (const step of body.collect([])) {
      if (step.order >= first.order) break;
      if (step.next === first) step.next = added[0];
      if (step.taken === first) step.taken = added[0];
    }
    added.forEach((step, position) => {
      step.next = added[position + 1] ?? first;
      body.insert(index, step);
    });
    this.entries[this.entries.length - 1] = added[0];
  }

  private reach(part: Part, index: number, depth: number, from: Point): Step {
    const known = part.steps[index];
    const { instructions } = part.bytecode;
    if (index >= instructions.length) reject(from, "runs past the end, where `leave` is missing");
    if (known === undefined) {
      this.pending.push({ part, index });
      return (part.steps[index] = new Step(depth, instructions[index].line, part.held));
    }
    if (known.depth === depth) return known;
    const depths = `${known.depth - part.base} on one path and ${depth - part.base} on another`;
    return reject({ part, index }, `is reached with a stack of ${depths}`);
  }

  private follow(point: Point): void {
    const { part, index } = point;
    const instruction = part.bytecode.instructions[index];
    const step = part.steps[index]!;
    const { pops, pushes } = stackEffect(instruction);
    if (step.depth - pops < part.base) reject(point, `needs ${pops} on the stack, which has ${step.depth - part.base}`);
    const depth = step.depth - pops + pushes;
    if (depth > MAX_STACK_DEPTH) reject(point, `makes the stack deeper than ${MAX_STACK_DEPTH}`);
    if (this.body.bytecode.handlers.length > 0) this.cover(step, point);
    switch (instruction.op) {
      case "jump":
      case "opt_new":
        step.next = this.reach(part, instruction.target, depth, point);
        break;
      case "nop":
        step.next = this.reach(part, index + 1, depth, point);
        break;
      case "branchif":
      case "branchunless":
      case "branchnil":
        step.code = [instruction];
        step.taken = this.reach(part, instruction.target, depth, point);
        step.next = this.reach(part, index + 1, depth, point);
        return;
      case "leave":
        return this.leave(step, point, instruction);
      case "throw":
        return this.throw(step, point, instruction);
      default:
        step.code = lower(instruction, part);
        step.next = this.reach(part, index + 1, depth, point);
        return;
    }
    if (instruction.events !== undefined) step.code = new Expansion(instruction).add("nop", {}).code;
  }

  private leave(step: Step, point: Point, instruction: YarvInstructionOf<"leave">): void {
    const { base, outer, bytecode } = point.part;
    if (outer === null) return void (step.code = [instruction]);
    if (bytecode.kind === "ensure") reject(point, "cannot end an ensure clause, which ends with `throw 0`");
    step.code = cut(new Expansion(instruction), point, step.depth, base, true);
    step.next = this.reach(outer.part, outer.index + 1, base + 1, point);
  }

  private throw(step: Step, point: Point, instruction: YarvInstructionOf<"throw">): void {
    const { state } = instruction;
    const { part } = point;
    const out = new Expansion(instruction);
    const { kind } = this.body.bytecode;
    const wanted = THROWN_TO[state];
    if (
      wanted !== undefined ||
      (state === ThrowState.RETURN && (kind === "method" || kind === "main" || kind === "top"))
    ) {
      step.next = this.unwind(point, point, step.depth, wanted ?? null);
    } else if (state === ThrowState.RETHROW && part.resume !== null) {
      step.code = cut(out, point, step.depth, part.base, false);
      step.next = part.resume();
    } else if (state === ThrowState.RETHROW) {
      if (part.outer === null) reject(point, "0 belongs in a rescue or ensure clause");
      step.code = out.add("throw", { kind: "rethrow" }).code;
    } else {
      const breaks = state === ThrowState.BREAK && kind === "block";
      if (state !== ThrowState.RETURN && !breaks) reject(point, `${state} has no meaning here`);
      step.code = out.add("throw", { kind: breaks ? "break" : "return" }).code;
    }
  }

  /** The way from `at` to the row that takes the `throw` at `origin`, or with no kind out of the frame. */
  private unwind(origin: Point, at: Point | null, depth: number, wanted: CatchRow["kind"] | null): Step {
    const { line } = origin.part.bytecode.instructions[origin.index];
    const out = new Expansion({ line });
    const step = new Step(depth, line, at?.part.held ?? NO_SLOTS);
    origin.part.insert(origin.index + 1, step);
    for (; at !== null; at = at.part.outer) {
      const { part, index } = at;
      const row = part.bytecode.catchTable.find(
        ({ kind, start, end }) => start <= index && index < end && (kind === "ensure" || kind === wanted),
      );
      if (row === undefined) continue;
      if (row.kind === "ensure") {
        const copy = this.inline(part, row, depth, false);
        let after: Step | undefined;
        copy.resume = () => (after ??= this.unwind(origin, copy.outer, depth, wanted));
        origin.part.insert(origin.index + 1, copy);
        step.next = this.reach(copy, 0, depth, origin);
      } else {
        const kept = wanted === "break" || wanted === "next";
        step.code = cut(out, origin, depth, part.base + row.depth, kept);
        step.next = this.reach(part, row.target, part.base + row.depth + Number(kept), origin);
      }
      return step;
    }
    if (wanted !== null) reject(origin, `has no ${wanted} entry in any catch table`);
    step.code = out.add("leave", {}).code;
    return step;
  }

  private inline(part: Part, row: CatchRow, base: number, catches: boolean): Part {
    const bytecode = part.bytecode.handlers[row.handler];
    if (++this.inlinedHandlers > MAX_INLINED_HANDLERS)
      throw new InvalidBytecode(bytecode, -1, "ensure nested too deeply");
    const { table } = this;
    const slot = table.hiddenSlot(`caught${part.held.length}`);
    const scope = { kind: bytecode.kind, name: "", locals: bytecode.locals, slots: [slot], parent: part.scope };
    const held = catches ? [slot, ...part.held] : part.held;
    return new Part({ bytecode, scope, table }, base, held, { part, index: row.target - 1 });
  }

  private cover(step: Step, point: Point): void {
    step.handler = this.handlerAt(point, step, "protection");
    if (step.handler?.kind === "rescue") step.ensure = this.handlerAt(point, step, "ensuring");
  }

  private handlerAt(point: Point, step: Step, rows: "protection" | "ensuring"): Handler | null {
    for (let at: Point | null = point; at !== null; at = at.part.outer) {
      const row = at.part[rows][at.index];
      if (row === undefined) continue;
      if (row.kind === "ensure") return this.ensureHandler(at.part, row, step.depth);
      if (step.depth >= at.part.base + row.depth) return this.handler(at.part, row, at.part.base + row.depth);
      if ("call" in point.part.bytecode.instructions[point.index])
        reject(point, "runs below the stack depth of its rescue");
    }
    return null;
  }

  /** An `ensure` row's depth counts the value of what it protects, so the instructions that it covers decide. */
  private ensureHandler(part: Part, row: CatchRow, depth: number): Handler {
    const key = `${row.handler}:${row.target}`;
    const known = part.handlers.get(key);
    if (known !== undefined && known.depth <= depth) return known;
    const handler = this.handler(part, row, Math.min(depth, part.steps[row.start]?.depth ?? depth));
    part.handlers.set(key, handler);
    return handler;
  }

  private handler(part: Part, row: CatchRow, depth: number): Handler {
    const key = `${row.handler}:${row.target}:${depth}`;
    const known = part.handlers.get(key);
    if (known !== undefined) return known;
    const copy = this.inline(part, row, depth, true);
    const { line } = copy.bytecode.instructions[0];
    const entry = new Step(depth + 1, line, part.held);
    const handler: Handler = { kind: row.kind === "rescue" ? "rescue" : "ensure", depth, entry };
    part.handlers.set(key, handler);
    entry.code = new Expansion({ line }).add("setlocal", { index: copy.held[0], level: 0 }).code;
    entry.next = this.reach(copy, 0, depth, copy.outer!);
    part.insert(row.target, entry);
    part.insert(row.target, copy);
    return handler;
  }
}
