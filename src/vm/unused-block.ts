import type { Sequence } from "../bytecode/sequence.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import type { Result, Task } from "../object/result.ts";
import { labelOf } from "./backtrace.ts";
import type { CallSite } from "./call-site.ts";
import { Code } from "./code.ts";
import { perVM, vm } from "./state.ts";
import { warn } from "./warnings.ts";

/** Calls of these names may pass a block to a method that ignores it, since another uses one or a warning was given. */
const excusedNames = perVM(() => new Set<string>());
const checkedSites = new WeakSet<CallSite>();

function passesBlockOn({ instructions }: Sequence): boolean {
  return instructions.some((instruction) => {
    if (instruction.op === "invokeblock" || instruction.op === "invokesuper") return true;
    if (instruction.op === "defined") return instruction.kind === "yield";
    return instruction.op === "send" && instruction.block !== null && passesBlockOn(instruction.block);
  });
}

function usesBlock(method: Sequence): boolean {
  return method.parameters.block || method.name === "initialize" || passesBlockOn(method);
}

export function warnsOfUnusedBlocks(): boolean {
  return vm.verbose === true || vm.warningCategories.strict_unused_block;
}

export function noteDefinedMethod(method: Sequence): void {
  if (usesBlock(method)) excusedNames().add(method.name);
}

/** Whether a call with a block deserves the warning, which each site gets at most once. */
export function ignoresBlock(site: CallSite, { body }: MethodEntry): boolean {
  if (!(body instanceof Code) || checkedSites.has(site)) return false;
  checkedSites.add(site);
  const isExcused = !vm.warningCategories.strict_unused_block && excusedNames().has(body.sequence.name);
  return !isExcused && !usesBlock(body.sequence) && !site.position?.code.sequence.builtin;
}

export function* warnOfUnusedBlock({ body }: MethodEntry, call: () => Result): Task {
  const { name, path, line } = (body as Code).sequence;
  excusedNames().add(name);
  yield* warn(`the block passed to '${labelOf(body as Code)}' defined at ${path}:${line} may be ignored`);
  return yield call();
}
