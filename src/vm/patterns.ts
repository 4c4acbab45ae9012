import type { InstructionOf } from "../bytecode/instruction.ts";
import type { RArray } from "../object/array.ts";
import { isKindOf } from "../object/class-of.ts";
import { typeError } from "../object/errors.ts";
import { RModule } from "../object/module.ts";
import type { Outcome, Result, Task } from "../object/result.ts";
import { RString } from "../object/string.ts";
import { RSymbol } from "../object/symbol.ts";
import { type Value, isTruthy } from "../object/value.ts";
import { builtinFinder } from "./builtin-finder.ts";
import type { Cell } from "./env.ts";
import type { Op } from "./op.ts";
import { sendCaseEqual } from "./senders.ts";
import { vm } from "./state.ts";

// What `when` and `rescue` do with their patterns.

type MatchKind = InstructionOf<"checkmatch">["kind"];

export function matchPattern(kind: MatchKind, target: Value, pattern: Value, cell: Cell): Result {
  if (kind === "when") return pattern;
  if (kind === "rescue" && !(pattern instanceof RModule)) throw typeError("class or module required for rescue clause");
  vm.cell = cell;
  return sendCaseEqual(pattern, target);
}

const builtinMatcher = builtinFinder("===", {
  "Module#===": "kind",
  "Symbol#==": "identity",
  "NilClass#===": "identity",
  "Integer#==": "number",
  "String#==": "text",
} as const);

/** Undefined if that takes a call. */
function matchPlainly(target: Value, pattern: Value): boolean | undefined {
  switch (builtinMatcher(pattern)) {
    case "kind":
      return isKindOf(target, pattern as RModule);
    case "identity":
      return pattern === target;
    case "number":
      return typeof target === "number" ? pattern === target : undefined;
    case "text":
      return target instanceof RString && target.isAscii && (pattern as RString).isAscii
        ? (pattern as RString).bytes === target.bytes
        : undefined;
    default:
      return undefined;
  }
}

/** For `when *LIST` and `rescue *ERRORS`. Undefined if it reaches a pattern that takes a call. */
export function matchListPlainly(isRescue: boolean, target: Value, patterns: readonly Value[]): boolean | undefined {
  // One look at the method serves a run of Symbols.
  let knowsSymbols = false;
  for (let index = 0; index < patterns.length; index++) {
    const pattern = patterns[index];
    if (isRescue && !(pattern instanceof RModule)) return undefined;
    const isSymbol = pattern instanceof RSymbol;
    const matches = isSymbol && knowsSymbols ? pattern === target : matchPlainly(target, pattern);
    if (matches !== false) return matches;
    knowsSymbols ||= isSymbol;
  }
  return false;
}

export function matchList(op: Op, kind: MatchKind, target: Value, { elements }: RArray, cell: Cell): Outcome {
  const matches = kind === "when" ? undefined : matchListPlainly(kind === "rescue", target, elements);
  if (matches !== undefined) return matches;
  op.hasConverted = true;
  return matchInTurn(kind, target, elements, cell);
}

function* matchInTurn(kind: MatchKind, target: Value, patterns: Value[], cell: Cell): Task {
  for (let index = 0; index < patterns.length; index++) {
    if (isTruthy(yield matchPattern(kind, target, patterns[index], cell))) return true;
  }
  return false;
}
