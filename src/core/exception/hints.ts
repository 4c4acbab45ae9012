import { errorCode } from "../../host/errors.ts";
import { fileKind, readFile } from "../../host/files.ts";
import { isError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import type { MethodEntry } from "../../object/method-entry.ts";
import { searchMethod } from "../../object/method-lookup.ts";
import type { RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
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

/** Gives the library's `detailed_message` if it was loaded only now, too late for the call in progress to reach it. */
export function* loadSuggestions(error: RException, keywords: RHash | undefined): Task<MethodEntry | null> {
  if (!isWanted("did_you_mean", keywords) || !CORRECTABLE.some((name) => isError(error, name))) return null;
  try {
    if (!(yield* requireFeature("did_you_mean"))) return null;
  } catch (thrown) {
    // A program may have emptied its load path.
    if (isError(thrown, "LoadError")) return null;
    throw thrown;
  }
  const correctable = yield send(classes.Object, "const_get", newString("DidYouMean::Correctable"));
  return searchMethod((correctable as RModule).ancestors, "detailed_message");
}

function sourceLine(path: string, line: number): string | undefined {
  try {
    return new TextDecoder().decode(readFile(path)).split(/\r?\n/, line)[line - 1];
  } catch (thrown) {
    if (errorCode(thrown) === null) throw thrown;
    return undefined;
  }
}

/** The line of a NameError, with the name underlined. Instructions have no columns, so the name must occur just once. */
export function underlinedSource(error: RException, keywords: RHash | undefined): string {
  const name = isError(error, "NameError") ? error.details?.name : undefined;
  const place = error.trace?.locations()[0];
  if (!(name instanceof RSymbol && place?.realPath && isWanted("error_highlight", keywords))) return "";
  const text = sourceLine(place.realPath, place.line) ?? "";
  const word = name.name.replace(/\W/g, "\\$&");
  const [spot, another] = text.matchAll(new RegExp(`(?:&?\\.|::)?(?<![\\w@$])${word}(?![\\w?!])`, "g"));
  if (spot === undefined || another !== undefined) return "";
  return `\n\n${text}\n${text.slice(0, spot.index).replace(/[^\t]/gu, " ")}${"^".repeat(spot[0].length)}`;
}

/** What goes before the message of a SyntaxError in a file: its first problem and the lines at fault. */
export function faultyLines(error: RException, message: string, keywords: RHash | undefined): string {
  const path = isError(error, "SyntaxError") && isWanted("syntax_suggest", keywords) ? error.details?.path : null;
  const problem = /^ +\| *\^~* (.+)$/m.exec(message)?.[1];
  if (!(path instanceof RString) || problem === undefined || fileKind(path.text) !== "file") return "";
  const lines = Array.from(message.matchAll(/^> *(\d+) \| (.*)$/gm), ([, number, text]) => `> ${number}  ${text}\n`);
  return `--> ${path.bytes}\n\n${problem}\n\n${lines.join("")}\n`;
}
