import type { CompiledProgram } from "../../compiler/compile.ts";

export function storeProgram(program: CompiledProgram): Buffer {
  return Buffer.from(JSON.stringify(program));
}

export function loadProgram(stored: Buffer): CompiledProgram {
  return JSON.parse(stored.toString()) as CompiledProgram;
}
