import type { Builder } from "./builder.ts";
import { State } from "./state.ts";
import { Tag, type Type, UINT32_MAX, isInt32, isWithin, union, withoutShapes } from "./types.ts";
import { Constant, Double, MaybeDouble, Unsigned, Val, Virtual } from "./values.ts";

/** A variable that takes its value from whichever path arrives. */
export function newPhi(b: Builder, type: Type, unboxed: boolean): Val {
  if (isWithin(type, 0, UINT32_MAX) && !isInt32(type)) return new Unsigned(b.variable(), type);
  if (!unboxed) return new Val(b.variable(), withoutShapes(type));
  return type.tags === Tag.Float
    ? new Double(b.variable())
    : new MaybeDouble(b.variable(), b.variable(), withoutShapes(type));
}

export function isUnboxed(value: Val): boolean {
  return value instanceof Double || value instanceof MaybeDouble;
}

export type Move = readonly [target: string, source: string];

export function movesTo(b: Builder, phi: Val, value: Val): Move[] {
  if (phi instanceof Double) return [[phi.js, b.unbox(value)]];
  if (phi instanceof Unsigned) return [[phi.bits, `${value.js} | 0`]];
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

export function assign(moves: readonly Move[]): string {
  return moves.map(([target, source]) => `${target} = ${source}; `).join("");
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
    merged.hasCalled = states.some((state) => state.hasCalled);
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
