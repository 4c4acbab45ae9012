import type { Bytecode } from "../../bytecode/bytecode.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { perVM } from "../../vm/state.ts";

/** What the `coverage` library does while it is measuring. */
export interface LineCoverage {
  /** Gives a copy that calls COUNT_LINE, or the same bytecode. */
  cover(bytecode: Bytecode, source: Uint8Array, firstLine: number): Bytecode;
  count(counter: number): void;
}

export const COUNT_LINE = "core#count_line";

export const lineCoverage = perVM((): { current: LineCoverage | null } => ({ current: null }));

/** The bytecode as it is to be run. */
export function covered(bytecode: Bytecode, readSource: () => Uint8Array, firstLine: number = 1): Bytecode {
  return lineCoverage().current?.cover(bytecode, readSource(), firstLine) ?? bytecode;
}

primitives.method(COUNT_LINE, [param.value], (_core, counter) => {
  lineCoverage().current?.count(counter as number);
  return null;
});
