/** Folds 32 bits into a hash, in an order that matters. Tokens depend on it, so it must not change. */
export function mix(hash: number, bits: number): number {
  let mixed = (Math.imul(hash, 0x9e3779b1) + bits + 0x7f4a7c15) | 0;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

export function hashText(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

/** Numbers that depend on nothing but the seed. */
export class Dice {
  private readonly key: number;
  private count: number = 0;

  constructor(seed: number) {
    this.key = mix(seed, 0);
  }

  word(): number {
    return mix(this.key, this.count++) >>> 0;
  }

  fraction(): number {
    return this.word() / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }
}
