import {
  type ByteString,
  SCRATCH_SIZE,
  loadScratch,
  copyBytes,
  scratch,
  scratchView,
  scratchWords,
  bytesFromBuffer,
  byteOf,
  indexIn,
  sizeOf,
  sliceOf,
} from "./text.ts";

// Loops over many bytes, which take them four at a time.

/** Below this many bytes, copying them to where they can be read as words costs more than it saves. */
export const BULK = 28;

type WordLoop = (words: Int32Array, count: number, state: number, operand: number) => number;

/** The scratch buffer, with up to `SCRATCH_SIZE` bytes at its start and zeros in the rest of their last word. */
function loadWords(bytes: ByteString): Int32Array {
  scratchWords[(sizeOf(bytes) - 1) >> 2] = 0;
  loadScratch(bytes);
  return scratchWords;
}

function pieceOf(bytes: ByteString, start: number): ByteString {
  return sizeOf(bytes) <= SCRATCH_SIZE ? bytes : sliceOf(bytes, start, start + SCRATCH_SIZE);
}

/** Runs `loop` over the bytes in pieces, each time on what it gave before. */
export function foldWords(bytes: ByteString, loop: WordLoop, state: number, operand: number): number {
  for (let start = 0, size = sizeOf(bytes); start < size; start += SCRATCH_SIZE) {
    const piece = pieceOf(bytes, start);
    state = loop(loadWords(piece), (sizeOf(piece) + 3) >> 2, state, operand);
  }
  return state;
}

/** How many of a word's bytes have their high bit set. */
function countHighBits(word: number): number {
  return Math.imul((word >>> 7) & 0x01010101, 0x01010101) >>> 24;
}

/** Sets the high bit of just those bytes that are zero. The other bits mean nothing. */
function markZeros(word: number): number {
  return ~(((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word);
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
  const size = sizeOf(bytes);
  if (size >= BULK) return foldWords(bytes, addBytes, 0, 0);
  let sum = 0;
  for (let offset = 0; offset < size; offset++) sum += byteOf(bytes, offset);
  return sum;
}

function addEqualBytes(words: Int32Array, count: number, total: number, byte: number): number {
  const pattern = Math.imul(byte, 0x01010101);
  for (let i = 0; i < count; i++) {
    total = (total + countHighBits(markZeros(words[i] ^ pattern))) | 0;
  }
  return total;
}

/** V8 finds one byte in the time that it takes to go over this many. */
const SPARSE = 24;

export function countByte(bytes: ByteString, byte: number): number {
  const needle = String.fromCharCode(byte);
  let count = 0;
  for (let at = indexIn(bytes, needle, 0); at >= 0; at = indexIn(bytes, needle, at + 1)) {
    if (++count > 8 && count * SPARSE > at && byte !== 0) return foldWords(bytes, addEqualBytes, 0, byte);
  }
  return count;
}

function addContinuations(words: Int32Array, count: number, total: number): number {
  for (let i = 0; i < count; i++) total = (total + countHighBits(words[i] & ~(words[i] << 1))) | 0;
  return total;
}

/** How many bytes have the form of those that continue a UTF-8 character. */
export function countContinuations(bytes: ByteString): number {
  const size = sizeOf(bytes);
  if (size >= BULK) return foldWords(bytes, addContinuations, 0, 0);
  let count = 0;
  for (let offset = 0; offset < size; offset++) if ((byteOf(bytes, offset) & 0xc0) === 0x80) count++;
  return count;
}

/** `members` has a one for each byte that counts, and a zero for the others. */
export function countMembers(bytes: ByteString, members: Uint8Array): number {
  let total = 0;
  for (let start = 0, size = sizeOf(bytes); start < size; start += SCRATCH_SIZE) {
    const piece = pieceOf(bytes, start);
    const words = loadWords(piece);
    for (let i = 0, count = (sizeOf(piece) + 3) >> 2; i < count; i++) {
      const word = words[i];
      const found = members[word & 0xff] + members[(word >> 8) & 0xff] + members[(word >> 16) & 0xff];
      total = (total + found + members[word >>> 24]) | 0;
    }
  }
  // Zeros fill the last word.
  return total - members[0] * (-sizeOf(bytes) & 3);
}

/** Every byte is written, and the next overwrites it if it is a member, so that there is no branch to mispredict. */
export function dropMembers(bytes: ByteString, members: Uint8Array): ByteString {
  let result = "";
  for (let start = 0, size = sizeOf(bytes); start < size; start += SCRATCH_SIZE) {
    const piece = pieceOf(bytes, start);
    const count = sizeOf(piece);
    copyBytes(piece, scratch, 0);
    let length = 0;
    for (let offset = 0; offset < count; offset++) {
      const byte = scratch[offset];
      scratch[length] = byte;
      length = (length + 1 - members[byte]) | 0;
    }
    result += length === count ? piece : bytesFromBuffer(scratch, 0, length);
  }
  return result;
}

export function reverseBytes(bytes: ByteString): ByteString {
  const size = sizeOf(bytes);
  if (size > SCRATCH_SIZE / 2 - 4) return bytesFromBuffer(loadScratch(bytes).subarray(0, size).reverse(), 0, size);
  if (size <= 24) {
    for (let offset = 0; offset < size; offset++) scratch[size - 1 - offset] = byteOf(bytes, offset);
    return bytesFromBuffer(scratch, 0, size);
  }
  copyBytes(bytes, scratch, 0);
  for (let offset = 0; offset < size; offset += 4) {
    scratchView.setInt32(SCRATCH_SIZE - 4 - offset, scratchView.getInt32(offset, true), false);
  }
  return bytesFromBuffer(scratch, SCRATCH_SIZE - size, SCRATCH_SIZE);
}

/** Replaces each byte with its entry in the table. */
export function mapBytes(bytes: ByteString, table: Int32Array): ByteString {
  let result = "";
  for (let start = 0, size = sizeOf(bytes); start < size; start += SCRATCH_SIZE) {
    const piece = pieceOf(bytes, start);
    const words = loadWords(piece);
    for (let i = 0, count = (sizeOf(piece) + 3) >> 2; i < count; i++) {
      const word = words[i];
      const low = table[word & 0xff] | (table[(word >> 8) & 0xff] << 8);
      words[i] = low | (table[(word >> 16) & 0xff] << 16) | (table[word >>> 24] << 24);
    }
    result += bytesFromBuffer(scratch, 0, sizeOf(piece));
  }
  return result;
}

/** Drops each byte that is the same as the one before it, if `members` has it. */
export function squeezeBytes(bytes: ByteString, members: Uint8Array | null): ByteString {
  const end = sizeOf(bytes);
  if (end < BULK) return squeezeFew(bytes, members);
  const buffer = loadScratch(bytes);
  const view = end <= SCRATCH_SIZE ? scratchView : new DataView(buffer.buffer);
  let length = 0;
  for (let offset = 0, previous = -1; offset < end; offset++) {
    for (let word; offset + 4 < end; offset += 4, length += 4, previous = word >>> 24) {
      word = view.getInt32(offset, true);
      if ((markZeros(word ^ ((word << 8) | (previous & 0xff))) & 0x80808080) !== 0) break;
      view.setInt32(length, word, true);
    }
    const byte = buffer[offset];
    if (byte !== previous || (members !== null && members[byte] === 0)) buffer[length++] = previous = byte;
  }
  return length === end ? bytes : bytesFromBuffer(buffer, 0, length);
}

function squeezeFew(bytes: ByteString, members: Uint8Array | null): ByteString {
  let result = "";
  let copied = 0;
  for (let offset = 0, previous = -1, end = sizeOf(bytes); offset < end; offset++) {
    const byte = byteOf(bytes, offset);
    if (byte === previous && (members === null || members[byte] !== 0)) {
      result += sliceOf(bytes, copied, offset);
      copied = offset + 1;
    }
    previous = byte;
  }
  return result + sliceOf(bytes, copied, sizeOf(bytes));
}
