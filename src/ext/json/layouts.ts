import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, detach } from "../../encoding/text.ts";
import { RHash } from "../../object/hash.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { symbolFromString } from "../../vm/conversion.ts";
import { perVM } from "../../vm/state.ts";
import { wordsOf } from "./words.ts";

const MAX_LAYOUTS = 4000;
const MAX_GUESSES = 4;
export const MAX_KEYS = 64;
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
  /** The last key with its quotes and colon, as whole words and as the bytes that are left. */
  readonly words: readonly number[];
  readonly rest: number;
  readonly byteCount: number;
  /** The last key is written without escapes. */
  readonly isGuessable: boolean;
  /** For a first key: how many members the last object that began with it had. */
  expectedSize: number = 1;
  /** A key that has been seen only once has none, as many are data and never come again. */
  private successors: Map<ByteString, Layout | null> | null = null;
  private template: RHash | null = null;

  constructor(
    private readonly tree: LayoutTree,
    readonly keys: readonly Value[],
    lastKey: ByteString,
  ) {
    const words = wordsOf(`"${lastKey}":`);
    this.byteCount = lastKey.length + 3;
    this.rest = this.byteCount % 4 === 0 ? 0 : words.pop()!;
    this.words = words;
    this.isGuessable = !/[\0-\x1f"\\]/.test(lastKey);
  }

  /** Null if the key is new or a duplicate, or there is no room to remember it. */
  followedBy(bytes: ByteString): Layout | null {
    const known = this.successors?.get(bytes);
    const next = known ?? this.learn(bytes, known === null);
    if (next?.isGuessable && this.guesses.unshift(next) > MAX_GUESSES) this.guesses.pop();
    return next;
  }

  private learn(bytes: ByteString, wasSeen: boolean): Layout | null {
    if (this.tree.size >= MAX_LAYOUTS || this.keys.length >= MAX_KEYS || bytes.length > MAX_KEY_BYTES) return null;
    const own = detach(bytes);
    let next: Layout | null = null;
    if (wasSeen) {
      const key = keyFor(own, this.tree.symbolize);
      if (this.keys.some((other) => other === key || (other instanceof RString && other.bytes === own))) return null;
      next = new Layout(this.tree, [...this.keys, key], own);
    } else this.tree.size++;
    (this.successors ??= new Map()).set(own, next);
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
