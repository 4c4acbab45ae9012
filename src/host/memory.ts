import { heapFigures } from "./collector.ts";

/** Node does not say how much of its limit is set aside for young objects, so this is the most that it ever is. */
const YOUNG_BYTES = 192 << 20;

/** Any heap has room for this, and loading the module that knows the limit takes several milliseconds. */
const SMALL_BYTES = 32 << 20;
/** The way that needs no module costs three system calls, so a longer run loads it after all. */
let quickLooks = 50;

/** The share of V8's heap that would be in use after `added` more bytes. V8 ends the process at about 1. */
export function heapFullness(added: number): number {
  if (quickLooks-- > 0 && process.memoryUsage().heapUsed + added < SMALL_BYTES) return 0;
  quickLooks = 0;
  const { used, limit } = heapFigures();
  return (used + added) / (limit - Math.min(YOUNG_BYTES, limit / 2));
}
