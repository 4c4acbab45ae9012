const SMALLEST = 16 * 1024;
const LARGEST_KEPT = 1024 * 1024;

/** Allocating a buffer costs more than handling a small document, so the last one is used again. */
let spare: Buffer | null = null;

export function borrowBuffer(size: number): Buffer {
  const buffer = spare;
  if (buffer === null || buffer.length < size) return Buffer.allocUnsafeSlow(Math.max(size, SMALLEST));
  spare = null;
  return buffer;
}

export function returnBuffer(buffer: Buffer): void {
  if (buffer.length <= LARGEST_KEPT) spare = buffer;
}
