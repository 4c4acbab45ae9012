import { RClass } from "../object/module.ts";
import { classes } from "../object/world.ts";
import type { Code } from "../vm/code.ts";
import type { RubyFrame } from "../vm/ruby-frame.ts";
import { DEPTH_BUDGET } from "../vm/state.ts";
import { pollOftenForAWhile } from "../vm/unwind.ts";
import { ROOT_FUNCTION, runActivation } from "./activations.ts";
import { Builder, Hints, Unsupported } from "./builder.ts";
import { RESUMED_FRAME } from "./exits.ts";
import { Activation, FrameState } from "./state.ts";
import { ANY, INTEGER, Tag, type Type, laidOut, layoutOf, tagged, union } from "./types.ts";
import type { Unit } from "./unit.ts";
import { KnownBlock, Val } from "./values.ts";
import { walk } from "./walker.ts";

const MAX_PASSES = 30;
/** V8 does not optimize a function with more than 60 KB of its own bytecode, which is about this much Ruby's. */
const MAX_SOURCE_LENGTH = 400_000;
/** The words of a JavaScript frame apart from its variables. */
const FRAME_OVERHEAD = 24;

const BLOCK: Type = union(laidOut("Proc"), tagged(Tag.Nil));

/** Null if the code must stay in the interpreter. `pass` gives the function's parameters and its first lines. */
function compile<T>(unit: Unit, pass: (b: Builder) => { parameters: string[]; prologue: string }): T | null {
  const hints = new Hints();
  for (let passes = 0; passes < MAX_PASSES && !unit.history.unsupported; passes++) {
    const b = new Builder(unit, hints);
    try {
      const { parameters, prologue } = pass(b);
      if (b.mustRetry) continue;
      const variables = Array.from({ length: b.variableCount }, (_, index) => `v${index}`);
      const declared = [
        `d = depth + ${FRAME_OVERHEAD + b.variableCount}`,
        ...variables.filter((name) => !parameters.includes(name)),
      ];
      const body = `${prologue}\nvar ${declared.join(", ")};\n${b.exits.wrap(b.lines.join("\n"))}`;
      if (body.length > MAX_SOURCE_LENGTH) break;
      return install(b, `function ${ROOT_FUNCTION}(${parameters.join(", ")}) {\n${body}\n}`);
    } catch (caught) {
      if (!(caught instanceof Unsupported)) throw caught;
      break;
    }
  }
  unit.history.unsupported = true;
  return null;
}

function install<T>(b: Builder, source: string): T {
  if (process.env.RUTILE_JIT_DUMP)
    process.stderr.write(
      `// ${b.unit.code.sequence.name}:${b.unit.code.sequence.line} #${b.unit.history.recompilations}\n${process.env.RUTILE_JIT_DUMP === "2" ? source : source.length}\n`,
    );
  b.lines.length = 0;
  pollOftenForAWhile();
  for (const assumption of b.assumptions) assumption.addDependent(b.unit);
  return b.pool.link(source);
}

/** A method's `self` is an instance of the class that defines it. */
function selfTypeOf(code: Code): Type {
  const owner = code.parent === null ? code.method?.owner : undefined;
  if (!(owner instanceof RClass)) return ANY;
  const layout = layoutOf(owner);
  return layout !== null ? laidOut(layout) : owner === classes.Integer ? INTEGER : ANY;
}

export function compileEntryFunction<T>(unit: Unit): T | null {
  const code = unit.code;
  const { lead, optional, rest, post, requiredKeywords, slotCount } = code.signature;
  const firstOptionalKeyword = lead + optional + Number(rest) + post + requiredKeywords;
  const slotType = (index: number): Type => {
    if (rest && index === lead + optional) return laidOut("Array");
    const mayBeAbsent = (index >= lead && index < lead + optional) || index >= firstOptionalKeyword;
    return mayBeAbsent ? tagged(Tag.Any | Tag.Absent) : ANY;
  };
  return compile<T>(unit, (b) => {
    const receiver = new Val(b.variable(), code.parent === null ? selfTypeOf(code) : laidOut("Proc"));
    const block = new Val(b.variable(), BLOCK);
    const slots = Array.from({ length: slotCount }, (_, index) => new Val(b.variable(), slotType(index)));
    const closure = code.parent === null ? null : receiver;
    runActivation(
      b,
      new Activation("", code, closure === null ? receiver : b.value(`${closure.js}.self`), block, closure, 0),
      slots,
    );
    const parameters = [receiver.js, block.js, "depth", ...slots.map((slot) => slot.js)];
    // The interpreter moves a stack that is too deep to the heap.
    const overflow = `if (depth > ${DEPTH_BUDGET}) return ${b.ref(code)}.interpret(${parameters.join(", ")});`;
    return { parameters, prologue: b.makesCalls ? overflow : "" };
  });
}

/** Compiles the rest of a frame's work from its pc. The frame's block must have the code `inlinedBlock`, if that is given. */
export function compileResumeFunction<T>(
  unit: Unit,
  frame: RubyFrame,
  captured: boolean,
  inlinedBlock: Code | null,
): { run: T; sharesLocals: boolean } | null {
  const code = unit.code;
  const key = `resume${frame.pc}`;
  let sharesLocals = captured;
  const run = compile<T>(unit, (b) => {
    const env = b.temporary(`${RESUMED_FRAME}.env`);
    const block =
      inlinedBlock === null
        ? b.value(`${env}.block`, BLOCK)
        : new KnownBlock(b.temporary(`${env}.block`), inlinedBlock, null);
    const closure = code.parent === null ? null : b.value(`${env}.closure`, laidOut("Proc"));
    const activation = new Activation(key, code, b.value(`${env}.self`, selfTypeOf(code)), block, closure, 0);
    const slots: Val[] = [];
    sharesLocals ||= b.hints.environments.has(key);
    if (sharesLocals) {
      activation.env = env;
      b.emit(`${env}.captured = true;`);
    } else {
      const type = code.signature.keywords.length > 0 ? tagged(Tag.Any | Tag.Absent) : ANY;
      code.sequence.locals.forEach((_, index) => slots.push(b.value(`${env}.locals[${index}]`, type)));
      slots.push(b.value(`${env}.cell`));
    }
    const base = slots.length;
    for (let index = 0; index < frame.sp; index++) slots.push(b.value(`${RESUMED_FRAME}.stack[${index}]`));
    b.resumedSlots = slots.slice();
    b.state!.frames.push(new FrameState(activation, frame.pc, slots, base));
    walk(b, frame.pc, () => {});
    return { parameters: [RESUMED_FRAME, "depth"], prologue: "" };
  });
  return run === null ? null : { run, sharesLocals };
}
