import { simulation } from "./simulation.ts";

// The global `crypto` loads on first use, so a program that draws no random numbers does not pay for it.

/** The most that `getRandomValues` gives at once. */
const CHUNK = 65536;

function fill<Cells extends Uint8Array<ArrayBuffer> | Uint32Array<ArrayBuffer>>(cells: Cells): Cells {
  if (simulation === null) return crypto.getRandomValues(cells);
  for (let index = 0; index < cells.length; index++) cells[index] = simulation.randomWord();
  return cells;
}

export function entropyWords(count: number): Uint32Array {
  return fill(new Uint32Array(count));
}

/** One draw takes as long as a thousand bytes, so small requests share one. No byte is given out twice. */
const POOL_SIZE = 4096;
let pool: Buffer | undefined;
let unused = 0;

/** One byte per character. */
export function entropyBytes(count: number): string {
  if (simulation !== null || count > POOL_SIZE / 8) return drawBytes(count).toString("latin1");
  if (pool === undefined || unused < count) [pool, unused] = [drawBytes(POOL_SIZE), POOL_SIZE];
  unused -= count;
  return pool.toString("latin1", unused, unused + count);
}

function drawBytes(count: number): Buffer<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(count);
  for (let offset = 0; offset < count; offset += CHUNK) fill(bytes.subarray(offset, offset + CHUNK));
  return bytes;
}
