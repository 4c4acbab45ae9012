import type { Sequence } from "../../bytecode/sequence.ts";
import { RArray } from "../../object/array.ts";
import type { SourcePosition } from "../../object/constant-entry.ts";
import type { Signature } from "../../object/signature.ts";
import { symbol } from "../../object/symbol.ts";
import type { Code } from "../../vm/code.ts";

// What Proc and Method say about the parameters and the place of their code.

type ParameterKind = "req" | "opt" | "rest" | "keyreq" | "key" | "keyrest" | "nokey" | "block";

export interface ParameterDescription {
  readonly kind: ParameterKind;
  readonly name?: string;
}

/** `strict` is false for a proc, whose required parameters are optional. */
export function sequenceParameters({ parameters, locals }: Sequence, strict: boolean): ParameterDescription[] {
  const described: ParameterDescription[] = [];
  const take = (kind: ParameterKind, count: number | boolean): void => {
    for (let taken = 0; taken < Number(count); taken++) {
      const name = locals[described.length];
      described.push(name.startsWith("%") ? { kind } : { kind, name });
    }
  };
  take(strict ? "req" : "opt", parameters.lead);
  take("opt", parameters.optional);
  take("rest", parameters.rest);
  take(strict ? "req" : "opt", parameters.post);
  take("keyreq", parameters.requiredKeywords);
  take("key", parameters.keywords.length - parameters.requiredKeywords);
  take("keyrest", parameters.keywordRest === "collected");
  take("block", parameters.block);
  if (parameters.keywordRest === "forbidden")
    described.splice(described.length - Number(parameters.block), 0, { kind: "nokey" });
  return described;
}

/** A builtin shows only its arity. */
export function arityParameters(arity: number): ParameterDescription[] {
  const required = Array.from({ length: arity < 0 ? -arity - 1 : arity }, () => ({ kind: "req" as const }));
  return arity < 0 ? [...required, { kind: "rest" }] : required;
}

export function parameterArray(parameters: readonly ParameterDescription[]): RArray {
  return new RArray(
    parameters.map(({ kind, name }) => new RArray((name === undefined ? [kind] : [kind, name]).map(symbol))),
  );
}

export function procArity({ lead, post, requiredKeywords, rest }: Signature): number {
  const required = lead + post + Number(requiredKeywords > 0);
  return rest ? -required - 1 : required;
}

export function positionOf(code: Code | null): SourcePosition | null {
  return code === null || code.sequence.builtin ? null : code.sequence;
}

/** False if the parameters do not allow it. */
export function markRuby2Keywords({ signature }: Code): boolean {
  return (signature.ruby2Keywords ||= signature.rest && signature.post === 0 && !signature.takesKeywords);
}
