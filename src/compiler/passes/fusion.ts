import { canFuse } from "../../bytecode/bytecode.ts";
import type { Element } from "../list.ts";

/** Instruction fusion: a push and the instruction after it become one, if nothing can come between them. */
export function fuseInstructions(head: Element): void {
  for (let element = head.next; element !== null; element = element.next) {
    const first = element.instruction;
    const { next } = element;
    const second = next?.instruction;
    if (!first || !second || next.kind === "adjust" || next.events !== 0) continue;
    if (first.line !== second.line || !canFuse(first.op, second.op)) continue;
    element.become("fused", { first, second });
    next.remove();
  }
}
