import { findEncoding } from "../../encoding/encoding.ts";
import { nameToBytes } from "../../encoding/name.ts";
import { isAscii } from "../../encoding/text.ts";
import { freeze } from "../../object/instance-variables.ts";
import { Traits } from "../../object/string-traits.ts";
import { RString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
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

/** `Symbol#to_s`. */
export function symbolText(symbol: RSymbol): RString {
  if (symbol.isAscii) return new RString(symbol.name, Traits.UsAscii | Traits.ValidAscii | Traits.ChilledName);
  symbol.isAscii ??= isAscii(symbol.name);
  return symbolString(symbol).copyOfConstant(Traits.ChilledName);
}
