import { fileKind } from "../../host/files.ts";
import { isError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import { searchMethod } from "../../object/method-lookup.ts";
import type { RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isTruthy } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { perVM } from "../../vm/state.ts";
import { requireFeature } from "../loading/require.ts";

// What CRuby's did_you_mean, error_highlight and syntax_suggest gems add to `detailed_message`, without their cost at start-up.

export const HINTS = ["did_you_mean", "error_highlight", "syntax_suggest"] as const;

/** The command's `--disable` clears these. */
export const hintOptions = perVM(() => ({ did_you_mean: true, error_highlight: true, syntax_suggest: true }));

const CORRECTABLE = ["NameError", "KeyError", "LoadError", "NoMatchingPatternKeyError"];

function isWanted(hint: (typeof HINTS)[number], keywords: RHash | undefined): boolean {
  return hintOptions()[hint] && isTruthy(keywords?.getSymbol(symbol(hint)) ?? true);
}

/** Whether it was loaded only now, or null if it cannot be: a program may have emptied its load path. */
function* tryRequiring(feature: string): Task<boolean | null> {
  try {
    return yield* requireFeature(feature);
  } catch (thrown) {
    if (isError(thrown, "LoadError")) return null;
    throw thrown;
  }
}

/** Gives the library's `detailed_message` if it was loaded only now, too late for the call in progress to reach it. */
export function* loadSuggestions(error: RException, keywords: RHash | undefined): Task<MethodEntry | null> {
  if (!isWanted("did_you_mean", keywords) || !CORRECTABLE.some((name) => isError(error, name))) return null;
  if (!(yield* tryRequiring("did_you_mean"))) return null;
  const correctable = yield send(classes.Object, "const_get", newString("DidYouMean::Correctable"));
  return searchMethod((correctable as RModule).ancestors, "detailed_message");
}

const HIGHLIGHTED = ["NameError", "TypeError", "ArgumentError"];

/** The line that raised, with the culprit underlined. */
export function* underlinedSource(error: RException, keywords: RHash | undefined): Task<string> {
  if (!isWanted("error_highlight", keywords) || !HIGHLIGHTED.some((name) => isError(error, name))) return "";
  if (!error.trace?.culprit?.(0) || (yield* tryRequiring("error_highlight")) === null) return "";
  const extension = yield send(classes.Object, "const_get", newString("ErrorHighlight::CoreExt"));
  const snippet = yield send(extension, "snippet", error);
  return snippet instanceof RString ? snippet.text : "";
}

/** What goes before the message of a SyntaxError in a file: its problems and the lines at fault. */
export function faultyLines(error: RException, message: string, keywords: RHash | undefined): string {
  const path = isError(error, "SyntaxError") && isWanted("syntax_suggest", keywords) ? error.details?.path : null;
  const problems = new Set(Array.from(message.matchAll(/^ +\| *\^~* (.+)$/gm), ([, problem]) => problem));
  if (!(path instanceof RString) || problems.size === 0 || fileKind(path.text) !== "file") return "";
  const lines = Array.from(message.matchAll(/^> *(\d+) \| (.*)$/gm), ([, number, text]) => `> ${number}  ${text}\n`);
  return `--> ${path.bytes}\n\n${[...problems].join("\n")}\n\n${lines.join("")}\n`;
}
