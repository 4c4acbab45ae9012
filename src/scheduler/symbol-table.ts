import type { RSymbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";

/** Up to this many keys are searched in order, which is several times quicker than making or asking a Map. */
const MAX_LISTED = 8;

/** The variables of a thread or fiber, oldest first. */
export class SymbolTable {
  /** Each key and then its value. */
  private pairs: Value[] = [];
  private large: Map<RSymbol, Value> | null = null;

  get(key: RSymbol): Value | undefined {
    const at = this.indexOf(key);
    return at < 0 ? this.large?.get(key) : this.pairs[at + 1];
  }

  set(key: RSymbol, value: Value): void {
    const at = this.indexOf(key);
    if (at >= 0) this.pairs[at + 1] = value;
    else if (this.large !== null) this.large.set(key, value);
    else if (this.pairs.push(key, value) > 2 * MAX_LISTED) this.enlarge();
  }

  delete(key: RSymbol): void {
    const { pairs } = this;
    let at = this.indexOf(key);
    if (at < 0) return void this.large?.delete(key);
    for (; at + 2 < pairs.length; at++) pairs[at] = pairs[at + 2];
    pairs.pop();
    pairs.pop();
  }

  keys(): RSymbol[] {
    return this.large === null ? (this.pairs.filter((_, at) => at % 2 === 0) as RSymbol[]) : [...this.large.keys()];
  }

  copy(): SymbolTable {
    const copy = new SymbolTable();
    copy.pairs = this.pairs.slice();
    copy.large = this.large && new Map(this.large);
    return copy;
  }

  private indexOf(key: RSymbol): number {
    const { pairs } = this;
    for (let at = 0; at < pairs.length; at += 2) if (pairs[at] === key) return at;
    return -1;
  }

  private enlarge(): void {
    this.large = new Map(this.keys().map((key) => [key, this.get(key)!]));
    this.pairs = [];
  }
}
