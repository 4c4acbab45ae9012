import { mustStop } from "../vm/unwind.ts";
import type { Builder } from "./builder.ts";
import { guardTags } from "./guards.ts";
import { type FrameState, State } from "./state.ts";
import { Tag, type Type, covers, union, widen, withoutShapes } from "./types.ts";
import { Constant, Double, MaybeDouble, Val, Virtual } from "./values.ts";

/** A variable that takes its value from whichever path arrives. */
function newPhi(b: Builder, type: Type, unboxed: boolean): Val {
  if (!unboxed) return new Val(b.variable(), withoutShapes(type));
  return type.tags === Tag.Float
    ? new Double(b.variable())
    : new MaybeDouble(b.variable(), b.variable(), withoutShapes(type));
}

function isUnboxed(value: Val): boolean {
  return value instanceof Double || value instanceof MaybeDouble;
}

type Move = readonly [target: string, source: string];

function movesTo(b: Builder, phi: Val, value: Val): Move[] {
  if (phi instanceof Double) return [[phi.js, b.unbox(value)]];
  if (phi instanceof MaybeDouble) {
    const raw = value instanceof Double ? value.js : value instanceof MaybeDouble ? value.double : "0";
    const boxed = value instanceof Double ? "undefined" : value instanceof MaybeDouble ? value.js : b.box(value);
    return [
      [phi.js, boxed],
      [phi.double, raw],
    ];
  }
  // V8 learns nothing from `typeof`. Without the plus it would box the variable on every other path.
  const plus = phi.type.tags === Tag.Fixnum && !(value instanceof Constant) ? "+" : "";
  return [[phi.js, plus + b.box(value)]];
}

function assign(moves: readonly Move[]): string {
  return moves.map(([target, source]) => `${target} = ${source}; `).join("");
}

/** The switch point of a backward jump. */
export function emitPoll(b: Builder): void {
  b.emit(`if (${b.exits.ticksRunOut} && ${b.ref(mustStop)}()) ${b.exit("poll")}`);
}

/** A place that several paths go forward to. It is the end of a labelled block. */
export class Join {
  readonly label: string;
  private readonly b: Builder;
  private readonly arrivals: { state: State; line: number }[] = [];

  constructor(b: Builder) {
    this.b = b;
    this.label = b.label();
  }

  /** Runs `body`, whose paths all end or arrive here, and goes on from here. */
  static around(b: Builder, body: (join: Join) => void): void {
    const join = new Join(b);
    const opening = b.reserve();
    body(join);
    join.land(opening);
  }

  /** Ends the current path. */
  arrive(): void {
    const b = this.b;
    if (b.state !== null) this.arrivals.push({ state: b.state, line: b.reserve() });
    b.state = null;
  }

  /** Merges the arrivals. The block opens at the line `opening`, outside any that opens there already. */
  land(opening: number): void {
    const { b, arrivals } = this;
    if (arrivals.length === 0) return;
    const moves = arrivals.map((): Move[] => []);
    b.state = arrivals.length === 1 ? arrivals[0].state : this.merge(moves);
    if (arrivals.length === 1 && arrivals[0].line === b.lines.length - 1) return;
    arrivals.forEach(({ line }, index) => (b.lines[line] = `${assign(moves[index])}break ${this.label};`));
    b.lines[opening] = `${this.label}: { ${b.lines[opening]}`;
    b.emit("}");
  }

  private merge(moves: Move[][]): State {
    const states = this.arrivals.map((arrival) => arrival.state);
    const merged = new State(states[0].cloneFrames(), new Map());
    const note = (value: Val, type: Type): void => {
      if (type !== value.type && !(value instanceof Virtual)) merged.facts.set(value, type);
    };
    const keep = (value: Val): void => {
      if (states[0].facts.has(value)) note(value, states.map((state) => state.typeOf(value)).reduce(union));
    };
    merged.frames.forEach((frame, level) => {
      keep(frame.activation.self);
      keep(frame.activation.block);
      frame.slots.forEach((first, index) => {
        if (states.every((state) => state.frames[level].slots[index] === first)) return keep(first);
        const incoming = states.map((state) => state.frames[level].slots[index]);
        const type = incoming.map((value, path) => states[path].typeOf(value)).reduce(union);
        const phi = (frame.slots[index] = newPhi(this.b, type, incoming.some(isUnboxed)));
        if (type.shapes !== null) note(phi, type);
        incoming.forEach((value, path) => moves[path].push(...movesTo(this.b, phi, value)));
      });
    });
    return merged;
  }
}

/** What a loop puts in a slot, not counting what is there when it starts. */
export interface LoopVariable {
  readonly type: Type;
  readonly unboxed: boolean;
}

const SLOTS_PER_LEVEL = 1 << 16;

export class Loop {
  private readonly b: Builder;
  private readonly label: string;
  private readonly variables: Map<number, LoopVariable>;
  private readonly header: readonly FrameState[];
  private readonly phis: Set<Val> = new Set();

  /** Opens the loop at the current instruction. */
  constructor(b: Builder, key: string) {
    this.b = b;
    this.label = b.label();
    this.variables = b.hints.loops.get(key) ?? new Map<number, LoopVariable>();
    b.hints.loops.set(key, this.variables);
    const state = b.state!;
    state.forgetShapes();

    const changed = [...this.variables].flatMap(([slot, variable]) => {
      const slots = state.frames[Math.floor(slot / SLOTS_PER_LEVEL)].slots;
      return slot % SLOTS_PER_LEVEL < slots.length ? [{ slots, index: slot % SLOTS_PER_LEVEL, variable }] : [];
    });
    // A variable that the loop fills with Fixnums most likely starts as one, and then V8 need not box it.
    for (const { slots, index, variable } of changed) {
      const unknown = b.typeOf(slots[index]).tags === Tag.Any;
      if (variable.type.tags === Tag.Fixnum && unknown && !b.cautious) guardTags(b, slots[index], Tag.Fixnum);
    }
    for (const { slots, index, variable } of changed) {
      const entry = slots[index];
      const phi = newPhi(b, widen(union(b.typeOf(entry), variable.type)), variable.unboxed || isUnboxed(entry));
      b.emit(assign(movesTo(b, phi, entry)));
      this.phis.add((slots[index] = phi));
    }
    this.header = state.cloneFrames();
    b.emit(`${this.label}: for (;;) {`);
  }

  /** Ends the current path by going round again. The frame's pc is the header's. */
  turn(): void {
    const b = this.b;
    const moves: Move[] = [];
    emitPoll(b);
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
    b.emit(`{ ${saved}${assign(moves.map(([target], index) => [target, `t${index}`]))}continue ${this.label}; }`);
    b.state = null;
  }

  close(): void {
    this.b.emit("}");
  }
}
