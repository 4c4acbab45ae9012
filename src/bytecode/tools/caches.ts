import type { YarvInstruction } from "../bytecode.ts";
import { OPERANDS, type OperandKind } from "./operands.ts";

const ORDER: readonly OperandKind[] = ["variableCache", "classVariableCache", "onceCache", "path"];

/** Numbers a body's inline caches as CRuby does, one kind after another. A class variable has one for all its uses. */
export class CacheNumbers {
  private readonly numbers: Map<YarvInstruction | string, number> = new Map();

  constructor(instructions: readonly YarvInstruction[]) {
    for (const wanted of ORDER) {
      for (const instruction of instructions) {
        const hasOne = OPERANDS.get(instruction.op)?.some(([kind]) => kind === wanted);
        if (hasOne && !this.numbers.has(keyOf(instruction))) this.numbers.set(keyOf(instruction), this.numbers.size);
      }
    }
  }

  of(instruction: YarvInstruction): number {
    return this.numbers.get(keyOf(instruction))!;
  }
}

function keyOf(instruction: YarvInstruction): YarvInstruction | string {
  return instruction.op === "getclassvariable" || instruction.op === "setclassvariable"
    ? instruction.name
    : instruction;
}
