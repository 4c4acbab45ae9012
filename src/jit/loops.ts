import { mustStop } from "../vm/unwind.ts";
import type { Builder } from "./builder.ts";
import { guardRange, guardTags } from "./guards.ts";
import { type Move, assign, isUnboxed, movesTo, newPhi } from "./joins.ts";
import { type FrameState, State } from "./state.ts";
import { Tag, type Type, covers, union, widen, INT32, UINT32_MAX, isInt32, isWithin } from "./types.ts";
import { type Val, Virtual } from "./values.ts";

/** The switch point of a backward jump. */
export function pollStatement(b: Builder): string {
  return `if (${b.exits.ticksRunOut} && ${b.ref(mustStop)}()) ${b.exit("poll")}`;
}

/** What a loop puts in a slot, not counting what is there when it starts. */
export interface LoopVariable {
  readonly type: Type;
  readonly unboxed: boolean;
}

const SLOTS_PER_LEVEL = 1 << 16;

/** The range in which a variable must start to stay in 32 bits, where that takes a guard. */
function rangeAtEntry(b: Builder, assigned: Type): Type | null {
  if (isInt32(assigned)) return b.activation.narrowing === null ? null : INT32;
  return isWithin(assigned, 0, UINT32_MAX) ? assigned : null;
}

export class Loop {
  private readonly b: Builder;
  private readonly label: string;
  private readonly variables: Map<number, LoopVariable>;
  private readonly header: readonly FrameState[];
  private readonly phis: Set<Val> = new Set();
  /** The lines that open the loop and end each turn, which are written when it is known what the loop holds. */
  private readonly opening: number;
  private readonly turns: number[] = [];
  private readonly detoursBefore: number;

  /** Opens the loop at the current instruction. */
  constructor(b: Builder, key: string) {
    this.b = b;
    this.label = b.label();
    this.variables = b.hints.loops.get(key) ?? new Map<number, LoopVariable>();
    b.hints.loops.set(key, this.variables);
    const state = b.state!;
    b.forgetShapes();

    const changed = [...this.variables].flatMap(([slot, variable]) => {
      const slots = state.frames[Math.floor(slot / SLOTS_PER_LEVEL)].slots;
      return slot % SLOTS_PER_LEVEL < slots.length ? [{ slots, index: slot % SLOTS_PER_LEVEL, variable }] : [];
    });
    // A variable that the loop fills with Fixnums most likely starts as one, and then V8 need not box it.
    for (const { slots, index, variable } of changed) {
      const unknown = b.typeOf(slots[index]).tags === Tag.Any;
      if (variable.type.tags === Tag.Fixnum && unknown && !b.cautious) guardTags(b, slots[index], Tag.Fixnum);
      const range = rangeAtEntry(b, variable.type);
      if (range && b.typeOf(slots[index]).tags === Tag.Fixnum && !b.cautious) guardRange(b, slots[index], range);
    }
    for (const { slots, index, variable } of changed) {
      const entry = slots[index];
      const phi = newPhi(b, widen(union(b.typeOf(entry), variable.type)), variable.unboxed || isUnboxed(entry));
      b.emit(assign(movesTo(b, phi, entry)));
      this.phis.add((slots[index] = phi));
    }
    this.header = state.cloneFrames();
    this.opening = b.reserve();
    this.detoursBefore = ++b.detours;
  }

  /** Ends the current path by going round again. The frame's pc is the header's. */
  turn(): void {
    const b = this.b;
    const moves: Move[] = [];
    b.state!.frames.forEach((frame, level) => {
      frame.slots.forEach((value, index) => {
        const phi = this.header[level].slots[index];
        if (value === phi) return;
        const slot = level * SLOTS_PER_LEVEL + index;
        const known = this.variables.get(slot);
        const type = b.typeOf(value);
        if (known && this.phis.has(phi) && covers(phi.type, type) && (isUnboxed(phi) || !isUnboxed(value))) {
          moves.push(...movesTo(b, phi, value));
          return;
        }
        if (value instanceof Virtual) b.box(value);
        const unboxed = isUnboxed(value) || known?.unboxed === true;
        this.variables.set(slot, { type: widen(known ? union(known.type, type) : type), unboxed });
        b.mustRetry = true;
      });
    });
    // One variable's new value may be another's old one.
    const saved = moves.map(([, source], index) => `const t${index} = ${source}; `).join("");
    b.emit(`{ ${saved}${assign(moves.map(([target], index) => [target, `t${index}`]))}}`);
    this.turns.push(b.reserve());
    b.state = null;
  }

  /** V8 moves loads and checks out of a loop only if it has no call, so such a loop polls in another around it. */
  close(): void {
    const { b, label, opening, turns } = this;
    b.state = new State([...this.header], new Map());
    if (b.detours === this.detoursBefore && turns.length > 0) {
      b.lines[opening] = `for (;;) { ${label}: for (;;) {`;
      for (const line of turns) b.lines[line] = `if (${b.exits.ticksRunOut}) break ${label}; continue ${label};`;
      b.emit(`} if (${b.ref(mustStop)}()) ${b.exit("poll")} }`);
    } else {
      b.lines[opening] = `${label}: for (;;) {`;
      for (const line of turns) b.lines[line] = `${pollStatement(b)} continue ${label};`;
      b.emit("}");
    }
    b.state = null;
  }
}
