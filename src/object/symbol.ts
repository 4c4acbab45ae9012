let nextSymbolId = 1;

/** Symbols are interned for the whole process. `src/encoding/name.ts` maps a name to its bytes. */
export class RSymbol {
  readonly name: string;
  /** A small unique number, for hashing. */
  readonly id: number = nextSymbolId++;
  /** Symbols belong to no VM, so they carry no shape. */
  declare readonly shape?: undefined;

  constructor(name: string) {
    this.name = name;
  }
}

export const symbolTable = new Map<string, RSymbol>();

export function symbol(name: string): RSymbol {
  let interned = symbolTable.get(name);
  if (interned === undefined) symbolTable.set(name, (interned = new RSymbol(name)));
  return interned;
}
