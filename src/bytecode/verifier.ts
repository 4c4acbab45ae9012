import type { Instruction } from "./instruction.ts";
import type { Sequence } from "./sequence.ts";
import { fallsThrough, stackEffect } from "./stack-effect.ts";

function reject(sequence: Sequence, position: number, problem: string): never {
  const line = sequence.instructions[position]?.line ?? sequence.line;
  throw new Error(`${sequence.path}:${line}: instruction ${position} of ${sequence.name || sequence.kind} ${problem}`);
}

/** The depth of the stack before each instruction. Throws unless all are reachable and every path agrees. */
export function stackDepths(sequence: Sequence): number[] {
  const { instructions, catchTable } = sequence;
  const depths = instructions.map(() => -1);
  const pending: number[] = [];
  const reach = (position: number, depth: number): void => {
    if (depths[position] === depth) return;
    if (depths[position] !== -1) reject(sequence, position, `is reached at depths ${depths[position]} and ${depth}`);
    depths[position] = depth;
    pending.push(position);
  };
  for (const entry of [0, ...sequence.parameters.optionalEntries]) reach(entry, 0);
  for (const entry of catchTable) reach(entry.target, entry.depth + 1);
  for (let position; (position = pending.pop()) !== undefined;) {
    const instruction = instructions[position];
    const { pops, pushes } = stackEffect(instruction);
    const remaining = depths[position] - pops;
    if (remaining < 0) reject(sequence, position, "underflows the stack");
    if ("target" in instruction) reach(instruction.target, remaining + pushes);
    if (fallsThrough(instruction)) reach(position + 1, remaining + pushes);
  }
  if (depths.includes(-1)) reject(sequence, depths.indexOf(-1), "is unreachable");
  return depths;
}

function verifyHandlers(sequence: Sequence, depths: readonly number[]): void {
  for (const { start, end, depth } of sequence.catchTable) {
    for (let position = start; position < end; position++) {
      if (depths[position] < depth) reject(sequence, position, "is below its handler's depth");
    }
  }
}

function verifyLoops(sequence: Sequence): void {
  const edges = sequence.instructions.flatMap((instruction, from) =>
    "target" in instruction ? [{ from, to: instruction.target }] : [],
  );
  for (const loop of edges.filter(({ from, to }) => to <= from)) {
    for (const { from, to } of edges) {
      const entersMiddle = to > loop.to && to <= loop.from && (from < loop.to || from > loop.from);
      if (entersMiddle) reject(sequence, from, "jumps into the middle of a loop");
    }
  }
}

function childOf(instruction: Instruction): Sequence | null {
  if ("body" in instruction) return instruction.body;
  return "block" in instruction ? instruction.block : null;
}

/** Throws if a sequence or one inside it breaks a rule of the format. `outer` has the enclosing locals, outermost first. */
export function verify(sequence: Sequence, outer: readonly (readonly string[])[] = []): void {
  verifyHandlers(sequence, stackDepths(sequence));
  verifyLoops(sequence);
  const scopes = [...outer, sequence.locals];
  sequence.instructions.forEach((instruction, position) => {
    if ("level" in instruction && scopes.at(-1 - instruction.level)?.[instruction.index] === undefined) {
      reject(sequence, position, "names a local that does not exist");
    }
    const child = childOf(instruction);
    if (child) verify(child, child.kind === "block" ? scopes : []);
  });
}
