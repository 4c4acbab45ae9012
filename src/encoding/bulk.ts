import { type ByteString, SCRATCH_SIZE, loadScratch, scratchBuffer } from "./text.ts";

// Loops over many bytes, which take them four at a time.

/** Below this many bytes, copying them to where they can be read as words costs more than it saves. */
export const BULK = 48;

type WordLoop = (words: Int32Array, count: number, state: number, operand: number) => number;

let scratchWords: Int32Array | undefined;

/** Runs `loop` over the bytes in pieces, each time on what it gave before. Zeros fill the last word. */
export function foldWords(bytes: ByteString, loop: WordLoop, state: number, operand: number): number {
  const words = (scratchWords ??= new Int32Array(scratchBuffer(0).buffer));
  for (let start = 0; start < bytes.length; start += SCRATCH_SIZE) {
    const piece = bytes.slice(start, start + SCRATCH_SIZE);
    const count = (piece.length + 3) >> 2;
    words[count - 1] = 0;
    loadScratch(piece);
    state = loop(words, count, state, operand);
  }
  return state;
}

/** How many of a word's bytes have their high bit set. */
function countHighBits(word: number): number {
  return Math.imul((word >>> 7) & 0x01010101, 0x01010101) >>> 24;
}

function addBytes(words: Int32Array, count: number, before: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const pairs = (words[i] & 0x00ff00ff) + ((words[i] >>> 8) & 0x00ff00ff);
    sum = (sum + (Math.imul(pairs, 0x00010001) >>> 16)) | 0;
  }
  return before + sum;
}

export function sumOfBytes(bytes: ByteString): number {
  if (bytes.length >= BULK) return foldWords(bytes, addBytes, 0, 0);
  let sum = 0;
  for (let offset = 0; offset < bytes.length; offset++) sum += bytes.charCodeAt(offset);
  return sum;
}

function addEqualBytes(words: Int32Array, count: number, total: number, byte: number): number {
  const pattern = Math.imul(byte, 0x01010101);
  for (let i = 0; i < count; i++) {
    const difference = words[i] ^ pattern;
    total = (total + countHighBits(~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference))) | 0;
  }
  return total;
}

export function countByte(bytes: ByteString, byte: number): number {
  if (bytes.length >= BULK) return foldWords(bytes, addEqualBytes, byte === 0 ? 0 - (-bytes.length & 3) : 0, byte);
  let count = 0;
  for (let offset = 0; offset < bytes.length; offset++) if (bytes.charCodeAt(offset) === byte) count++;
  return count;
}

function addContinuations(words: Int32Array, count: number, total: number): number {
  for (let i = 0; i < count; i++) total = (total + countHighBits(words[i] & ~(words[i] << 1))) | 0;
  return total;
}

/** How many bytes have the form of those that continue a UTF-8 character. */
export function countContinuations(bytes: ByteString): number {
  if (bytes.length >= BULK) return foldWords(bytes, addContinuations, 0, 0);
  let count = 0;
  for (let offset = 0; offset < bytes.length; offset++) if ((bytes.charCodeAt(offset) & 0xc0) === 0x80) count++;
  return count;
}
