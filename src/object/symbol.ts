import { nameCode, nameSerial } from "./name-serial.ts";

/** Symbols are interned for the whole process. `src/encoding/name.ts` maps a name to its bytes. */
export class RSymbol {
  readonly name: string;
  /** For hashing. It is the same on every worker. */
  readonly code: number;
  /** Whether the name is all ASCII, and so is its own bytes. Null until that is asked. */
  isAscii: boolean | null = null;
  /** Symbols belong to no VM, so they carry no shape. */
  declare readonly shape?: undefined;

  constructor(name: string) {
    this.name = name;
    this.code = nameCode(name) >>> 2;
  }

  get fixedSerial(): number {
    return nameSerial(`:${this.name}`);
  }
}

export const symbolTable = new Map<string, RSymbol>();

export function symbol(name: string): RSymbol {
  let interned = symbolTable.get(name);
  if (interned === undefined) symbolTable.set(name, (interned = new RSymbol(name)));
  return interned;
}
