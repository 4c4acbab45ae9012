import { RHash } from "../object/hash.ts";
import { RClass } from "../object/module.ts";
import { classes } from "../object/world.ts";
import type { Code } from "../vm/code.ts";
import { Env } from "../vm/env.ts";
import { escape } from "../vm/proc.ts";
import { vm } from "../vm/state.ts";
import { SymbolProc } from "../vm/symbol-proc.ts";
import type { Builder } from "./builder.ts";
import { ExitTable } from "./exit-table.ts";
import { testTags } from "./guards.ts";
import { Join } from "./joins.ts";
import { newHash } from "./objects.ts";
import { serialOf } from "./serial.ts";
import { Activation, FrameState } from "./state.ts";
import { ANY, INTEGER, Tag, type Type, laidOut, layoutOf, tagged } from "./types.ts";
import { Constant, type Val, VirtualBlock, literalOf } from "./values.ts";
import { walk } from "./walker.ts";

// Sizes are in instructions. An iterator is worth more, since calling it would put its caller's locals on the heap.
const MAX_METHOD_SIZE = 70;
const MAX_ITERATOR_SIZE = 160;
const MAX_BLOCK_SIZE = 500;
/** Accessors and the like cost less inlined than called, whatever has been spent. */
const TRIVIAL_SIZE = 12;
const SMALL_RECURSION_SIZE = 40;
const METHOD_BUDGET = 500;
const BLOCK_BUDGET = 1500;
const MAX_LEVELS = 14;
/** A call is nothing beside this much work. Inlining would do it all again in new code, which V8 has yet to optimize. */
const LARGE_WHEN_COMPILED = 250;

/** Each costs another pass. */
const MAX_CALLED = 4;

/** `isLocal` is for a block written in this compilation, or a method that is given one. */
export function shouldInline(b: Builder, code: Code, isLocal: boolean): boolean {
  const size = code.sequence.instructions.length;
  const isBlock = code.parent !== null;
  if (size > (isBlock ? MAX_BLOCK_SIZE : isLocal ? MAX_ITERATOR_SIZE : MAX_METHOD_SIZE)) return false;
  // V8 keeps a loop's variables in registers more surely in a small function.
  const isLong = code.compiledSize > LARGE_WHEN_COMPILED || code.loopsLong;
  if (!isLocal && (isLong || b.hints.called.has(calleeKey(b, code)))) return false;
  const budget = isBlock || isLocal || size <= TRIVIAL_SIZE ? BLOCK_BUDGET : METHOD_BUDGET;
  const { frames } = b.state!;
  // Nested loops use one iterator several times. A method that calls itself is unrolled, and a small one twice.
  const copies = frames.filter((frame) => frame.activation.code === code).length;
  const unrolled = (isLocal && !isBlock) || copies < frames.length ? 0 : size <= SMALL_RECURSION_SIZE ? 2 : 1;
  if (
    b.inlinedSize < budget * b.hints.thrift &&
    frames.length < MAX_LEVELS &&
    copies <= (code.sequence.builtin ? 3 : unrolled)
  )
    return true;
  if (isLocal) callInnermostMethod(b);
  return false;
}

/** A block that is not inlined has to be allocated. If its method were compiled alone, there would be room for it. */
function callInnermostMethod(b: Builder): void {
  const { called } = b.hints;
  const method = b.state!.frames.findLast(
    ({ activation }) => activation.closure === null && !isKnownBlock(activation.block),
  );
  if (!method?.activation.isInlined || called.size >= MAX_CALLED || b.mustRetry) return;
  called.add(method.activation.key);
  b.mustRetry = true;
}

export function isKnownBlock(block: Val): boolean {
  return literalOf(block) !== null || (block instanceof Constant && block.value instanceof SymbolProc);
}

export interface Callee {
  readonly code: Code;
  readonly self: Val;
  readonly block: Val;
  readonly closure: Val | null;
  readonly constructed?: Val | null;
}

/** A method's `self` is an instance of the class that defines it. */
export function selfTypeOf(code: Code): Type {
  const owner = code.parent === null ? code.method?.owner : undefined;
  if (!(owner instanceof RClass)) return ANY;
  const layout = layoutOf(owner);
  return layout !== null ? laidOut(layout) : owner === classes.Integer ? INTEGER : ANY;
}

/** Names a callee at the current instruction, which may call several. */
export function calleeKey(b: Builder, code: Code): string {
  return `${b.position}>${serialOf(code)}`;
}

/** Compiles a callee in place, and pushes its result. The call has dropped its operands. */
export function inline(b: Builder, { code, self, block, closure, constructed }: Callee, slots: readonly Val[]): void {
  const activation = new Activation(calleeKey(b, code), code, self, block, closure, b.state!.frames.length);
  activation.constructed = constructed ?? null;
  activation.isInlined = true;
  b.inlinedSize += code.sequence.instructions.length;
  Join.around(b, (exit) => {
    activation.exit = exit;
    runActivation(b, activation, slots);
  });
}

/** Sets up the locals from arguments laid out as the Signature says, and compiles the body. */
export function runActivation(b: Builder, activation: Activation, slots: readonly Val[]): void {
  const { code, block } = activation;
  const { parameters, locals: names } = code.sequence;
  const { lead, optional, slotCount } = code.signature;
  const locals = slots.slice();
  for (let index = lead; index < lead + optional; index++) locals[index] = nilIfAbsent(b, slots[index]);
  if (parameters.keywordRest === "collected") locals[slotCount - 1] = keywordRest(b, activation, slots[slotCount - 1]);
  if (parameters.block) {
    if (block instanceof VirtualBlock) block.literal.escaped = true;
    else if (block !== b.nil) b.emit(`${b.ref(escape)}(${block.js});`);
    locals.push(block);
  }
  // The last nil is the Cell's slot. In a real Env it keeps V8 from storing the locals as raw numbers.
  while (locals.length <= names.length) locals.push(b.nil);

  if (b.hints.environments.has(activation.key)) {
    allocateEnv(b, activation, locals);
    locals.length = 0;
  }
  activation.opening = b.reserve();
  b.state!.frames.push(new FrameState(activation, 0, locals, locals.length));
  walk(b, 0, (goTo) => {
    for (let given = 0; given < optional && b.state !== null; given++) {
      b.when(testTags(b, slots[lead + given], Tag.Absent), () => goTo(code.sequence.optionalEntries[given]));
    }
    if (optional > 0 && b.state !== null) goTo(code.sequence.optionalEntries[optional]);
  });
}

export function allocateEnv(b: Builder, activation: Activation, locals: readonly Val[]): void {
  const { code, self, block, closure } = activation;
  const context = b.boxAll([self, block, closure ?? b.nil]);
  activation.env = b.temporary(`new ${b.ref(Env)}(${b.ref(code)}, ${context}, [${b.boxAll(locals)}], true)`);
}

export function nilIfAbsent(b: Builder, value: Val): Val {
  const tags = b.typeOf(value).tags;
  if ((tags & Tag.Absent) === 0) return value;
  return tags === Tag.Absent ? b.nil : b.value(`${b.box(value)} ?? null`, tagged((tags & Tag.Any) | Tag.Nil));
}

function keywordRest(b: Builder, activation: Activation, given: Val): Val {
  if (given === b.absent) return newHash(b, `${activation.key}**`, { keys: [], values: [] });
  return given.type.tags & Tag.Absent ? b.value(`${given.js} ?? new ${b.ref(RHash)}()`, laidOut("Hash")) : given;
}

/** Ends the current path by leaving every frame from `activation` inwards. */
export function returnFrom(b: Builder, activation: Activation, value: Val): void {
  if (activation.exit !== null)
    return unwindTo(b, activation.level - 1, activation.constructed ?? value, activation.exit);
  // A method that has called nothing cannot go on for ever. A builtin that loops counts on its block to poll.
  const polls = b.state!.hasCalled || b.unit.kind !== "entry" || activation.closure !== null || vm.sampler !== null;
  b.emit(polls ? ExitTable.returning(b.box(value)) : `return ${b.box(value)};`);
  b.state = null;
}

/** Ends the current path by giving `value` to the frame at `level`, which goes on at `join`. */
export function unwindTo(b: Builder, level: number, value: Val, join: Join): void {
  const frames = b.state!.frames;
  frames.length = level + 1;
  b.push(value);
  // A block that outlives its home needs to be real.
  for (const frame of frames) {
    for (const slot of frame.slots) if (slot instanceof VirtualBlock && slot.literal.home.level > level) b.box(slot);
  }
  join.arrive();
}
