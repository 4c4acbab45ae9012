import { BINARY } from "../../encoding/encoding.ts";
import { realClassOf } from "../../object/class-of.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import { anyToString, serialOf } from "../../object/describe.ts";
import { checkFrozen } from "../../object/errors.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isTruthy } from "../../object/value.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, type NativeProc, RProc } from "../../vm/proc.ts";
import { SymbolProc } from "../../vm/symbol-proc.ts";
import { warn } from "../../vm/warnings.ts";
import { MethodProc } from "../method/method-object.ts";
import { positionArray } from "../module/constants.ts";
import {
  type ParameterDescription,
  arityParameters,
  markRuby2Keywords,
  parameterArray,
  positionOf,
  procArity,
  sequenceParameters,
} from "./signature.ts";

const proc = core.class<RProc>("Proc");

/** What Proc#arity gives. */
export function arityOf(block: RProc): number {
  if (!(block instanceof Closure)) return (block as NativeProc).arity;
  return block.isLambda ? block.code.signature.arity : procArity(block.code.signature);
}

export function parametersOf(block: RProc, strict: boolean): ParameterDescription[] {
  if (block instanceof MethodProc) return block.method.parameters;
  if (block instanceof Closure && !block.code.sequence.builtin) return sequenceParameters(block.code.sequence, strict);
  return arityParameters(arityOf(block));
}

export function sourceOf(block: RProc): SourcePosition | null {
  return block instanceof MethodProc ? block.method.position : block instanceof Closure ? positionOf(block.code) : null;
}

/** What a Proc shares with its copies. */
function bodyOf(block: RProc): object {
  return block instanceof Closure ? block.code : (block as NativeProc).body;
}

proc.method("lambda?", [], (self) => self.isLambda);
proc.method("arity", [], arityOf);
proc.method("source_location", [], (self) => positionArray(sourceOf(self)));
proc.method("hash", [], (self) => serialOf(self instanceof Closure ? self.env : bodyOf(self)));

proc.method("parameters", [param.keywords], (self, keywords) =>
  parameterArray(parametersOf(self, isTruthy(keywords?.getSymbol(symbol("lambda")) ?? self.isLambda))),
);

proc.method(["==", "eql?"], [param.value], (self, other) => {
  if (!(other instanceof RProc) || realClassOf(self) !== realClassOf(other)) return false;
  if (bodyOf(self) !== bodyOf(other) || self.isLambda !== other.isLambda) return false;
  return !(self instanceof Closure && other instanceof Closure) || (self.env === other.env && self.self === other.self);
});

proc.method(["inspect", "to_s"], [], function* (self) {
  const position = self instanceof Closure ? positionOf(self.code) : null;
  const place = position === null ? "" : ` ${position.path}:${position.line}`;
  const detail = self instanceof SymbolProc ? `(&${(yield* inspect(self.symbol)).text})` : place;
  const text = newString(`${anyToString(self).slice(0, -1)}${detail}${self.isLambda ? " (lambda)" : ""}>`);
  text.encoding = BINARY;
  return text;
});

proc.method("ruby2_keywords", [], function* (self) {
  checkFrozen(self);
  const skip = (reason: string): ReturnType<typeof warn> =>
    warn(`Skipping set of ruby2_keywords flag for proc (${reason})`);
  if (self instanceof MethodProc) yield* skip("proc created from method");
  else if (!(self instanceof Closure)) yield* skip("proc not defined in Ruby");
  else if (!markRuby2Keywords(self.code)) {
    yield* skip("proc accepts keywords or post arguments or proc does not accept argument splat");
  }
  return self;
});
