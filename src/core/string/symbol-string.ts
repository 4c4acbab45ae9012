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

