import type { Code } from "../vm/code.ts";
import type { BlockSlot, Level, Reentry, Slot } from "../vm/stack-layout.ts";
import { allocateEnv, selfTypeOf } from "./activations.ts";
import { type Builder, Unsupported } from "./builder.ts";
import { Join } from "./joins.ts";
import { blockFor } from "./objects.ts";
import { Activation, FrameState } from "./state.ts";
import { ANY, BLOCK, Tag, type Type, laidOut, tagged } from "./types.ts";
import { KnownBlock, PendingJump, Val } from "./values.ts";
import { walk } from "./walker.ts";

const RESTORED_JUMP = "restored jump";

/** Compiles what is left of frames that have stopped. `read` gives the expression for a saved value. */
export class Restorer {
  private readonly b: Builder;
  private readonly levels: readonly Level[];
  private readonly reentry: Reentry;
  private readonly read: (index: number) => string;
  private readonly activations: Activation[] = [];
  private readonly blocks: Map<BlockSlot, Val> = new Map();

  constructor(b: Builder, levels: readonly Level[], reentry: Reentry, read: (index: number) => string) {
    this.b = b;
    this.levels = levels;
    this.reentry = reentry;
    this.read = read;
  }

  /** `pushed` is the value that the innermost frame goes on with, if it takes one. */
  compile(pushed: Val | null, level: number = 0, exit: Join | null = null): void {
    const { b, reentry } = this;
    const activation = this.restoreFrame(level, exit);
    if (level === reentry.level) {
      if (pushed !== null) b.push(pushed);
      return walk(b, reentry.pc, () => {});
    }
    Join.around(b, (call) => {
      activation.call = call;
      this.compile(pushed, level + 1, call);
      activation.call = null;
    });
    if (b.state !== null) walk(b, this.levels[level].pc + 1, () => {});
  }

  private restoreFrame(level: number, exit: Join | null): Activation {
    const { b, reentry } = this;
    const { code, pc, env, self, block, closure, constructed, variables, operands } = this.levels[level];
    const restoredClosure = closure === null ? null : this.value(closure, laidOut("Proc"));
    const home = typeof closure === "object" && closure !== null && "home" in closure ? closure.home : null;
    const sharer = this.activations[home?.level ?? this.levels.findIndex((other) => other.self === self)];
    const restoredSelf = sharer?.self ?? this.value(self, selfTypeOf(code));
    this.note(self, restoredSelf.js);
    const activation = new Activation(`${level}`, code, restoredSelf, this.value(block, BLOCK), restoredClosure, level);
    this.activations.push(activation);
    activation.exit = exit;
    activation.constructed = constructed === null ? null : this.value(constructed);

    const restoreVariables = (): Val[] => variables.map((slot) => this.value(slot, localTypeOf(code)));
    let slots: Val[] = [];
    if (env !== null) {
      activation.env = this.load(env);
      for (const [field, slot] of Object.entries({ self, block, closure }))
        this.note(slot, `${activation.env}.${field}`);
      b.emit(`${activation.env}.captured = true;`);
    } else if (b.hints.environments.has(activation.key)) {
      // A local may hold a block of this very Env.
      allocateEnv(
        b,
        activation,
        variables.map(() => b.nil),
      );
      restoreVariables().forEach((value, index) => {
        b.emit(`${activation.env}.${index < variables.length - 1 ? `locals[${index}]` : "cell"} = ${b.box(value)};`);
      });
    } else {
      slots = restoreVariables();
    }
    const base = slots.length;
    for (const slot of level === reentry.level ? operands.slice(0, reentry.operandCount) : operands)
      slots.push(this.value(slot));
    activation.opening = b.reserve();
    b.state!.frames.push(new FrameState(activation, pc, slots, base));
    return activation;
  }

  private load(index: number): string {
    const name = this.b.temporary(this.read(index));
    this.note(index, name);
    this.b.exits.restored?.loads.set(name, { index, line: this.b.lines.length - 1 });
    return name;
  }

  private note(slot: Slot | null, expression: string): void {
    const { restored } = this.b.exits;
    if (restored !== null && typeof slot === "number") restored.expressions[slot] = expression;
  }

  private value(slot: Slot, type: Type = ANY): Val {
    const b = this.b;
    if (typeof slot === "number") return new Val(this.load(slot), type);
    if ("constant" in slot) return b.constant(slot.constant);
    if ("target" in slot) {
      if (b.hints.allocated.has(RESTORED_JUMP)) throw new Unsupported("an ensure that keeps its jump");
      return new PendingJump(RESTORED_JUMP, this.activations[slot.target], slot.code, this.value(slot.value));
    }
    if (!this.blocks.has(slot)) this.blocks.set(slot, this.block(slot));
    return this.blocks.get(slot)!;
  }

  private block({ code, index, home, escaped }: BlockSlot): Val {
    const activation = home === null ? undefined : this.activations[home.level];
    const literal = activation === undefined ? null : { code, home: activation, pc: home!.pc, escaped };
    if (index !== null) return new KnownBlock(this.load(index), code, literal);
    if (literal === null) throw new Unsupported("a block without its home");
    return blockFor(this.b, literal);
  }
}

/** An optional keyword is absent until `checkkeyword` has run. */
function localTypeOf(code: Code): Type {
  return code.signature.keywords.length > 0 ? tagged(Tag.Any | Tag.Absent) : ANY;
}
