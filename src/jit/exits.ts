import { RArray } from "../object/array.ts";
import { symbolHash } from "../object/hash.ts";
import type { Result } from "../object/result.ts";
import type { Code } from "../vm/code.ts";
import { PackedFrame } from "../vm/packed-frame.ts";
import { type BlockSlot, type Level, type Slot, StackLayout } from "../vm/stack-layout.ts";
import { serialOf } from "./serial.ts";
import type { Builder } from "./builder.ts";
import type { Restored } from "./exit-table.ts";
import { jitWatch } from "./observer.ts";
import type { FrameState } from "./state.ts";
import type { Guess } from "./unit.ts";
import {
  Constant,
  KnownBlock,
  MaybeDouble,
  PendingJump,
  type Val,
  VirtualArray,
  VirtualBlock,
  VirtualHash,
  Deferred,
} from "./values.ts";

/**
 * - `unwind`: a call gave UNWIND.
 * - `poll`: the thread must stop before the current instruction.
 * - `guess`: a guard failed, or the instruction had never run. Enough of these throw the code away.
 * - `rare`: the instruction is left to the interpreter on purpose.
 */
export type ExitReason = "unwind" | "poll" | "guess" | "rare";

export function variablesIn(source: string): Set<string> {
  return new Set(source.match(/\bv\d+\b/g));
}

function collectVariables(value: Val | null, names: Set<string>): void {
  if (value === null || value instanceof Constant || value instanceof VirtualBlock) return;
  if (value instanceof PendingJump) collectVariables(value.value, names);
  else if (value instanceof VirtualArray) for (const element of value.elements) collectVariables(element, names);
  else if (value instanceof VirtualHash) for (const element of value.values) collectVariables(element, names);
  else if (value instanceof Deferred) for (const name of variablesIn(value.js)) names.add(name);
  else names.add(value.js);
  if (value instanceof MaybeDouble) names.add(value.double);
}

/** A way out of compiled code. The code only passes its live variables to a stub, which packs them for the VM. */
export class Exit {
  readonly reason: ExitReason;
  /** The variables that its stub takes, after the depth. */
  readonly variables: readonly string[];
  private readonly b: Builder;
  private readonly guess: Guess;
  private readonly frames: readonly FrameState[];

  constructor(b: Builder, reason: ExitReason, why: string) {
    const frames = b.state!.cloneFrames();
    this.b = b;
    this.reason = reason;
    this.guess = { position: b.position, op: b.op, why, count: 0 };
    this.frames = frames;
    const names = new Set<string>();
    for (const { activation, slots } of frames) {
      const { env, self, block, closure, constructed } = activation;
      if (env !== null) names.add(env);
      else for (const value of [self, block, closure]) collectVariables(value, names);
      collectVariables(constructed, names);
      for (const value of slots) collectVariables(value, names);
    }
    this.variables = [...names].filter((name) => !b.exits.restored?.loads.has(name));
  }

  compile(): (...values: unknown[]) => Result {
    const { b } = this;
    const { restored } = b.exits;
    const parameters = [b.exits.leading, ...this.variables];
    const body = this.statements("leave(d)");
    const loads = [...variablesIn(body)].filter((name) => restored?.loads.has(name));
    const prologue = loads
      .map((name) => `const ${name} = packed.values[${restored!.loads.get(name)!.index}]; `)
      .join("");
    return b.pool.link(`function exit(${parameters.join(", ")}) {\n${prologue}${body}\n}`, false);
  }

  /** The stub's body, which an exit that is always taken has in line. An unwinding ends with the frame's `leaving`. */
  statements(leaving: string): string {
    const { b, reason, guess } = this;
    const packer = new Packer(b, this.frames);
    const layout = packer.layout();
    // The nil keeps V8 from storing the values as raw numbers.
    const values = `[${[...packer.values, "null"].join(", ")}]`;
    const lines = packer.lines;
    const { observer } = jitWatch();
    if (reason === "guess") lines.push(`${b.ref(b.unit)}.guessFailed(${b.ref(guess)});`);
    else if (reason === "rare" && observer) lines.push(`${b.ref(() => observer.exited(guess.op, guess.why))}();`);
    const { restored } = b.exits;
    if (reason !== "unwind") lines.push(`return ${b.ref(layout)}.giveUp(${values}, d, ${reason === "poll"});`);
    else if (restored === null) lines.push(`return new ${b.ref(PackedFrame)}(${b.ref(layout)}, ${values}).${leaving};`);
    else {
      lines.push(`if (packed.layout !== ${b.ref(layout)}) packed.layout = ${b.ref(layout)};`);
      lines.push(layout.valueCount > restored.count ? `packed.values = ${values};` : updates(packer.values, restored));
      lines.push(`return packed.${leaving};`);
    }
    return lines.join("\n");
  }
}

/** Statements that store what has changed since a continuation was restored, and clear what is left over. */
function updates(values: readonly string[], { count, expressions }: Restored): string {
  const all = Array.from({ length: count }, (_, index) => values[index] ?? "null");
  const stores = all.map((value, index) => (value === expressions[index] ? "" : `saved[${index}] = ${value}; `));
  return `const saved = packed.values; ${stores.join("")}`;
}

const NO_CELL: Slot = { constant: null };

const layouts = new WeakMap<Code, Map<string, StackLayout>>();

/**
 * Turns frames into a StackLayout and the expressions for its values. It forgets types and most constants,
 * so that a continuation which stops where it began finds its own layout again.
 */
class Packer {
  readonly lines: string[] = [];
  readonly values: string[] = [];
  private readonly b: Builder;
  private readonly frames: readonly FrameState[];
  private readonly objects: Map<Val, string> = new Map();
  private readonly blocks: Map<Val, BlockSlot> = new Map();
  private readonly selves: Map<Val, Slot> = new Map();

  constructor(b: Builder, frames: readonly FrameState[]) {
    this.b = b;
    this.frames = frames;
  }

  layout(): StackLayout {
    const levels = this.frames.map((frame) => this.level(frame));
    const signature = JSON.stringify(levels, (key, value: unknown) =>
      (key === "code" || key === "constant") && value !== null ? serialOf(value as object) : value,
    );
    const known = layouts.get(levels[0].code) ?? new Map<string, StackLayout>();
    layouts.set(levels[0].code, known);
    if (!known.has(signature)) known.set(signature, new StackLayout(levels, this.values.length));
    return known.get(signature)!;
  }

  private level({ activation, pc, slots, base }: FrameState): Level {
    const env = activation.env === null ? null : this.save(activation.env);
    const context = (value: Val, field: string): Slot =>
      this.slot(value, activation.env === null ? undefined : `${activation.env}.${field}`);
    const { code, self, block, closure, constructed } = activation;
    return {
      code,
      pc,
      env,
      self: this.selfSlot(self, () => context(self, "self")),
      block: block instanceof Constant ? { constant: block.value! } : context(block, "block"),
      closure: closure && context(closure, "closure"),
      constructed: constructed && this.slot(constructed),
      variables: slots
        .slice(0, base)
        .map((value, index) => (index === base - 1 && value === this.b.nil ? NO_CELL : this.slot(value))),
      operands: slots.slice(base).map((value) => this.slot(value)),
    };
  }

  private selfSlot(self: Val, save: () => Slot): Slot {
    if (!this.selves.has(self)) this.selves.set(self, save());
    return this.selves.get(self)!;
  }

  private save(expression: string): number {
    return this.values.push(expression) - 1;
  }

  private slot(value: Val, source?: string): Slot {
    if (value instanceof PendingJump) {
      return { target: value.target.level, code: value.block, value: this.save(this.expression(value.value)) };
    }
    if (!(value instanceof VirtualBlock || value instanceof KnownBlock))
      return this.save(source ?? this.expression(value));
    let slot = this.blocks.get(value);
    if (slot === undefined) {
      const literal = value.literal;
      const isRunning = literal !== null && this.frames[literal.home.level]?.activation === literal.home;
      slot = {
        code: value instanceof KnownBlock ? value.code : value.literal.code,
        index: value instanceof KnownBlock ? this.save(source ?? value.js) : null,
        home: isRunning ? { level: literal.home.level, pc: literal.pc } : null,
        escaped: literal?.escaped ?? false,
      };
      this.blocks.set(value, slot);
    }
    return slot;
  }

  private expression(value: Val): string {
    const b = this.b;
    if (!(value instanceof VirtualArray || value instanceof VirtualHash)) return b.box(value);
    let name = this.objects.get(value);
    if (name !== undefined) return name;
    const parts = (value instanceof VirtualArray ? value.elements : value.values).map((part) => this.expression(part));
    const make =
      value instanceof VirtualArray ? `new ${b.ref(RArray)}(` : `${b.ref(symbolHash)}(${b.ref(value.keys)}, `;
    this.objects.set(value, (name = `o${this.objects.size}`));
    this.lines.push(`const ${name} = ${make}[${parts.join(", ")}]);`);
    return name;
  }
}
