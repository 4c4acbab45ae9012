/**
 * A byte string is a JavaScript string with one byte in each unit. It is how Ruby's bytes are stored,
 * because V8 slices, joins, searches and hashes such strings natively. Text is an ordinary JavaScript string.
 */
export type ByteString = string;

const NON_ASCII = /[\u0080-\uffff]/;

export function isAscii(string: string): boolean {
  // Entering the regexp engine costs as much as looking at a dozen units.
  if (string.length > 12) return !NON_ASCII.test(string);
  let union = 0;
  for (let i = 0; i < string.length; i++) union |= string.charCodeAt(i);
  return union < 0x80;
}

const SCRATCH_SIZE = 16384;
let scratch: Buffer | undefined;

/** Room to assemble bytes in. It is shared, so take them out with `bytesFromBuffer` before doing anything else. */
export function scratchBuffer(size: number): Buffer {
  return size > SCRATCH_SIZE ? Buffer.allocUnsafeSlow(size) : (scratch ??= Buffer.allocUnsafeSlow(SCRATCH_SIZE));
}

/** The bytes at the start of the scratch buffer, where a loop reads them several times faster than from a string. */
export function loadScratch(bytes: ByteString): Buffer {
  const buffer = scratchBuffer(bytes.length);
  buffer.write(bytes, "latin1");
  return buffer;
}

export function bytesFromBuffer(buffer: Buffer, start: number, end: number): ByteString {
  // A call into Node costs as much as joining this many units.
  if (end - start > 8) return buffer.toString("latin1", start, end);
  let bytes = "";
  for (let offset = start; offset < end; offset++) bytes += String.fromCharCode(buffer[offset]);
  return bytes;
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
