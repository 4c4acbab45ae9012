import type { Bytecode } from "../bytecode.ts";

/** Bytecode that cannot be run. The compiler makes none, but a listing or a stored binary may hold anything. */
export class InvalidBytecode extends Error {
  readonly bytecode: Bytecode;
  /** The instruction at fault, or -1 if it is the body as a whole. */
  readonly index: number;

  constructor(bytecode: Bytecode, index: number, problem: string) {
    super(index < 0 ? problem : `${bytecode.instructions[index].op} ${problem}`);
    this.bytecode = bytecode;
    this.index = index;
  }
}
