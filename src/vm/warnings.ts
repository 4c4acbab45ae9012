import type { SourcePosition } from "../object/constant-entry.ts";
import { methodOf } from "../object/class-of.ts";
import { symbolHash } from "../object/hash.ts";
import type { Result, Task } from "../object/result.ts";
import { type RString, newString } from "../object/string.ts";
import { type RSymbol, symbol } from "../object/symbol.ts";
import { moduleNamed } from "../object/world.ts";
import { sendWith } from "./call.ts";
import { callerPosition } from "./stack.ts";
import { vm } from "./state.ts";

/** `verbose` warnings need `-w`, and the others their `Warning[]` category. */
export type WarningLevel = "always" | "verbose" | "deprecated" | "experimental" | "performance";

export function isWarningOn(level: WarningLevel): boolean {
  if (vm.verbose === null) return false;
  return level === "always" || (level === "verbose" ? vm.verbose : vm.warningCategories[level]);
}

/** Passes `file:line: warning: message` to `Warning.warn`. The position is the caller's by default. */
export function* warn(message: string, level: WarningLevel = "always", position?: SourcePosition | null): Task<void> {
  if (!isWarningOn(level)) return;
  const place = position === undefined ? yield* callerPosition() : position;
  const text = newString(`${place === null ? "" : `${place.path}:${place.line}: `}warning: ${message}\n`);
  yield sendWarning(text, level === "always" || level === "verbose" ? null : symbol(level));
}

/** Calls `Warning.warn`, of which an override need not take the category. */
export function sendWarning(text: RString, category: RSymbol | null): Result {
  const receiver = moduleNamed("Warning");
  const takesCategory = methodOf(receiver, "warn")?.body.signature.arity !== 1;
  return sendWith(
    receiver,
    "warn",
    [text],
    takesCategory ? symbolHash([symbol("category")], [category]) : undefined,
    null,
  );
}
