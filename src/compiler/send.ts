import { type Bytecode, SpecialObject } from "../bytecode/bytecode.ts";
import type { CallData } from "../bytecode/instruction.ts";
import type { Scope } from "./scope.ts";

const NO_KEYWORDS: readonly string[] = [];

export function callData(name: string, argc: number, flags = 0, keywords = NO_KEYWORDS): CallData {
  return { name, argc, flags, keywords };
}

export function send(scope: Scope, name: string, argc: number, flags = 0, block: Bytecode | null = null): void {
  scope.emit("send", { call: callData(name, argc, flags), block });
}

export function pushCore(scope: Scope): void {
  scope.emit("putspecialobject", { type: SpecialObject.VMCORE });
}

/** Calls a method of the VM's core object with whatever `pushArguments` pushes. */
export function sendToCore(scope: Scope, name: string, pushArguments: () => void): void {
  pushCore(scope);
  const { depth } = scope;
  pushArguments();
  send(scope, name, scope.depth - depth);
}

/** Like `sendToCore`, with the top of the stack as the first argument. */
export function sendTopToCore(scope: Scope, name: string, pushMore?: () => void): void {
  pushCore(scope);
  scope.emit("swap");
  const { depth } = scope;
  pushMore?.();
  send(scope, name, scope.depth - depth + 1);
}
