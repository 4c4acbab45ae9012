import type { Value } from "./value.ts";

// V8 has no quick way to make an array of a given length without holes, other than copying one.

/** Just under the size from which V8 gives an array pages of its own. */
const LONGEST_TEMPLATE = 16_000;
const LONGEST_LOOP = 256;
/** Beyond this many elements, copying in C++ makes up for the cost of calling it. */
const LONGEST_COPY = 48;

// V8 stores an array of small integers differently, and more cheaply, than one of any values.
let zeros: Value[] = [0];
let nils: Value[] = [null];

export function filledList<T extends Value>(length: number, filler: T): T[] {
  if (length > (filler === 0 || filler === null ? LONGEST_TEMPLATE : LONGEST_LOOP)) {
    const part = filledList(Math.floor(length / 8), filler);
    return part.concat(part, part, part, part, part, part, part, filledList(length % 8, filler));
  }
  if (typeof filler === "number") while (zeros.length < length) zeros = zeros.concat(zeros);
  else while (nils.length < length) nils = nils.concat(nils);
  const list = (typeof filler === "number" ? zeros : nils).slice(0, length);
  if (filler !== 0 && filler !== null) for (let index = 0; index < length; index++) list[index] = filler;
  return list as T[];
}

/** Compiled code allocates a literal itself, where `slice` is a call. */
export function nilList(length: number): Value[] {
  if (length === 2) return [null, null];
  if (length === 3) return [null, null, null];
  if (length === 4) return [null, null, null, null];
  return length === 8 ? [null, null, null, null, null, null, null, null] : filledList(length, null);
}

/** The first `kept` of `list`, and then nils up to `length`. */
export function resizedList(list: readonly Value[], kept: number, length: number): Value[] {
  if (length > 8 && kept === length) return list.slice(0, length);
  if (kept > LONGEST_COPY) return (kept === list.length ? list : list.slice(0, kept)).concat(nilList(length - kept));
  const resized = nilList(length);
  for (let index = 0; index < kept; index++) resized[index] = list[index];
  return resized;
}
