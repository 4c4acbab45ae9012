import type { Code } from "../vm/code.ts";
import type { Join } from "./joins.ts";
import { type Type, intersect } from "./types.ts";
import { type Val, Virtual } from "./values.ts";

/** One method or block within a compilation: the root, or something inlined into it. */
export class Activation {
  /** The path of calls that leads here. It is the same in every pass. */
  readonly key: string;
  readonly code: Code;
  readonly self: Val;
  readonly block: Val;
  readonly closure: Val | null;
  /** Its position among the State's frames. */
  readonly level: number;
  /** False for the root, and for the frames that a continuation restores. */
  isInlined: boolean = false;
  /** The variable that holds its Env, or null while its locals are JavaScript variables. */
  env: string | null = null;
  /** The line before its code, which loads the lists of locals that it reaches through its closure. */
  opening: number = 0;
  readonly outerLocals: Map<string, string> = new Map();
  /** Where it returns to, or null for the root. */
  exit: Join | null = null;
  /** Where the call that it is making ends, which is where a `break` goes. */
  call: Join | null = null;
  /** For an `initialize`, the object that its caller receives in place of its value. */
  constructed: Val | null = null;
  /** In the 32-bit copy of a loop: ends the path by starting the current instruction again in the general copy. */
  narrowing: (() => void) | null = null;

  constructor(key: string, code: Code, self: Val, block: Val, closure: Val | null, level: number) {
    this.key = key;
    this.code = code;
    this.self = self;
    this.block = block;
    this.closure = closure;
    this.level = level;
  }
}

/** What an interpreter frame would hold at this point. */
export class FrameState {
  readonly activation: Activation;
  pc: number;
  /** The locals, then the Cell or nil, then the operands. There are only operands if the Env is real. */
  readonly slots: Val[];
  /** Where the operands start. */
  readonly base: number;

  constructor(activation: Activation, pc: number, slots: Val[], base: number) {
    this.activation = activation;
    this.pc = pc;
    this.slots = slots;
    this.base = base;
  }

  clone(): FrameState {
    return new FrameState(this.activation, this.pc, this.slots.slice(), this.base);
  }
}

/** Everything that the compiler knows at one point of the generated code. */
export class State {
  /** Outermost first. */
  readonly frames: FrameState[];
  readonly facts: Map<Val, Type>;
  /** Whether the way here, outside any loop's earlier turns, has made a call. */
  hasCalled: boolean = false;

  constructor(frames: FrameState[], facts: Map<Val, Type>) {
    this.frames = frames;
    this.facts = facts;
  }

  cloneFrames(): FrameState[] {
    return this.frames.map((frame) => frame.clone());
  }

  clone(): State {
    const copy = new State(this.cloneFrames(), new Map(this.facts));
    copy.hasCalled = this.hasCalled;
    return copy;
  }

  typeOf(value: Val): Type {
    return this.facts.get(value) ?? value.type;
  }

  learn(value: Val, type: Type): void {
    if (!(value instanceof Virtual)) this.facts.set(value, intersect(this.typeOf(value), type));
  }
}
