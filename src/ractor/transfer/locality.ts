import { collectGarbage, heapFigures, heapSpaces } from "../../host/collector.ts";
import type { Parcel } from "./parcel.ts";

// Unpacking leaves each object next to its contents. V8's young collections then scatter them, but its full ones keep
// their order. A large shareable table is read at random and for long, so it gets full collections in place of young
// ones while it is unpacked, which takes a third off each read (bench/ractors/shared_table).

/** A smaller table stays in the processor's cache anyway. */
const MIN_WORDS = 300_000;
/** A full collection costs as much as the whole heap, so these bound the time that they can take. */
const MAX_COLLECTIONS = 8;
const MAX_HEAP_BYTES = 128 << 20;

export const OBJECTS_PER_LOOK = 2048;
const BYTES_PER_LOOK = 300 * OBJECTS_PER_LOOK;

/** What to call after each OBJECTS_PER_LOOK objects of a group, or null if it is not worth it. */
export function keeperOfOrder({ start, end }: Parcel): (() => void) | null {
  if (end - start < MIN_WORDS) return null;
  let left = MAX_COLLECTIONS;
  return () => {
    if (left === 0) return;
    const [, young] = heapSpaces().find(([name]) => name === "new_space")!;
    if (young.available > BYTES_PER_LOOK) return;
    left = heapFigures().used > MAX_HEAP_BYTES ? 0 : left - 1;
    if (left > 0) collectGarbage();
  };
}
