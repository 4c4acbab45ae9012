import type { YarvInstructionOf, YarvOpcode } from "../../bytecode/bytecode.ts";
import type { Element } from "../list.ts";

// Operand unification: the commonest operands become part of the instruction's name.

/** The instruction that stands for this one together with an operand, if there is one. */
export function unifiedOpcode({ kind, instruction }: Element): YarvOpcode | null {
  if (kind === "getlocal" || kind === "setlocal") {
    const { level } = instruction as YarvInstructionOf<"getlocal">;
    if (kind === "getlocal") return level === 0 ? "getlocal_WC_0" : level === 1 ? "getlocal_WC_1" : null;
    return level === 0 ? "setlocal_WC_0" : level === 1 ? "setlocal_WC_1" : null;
  }
  if (kind !== "putobject") return null;
  const { value } = instruction as YarvInstructionOf<"putobject">;
  return value === 0 ? "putobject_INT2FIX_0_" : value === 1 ? "putobject_INT2FIX_1_" : null;
}

export function unifyOperands(head: Element): void {
  for (let element = head.next; element !== null; element = element.next) {
    const op = unifiedOpcode(element);
    if (op === null) continue;
    const instruction = element.instruction!;
    element.become(op, "index" in instruction ? { index: instruction.index } : {});
  }
}
