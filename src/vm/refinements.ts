import type { Sequence } from "../bytecode/sequence.ts";
import { classOf } from "../object/class-of.ts";
import type { SourcePosition } from "../object/constant-entry.ts";
import type { MethodEntry } from "../object/method-entry.ts";
import { searchMethod } from "../object/method-lookup.ts";
import type { RModule } from "../object/module.ts";
import type { Refinement } from "../object/refinement.ts";
import type { Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { world } from "../object/world.ts";
import type { Code } from "./code.ts";
import type { Scope } from "./scope.ts";
import { callerFrame } from "./stack.ts";

/**
 * Refinements that are in force for some lines of a scope. Going by lines lets every call site keep one
 * answer, since code before a `using` and code after it share their Scope.
 */
export interface Activation {
  /** Newest first. A `refine` block's list grows as its module refines more classes. */
  readonly refinements: readonly Refinement[];
  /** The module given to `using`, or null in a `refine` block. */
  readonly used: RModule | null;
  readonly start: SourcePosition;
  readonly lastLine: number;
}

/** A place in running code. */
export interface CodePosition {
  readonly code: Code;
  readonly line: number;
}

export function lastLineOf(sequence: Sequence): number {
  return sequence.instructions.reduce((last, { line }) => Math.max(last, line), sequence.line);
}

function covers(activation: Activation, { code, line }: CodePosition): boolean {
  const { start, lastLine } = activation;
  if (code.sequence.path === start.path) return start.line <= line && line <= lastLine;
  // Evaluated code counts as being at the end of the code around it.
  const { parent } = code;
  return parent === null
    ? lastLine === Infinity
    : covers(activation, { code: parent, line: lastLineOf(parent.sequence) });
}

/** Newest and innermost first. */
export function activationsAt(position: CodePosition): Activation[] {
  const active: Activation[] = [];
  for (let scope: Scope | null = position.code.scope; scope !== null; scope = scope.parent) {
    for (const activation of scope.activations) if (covers(activation, position)) active.push(activation);
  }
  return active;
}

export function refinementsAt(position: CodePosition): Refinement[] {
  return [...new Set(activationsAt(position).flatMap(({ refinements }) => refinements))];
}

/** The refined method that a search of `ancestors` meets before any ordinary one. */
export function refinedMethod(
  refinements: readonly Refinement[],
  ancestors: readonly RModule[],
  name: string,
): MethodEntry | null {
  for (const ancestor of ancestors) {
    for (const refinement of refinements) {
      const { target } = refinement;
      // A refinement also comes before what is prepended to its class.
      const applies = target === ancestor || (target.chain[0] === ancestor && ancestors.includes(target));
      const method = applies ? searchMethod(refinement.chain, name) : null;
      if (method !== null) return method;
    }
    if (ancestor.methods.has(name)) break;
  }
  return null;
}

/** Where `super` goes from a refinement's method: to older refinements of the same module, and then to the module. */
export function methodBehind(
  refinement: Refinement,
  receiver: Value,
  name: string,
  position: CodePosition,
): MethodEntry | null {
  const { target } = refinement;
  const { ancestors } = classOf(receiver);
  const others = refinementsAt(position).filter((other) => other !== refinement && other.target === target);
  const start = Math.max(ancestors.indexOf(target.chain[0]), 0);
  return refinedMethod(others, [target], name) ?? searchMethod(ancestors, name, start);
}

export function* callerCodePosition(): Task<CodePosition | null> {
  const frame = yield* callerFrame();
  return frame && { code: frame.origin, line: frame.origin.sequence.instructions[frame.pc].line };
}

/** For builtins such as `send` that honour their caller's refinements. */
export function* callerRefinedMethod(module: RModule, name: string): Task<MethodEntry | null> {
  const position = world.refinedNames.has(name) ? yield* callerCodePosition() : null;
  return position && refinedMethod(refinementsAt(position), module.ancestors, name);
}
