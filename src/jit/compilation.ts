import { type Continuation, type Level, Reentry, type StackLayout } from "../vm/stack-layout.ts";
import { Closure } from "../vm/proc.ts";
import type { RubyFrame } from "../vm/ruby-frame.ts";
import { vm } from "../vm/state.ts";
import { type BlockKey, SymbolProc, blockBehind, keyOfBlock } from "../vm/symbol-proc.ts";
import { pollOftenForAWhile } from "../vm/unwind.ts";
import { runActivation, selfTypeOf } from "./activations.ts";
import { Builder, Hints, Unsupported } from "./builder.ts";
import { Restorer } from "./continuations.ts";
import type { Restored } from "./exit-table.ts";
import { variablesIn } from "./exits.ts";
import { type Listing, jitWatch } from "./observer.ts";
import { Activation } from "./state.ts";
import { isLongToIterate } from "./runtime.ts";
import { ANY, BLOCK, Tag, type Type, laidOut, tagged } from "./types.ts";
import type { Unit } from "./unit.ts";
import { Val } from "./values.ts";

const MAX_PASSES = 30;
/** Anything longer would take V8 more time to parse than it saves. */
const MAX_SOURCE_LENGTH = 400_000;
/** V8 optimizes no function with more than 60 KB of bytecode, which can come from about this much text. */
const MAX_OPTIMIZED_LENGTH = 64_000;
const MIN_THRIFT = 0.05;
/** The words of a JavaScript frame apart from its variables. */
const FRAME_OVERHEAD = 24;

/**
 * Loops that never turn. V8 enters optimized code in mid-loop later the deeper that loop is. If it does so for a short
 * loop, as a recursion's old frames would make it, Node 20 stops counting the function's work and never optimizes it again.
 */
const OSR_DELAY = "for (;;) for (;;) for (;;) ";

/** What a pass gives: the function's parameters and its first lines. */
interface Header {
  readonly parameters: readonly string[];
  readonly prologue: string;
}

/** Null if the code must stay in the interpreter. */
function compile<T>(unit: Unit, pass: (b: Builder) => Header): T | null {
  if (unit.history.unsupported) return null;
  const { observer } = jitWatch();
  observer?.begin();
  try {
    const { b, header } = runPasses(unit, pass);
    const source = sourceOf(b, header, b.lines);
    if (source.length > MAX_SOURCE_LENGTH) throw new Unsupported("too much code");
    const inlined = b.marks.filter(({ level }) => level > 0).map(({ op }) => op.owner);
    observer?.compiled(unit, inlined, listingOf(b, header));
    if (unit.kind === "entry") unit.code.compiledSize = unit.code.sequence.instructions.length + b.inlinedSize;
    return install(b, source);
  } catch (caught) {
    // The interpreter is always right, so a program need not fail because the compiler has. A test should.
    if (!(caught instanceof Unsupported) && vm.options.stress) throw caught;
    observer?.refused(unit, caught instanceof Unsupported ? caught.why : String(caught));
    unit.history.unsupported = true;
    return null;
  }
}

function runPasses(unit: Unit, pass: (b: Builder) => Header): { b: Builder; header: Header } {
  const hints = new Hints();
  for (let passes = 0; passes < MAX_PASSES; passes++) {
    const b = new Builder(unit, hints);
    const header = pass(b);
    // Giving an object a new variable ends the permanence of its shape, which this very pass may have assumed.
    if (b.mustRetry || [...b.assumptions].some(({ valid }) => !valid)) continue;
    const length = b.lines.reduce((sum, line) => sum + line.length, 0);
    if (length <= MAX_OPTIMIZED_LENGTH || hints.thrift < MIN_THRIFT) return { b, header };
    hints.thrift /= 3;
  }
  throw new Unsupported("too many passes");
}

function sourceOf(b: Builder, { parameters, prologue }: Header, lines: readonly string[]): string {
  const variables = Array.from({ length: b.variableCount }, (_, index) => `v${index}`);
  const declared = [
    `d = depth + ${FRAME_OVERHEAD + b.variableCount}`,
    ...variables.filter((name) => !parameters.includes(name)),
  ];
  const delay = b.unit.kind === "entry" && b.makesCalls && b.hints.loops.size > 0 ? OSR_DELAY : "";
  const body = `${prologue}\nvar ${declared.join(", ")};\n${delay}{\n${b.exits.wrap(lines.join("\n"), b.unit)}\n}`;
  return `function ${b.unit.functionName}(${parameters.join(", ")}) {\n${body}\n}`;
}

function listingOf(b: Builder, header: Header): Listing {
  return {
    constants: b.pool.values,
    annotated(note): string {
      const lines = [...b.lines, ""];
      for (const { line, op, level } of b.marks.toReversed()) lines[line] = `${note(op, level)}\n${lines[line]}`;
      return sourceOf(b, header, lines);
    },
  };
}

function install<T>(b: Builder, source: string): T {
  b.lines.length = b.marks.length = 0;
  pollOftenForAWhile();
  if (vm.sampler === null) vm.unsampled.addDependent(b.unit);
  vm.untraced.addDependent(b.unit);
  for (const assumption of b.assumptions) assumption.addDependent(b.unit);
  return b.pool.link(source, true);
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
    const tests = [`depth > ${vm.depthBudget}`];
    // It also finds an iterator's loop that was compiled for this very block, which repays the detour if that is long.
    if (code.sequence.builtin && closure === null && b.hints.loops.size > 0)
      tests.push(`(${block.js} !== null && ${b.ref(isLongToIterate)}(${receiver.js}, ${slotCount > 0}))`);
    const overflow = `if (${tests.join(" || ")}) return ${b.ref(code)}.interpret(${parameters.join(", ")});`;
    return { parameters, prologue: b.makesCalls ? overflow : "" };
  });
}

/** Compiles the rest of a frame's work from its pc, for frames that agree on being `captured` and on any `inlinedBlock`. */
export function compileResumeFunction<T>(unit: Unit, frame: RubyFrame, inlinedBlock: BlockKey | null): T | null {
  const { code, captured } = frame.env;
  for (let outer = inlinedBlock && frame.env.block; outer instanceof Closure; outer = blockBehind(outer)) {
    unit.yieldsTo.set(outer.code.method, keyOfBlock(blockBehind(outer)));
  }
  const sources: string[] = [];
  const saved = (source: string): number => sources.push(`frame.${source}`) - 1;
  const locals = code.sequence.locals.map((_, index) => `env.locals[${index}]`);
  const block = saved("env.block");
  const level: Level = {
    code,
    pc: frame.pc,
    env: captured ? saved("env") : null,
    self: saved("env.self"),
    block:
      inlinedBlock === null
        ? block
        : inlinedBlock instanceof SymbolProc
          ? { constant: inlinedBlock }
          : { code: inlinedBlock, index: block, home: null, escaped: false },
    closure: code.parent === null ? null : saved("env.closure"),
    constructed: null,
    variables: captured ? [] : [...locals, "env.cell"].map(saved),
    operands: Array.from({ length: frame.sp }, (_, index) => saved(`stack[${index}]`)),
  };
  return compile<T>(unit, (b) => {
    new Restorer(b, [level], new Reentry(0, frame.pc, frame.sp, false), (index) => sources[index]).compile(null);
    return { parameters: ["frame", "depth"], prologue: "" };
  });
}

export function compileContinuationFunction(unit: Unit, layout: StackLayout, reentry: Reentry): Continuation | null {
  return compile<Continuation>(unit, (b) => {
    const value = new Val(b.variable(), ANY);
    const { loads } = (b.exits.restored = { count: layout.valueCount, expressions: [], loads: new Map() } as Restored);
    new Restorer(b, layout.levels, reentry, (index) => `values[${index}]`).compile(reentry.pushes ? value : null);
    const reads = variablesIn(b.lines.join("\n").replace(/^v\d+ = values/gm, ""));
    for (const [name, { line }] of loads) if (!reads.has(name)) b.lines[line] = "";
    return { parameters: ["packed", value.js, "depth"], prologue: "const values = packed.values;" };
  });
}
