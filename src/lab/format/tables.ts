import type { Stacks } from "./recording.ts";

/** Gives each distinct key an index, and keeps one item for it. */
export class Interner<T> {
  readonly items: T[] = [];
  private readonly indices: Map<string | number, number> = new Map();

  indexOf(key: string | number, item: T): number {
    let index = this.indices.get(key);
    if (index === undefined) this.indices.set(key, (index = this.items.push(item) - 1));
    return index;
  }
}

export class Labels extends Interner<string> {
  of(label: string): number {
    return this.indexOf(label, label);
  }
}

/** Builds the tree of stacks and its frames. */
export class StackTree<Frame extends { label: string; path: string; line: number }> {
  readonly frames: Interner<Frame> = new Interner();
  private readonly nodes: Interner<[frame: number, parent: number]> = new Interner();

  call(parent: number, callee: Frame): number {
    const frame = this.frames.indexOf(`${callee.line} ${callee.label} ${callee.path}`, callee);
    return this.nodes.indexOf((parent + 1) * 2 ** 24 + frame, [frame, parent]);
  }

  get stacks(): Stacks {
    const { items } = this.nodes;
    return { frame: items.map((node) => node[0]), parent: items.map((node) => node[1]) };
  }
}

export function ensure<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

export function addTo<K>(map: Map<K, number>, key: K, amount: number): void {
  map.set(key, (map.get(key) ?? 0) + amount);
}
