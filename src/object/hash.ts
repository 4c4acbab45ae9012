import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
import type { RSymbol } from "./symbol.ts";
import type { Value } from "./value.ts";
import { shapes } from "./world.ts";

export class RHash extends RBasic {
  /** Set on the Hash in which a `ruby2_keywords` method collected its keywords. */
  isRuby2Keywords: boolean = false;
  private table: Map<Value, Value> = new Map();

  constructor(shape: Shape = shapes.hash) {
    super(shape);
  }

  get size(): number {
    return this.table.size;
  }

  getSymbol(key: RSymbol): Value | undefined {
    return this.table.get(key);
  }

  setSymbol(key: RSymbol, value: Value): void {
    this.table.set(key, value);
  }

  deleteSymbol(key: RSymbol): void {
    this.table.delete(key);
  }

  keys(): Value[] {
    return [...this.table.keys()];
  }

  /** A plain, unfrozen Hash with the same entries and no default. */
  copy(): RHash {
    const copy = new RHash();
    copy.table = new Map(this.table);
    return copy;
  }
}

/** The keys must be distinct. The Hash keeps `values`, and never changes `keys`. */
export function symbolHash(keys: readonly RSymbol[], values: Value[]): RHash {
  const hash = new RHash();
  keys.forEach((key, index) => hash.setSymbol(key, values[index]));
  return hash;
}
