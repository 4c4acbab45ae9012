import { RArray } from "../object/array.ts";
import { argumentError, arityError, withInspected } from "../object/errors.ts";
import type { RException } from "../object/exception.ts";
import type { RHash } from "../object/hash.ts";
import type { Argument } from "../object/method-entry.ts";
import type { Signature } from "../object/signature.ts";
import { RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";

/**
 * Lays out any call's arguments as a Signature wants them, or throws the ArgumentError.
 * It takes over `args` and `keywords`, which is undefined or not empty. A proc is not `strict` about their number.
 */
export function bindArguments(
  signature: Signature,
  args: Value[],
  keywords: RHash | undefined,
  strict: boolean,
): Argument[] {
  const { lead, optional, rest, post } = signature;
  const required = lead + post;
  if (keywords !== undefined && signature.keywordRest === "forbidden") throw argumentError("no keywords accepted");
  if (keywords !== undefined && !signature.takesKeywords) {
    if (signature.ruby2Keywords) keywords.isRuby2Keywords = true;
    args.push(keywords);
    keywords = undefined;
  }

  const most = rest ? Infinity : required + optional;
  if (args.length < required || args.length > most) {
    // A builtin's last required argument may be a Hash written without braces.
    if (signature.native && keywords !== undefined && args.length === required - 1) {
      args.push(keywords);
      keywords = undefined;
    } else if (strict) {
      throw arityError(args.length, required, most, requiredKeywordsNote(signature));
    }
    while (args.length < required) args.push(null);
    if (args.length > most) args.length = most;
  }

  if (!rest && post === 0) {
    const inPlace: Argument[] = args;
    while (inPlace.length < lead + optional) inPlace.push(undefined);
    if (signature.takesKeywords) bindKeywords(signature, keywords, inPlace);
    return inPlace;
  }
  // The usual ways to pass a call on: `(*args)` and `(name, *args)`, each with or without `**options`.
  if (rest && lead <= 1 && optional + post === 0 && signature.keywords.length === 0) {
    const extra = lead === 0 ? args : args.slice(1);
    const collected = signature.native ? extra : new RArray(extra);
    if (!signature.takesKeywords) return lead === 0 ? [collected] : [args[0], collected];
    return lead === 0 ? [collected, keywords] : [args[0], collected, keywords];
  }

  const slots: Argument[] = [];
  const restEnd = args.length - post;
  const restStart = Math.min(lead + optional, restEnd);
  for (let index = 0; index < lead + optional; index++) slots.push(index < restStart ? args[index] : undefined);
  if (rest) {
    const extra = restStart === 0 && post === 0 ? args : args.slice(restStart, restEnd);
    slots.push(signature.native ? extra : new RArray(extra));
  }
  for (let index = restEnd; index < args.length; index++) slots.push(args[index]);
  if (signature.takesKeywords) bindKeywords(signature, keywords, slots);
  return slots;
}

function bindKeywords(signature: Signature, keywords: RHash | undefined, slots: Argument[]): void {
  const names = signature.keywords;
  let unused = keywords?.size ?? 0;
  for (let index = 0; index < names.length; index++) {
    const value = keywords?.getSymbol(names[index]);
    if (value !== undefined) unused--;
    else if (index < signature.requiredKeywords) throw keywordError("missing", missingKeywords(signature, keywords));
    slots.push(value);
  }
  if (unused > 0) for (const name of names) keywords!.deleteSymbol(name);
  if (signature.keywordRest === "collected") slots.push(unused > 0 ? keywords : undefined);
  else if (unused > 0) throw keywordError("unknown", keywords!.keys());
}

function missingKeywords(signature: Signature, keywords: RHash | undefined): RSymbol[] {
  return signature.keywords
    .slice(0, signature.requiredKeywords)
    .filter((name) => keywords?.getSymbol(name) === undefined);
}

function requiredKeywordsNote(signature: Signature): string {
  const names = missingKeywords(signature, undefined).map((name) => name.name);
  return names.length === 0 ? "" : `; required keyword${names.length > 1 ? "s" : ""}: ${names.join(", ")}`;
}

export function keywordError(problem: "missing" | "unknown", keys: readonly Value[]): RException {
  const error = argumentError(`${problem} keyword${keys.length > 1 ? "s" : ""}: `);
  keys.forEach((key, index) => withInspected(error, key, index < keys.length - 1 ? ", " : ""));
  return error;
}

/** A builtin's keyword arguments in the order of `names`, undefined where one was not given. It refuses any others. */
export function takeKeywords(keywords: RHash | undefined, names: readonly string[]): (Value | undefined)[] {
  if (keywords === undefined) return [];
  const values = names.map((name) => keywords.getSymbol(symbol(name)));
  if (values.reduce((count: number, value) => (value === undefined ? count : count + 1), 0) < keywords.size) {
    throw keywordError(
      "unknown",
      keywords.keys().filter((key) => !(key instanceof RSymbol && names.includes(key.name))),
    );
  }
  return values;
}
