import { RArray } from "../object/array.ts";
import { symbolHash } from "../object/hash.ts";
import { type Result, UNWIND } from "../object/result.ts";
import { runFrames } from "../vm/drive.ts";
import { Env } from "../vm/env.ts";
import { type Frame, ValueFrame } from "../vm/frame.ts";
import { Closure } from "../vm/proc.ts";
import { RubyFrame, findHandler } from "../vm/ruby-frame.ts";
import { INTERPRETER_WEIGHT, vm } from "../vm/state.ts";
import { saveFrame } from "../vm/unwind.ts";
import type { Builder } from "./builder.ts";
import type { FrameState } from "./state.ts";
import {
  Constant,
  MaybeDouble,
  type Val,
  Virtual,
  VirtualArray,
  VirtualBlock,
  VirtualHash,
  WideInteger,
} from "./values.ts";

/**
 * - `unwind`: a call gave UNWIND.
 * - `poll`: the thread must stop before the current instruction.
 * - `guess`: a guard failed, or the instruction had never run. Enough of these throw the code away.
 * - `rare`: the instruction is left to the interpreter on purpose.
 */
export type ExitReason = "unwind" | "poll" | "guess" | "rare";

/** The parameter of a resume function that holds its frame. */
export const RESUMED_FRAME = "frame";

function collectVariables(value: Val | null, names: Set<string>): void {
  if (value === null || value instanceof Constant || value instanceof VirtualBlock) return;
  if (value instanceof VirtualArray) for (const element of value.elements) collectVariables(element, names);
  else if (value instanceof VirtualHash) for (const element of value.values) collectVariables(element, names);
  else if (value instanceof WideInteger) for (const name of value.js.match(/\bv\d+\b/g) ?? []) names.add(name);
  else names.add(value.js);
  if (value instanceof MaybeDouble) names.add(value.double);
}

/** A way out of compiled code. The code only passes its live variables to a stub, which builds the interpreter's frames. */
export class Exit {
  /** The variables that its stub takes, after the depth. */
  readonly variables: readonly string[];
  private readonly b: Builder;
  readonly reason: ExitReason;
  private readonly position: string;
  private readonly frames: readonly FrameState[];
  private readonly lines: string[] = [];
  private readonly objects: Map<Val, string> = new Map();

  constructor(b: Builder, reason: ExitReason, position: string, frames: readonly FrameState[]) {
    this.b = b;
    this.reason = reason;
    this.position = position;
    this.frames = frames;
    const names = new Set(b.resumedSlots === null ? [] : [RESUMED_FRAME]);
    for (const { activation, slots } of frames) {
      const resumed = this.isResumed(activation.level);
      if (activation.env !== null) names.add(activation.env);
      if (activation.env === null && !resumed) {
        for (const value of [activation.self, activation.block, activation.closure]) collectVariables(value, names);
      }
      collectVariables(activation.constructed, names);
      slots.forEach((value, index) => {
        if (!resumed || value !== b.resumedSlots![index]) collectVariables(value, names);
      });
    }
    this.variables = [...names];
  }

  compile(): (...values: unknown[]) => Result {
    const { b, frames, lines } = this;
    if (this.reason === "unwind") this.passJumps();
    const deferred = frames.flatMap((frame) => this.buildEnv(frame));
    for (const store of deferred) lines.push(store());
    const built = frames.flatMap((frame) => this.buildFrames(frame));
    lines.push(
      `${built[0]}.caller = null;`,
      ...built.slice(1).map((name, index) => `${name}.caller = ${built[index]};`),
    );
    const innermost = built[built.length - 1];
    const run = `${b.ref(runFrames)}(${innermost}, d + ${INTERPRETER_WEIGHT})`;
    if (this.reason === "guess")
      lines.push(`${b.ref(b.unit)}.guessFailed(${b.ref({ position: this.position, count: 0 })});`);
    if (this.reason === "guess" || this.reason === "rare") lines.push(`return ${run};`);
    else lines.push(`return ${b.ref(vm)}.jump === null ? ${b.ref(saveFrames)}(${innermost}, ${built[0]}) : ${run};`);
    return b.pool.link(`function exit(d, ${this.variables.join(", ")}) {\n${lines.join("\n")}\n}`);
  }

  private isResumed(level: number): boolean {
    return level === 0 && this.b.resumedSlots !== null;
  }

  /** A jump that none of these frames can stop needs none of them built. */
  private passJumps(): void {
    const { b, frames } = this;
    if (frames.some(({ activation, pc }) => findHandler(activation.code.sequence, pc, true) !== undefined)) return;
    const jump = `${b.ref(vm)}.jump`;
    const misses = frames.flatMap(({ activation }) =>
      activation.env === null ? [] : [` && ${jump}.target !== ${activation.env}`],
    );
    this.lines.push(`if (${jump} !== null${misses.join("")}) return ${b.ref(UNWIND)};`);
  }

  /** Gives the stores that must wait until every Env exists, because they hold blocks. */
  private buildEnv({ activation, slots, base }: FrameState): (() => string)[] {
    const b = this.b;
    const env = `e${activation.level}`;
    if (activation.env !== null) {
      this.lines.push(`const ${env} = ${activation.env};`);
      return [];
    }
    const store = (index: number) => (): string =>
      `${env}.${index === base - 1 ? "cell" : `locals[${index}]`} = ${this.materialize(slots[index])};`;
    const indexes = Array.from({ length: base }, (_, index) => index);
    if (this.isResumed(activation.level)) {
      this.lines.push(`const ${env} = ${RESUMED_FRAME}.env;`);
      return indexes.filter((index) => slots[index] !== b.resumedSlots![index]).map(store);
    }
    const isLate = (index: number): boolean =>
      slots[index] instanceof VirtualBlock || (index === base - 1 && slots[index] !== b.nil);
    const locals = indexes.map((index) => (isLate(index) ? "null" : this.materialize(slots[index])));
    const context = [activation.self, activation.block, activation.closure ?? b.nil].map((value) =>
      this.materialize(value),
    );
    this.lines.push(
      `const ${env} = new ${b.ref(Env)}(${b.ref(activation.code)}, ${context.join(", ")}, [${locals.join(", ")}], false);`,
    );
    return indexes.filter(isLate).map(store);
  }

  /** Gives the names of the frames, outermost first. */
  private buildFrames(frame: FrameState): string[] {
    const { b, lines } = this;
    const { activation, pc, slots, base } = frame;
    const name = `f${activation.level}`;
    const waiting = this.reason === "unwind" || frame !== this.frames[this.frames.length - 1];
    const operands = slots.slice(base);
    if (this.isResumed(activation.level)) {
      lines.push(
        `const ${name} = ${RESUMED_FRAME}; ${name}.pc = ${pc}; ${name}.waiting = ${waiting}; ${name}.sp = ${operands.length};`,
      );
      operands.forEach((value, index) => {
        if (value !== b.resumedSlots![base + index])
          lines.push(`${name}.stack[${index}] = ${this.materialize(value)};`);
      });
      return [name];
    }
    // The nils leave room for what the frame pushes next.
    const stack = [...operands.map((value) => this.materialize(value)), "null", "null"].join(", ");
    lines.push(
      `const ${name} = new ${b.ref(RubyFrame)}(e${activation.level}, ${pc}, ${waiting}, [${stack}], ${operands.length});`,
    );
    if (activation.constructed === null) return [name];
    lines.push(`const n${activation.level} = new ${b.ref(ValueFrame)}(${this.materialize(activation.constructed)});`);
    return [`n${activation.level}`, name];
  }

  private materialize(value: Val): string {
    if (!(value instanceof Virtual)) return this.b.box(value);
    let name = this.objects.get(value);
    if (name !== undefined) return name;
    const creation = this.creationOf(value);
    this.objects.set(value, (name = `o${this.objects.size}`));
    this.lines.push(`const ${name} = ${creation};`);
    if (value instanceof VirtualBlock) {
      this.lines.push(`${name}.env.captured = true; ${name}.escaped = ${value.literal.escaped};`);
    }
    return name;
  }

  private creationOf(value: Virtual): string {
    const b = this.b;
    const list = (values: readonly Val[]): string =>
      `[${values.map((element) => this.materialize(element)).join(", ")}]`;
    if (value instanceof VirtualArray) return `new ${b.ref(RArray)}(${list(value.elements)})`;
    if (value instanceof VirtualHash) return `${b.ref(symbolHash)}(${b.ref(value.keys)}, ${list(value.values)})`;
    const { code, home } = (value as VirtualBlock).literal;
    return `new ${b.ref(Closure)}(${b.ref(code)}, e${home.level}, e${home.level}.self)`;
  }
}

/** The frames are linked already. */
function saveFrames(innermost: Frame, outermost: Frame): typeof UNWIND {
  saveFrame(innermost);
  vm.savedBottom = outermost;
  return UNWIND;
}
