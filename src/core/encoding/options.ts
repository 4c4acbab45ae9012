import { dumpBytes } from "../../encoding/escape.ts";
import type { DecoratorName } from "../../encoding/transcode/decorators.ts";
import type { TranscodeOptions } from "../../encoding/transcode/transcoder.ts";
import { argumentError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { toStr } from "../../vm/conversion.ts";

/** The keywords that `String#encode`, `Encoding::Converter.new` and IO share. */
export interface ConversionOptions extends TranscodeOptions {
  readonly decorators: readonly DecoratorName[];
  readonly replacement?: RString;
  /** Supplies replacements for characters that the destination lacks, through `call` or `[]`. */
  readonly fallback?: Value;
}

export const NO_CONVERSION_OPTIONS: ConversionOptions = { decorators: [] };

const NEWLINE_STYLES = ["crlf", "cr", "lf", "universal"] as const;
const NEWLINE_DECORATORS = ["crlf_newline", "cr_newline", "lf_newline", "universal_newline"] as const;

/** The keyword's value, which must be nil or one of the given Symbols. */
function choice<T extends string>(
  keywords: RHash,
  key: string,
  choices: readonly T[],
  complaint: string,
): T | undefined {
  const value = keywords.getSymbol(symbol(key)) ?? null;
  if (value === null) return undefined;
  const chosen = choices.find((name) => value === symbol(name));
  if (chosen !== undefined) return chosen;
  const named = value instanceof RSymbol && complaint.startsWith("unexpected");
  throw argumentError(named ? `${complaint}: ${value.name}` : complaint);
}

/** Keywords that are not about conversion are ignored. */
export function* conversionOptions(keywords: RHash | undefined): Task<ConversionOptions> {
  if (keywords === undefined) return NO_CONVERSION_OPTIONS;
  const get = (key: string): Value => keywords.getSymbol(symbol(key)) ?? null;
  const invalid = choice(keywords, "invalid", ["replace"], "unknown value for invalid byte sequence");
  const undef = choice(keywords, "undef", ["replace"], "unknown value for undefined character");
  const xml = choice(keywords, "xml", ["text", "attr"], "unexpected value for xml option");
  const newline = choice(keywords, "newline", NEWLINE_STYLES, "unexpected value for newline option");

  const decorators: DecoratorName[] = [];
  if (xml === "text") decorators.push("xml_text_escape");
  if (xml === "attr") decorators.push("xml_attr_content_escape", "xml_attr_quote");
  if (newline !== undefined) decorators.push(`${newline}_newline`);
  else for (const name of NEWLINE_DECORATORS) if (isTruthy(get(name))) decorators.push(name);

  const replacement = get("replace") === null ? undefined : checkUnbroken(yield* toStr(get("replace")));
  return {
    replaceInvalid: invalid !== undefined,
    onUndefined: xml === undefined ? undef : "reference",
    decorators,
    replacement,
    fallback: get("fallback") ?? undefined,
  };
}

export function checkUnbroken(replacement: RString): RString {
  if (replacement.isValid) return replacement;
  const { bytes, encoding } = replacement;
  throw argumentError(`replacement string is broken: ${dumpBytes(bytes, encoding)} as ${encoding.name}`);
}
