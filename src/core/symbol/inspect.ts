import { isPrintable, splitChars } from "../../encoding/ctype.ts";
import { RString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { inspectEncoding, inspectString } from "../string/inspect.ts";
import { symbolString } from "../string/symbol-string.ts";

const WORD = String.raw`[A-Za-z_\x80-\xff][\w\x80-\xff]*`;
const GLOBAL = String.raw`\$(?:${WORD}|[~*$?!@/\\;,.=:<>"&${"`"}'+0]|[1-9]\d*|-[\w\x80-\xff])`;
const OPERATOR = String.raw`\[\]=?|[-+]@?|\*\*?|<=>|<[<=]?|>[>=]?|===?|=~|![=~]?|[/%&|^~${"`"}]`;
const BARE_SYMBOL = new RegExp(`^(?:${WORD}[?!=]?|@@?${WORD}|${GLOBAL}|${OPERATOR})$`);

function isBare(symbol: RSymbol): boolean {
  const { bytes, encoding, isAscii } = symbolString(symbol);
  if (isAscii) return BARE_SYMBOL.test(bytes);
  if (encoding !== inspectEncoding()) return false;
  const chars = splitChars(bytes, encoding);
  const outline = chars.map((char) => (char.length > 1 ? "\x80" : char)).join("");
  return BARE_SYMBOL.test(outline) && chars.every((char) => isPrintable(char, encoding));
}

export function inspectSymbol(symbol: RSymbol): RString {
  const name = symbolString(symbol);
  const { bytes, encoding } = isBare(symbol) ? name : inspectString(name);
  return new RString(`:${bytes}`, encoding);
}
