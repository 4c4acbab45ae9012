import type { Instruction } from "../bytecode/instruction.ts";
import type { Sequence } from "../bytecode/sequence.ts";
import { OpKind } from "../vm/op.ts";
import { type Builder, Unsupported } from "./builder.ts";
import { negate, testTags, testTruthy } from "./guards.ts";
import { compileInstruction } from "./instructions.ts";
import { Join } from "./joins.ts";
import { Loop, pollStatement } from "./loops.ts";
import { isMostlyNarrow } from "./narrow-loops.ts";
import type { Activation } from "./state.ts";
import { Tag, tagged } from "./types.ts";

/** A stretch of instructions in which the blocks of forward jumps open: a loop's body, or the whole. */
interface Region {
  readonly loop: Loop | null;
  readonly start: number;
  readonly end: number;
  readonly opening: number;
}

/**
 * Compiles the innermost frame's code from `start`, as structured JavaScript. `prologue` may branch first.
 *
 * Instructions are taken in order, so every forward jump is seen before its target. A frame that is resumed
 * inside a loop can also jump to before its start. That target becomes the start of another sweep, so the
 * first partial turn is a copy and the loop proper is still entered at its head.
 */
export function walk(b: Builder, start: number, prologue: (goTo: (target: number) => void) => void): void {
  const sweeps = new Map<number, Join>();
  const opening = b.reserve();
  new Sweep(b, start, sweeps, true).run(prologue);
  while (sweeps.size > 0) {
    const next = Math.max(...sweeps.keys());
    sweeps.get(next)!.land(opening);
    sweeps.delete(next);
    new Sweep(b, next, sweeps, false).run(() => {});
  }
}

class Sweep {
  private readonly b: Builder;
  private readonly activation: Activation;
  private readonly start: number;
  private readonly laterSweeps: Map<number, Join>;
  private readonly joins: Map<number, { join: Join; firstFrom: number }> = new Map();
  private readonly regions: Region[];
  private readonly isFirst: boolean;
  private pc: number;

  constructor(b: Builder, start: number, laterSweeps: Map<number, Join>, isFirst: boolean) {
    this.isFirst = isFirst;
    this.b = b;
    this.activation = b.activation;
    this.start = start;
    this.laterSweeps = laterSweeps;
    this.pc = start - 1;
    this.regions = [{ loop: null, start: start - 1, end: Infinity, opening: b.reserve() }];
  }

  run(prologue: (goTo: (target: number) => void) => void): void {
    const { b, regions } = this;
    const { code, key } = this.activation;
    const loopEnds = loopsFrom(code.sequence, this.start);
    prologue((target) => this.goTo(target));
    for (let pc = this.start; pc < code.ops.length && (b.state !== null || this.joins.size > 0); pc++) {
      while (regions[regions.length - 1].end < pc) {
        if (b.state !== null) this.goTo(pc);
        this.closeLoop();
      }
      this.pc = pc;
      this.land();
      if (b.state === null) continue;
      b.frame.pc = pc;
      const end = loopEnds.get(pc);
      if (end !== undefined) {
        b.lineMarks?.beforeLoop();
        const narrows = this.isFirst && regions.length === 1 && isMostlyNarrow(code, pc, end);
        if (narrows) this.activation.narrowing = () => this.sweepLaterFrom(this.pc);
        regions.push({
          loop: new Loop(b, `${key}/${this.start}/${pc}/${narrows}`),
          start: pc,
          end,
          opening: b.reserve(),
        });
      }
      b.lineMarks?.step();
      this.step();
    }
    b.lineMarks?.end();
    while (regions.length > 1) this.closeLoop();
  }

  private closeLoop(): void {
    this.activation.narrowing = null;
    this.regions.pop()!.loop!.close();
  }

  private sweepLaterFrom(pc: number): void {
    if (!this.laterSweeps.has(pc)) this.laterSweeps.set(pc, new Join(this.b));
    this.laterSweeps.get(pc)!.arrive();
  }

  private land(): void {
    const pending = this.joins.get(this.pc);
    if (pending === undefined) return;
    const region = this.regions[this.regions.length - 1];
    if (pending.firstFrom < region.start) throw new Unsupported("a jump into a loop");
    this.joins.delete(this.pc);
    this.b.lineMarks?.end();
    pending.join.arrive();
    pending.join.land(region.opening);
  }

  private step(): void {
    const b = this.b;
    const { kind, a: target } = b.op;
    b.marks.push({ line: b.lines.length, op: b.op, level: b.activation.level });
    if (kind === OpKind.Jump) return this.goTo(target);
    if (kind !== OpKind.BranchIf && kind !== OpKind.BranchUnless && kind !== OpKind.BranchNil)
      return compileInstruction(b);
    const value = b.pop();
    const test = kind === OpKind.BranchNil ? testTags(b, value, Tag.Nil) : testTruthy(b, value);
    const taken = kind === OpKind.BranchNil ? Tag.Nil : kind === OpKind.BranchIf ? Tag.Any & ~Tag.Falsy : Tag.Falsy;
    b.when(kind === OpKind.BranchUnless ? negate(test) : test, () => {
      b.state!.learn(value, tagged(taken));
      this.goTo(target);
    });
    b.state?.learn(value, tagged(Tag.Any & ~taken));
  }

  private goTo(target: number): void {
    const b = this.b;
    if (target > this.pc) {
      if (!this.joins.has(target)) this.joins.set(target, { join: new Join(b), firstFrom: this.pc });
      return this.joins.get(target)!.join.arrive();
    }
    b.frame.pc = target;
    if (target < this.start) {
      // A `retry` can go round by this jump alone, leaving compiled code at each raise.
      b.emit(pollStatement(b));
      return this.sweepLaterFrom(target);
    }
    const loop = this.regions.find((region) => region.start === target)?.loop;
    if (!loop) throw new Unsupported("a jump into a loop");
    loop.turn();
  }
}

const knownLoops = new WeakMap<Sequence, Map<number, Map<number, number>>>();

/** The last instruction of each loop, by its first, among what can be reached without going before `start`. */
function loopsFrom(sequence: Sequence, start: number): Map<number, number> {
  let byStart = knownLoops.get(sequence);
  if (byStart === undefined) knownLoops.set(sequence, (byStart = new Map()));
  let loops = byStart.get(start);
  if (loops === undefined) byStart.set(start, (loops = findLoops(sequence.instructions, start)));
  return loops;
}

function findLoops(instructions: readonly Instruction[], start: number): Map<number, number> {
  const ends = new Map<number, number>();
  const reached = new Set([start]);
  for (const pc of reached) {
    const instruction = instructions[pc];
    if ("target" in instruction && instruction.target >= start) {
      reached.add(instruction.target);
      if (instruction.target <= pc) ends.set(instruction.target, Math.max(ends.get(instruction.target) ?? 0, pc));
    }
    if (instruction.op !== "jump" && instruction.op !== "leave" && instruction.op !== "throw") reached.add(pc + 1);
  }
  // A loop that starts inside another must end inside it too.
  const heads = [...ends.keys()].sort((left, right) => right - left);
  for (const outer of heads) {
    for (const inner of heads.toReversed()) {
      if (inner > outer && inner <= ends.get(outer)!) ends.set(outer, Math.max(ends.get(outer)!, ends.get(inner)!));
    }
  }
  return ends;
}
