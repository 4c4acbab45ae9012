/**
 * A byte string is a JavaScript string with one byte in each unit. It is how Ruby's bytes are stored,
 * because V8 slices, joins, searches and hashes such strings natively. Text is an ordinary JavaScript string.
 */
export type ByteString = string;

// V8 has several kinds of string, and a place that has seen five of them looks up `length` and each method the slow way,
// at seven times the cost. These avoid that, for the code that every string passes through.

// oxlint-disable-next-line unbound-method -- They are called on a string.
const { charCodeAt, indexOf, slice } = String.prototype;

export function sizeOf(bytes: ByteString): number {
  return ("" + bytes).length;
}

export function byteOf(bytes: ByteString, offset: number): number {
  return charCodeAt.call(bytes, offset);
}

export function sliceOf(bytes: ByteString, start: number, end: number): ByteString {
  return slice.call(bytes, start, end);
}

export function indexIn(bytes: ByteString, needle: ByteString, start: number): number {
  return indexOf.call(bytes, needle, start);
}

const NON_ASCII = /[\u0080-\uffff]/;

export function isAscii(string: string): boolean {
  const length = sizeOf(string);
  // Entering the regexp engine costs as much as looking at a dozen units, and entering Node as much as a hundred more.
  if (length > 12) return length < 96 ? !NON_ASCII.test(flatten(string)) : isLongAscii(string);
  let union = 0;
  for (let i = 0; i < length; i++) union |= byteOf(string, i);
  return union < 0x80;
}

/** Node counts without stopping, so it goes a piece at a time, and text in another script is known by its start. */
function isLongAscii(string: string): boolean {
  for (let start = 0; start < string.length; start += SCRATCH_SIZE) {
    const piece = string.slice(start, start + SCRATCH_SIZE);
    if (Buffer.byteLength(piece) !== piece.length) return false;
  }
  return true;
}

/** What `write` and `toString` come down to. Their checks and their search for the encoding would double a short call. */
interface Latin1Buffer extends Buffer {
  latin1Write(bytes: ByteString, start: number, length: number): number;
  latin1Slice(start: number, end: number): ByteString;
}

export const SCRATCH_SIZE = 65536;
/** V8 builds the address and the length of a constant buffer into its code. */
export const scratch = Buffer.allocUnsafeSlow(SCRATCH_SIZE);
export const scratchView = new DataView(scratch.buffer);
export const scratchWords = new Int32Array(scratch.buffer);

/** Room to assemble bytes in. It is shared, so take them out with `bytesFromBuffer` before doing anything else. */
export function scratchBuffer(size: number): Buffer {
  return size > SCRATCH_SIZE ? Buffer.allocUnsafeSlow(size) : scratch;
}

/** Copies bytes into a buffer that has room for them. */
export function copyBytes(bytes: ByteString, buffer: Buffer, start: number): void {
  const length = sizeOf(bytes);
  // A call into Node costs as much as copying this many units.
  if (length >= 20) (buffer as Latin1Buffer).latin1Write(bytes, start, length);
  else for (let i = 0; i < length; i++) buffer[start + i] = byteOf(bytes, i);
}

/** The bytes at the start of the scratch buffer, where a loop reads them several times faster than from a string. */
export function loadScratch(bytes: ByteString): Buffer {
  const buffer = scratchBuffer(sizeOf(bytes));
  copyBytes(bytes, buffer, 0);
  return buffer;
}

export function bytesFromBuffer(buffer: Buffer, start: number, end: number): ByteString {
  const count = end - start;
  return count > 12 || start + 12 > buffer.length
    ? (buffer as Latin1Buffer).latin1Slice(start, end)
    : fewBytes(buffer, start, count);
}

/** Making a few bytes and dropping some takes half as long as a call into Node. */
function fewBytes(b: Buffer, i: number, count: number): ByteString {
  if (count <= 1) return count === 1 ? String.fromCharCode(b[i]) : "";
  // prettier-ignore
  const more = count <= 4 ? String.fromCharCode(b[i], b[i + 1], b[i + 2], b[i + 3])
    : count <= 8 ? String.fromCharCode(b[i], b[i + 1], b[i + 2], b[i + 3], b[i + 4], b[i + 5], b[i + 6], b[i + 7])
    : String.fromCharCode(b[i], b[i + 1], b[i + 2], b[i + 3], b[i + 4], b[i + 5], b[i + 6], b[i + 7], b[i + 8], b[i + 9], b[i + 10], b[i + 11]);
  return (count & 3) === 0 ? more : sliceOf(more, 0, count);
}

/** Node's Buffer is the one fast converter between the two forms. */
export function encodeUtf8(text: string): ByteString {
  if (isAscii(text)) return text;
  const buffer = scratchBuffer(text.length * 3);
  return bytesFromBuffer(buffer, 0, buffer.write(text));
}

/** Invalid bytes become U+FFFD. */
export function decodeUtf8(bytes: ByteString): string {
  if (isAscii(bytes)) return bytes;
  return loadScratch(bytes).toString("utf8", 0, bytes.length);
}

// oxlint-disable-next-line unbound-method -- Buffer's own checks its arguments at length.
const { fill } = Uint8Array.prototype;

const RUN = 128;
/** By the byte, and then by the count. */
const runs = Array<(ByteString | undefined)[] | undefined>(256);

/** `count` copies of one byte. */
export function runOf(byte: ByteString, count: number): ByteString {
  if (count <= 0) return "";
  const known = count < RUN ? runs[byteOf(byte, 0)]?.[count] : undefined;
  return known ?? newRun(byte, count);
}

/** The last long one, off which V8 cuts shorter ones without copying. */
let longRun: ByteString = "";

function newRun(byte: ByteString, count: number): ByteString {
  if (count > SCRATCH_SIZE) return byte.repeat(count);
  if (count >= RUN && count <= sizeOf(longRun) && byteOf(longRun, 0) === byteOf(byte, 0))
    return sliceOf(longRun, 0, count);
  const run = bytesFromBuffer(fill.call(scratch, byteOf(byte, 0), 0, count) as Buffer, 0, count);
  if (count >= RUN) longRun = run;
  else (runs[byteOf(byte, 0)] ??= Array<undefined>(RUN))[count] = run;
  return run;
}

/** V8's `repeat` makes a tree of joins, which is slow to copy together if its leaves are short. */
export function repeatBytes(bytes: ByteString, times: number): ByteString {
  const size = sizeOf(bytes);
  if (size <= 1) return size === 0 ? "" : runOf(bytes, times);
  const total = size * times;
  if (total < 4 * RUN || total > SCRATCH_SIZE) return bytes.repeat(times);
  copyBytes(bytes, scratch, 0);
  for (let filled = size; filled < total; filled *= 2) scratch.copyWithin(filled, 0, Math.min(filled, total - filled));
  return bytesFromBuffer(scratch, 0, total);
}

/** V8 copies a shorter string when it joins or cuts it. */
const SHORTEST_SHARED = 13;

/** Only written to, so that a read is not optimized away. */
const lastRead = new Uint8Array(1);

/** Makes V8 copy joined pieces together. Its regexps would too, but they take three times as long about it. */
export function flatten(bytes: ByteString): ByteString {
  if (sizeOf(bytes) >= SHORTEST_SHARED) lastRead[0] = byteOf(bytes, 0);
  return bytes;
}

/** For bytes that are about to be joined to others. Left in pieces, they would be gathered again at each such use. */
export function gather(bytes: ByteString): ByteString {
  return sizeOf(bytes) > RUN ? flatten(bytes) : bytes;
}

/** A copy of a slice, which would otherwise keep all that it was cut from alive. */
export function detach(bytes: ByteString): ByteString {
  return flatten(bytes.slice(0, 1) + bytes.slice(1));
}
