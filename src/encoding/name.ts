import { type ByteString, decodeUtf8, encodeUtf8, isAscii } from "./text.ts";

// Symbols, methods, variables and constants are all named by JavaScript strings. A name in UTF-8 or ASCII is
// its own text. Any other carries its encoding between lone surrogates, which no valid text contains.
const MARK = "\ud800";
const NOT_ASCII_COMPATIBLE = /^(UTF-(16|32|7)|ISO-2022|CP5022|IBM037)/;

export function nameFromBytes(bytes: ByteString, encoding: string): string {
  if (encoding === "UTF-8") return decodeUtf8(bytes);
  return isAscii(bytes) && !NOT_ASCII_COMPATIBLE.test(encoding) ? bytes : MARK + encoding + MARK + bytes;
}

export function nameToBytes(name: string): { bytes: ByteString; encoding: string } {
  if (name.charCodeAt(0) === MARK.charCodeAt(0) && name.charCodeAt(1) < 0x80) {
    const end = name.indexOf(MARK, 1);
    return { bytes: name.slice(end + 1), encoding: name.slice(1, end) };
  }
  return isAscii(name) ? { bytes: name, encoding: "US-ASCII" } : { bytes: encodeUtf8(name), encoding: "UTF-8" };
}
