import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, detach } from "../../encoding/text.ts";
import { RHash } from "../../object/hash.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { symbolFromString } from "../../vm/conversion.ts";
import { perVM } from "../../vm/state.ts";

const MAX_LAYOUTS = 4000;
const MAX_GUESSES = 4;
const MAX_KEYS = 64;
const MAX_KEY_BYTES = 64;

export function keyFor(bytes: ByteString, symbolize: boolean): Value {
  const string = new RString(bytes, UTF_8, shapes.string.asFrozen());
  return symbolize ? symbolFromString(string) : string;
}

/**
 * A sequence of distinct keys that some object began with. Documents repeat a few of these, so the parser
 * can usually guess the next key and give each Hash the keys, codes and bins of an earlier one.
 */
export class Layout {
  /** Some successors whose keys are written without escapes. */
  readonly guesses: Layout[] = [];
  /** The bytes of the last key and of its closing quote. */
  readonly spelling: readonly number[];
  private successors: Map<ByteString, Layout> | null = null;
  private template: RHash | null = null;

  constructor(
    private readonly tree: LayoutTree,
    readonly keys: readonly Value[],
    lastKey: ByteString,
  ) {
    this.spelling = Array.from(`${lastKey}"`, (byte) => byte.charCodeAt(0));
  }

  /** Null if the key is a duplicate, or there is no room to remember it. */
  followedBy(bytes: ByteString): Layout | null {
    let next = this.successors?.get(bytes);
    if (next === undefined) {
      if (this.tree.size >= MAX_LAYOUTS || this.keys.length >= MAX_KEYS || bytes.length > MAX_KEY_BYTES) return null;
      const own = detach(bytes);
      const key = keyFor(own, this.tree.symbolize);
      if (this.keys.some((other) => other === key || (other instanceof RString && other.bytes === own))) return null;
      (this.successors ??= new Map()).set(own, (next = new Layout(this.tree, [...this.keys, key], own)));
      this.tree.size++;
    }
    if (!/[\0-\x1f"\\]/.test(bytes) && this.guesses.unshift(next) > MAX_GUESSES) this.guesses.pop();
    return next;
  }

  hashOf(values: Value[]): RHash {
    if (this.template === null) {
      this.template = new RHash();
      for (const key of this.keys) this.template.set(key, null);
    }
    return this.template.withValues(values);
  }
}

class LayoutTree {
  size: number = 0;
  readonly root: Layout = new Layout(this, [], "");

  constructor(readonly symbolize: boolean) {}
}

const trees = perVM(() => [new LayoutTree(false), new LayoutTree(true)]);

/** The layout without keys. A tree that has filled up is dropped between documents. */
export function rootLayout(symbolize: boolean): Layout {
  const [known, index] = [trees(), Number(symbolize)];
  if (known[index].size >= MAX_LAYOUTS) known[index] = new LayoutTree(symbolize);
  return known[index].root;
}
