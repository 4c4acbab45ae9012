import { CallFlag } from "../bytecode/instruction.ts";
import { RHash } from "../object/hash.ts";
import { lookup } from "../object/method-lookup.ts";
import { RClass } from "../object/module.ts";
import { Refinement } from "../object/refinement.ts";
import { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classes, world } from "../object/world.ts";
import { type CallSite, hasExactly } from "../vm/call-site.ts";
import { asBlock, dispatchSend, dispatchSuper, dispatchYield, superMethod } from "../vm/dispatch.ts";
import { isBuiltin } from "../vm/method-bodies.ts";
import type { RProc } from "../vm/proc.ts";
import { symbolProc } from "../vm/symbol-proc.ts";
import { MAX_SHAPES } from "../vm/shape-cache.ts";
import { callBlock } from "./blocks.ts";
import type { Builder } from "./builder.ts";
import { type Arguments, type Call, compileCall, newCall } from "./calls.ts";
import { guardLayout, negate, testLayout, testTags } from "./guards.ts";
import { Join, isUnboxed } from "./joins.ts";
import { booleanOf, homeBlock, homePlace, passCell } from "./locals.ts";
import { MAX_VIRTUAL_SIZE, newBlock } from "./objects.ts";
import { skipIfUnused } from "./operations.ts";
import { BLOCK, Tag, is } from "./types.ts";
import { Constant, type Keywords, type Val, Virtual, VirtualArray, VirtualHash } from "./values.ts";

// The three call instructions. Each turns its operands into Arguments, or else calls the VM's general dispatch.

export function compileSend(b: Builder): void {
  const site = b.op.site!;
  const { receiver, operands, block, operandCount } = readOperands(b, site, b.nil);
  if (skipIfUnused(b, site.targets.length === 0)) return;
  const generic = (): void => {
    b.drop(operandCount);
    if (world.cellMethodNames.has(site.name)) passCell(b);
    const subjects = b.boxAll([site.flags & CallFlag.FCALL ? receiver : b.activation.self, receiver]);
    b.push(b.call(`${b.ref(dispatchSend)}(${b.ref(site)}, ${subjects}, [${b.boxAll(operands)}], ${b.box(block)}, d)`));
  };
  withBreakTarget(b, () =>
    forEachSplatLength(b, site, operands, (spread) => {
      const args = unpack(b, site, spread, block);
      if (args === null) generic();
      else compileCall(b, newCall(site, receiver, args, operandCount, site.countBit === 0 ? { generic } : undefined));
    }),
  );
}

/** Compiles a call once for each length that its splat usually has, with the elements known, and once for any other. */
function forEachSplatLength(b: Builder, site: CallSite, operands: Val[], compile: (operands: Val[]) => void): void {
  const index = operands.length - (site.flags & CallFlag.KW_SPLAT ? 2 : 1);
  const array = operands[index];
  if (site.lengthsSeen === 0 || array instanceof Virtual) return compile(operands);
  const lengths = [0, 1, 2, 3, 4].filter((length) => site.lengthsSeen & (1 << length));
  Join.around(b, (end) => {
    for (const length of lengths) {
      if (!b.hasRoomForCopies) break;
      b.when(`${array.js}.elements.length === ${length}`, () => {
        const elements = Array.from({ length }, (_, at) => b.value(`${array.js}.elements[${at}]`));
        compile(operands.with(index, new VirtualArray(b.position, elements)));
        end.arrive();
      });
    }
    compile(operands);
    end.arrive();
  });
}

/** Shared code has too many kinds of `self` to list, and the builtin itself has to unwind to find its caller. */
export function compileBlockGiven(b: Builder): void {
  const site = b.op.site!;
  if (!b.activation.code.sequence.builtin) {
    if (site.targets.length <= MAX_SHAPES && !b.cautious) return compileSend(b);
    b.emit(`if (!${b.ref(isBuiltin)}(${b.ref(site)}.resolve(${b.box(b.activation.self)}))) ${b.exit("rare")}`);
  }
  b.drop(1);
  b.push(booleanOf(b, negate(testTags(b, homeBlock(b), Tag.Nil))));
}

export function compileSuper(b: Builder): void {
  const site = b.op.site!;
  if (skipIfUnused(b, site.targets.length === 0)) return;
  const { receiver, operands, block, operandCount } = readOperands(b, site, homeBlock(b));
  const generic = (): void => {
    b.drop(operandCount);
    passCell(b);
    const env = b.environmentOf(b.activation);
    b.push(b.call(`${b.ref(dispatchSuper)}(${b.ref(site)}, ${env}, [${b.boxAll(operands)}], ${b.box(block)}, d)`));
  };
  // A block from outside the compilation might be running as the body of a `define_method`.
  const context = typeof homePlace(b) === "string" ? null : b.activation.code.method;
  withBreakTarget(b, () => {
    const args = context === null || context.owner instanceof Refinement ? null : unpack(b, site, operands, block);
    if (context === null || args === null) return generic();
    const resolve: Call["resolve"] = (shape) => {
      const fits = !(context.owner instanceof RClass) || shape.klass.inherits(context.owner);
      return site.target(shape, lookup(shape.klass, context.name), fits ? superMethod(shape.klass, context) : null);
    };
    compileCall(b, newCall(site, receiver, args, operandCount, { generic, resolve }));
  });
}

export function compileYield(b: Builder): void {
  const site = b.op.site!;
  if (skipIfUnused(b, site.blockSeen === null)) return;
  const operands = b.peek(site.argc);
  const proc = homeBlock(b);
  forEachSplatLength(b, site, operands, (spread) => {
    const args = unpack(b, site, spread, b.nil);
    if (args !== null) return callBlock(b, newCall(site, proc, args, site.argc));
    b.drop(site.argc);
    b.push(b.call(`${b.ref(dispatchYield)}(${b.ref(site)}, ${b.box(proc)}, [${b.boxAll(operands)}], d)`));
  });
}

function withBreakTarget(b: Builder, body: () => void): void {
  if (b.op.block === null) return body();
  const activation = b.activation;
  Join.around(b, (end) => {
    // The copy of an `ensure` makes its calls while the one that it protects is still being compiled.
    const outer = activation.call;
    activation.call = end;
    body();
    activation.call = outer;
    end.arrive();
  });
}

function readOperands(
  b: Builder,
  site: CallSite,
  defaultBlock: Val,
): { receiver: Val; operands: Val[]; block: Val; operandCount: number } {
  const passesBlock = (site.flags & CallFlag.ARGS_BLOCKARG) !== 0;
  const operandCount = 1 + site.argc + Number(passesBlock);
  const [receiver, ...operands] = b.peek(operandCount);
  const block = passesBlock ? operands.pop()! : b.op.block === null ? defaultBlock : newBlock(b);
  return { receiver, operands, block, operandCount };
}

/** Null if the number of arguments or the keywords' names are not known until the call is made. */
function unpack(b: Builder, site: CallSite, operands: readonly Val[], blockValue: Val): Arguments | null {
  const args = operands.slice();
  let keywords: Keywords | null = { keys: site.keywords, values: args.splice(args.length - site.keywords.length) };
  if (site.flags & CallFlag.KW_SPLAT) {
    const hash = args.pop()!;
    keywords = keywordsIn(b, hash) ?? usualKeywords(b, site, hash);
  }
  if (keywords === null) return null;
  if (site.flags & CallFlag.ARGS_SPLAT) {
    const array = args.pop();
    if (!(array instanceof VirtualArray)) return null;
    args.push(...array.elements);
    const last = args[args.length - 1];
    const mayHoldKeywords =
      (site.flags & CallFlag.KW_SPLAT) === 0 && last !== undefined && !(last instanceof VirtualHash);
    if (mayHoldKeywords && testLayout(b, last, "Hash") !== "false") {
      if (b.cautious) return null;
      b.guard(`!(${last.js} instanceof ${b.ref(RHash)} && ${last.js}.isRuby2Keywords)`);
    }
  }
  const block = asProc(b, blockValue);
  return block === null ? null : { args, keywords, block };
}

export function keywordsIn(b: Builder, hash: Val): Keywords | null {
  if (hash instanceof VirtualHash) return hash;
  if (hash === b.nil) return { keys: [], values: [] };
  const known = hash instanceof Constant ? hash.value : null;
  if (!(known instanceof RHash) || !known.frozen) return null;
  const keys = known.keys();
  return keys.every((key) => key instanceof RSymbol)
    ? { keys, values: keys.map((key) => b.constant(known.getSymbol(key))) }
    : null;
}

/** The entries of a Hash that has had the same keys at every call. */
function usualKeywords(b: Builder, { keysSeen: keys }: CallSite, hash: Val): Keywords | null {
  if (!keys || keys.length > MAX_VIRTUAL_SIZE || b.cautious || !guardLayout(b, hash, "Hash")) return null;
  b.guard(`${b.ref(hasExactly)}(${hash.js}, ${b.ref(keys)})`, "other keywords");
  return { keys, values: keys.map((_, at) => b.value(`${hash.js}.valueAt(${at})`)) };
}

/** Null if it may need `to_proc`. */
function asProc(b: Builder, value: Val): Val | null {
  const type = b.typeOf(value);
  if (is(type, Tag.Nil) || (is(type, Tag.Nil | Tag.Object) && type.layout === "Proc")) return value;
  if (value instanceof Constant && value.value instanceof RSymbol) {
    const conversion = lookup(classes.Symbol, "to_proc");
    b.assume(conversion);
    return isBuiltin(conversion.method) && !world.refinedNames.has(value.value.name)
      ? b.constant(symbolProc(value.value))
      : null;
  }
  if (b.cautious || value instanceof Virtual || isUnboxed(value)) return null;
  const isBlock = `${testTags(b, value, Tag.Nil)} || ${testLayout(b, value, "Proc")}`;
  const block = b.value(`${isBlock} ? ${value.js} : ${b.ref(asUnrefinedBlock)}(${value.js})`, BLOCK);
  b.guard(`${block.js} !== undefined`);
  return block;
}

function asUnrefinedBlock(value: Value): RProc | null | undefined {
  return world.refinedNames.size === 0 ? asBlock(value) : undefined;
}
