import type { Sequence } from "../bytecode/sequence.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import type { Result, Task } from "../object/result.ts";
import { labelOf } from "./backtrace.ts";
import type { CallSite } from "./call-site.ts";
import { Code } from "./code.ts";
import { perVM, vm } from "./state.ts";
import { warn } from "./warnings.ts";

/** Calls of these names may pass a block to a method that ignores it, since some other method uses one. */
const namesUsingBlocks = perVM(() => new Set<string>());
const checkedMethods = new WeakSet<Code>();

function usesBlock(method: Sequence): boolean {
  return method.parameters.block || method.name === "initialize" || method.bytecode.passesBlockOn;
}

export function warnsOfUnusedBlocks(): boolean {
  return vm.verbose === true || vm.warningCategories.strict_unused_block;
}

export function noteDefinedMethod(method: Sequence): void {
  if (usesBlock(method)) namesUsingBlocks().add(method.name);
}

/** Whether a call with a block deserves the warning, which each method gets at most once. */
export function ignoresBlock(site: CallSite, { body }: MethodEntry): boolean {
  if (!(body instanceof Code) || checkedMethods.has(body)) return false;
  checkedMethods.add(body);
  const isExcused = !vm.warningCategories.strict_unused_block && namesUsingBlocks().has(body.sequence.name);
  return !isExcused && !usesBlock(body.sequence) && !site.position?.code.sequence.builtin;
}

export function* warnOfUnusedBlock({ body }: MethodEntry, call: () => Result): Task {
  const { path, line } = (body as Code).sequence;
  yield* warn(`the block passed to '${labelOf(body as Code)}' defined at ${path}:${line} may be ignored`);
  return yield call();
}
