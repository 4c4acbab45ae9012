import type { YarvInstruction, YarvInstructionOf, YarvOpcode } from "../bytecode/bytecode.ts";

/**
 * Besides instructions and labels, a list holds marks. A `trace` gives events to the next instruction. An `adjust`
 * cuts the stack for a jump, and no optimization looks through one.
 */
type ElementKind = YarvOpcode | "label" | "trace" | "adjust";

/** One item of the doubly linked list that the compiler builds and the passes rewrite. */
export class Element {
  kind: ElementKind;
  instruction: YarvInstruction | null;
  /** Where a jump or a branch goes. */
  target: Label | null = null;
  /** The events of a `trace`, or those that an instruction has gathered. */
  events: number = 0;
  previous: Element | null = null;
  next: Element | null = null;

  constructor(kind: ElementKind, instruction: YarvInstruction | null) {
    this.kind = kind;
    this.instruction = instruction;
  }

  /** Its own links stay, so that a walk along the list can go on from it. */
  remove(): void {
    this.previous!.next = this.next;
    if (this.next !== null) this.next.previous = this.previous;
  }

  insertAfter(element: Element): Element {
    element.previous = this;
    element.next = this.next;
    if (this.next !== null) this.next.previous = element;
    return (this.next = element);
  }

  /** Another instruction in this one's place, with its line. Takes over `operands`. */
  become(op: YarvOpcode, operands: object = {}): void {
    const { line, spot } = this.instruction!;
    this.kind = op;
    this.instruction = instructionOf(op, line, spot === undefined ? operands : { ...operands, spot });
  }

  retarget(label: Label | null): void {
    if (this.target !== null) this.target.references--;
    if (label !== null) label.references++;
    this.target = label;
  }
}

export class Label extends Element {
  references: number = 0;
  /** A catch table or an `adjust` relies on it, so the code after it counts as reachable. */
  pinned: boolean = false;
  /** The stack's depth here, or -1 until something has led here. */
  depth: number = -1;
  position: number = -1;

  constructor() {
    super("label", null);
  }

  pin(): this {
    this.references++;
    this.pinned = true;
    return this;
  }
}

/** Takes over `operands`, which saves a copy of every instruction. */
export function instructionOf(op: YarvOpcode, line: number, operands: object): YarvInstruction {
  const instruction = operands as Record<string, unknown>;
  instruction.op = op;
  instruction.line = line;
  return instruction as unknown as YarvInstruction;
}

export function newElement(op: YarvOpcode, line: number, operands: object = {}): Element {
  return new Element(op, instructionOf(op, line, operands));
}

/** The element's instruction, if it is an `op`. */
export function as<Op extends YarvOpcode>(element: Element | null | undefined, op: Op): YarvInstructionOf<Op> | null {
  return element?.kind === op ? (element.instruction as YarvInstructionOf<Op>) : null;
}
