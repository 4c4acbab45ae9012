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

/** Node's Buffer is the one fast converter between the two forms. */
export function encodeUtf8(text: string): ByteString {
  return isAscii(text) ? text : Buffer.from(text, "utf8").toString("latin1");
}

/** Invalid bytes become U+FFFD. */
export function decodeUtf8(bytes: ByteString): string {
  return isAscii(bytes) ? bytes : Buffer.from(bytes, "latin1").toString("utf8");
}
