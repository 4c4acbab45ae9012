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

/** One byte per character. */
export function entropyBytes(count: number): string {
  const bytes = Buffer.allocUnsafe(count);
  for (let offset = 0; offset < count; offset += CHUNK) fill(bytes.subarray(offset, offset + CHUNK));
  return bytes.toString("latin1");
}
