import { lookup } from "../object/method-lookup.ts";
import { MAX_DIRECT_ARGUMENTS } from "../object/signature.ts";
import { yieldValueAt } from "../vm/call.ts";
import { Code } from "../vm/code.ts";
import { isBuiltin } from "../vm/method-bodies.ts";
import { OpKind } from "../vm/op.ts";
import { type BlockKey, SymbolProc } from "../vm/symbol-proc.ts";
import { calleeKey, inline, shouldInline } from "./activations.ts";
import { bind, fits } from "./binding.ts";
import type { Builder } from "./builder.ts";
import { type Call, compileCall, newCall, plainArguments, withArgs } from "./calls.ts";
import { guardLayout } from "./guards.ts";
import { evaluated } from "./locals.ts";
import { elementAt, newHash } from "./objects.ts";
import { callProcAt } from "./runtime.ts";
import { Tag, is, shapesOf } from "./types.ts";
import { Constant, KnownBlock, type Val, VirtualArray, literalOf } from "./values.ts";

/** `yield` or `Proc#call`. The receiver is a Proc or nil. */
export function callBlock(b: Builder, call: Call): void {
  const { receiver: proc, args, keywords, block, operandCount } = call;
  const expected = proc instanceof Constant ? proc.value : expectedBlock(b, call);
  if (expected instanceof SymbolProc && args.length === 1 && keywords.keys.length === 0) {
    if (!(proc instanceof Constant)) b.guard(`${proc.js} === ${b.ref(expected)}`, "another block");
    return compileCall(b, newCall(expected.site, args[0], plainArguments([], block), operandCount));
  }
  if (inlineBlock(b, proc, call)) return;

  b.drop(operandCount);
  const callee = b.value(b.box(proc), b.typeOf(proc));
  const values = args.map((argument) => b.temporary(b.box(argument))).join(", ");
  const hash = keywords.keys.length === 0 ? "undefined" : b.box(newHash(b, null, keywords));
  const general =
    args.length === 1 && hash === "undefined" && block === b.nil
      ? `${b.ref(yieldValueAt)}(${callee.js}, ${values}, d)`
      : `${b.ref(callProcAt)}(${callee.js}, [${values}], ${hash}, ${b.box(block)}, d)`;
  if (hash !== "undefined" || args.length > MAX_DIRECT_ARGUMENTS) return b.push(b.call(general));
  const direct = `${callee.js}.code.entry(${callee.js}, ${b.box(block)}, d, ${values})`;
  b.push(b.call(`${b.property(callee, "directCounts")} & ${1 << args.length} ? ${direct} : ${general}`));
}

/** What the receiver is known to be, or else has always been. */
function expectedBlock(b: Builder, { receiver: proc, site }: Call): BlockKey | null {
  const known = literalOf(proc)?.code ?? (proc instanceof KnownBlock ? proc.code : null);
  if (known !== null || proc instanceof Constant || b.cautious) return known;
  return site.blockSeen || (b.op.kind === OpKind.Yield && b.unit.yieldsTo.get(b.activation.code.method)) || null;
}

function inlineBlock(b: Builder, proc: Val, call: Call): boolean {
  const literal = literalOf(proc);
  const code = expectedBlock(b, call);
  if (!(code instanceof Code) || !shouldInline(b, code, literal !== null)) return false;

  // Where a lambda would take the arguments as a proc does, there is no need to tell them apart.
  const spreads = call.args.length === 1 && call.keywords.keys.length === 0 && code.signature.spreads;
  const suitsLambda = !spreads && fits(code.signature, call, true);
  if (literal === null && !suitsLambda && b.cautious) return false;
  const args = spreads ? spreadArgument(b, code, call.args[0]) : call.args;
  if (args === null || !fits(code.signature, withArgs(call, args), false)) return false;

  let closure = proc;
  if (literal === null) {
    if (!(proc instanceof KnownBlock)) b.guard(`${b.property(proc, "code")} === ${b.ref(code)}`, "another block");
    if (!suitsLambda) b.guard(`!${proc.js}.isLambda`);
    closure = new KnownBlock(proc.js, code, null);
  }
  b.drop(call.operandCount);
  const self = literal?.home.self ?? b.value(`${proc.js}.self`);
  const slots = bind(b, code.signature, withArgs(call, args), calleeKey(b, code)).map((slot) => evaluated(b, slot));
  inline(b, { code, self, block: call.block, closure }, slots);
  return true;
}

/** What a proc with several parameters makes of one argument, or null if that takes the general path. */
function spreadArgument(b: Builder, { signature }: Code, argument: Val): readonly Val[] | null {
  if (argument instanceof VirtualArray) return argument.elements;
  if (is(b.typeOf(argument), Tag.Integer | Tag.Float | Tag.Symbol | Tag.Nil))
    return lacksToAry(b, argument) ? [argument] : null;
  if (signature.optional > 0 || signature.rest || signature.post > 0 || !guardLayout(b, argument, "Array")) return null;
  return Array.from({ length: signature.lead }, (_, index) => elementAt(b, argument, index));
}

function lacksToAry(b: Builder, argument: Val): boolean {
  return shapesOf(b.typeOf(argument))!.every(({ klass }) =>
    ["to_ary", "method_missing", "respond_to?"].every((name) => {
      const found = lookup(klass, name);
      b.assume(found);
      return name === "to_ary" ? found.method === null : isBuiltin(found.method);
    }),
  );
}
