import type { Bytecode, CatchRow, YarvInstruction, YarvOpcode, YarvOperands } from "../bytecode/bytecode.ts";
import type { Spot } from "../bytecode/instruction.ts";
import type { Literal } from "../bytecode/literal.ts";
import { stackEffect } from "../bytecode/stack-effect.ts";
import { Element, Label, instructionOf } from "./list.ts";

type BranchOpcode = "jump" | "branchif" | "branchunless" | "branchnil";
type BareOpcode = { [Op in YarvOpcode]: keyof YarvOperands[Op] extends never ? Op : never }[YarvOpcode];

/** Code that was emitted aside, to be appended later. */
export interface Chunk {
  readonly head: Element;
  readonly tail: Element;
  readonly depth: number;
}

interface PendingRow extends Pick<CatchRow, "kind" | "depth" | "handler"> {
  /** Starts and ends by turns. They are sorted once laid out, since code may have been emitted aside. */
  readonly bounds: readonly Label[];
  readonly target: Label;
}

export type Assembled = Pick<Bytecode, "instructions" | "catchTable" | "handlers">;

/** Collects one body's instructions, and tracks the stack's depth. */
export class Assembler {
  /** The source line that new instructions get. */
  line = 0;
  depth = 0;
  /** What the next instruction would underline. */
  spot: Spot | null = null;
  readonly head: Element = new Label();
  tail: Element = this.head;
  protected readonly handlers: Bytecode[] = [];
  private readonly rows: PendingRow[] = [];
  private readonly dispatches: [Element, (readonly [Literal, Label])[]][] = [];

  /** Takes over `operands`. */
  emit(op: BareOpcode): Element;
  emit<Op extends Exclude<YarvOpcode, BranchOpcode>>(op: Op, operands: YarvOperands[Op]): Element;
  emit(op: YarvOpcode, operands: object = {}): Element {
    const instruction = instructionOf(op, this.line, operands);
    if (this.spot !== null) Object.assign(instruction, { spot: this.spot });
    this.spot = null;
    const { pops, pushes } = stackEffect(instruction);
    this.depth += pushes - pops;
    return this.add(new Element(op, instruction));
  }

  branch(op: BranchOpcode, label: Label): void {
    this.lead(this.emit(op as "opt_new", { target: 0 } as never), label);
  }

  jump(label: Label): void {
    this.branch("jump", label);
  }

  /** Makes the instruction just emitted go to `label`. */
  lead(element: Element, label: Label): void {
    element.retarget(label);
    if (label.depth < 0) label.depth = this.depth;
  }

  /** The caller fills `cases` as it meets them. */
  dispatch(cases: (readonly [Literal, Label])[], otherwise: Label): void {
    const element = this.emit("opt_case_dispatch", { cases: [], target: 0 });
    this.lead(element, otherwise);
    this.dispatches.push([element, cases]);
  }

  place(label: Label): Label {
    if (label.depth >= 0) this.depth = label.depth;
    else label.depth = this.depth;
    return this.add(label);
  }

  /** Gives an event to the next instruction. */
  trace(event: number): void {
    this.add(new Element("trace", null)).events = event;
  }

  /** Cuts the stack to `depth`, for a jump. */
  adjust(depth: number): void {
    const count = this.depth - depth;
    const instruction =
      count > 1 ? instructionOf("adjuststack", this.line, { count }) : instructionOf("pop", this.line, {});
    this.add(new Element("adjust", count > 0 ? instruction : null));
    this.depth = depth;
  }

  /** After a jump, goes on at the depth that a label had. */
  restore(label: Label): void {
    this.add(new Element("adjust", null));
    this.depth = label.depth;
  }

  pop(count: number): void {
    while (count-- > 0) this.emit("pop");
  }

  /** Pushes a copy of the value that has `slot` values beneath it. */
  copySlot(slot: number): void {
    this.emit("topn", { offset: this.depth - 1 - slot });
  }

  aside(body: () => void): Chunk {
    const { tail, depth } = this;
    const head = (this.tail = new Label());
    body();
    const chunk = { head, tail: this.tail, depth: this.depth };
    this.tail = tail;
    this.depth = depth;
    return chunk;
  }

  append({ head, tail, depth }: Chunk): void {
    this.depth = depth;
    if (head === tail) return;
    head.next!.previous = this.tail;
    this.tail.next = head.next;
    this.tail = tail;
  }

  addRow(kind: CatchRow["kind"], bounds: readonly Label[], target: Label, depth: number, handler = -1): void {
    bounds.forEach((bound, index) => (index % 2 === 0 ? bound.pin() : bound.references++));
    target.references++;
    this.rows.push({ kind, bounds, target, depth, handler });
  }

  addHandler(handler: Bytecode): number {
    return this.handlers.push(handler) - 1;
  }

  /** Without `catches`, nothing can be thrown to this body's rows and they are left out. */
  protected assemble(catches: boolean): Assembled {
    for (const row of this.rows) separateEndFromTarget(row);
    const instructions: YarvInstruction[] = [];
    const branches: Element[] = [];
    let events = 0;
    for (let element = this.head.next; element !== null; element = element.next) {
      const { instruction } = element;
      events |= element.events;
      if (instruction === null) {
        if (element.kind === "label") (element as Label).position = instructions.length;
        continue;
      }
      if (element.kind !== "adjust") {
        if (events !== 0) (instruction as { events: number }).events = events;
        events = 0;
      }
      if (element.target !== null) branches.push(element);
      instructions.push(instruction);
    }
    for (const { instruction, target } of branches) (instruction as { target: number }).target = target!.position;
    for (const [{ instruction }, cases] of this.dispatches) {
      Object.assign(instruction!, { cases: cases.map(([key, label]) => [key, label.position]) });
    }
    const catchTable: CatchRow[] = [];
    for (const { kind, bounds, target, depth, handler } of catches ? this.rows : []) {
      const positions = bounds.map(({ position }) => position).sort((left, right) => left - right);
      for (let index = 0; index < positions.length; index += 2) {
        catchTable.push({
          kind,
          start: positions[index],
          end: positions[index + 1],
          target: target.position,
          depth,
          handler,
        });
      }
    }
    return { instructions, catchTable, handlers: this.handlers };
  }

  private add<Added extends Element>(element: Added): Added {
    element.previous = this.tail;
    this.tail.next = element;
    return (this.tail = element);
  }
}

/** A handler runs as if the frame were just before the row's target, which must not be within the row. */
function separateEndFromTarget({ kind, bounds, target }: PendingRow): void {
  if (kind !== "rescue" && kind !== "ensure") return;
  const end = bounds.at(-1)!;
  for (let element: Element | null = end; element?.instruction === null; element = element.next) {
    if (element !== target) continue;
    end.insertAfter(new Element("nop", instructionOf("nop", 0, {})));
    return;
  }
}
