import { type CallData, CallFlag, SPECIALIZED_SENDS, type SpecializedSend } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import type { Scope } from "./scope.ts";

const NO_KEYWORDS: readonly string[] = [];

let specializedByName: Map<string, SpecializedSend> | undefined;

export function callData(name: string, argc: number, flags = 0, keywords = NO_KEYWORDS): CallData {
  return { name, argc, flags, keywords };
}

function specialized(call: CallData): SpecializedSend | null {
  specializedByName ??= new Map(
    Object.entries(SPECIALIZED_SENDS).map(([op, { name }]) => [name, op as SpecializedSend]),
  );
  const op = specializedByName.get(call.name);
  const isSimple = (call.flags & ~CallFlag.FCALL) === 0 && call.keywords.length === 0;
  return op && isSimple && SPECIALIZED_SENDS[op].argc === call.argc ? op : null;
}

/** Emits the most specific instruction for a call whose receiver and arguments are on the stack. */
export function emitSend(scope: Scope, call: CallData, block: Sequence | null = null): void {
  if (block || call.flags & CallFlag.ARGS_BLOCKARG) scope.emit("send", { call, block });
  else scope.emit(specialized(call) ?? "opt_send_without_block", { call });
}

export function send(scope: Scope, name: string, argc: number, flags = 0): void {
  emitSend(scope, callData(name, argc, flags));
}

/** Calls a method of the VM's core object with whatever `pushArguments` pushes. */
export function sendToCore(scope: Scope, name: string, pushArguments: () => void, block: Sequence | null = null): void {
  scope.emit("putspecialobject", { kind: "vmcore" });
  const { depth } = scope;
  pushArguments();
  emitSend(scope, callData(name, scope.depth - depth), block);
}

/** Like `sendToCore`, with the top of the stack as the first argument. */
export function sendTopToCore(scope: Scope, name: string, pushMore?: () => void): void {
  scope.emit("putspecialobject", { kind: "vmcore" });
  scope.emit("swap");
  const { depth } = scope;
  pushMore?.();
  send(scope, name, scope.depth - depth + 1);
}
