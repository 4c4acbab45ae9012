import type { Element } from "../list.ts";
import { fuseInstructions } from "./fusion.ts";
import { unifyOperands } from "./operands.ts";
import { optimizePeepholes } from "./peephole.ts";
import { specializeInstructions } from "./specialization.ts";

/** The switches of `RubyVM::InstructionSequence.compile_option`. None changes what a program does. */
export interface Passes {
  /** Without it a constant is looked up afresh by `getconstant`. */
  readonly inline_const_cache: boolean;
  readonly peephole_optimization: boolean;
  readonly specialized_instruction: boolean;
  readonly operands_unification: boolean;
  readonly instructions_unification: boolean;
}

export const DEFAULT_PASSES: Passes = {
  inline_const_cache: true,
  peephole_optimization: true,
  specialized_instruction: true,
  operands_unification: true,
  instructions_unification: false,
};

export const NO_PASSES: Passes = {
  inline_const_cache: false,
  peephole_optimization: false,
  specialized_instruction: false,
  operands_unification: false,
  instructions_unification: false,
};

/** Rewrites the list that follows `head`. */
export function runPasses(head: Element, passes: Passes): void {
  if (passes.peephole_optimization) optimizePeepholes(head, passes);
  if (passes.specialized_instruction) specializeInstructions(head);
  if (passes.operands_unification) unifyOperands(head);
  if (passes.instructions_unification) fuseInstructions(head);
}
