import { realClassOf } from "../../object/class-of.ts";
import { argumentError } from "../../object/errors.ts";
import type { Shape } from "../../object/shape.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { sendWith } from "../../vm/call.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type RProc, escape } from "../../vm/proc.ts";
import { symbolProc } from "../../vm/symbol-proc.ts";
import { FORWARDED } from "../kernel/calls.ts";
import { replaceResult } from "../../vm/results.ts";

const proc = core.class<RProc>("Proc", { allocate: null });
const kernel = core.module("Kernel");

/** The block as a Proc that may be kept. */
export function requireBlock(block: RProc | null): RProc {
  if (block === null) throw argumentError("tried to create Proc object without a block");
  return escape(block);
}

export function copyProc(source: RProc, shape: Shape): RProc {
  if (source instanceof Closure) {
    return escape(new Closure(source.code, source.env, source.self, source.isLambda, source.context, shape));
  }
  return Object.assign(Object.create(Object.getPrototypeOf(source) as object) as RProc, source, {
    shape,
    spilled: undefined,
  });
}

function toLambda({ code, env, self, context }: Closure): Closure {
  return escape(new Closure(code, env, self, true, context));
}

primitives.method("lambda", [param.block], (_core, block) => toLambda(block as Closure));

kernel.moduleFunction("lambda", [param.block], (_, block) => {
  if (block instanceof Closure && !block.escaped && !block.isLambda) return toLambda(block);
  if (!requireBlock(block).isLambda) throw argumentError("the lambda method requires a literal block");
  return block;
});

kernel.moduleFunction("proc", [param.block], (_, block) => requireBlock(block));

proc.singletonMethod("new", FORWARDED, (klass, args, keywords, block) => {
  const given = requireBlock(block);
  const made = realClassOf(given) === klass ? given : copyProc(given, klass.rootShape());
  return replaceResult(sendWith(made, "initialize", args, keywords, block), made);
});

core.class<RSymbol>("Symbol").method("to_proc", [], symbolProc);
proc.method("to_proc", [], (self) => self);
