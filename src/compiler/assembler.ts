import type { Instruction, Opcode, Operands } from "../bytecode/instruction.ts";
import type { CatchEntry, HandlerRange, Sequence } from "../bytecode/sequence.ts";
import { fallsThrough, stackEffect } from "../bytecode/stack-effect.ts";

type BranchOpcode = "jump" | "branchif" | "branchunless" | "branchnil";
type BareOpcode = { [Op in Opcode]: keyof Operands[Op] extends never ? Op : never }[Opcode];

export class Label {
  position = -1;
  /** The stack's depth here, or -1 while no reachable code leads here. */
  depth = -1;
  readonly branches: { target: number }[] = [];
}

export type RegionRole =
  | { readonly kind: "rescue"; readonly handler: Label; readonly depth: number }
  /** `emitBody` emits a copy of the ensure clause, for a jump that leaves the region. */
  | { readonly kind: "ensure"; readonly handler: Label; readonly depth: number; readonly emitBody: () => void }
  /** The code of a handler, which keeps what it caught in local `index`. */
  | { readonly kind: "handler"; readonly index: number };

/** A protected stretch of code. It has several ranges when copies of ensure clauses interrupt it. */
export class Region {
  readonly role: RegionRole;
  readonly parent: Region | null;
  readonly nesting: number;
  readonly ranges: { start: number; end: number }[] = [];
  openedAt = 0;

  constructor(role: RegionRole, parent: Region | null) {
    this.role = role;
    this.parent = parent;
    this.nesting = parent ? parent.nesting + 1 : 1;
  }
}

/** Collects one sequence's instructions. It tracks the stack's depth and drops code that cannot be reached. */
export class Assembler {
  /** The source line that new instructions get. */
  line = 0;
  depth = 0;
  reachable = true;
  region: Region | null = null;
  private readonly instructions: Instruction[] = [];
  private readonly regions: Region[] = [];
  /** A label or a region refers to this position, so the instructions before it must stay where they are. */
  private pinned = 0;

  emit(op: BareOpcode): void;
  emit<Op extends Exclude<Opcode, BranchOpcode>>(op: Op, operands: Operands[Op]): void;
  emit(op: Opcode, operands?: object): void {
    this.append({ op, line: this.line, ...operands } as Instruction);
  }

  branch(op: BranchOpcode, label: Label): void {
    const instruction = { op, line: this.line, target: label.position };
    const { reachable } = this;
    this.append(instruction);
    if (!reachable) return;
    label.depth = this.depth;
    label.branches.push(instruction);
  }

  jump(label: Label): void {
    this.branch("jump", label);
  }

  place(label: Label): Label {
    const last = this.instructions.at(-1);
    if (last?.op === "jump" && last === label.branches.at(-1) && this.instructions.length > this.pinned) {
      this.instructions.pop();
    }
    label.position = this.pinned = this.instructions.length;
    for (const branch of label.branches) branch.target = label.position;
    if (label.depth >= 0) {
      this.depth = label.depth;
      this.reachable = true;
    }
    return label;
  }

  /** Discards values from the top of the stack. */
  drop(count: number): void {
    if (count === 1) this.emit("pop");
    else if (count > 1) this.emit("adjuststack", { count });
  }

  /** Discards values from beneath the top one. */
  dropBeneath(count: number): void {
    if (count <= 0) return;
    this.emit("setn", { offset: count });
    this.drop(count);
  }

  /** Pushes a copy of the value that has `slot` values beneath it. */
  copySlot(slot: number): void {
    const offset = this.depth - 1 - slot;
    if (offset === 0) this.emit("dup");
    else this.emit("topn", { offset });
  }

  /** Emits `body` inside a new region. If that can raise, the region's handler becomes reachable. */
  protect(role: RegionRole, body: () => void): void {
    const region = new Region(role, this.region);
    this.regions.push(region);
    this.moveTo(region);
    body();
    this.moveTo(region.parent);
    if (role.kind !== "handler" && region.ranges.length > 0) role.handler.depth = role.depth + 1;
  }

  /** Makes `target` the innermost region. It must enclose the current one or be inside it. */
  moveTo(target: Region | null): void {
    const position = (this.pinned = this.instructions.length);
    const nesting = target?.nesting ?? 0;
    let current = this.region;
    for (; current && current.nesting > nesting; current = current.parent) {
      if (position > current.openedAt) current.ranges.push({ start: current.openedAt, end: position });
    }
    for (let entered = target; entered && entered !== current; entered = entered.parent) entered.openedAt = position;
    this.region = target;
  }

  protected assemble(): Pick<Sequence, "instructions" | "catchTable" | "handlerRanges"> {
    const catchTable: CatchEntry[] = [];
    const handlerRanges: HandlerRange[] = [];
    for (const { role, ranges } of this.regions.sort((left, right) => right.nesting - left.nesting)) {
      for (const { start, end } of ranges) {
        if (role.kind === "handler") handlerRanges.push({ start, end, index: role.index });
        else catchTable.push({ kind: role.kind, start, end, target: role.handler.position, depth: role.depth });
      }
    }
    return { instructions: this.instructions, catchTable, handlerRanges };
  }

  private append(instruction: Instruction): void {
    const { pops, pushes } = stackEffect(instruction);
    this.depth += pushes - pops;
    if (!this.reachable) return;
    this.instructions.push(instruction);
    this.reachable = fallsThrough(instruction);
  }
}
