// A table that sits in front of a Map with names for keys. V8 calls out to search a Map, and again to hash a string
// that has just been built, while this takes a few inline instructions. A collision replaces an entry.

const BITS = 11;

export type NameTable<T> = (T | null)[];

export function newNameTable<T>(): NameTable<T> {
  // oxlint-disable-next-line no-new-array -- This is many times faster than `Array.from`, and start-up counts.
  return new Array<T | null>(1 << BITS).fill(null);
}

/** Looks only where similar names tend to differ. */
export function binOfName(name: string, salt: number = 0): number {
  const { length } = name;
  if (length < 2) return (salt + (length === 0 ? 0 : name.charCodeAt(0))) & ((1 << BITS) - 1);
  const ending = (name.charCodeAt(length - 1) << 7) ^ name.charCodeAt(length - 2);
  const sample = (length << 21) ^ (name.charCodeAt(length >> 2) << 14) ^ ending;
  return (Math.imul(sample, 0x9e3779b1) ^ Math.imul(salt, 0x85ebca6b)) >>> (32 - BITS);
}
