import type { RHash } from "../../object/hash.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { keywordError } from "../../vm/arguments.ts";

/** The values of the named keywords, in order. Any other keyword is an error. */
export function takeKeywords(keywords: RHash | undefined, ...names: string[]): (Value | undefined)[] {
  if (keywords === undefined) return [];
  const unknown = keywords.keys().filter((key) => !(key instanceof RSymbol && names.includes(key.name)));
  if (unknown.length > 0) throw keywordError("unknown", unknown);
  return names.map((name) => keywords.getSymbol(symbol(name)));
}
