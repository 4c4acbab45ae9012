import { BINARY, type Encoding, US_ASCII } from "./encoding.ts";
import { utf8 } from "./scheme.ts";
import type { ByteString } from "./text.ts";
import { charsetOf } from "./transcode/charset.ts";
import { utf8LengthFor } from "./utf8.ts";

const UNPRINTABLE = /[\p{Cc}\p{Cn}\p{Cs}\p{Zl}\p{Zp}]/u;
const ALPHABETIC = /\p{Alphabetic}/u;
const DIGIT = /\p{Nd}/u;

/** The text of one valid character, or "" if Unicode has none for it. */
export function charText(char: ByteString, encoding: Encoding): string {
  const code = charsetOf(encoding).toUnicode(char);
  return code === undefined ? "" : String.fromCodePoint(code);
}

export function isPrintableText(text: string): boolean {
  return !UNPRINTABLE.test(text);
}

/** For each code point of the basic plane: 1 once it has been found printable. */
let printability: Uint8Array | undefined;

/** Whether every character of some valid UTF-8 is ASCII or printable. */
export function isPrintableBeyondAscii(bytes: ByteString): boolean {
  const known = (printability ??= new Uint8Array(0x10000));
  for (let offset = 0, length; offset < bytes.length; offset += length) {
    if ((length = utf8LengthFor(bytes.charCodeAt(offset))) === 1) continue;
    const code = utf8.decode(bytes, offset, length);
    if (length < 4 && known[code] === 1) continue;
    if (!isPrintableText(String.fromCodePoint(code))) return false;
    if (length < 4) known[code] = 1;
  }
  return true;
}

export function isPrintable(char: ByteString, encoding: Encoding): boolean {
  if (char.length > 1 && !encoding.unicode) return true;
  const text = charText(char, encoding);
  return text !== "" && isPrintableText(text);
}

export function isAlphabetic(char: ByteString, encoding: Encoding): boolean {
  return hasClasses(char, encoding) && ALPHABETIC.test(charText(char, encoding));
}

export function isDigit(char: ByteString, encoding: Encoding): boolean {
  return hasClasses(char, encoding) && DIGIT.test(charText(char, encoding));
}

function hasClasses(char: ByteString, encoding: Encoding): boolean {
  return char < "\x80" || encoding.unicode || (encoding.singleByte && encoding !== BINARY && encoding !== US_ASCII);
}

/** Ruby's ASCII white space: tab, line feed, vertical tab, form feed, carriage return and space. */
export function isSpace(code: number): boolean {
  return code === 0x20 || (code >= 0x09 && code <= 0x0d);
}

/** The characters of some bytes, where each invalid unit is one. */
export function splitChars(bytes: ByteString, encoding: Encoding): ByteString[] {
  const chars: ByteString[] = [];
  for (let offset = 0; offset < bytes.length;) {
    chars.push(bytes.slice(offset, (offset += encoding.charLengthAt(bytes, offset))));
  }
  return chars;
}

/** The value of a hexadecimal digit, or -1. */
export function hexDigit(byte: number): number {
  const letter = byte | 0x20;
  return byte >= 0x30 && byte <= 0x39 ? byte - 0x30 : letter >= 0x61 && letter <= 0x66 ? letter - 0x57 : -1;
}
