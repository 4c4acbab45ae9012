// The global `crypto` loads on first use, so a program that draws no random numbers does not pay for it.

/** The most that `getRandomValues` gives at once. */
const CHUNK = 65536;

export function entropyWords(count: number): Uint32Array {
  return crypto.getRandomValues(new Uint32Array(count));
}

/** One byte per character. */
export function entropyBytes(count: number): string {
  const bytes = Buffer.allocUnsafe(count);
  for (let offset = 0; offset < count; offset += CHUNK) crypto.getRandomValues(bytes.subarray(offset, offset + CHUNK));
  return bytes.toString("latin1");
}
