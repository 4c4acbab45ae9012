import { findEncoding } from "../../encoding/encoding.ts";
import { nameToBytes } from "../../encoding/name.ts";
import { byteOf, isAscii, sizeOf } from "../../encoding/text.ts";
import { freeze } from "../../object/instance-variables.ts";
import { Traits } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { symbolFromString } from "../../vm/conversion.ts";
import { perVM } from "../../vm/state.ts";

const strings = perVM(() => new Map<RSymbol, RString>());

/** `Symbol#name`: the one frozen String of a Symbol. */
export function symbolString(symbol: RSymbol): RString {
  let string = strings().get(symbol);
  if (string === undefined) {
    const { bytes, encoding } = nameToBytes(symbol.name);
    strings().set(symbol, (string = freeze(new RString(bytes, findEncoding(encoding)!))));
  }
  return string;
}

export function hasAsciiName(symbol: RSymbol): boolean {
  return (symbol.isAscii ??= isAscii(symbol.name));
}

/** `Symbol#to_s`. */
export function symbolText(symbol: RSymbol): RString {
  if (hasAsciiName(symbol)) return new RString(symbol.name, Traits.UsAscii | Traits.ValidAscii | Traits.ChilledName);
  return symbolString(symbol).copyOfConstant(Traits.ChilledName);
}

/** Recent results with ASCII names. V8 takes longer to hash a new string than to compare it with a likely one. */
const recentSymbols = Array<RSymbol | undefined>(256);

/** `String#to_sym`. */
export function toSymbol(string: RString): RSymbol {
  const { bytes } = string;
  const size = sizeOf(bytes);
  if (size === 0 || !string.isAscii) return symbolFromString(string);
  const slot = (31 * byteOf(bytes, 0) + 7 * byteOf(bytes, size >> 1) + 3 * byteOf(bytes, size - 1) + size) & 255;
  const recent = recentSymbols[slot];
  return recent !== undefined && recent.name === bytes ? recent : (recentSymbols[slot] = symbolFromString(string));
}
