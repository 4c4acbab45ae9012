import type { Value } from "./value.ts";

// V8 has no quick way to make an array of a given length without holes, other than copying one.

const TEMPLATE_LENGTH = 4096;
const LONGEST_LOOP = 256;

/** V8 stores an array of small integers differently, and more cheaply, than one of any values. */
let zeros: Value[] | undefined;
let nils: Value[] | undefined;

function template(filler: Value): Value[] {
  const list: Value[] = [];
  while (list.length < TEMPLATE_LENGTH) list.push(filler);
  return list;
}

export function filledList<T extends Value>(length: number, filler: T): T[] {
  if (length > (filler === 0 || filler === null ? TEMPLATE_LENGTH : LONGEST_LOOP)) {
    const half = filledList(Math.floor(length / 2), filler);
    return length % 2 === 0 ? half.concat(half) : half.concat(half, [filler]);
  }
  const list = (typeof filler === "number" ? (zeros ??= template(0)) : (nils ??= template(null))).slice(0, length);
  if (filler !== 0 && filler !== null) for (let index = 0; index < length; index++) list[index] = filler;
  return list as T[];
}

/** Compiled code allocates a literal itself, where `slice` is a call. */
export function nilList(length: number): Value[] {
  if (length === 4) return [null, null, null, null];
  return length === 8 ? [null, null, null, null, null, null, null, null] : filledList(length, null);
}

/** The first `kept` of `list`, and then nils up to `length`. */
export function resizedList(list: readonly Value[], kept: number, length: number): Value[] {
  if (kept > LONGEST_LOOP) return (kept === list.length ? list : list.slice(0, kept)).concat(nilList(length - kept));
  const resized = nilList(length);
  for (let index = 0; index < kept; index++) resized[index] = list[index];
  return resized;
}
