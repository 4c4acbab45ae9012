import { argumentError } from "../object/errors.ts";
import type { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { CallSite } from "./call-site.ts";
import { invoke, sendPublic } from "./call.ts";
import type { Code } from "./code.ts";
import { homeOf } from "./env.ts";
import { Closure, NativeProc, type RProc } from "./proc.ts";
import type { CodePosition } from "./refinements.ts";
import { perVM, BUILTIN_WEIGHT, vm } from "./state.ts";
import { runOutcome } from "./task.ts";
import { raise } from "./unwind.ts";

/** What `&:name` passes. */
export class SymbolProc extends NativeProc {
  readonly symbol: RSymbol;
  /** The receivers seen, from which the JIT inlines the method. */
  readonly site: CallSite;

  /** With a `position`, it sees the refinements there. */
  constructor(symbol: RSymbol, position: CodePosition | null = null) {
    const site = new CallSite({ name: symbol.name, argc: 0, flags: 0, keywords: [] }, position);
    super(
      (args, keywords, block) => {
        const receiver = args.shift();
        if (receiver === undefined) return raise(argumentError("no receiver given"));
        const method = site.resolve(receiver);
        if (method === null) return sendPublic(receiver, symbol.name, args, keywords, block);
        return invoke(method.body, receiver, args, keywords, block);
      },
      -2,
      true,
    );
    this.symbol = symbol;
    this.site = site;
    this.unary = (receiver) => {
      const body = site.resolve(receiver)?.body;
      if (body === undefined || (body.signature.directCounts & 1) === 0)
        return runOutcome(this.body([receiver], undefined, null));
      const depth = vm.depth;
      const result = body.entry(receiver, null, depth + BUILTIN_WEIGHT);
      vm.depth = depth;
      return result;
    };
  }
}

/** What compiled code can be specialized for: every Closure of one Code, or one `&:name`. */
export type BlockKey = Code | SymbolProc;

export function keyOfBlock(block: Value): BlockKey | null {
  return block instanceof Closure ? block.code : block instanceof SymbolProc ? block : null;
}

/** The block that a builtin's own block yields to, as `sort_by`'s does when it is given to `each`. */
export function blockBehind(block: RProc | null): RProc | null {
  return block instanceof Closure && block.code.sequence.builtin ? homeOf(block.env).block : null;
}

/** The key of the program's block at the end of such a chain. */
export function keyOfLastBlock(block: RProc | null): BlockKey | null {
  for (let next = blockBehind(block); next !== null; next = blockBehind(next)) block = next;
  return keyOfBlock(block);
}

const symbolProcs = perVM(() => new Map<RSymbol, SymbolProc>());

export function symbolProc(symbol: RSymbol): SymbolProc {
  let proc = symbolProcs().get(symbol);
  if (proc === undefined) symbolProcs().set(symbol, (proc = new SymbolProc(symbol)));
  return proc;
}
