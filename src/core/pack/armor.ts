import { upperHex } from "../../encoding/escape.ts";
import { Pieces } from "../../encoding/pieces.ts";
import {
  type ByteString,
  byteOf,
  bytesFromBuffer,
  loadScratch,
  runOf,
  scratchBuffer,
  sizeOf,
  sliceOf,
} from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";

// The directives that spell bytes in ASCII: bits, hexadecimal, Base64, uuencoding and quoted-printable.

const BASE64_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PADDING = 0x3d;
const NO_DIGIT = 64;
/** Beyond this many bytes Node's decoder repays the checks that it needs. */
const LONG_TEXT = 256;
const WELL_FORMED = /^[A-Za-z0-9+/\r\n]*(?:=[=\r\n]*)?$/;

let digitValues: Uint8Array | undefined;

/** What `write` and `toString` come down to. */
interface ArmorBuffer extends Buffer {
  base64Slice(start: number, end: number): string;
  base64Write(text: string, start: number, length: number): number;
  hexSlice(start: number, end: number): string;
}

function toBase64(bytes: ByteString): string {
  return (loadScratch(bytes) as ArmorBuffer).base64Slice(0, sizeOf(bytes));
}

function fromBase64(text: string): ByteString {
  const buffer = scratchBuffer(text.length);
  return bytesFromBuffer(buffer, 0, (buffer as ArmorBuffer).base64Write(text, 0, sizeOf(text)));
}

/** Packs `count` digits of `bits` bits each. Digits that are missing add zero bytes, by CRuby's own arithmetic. */
export function packDigits(digits: ByteString, count: number, bits: 1 | 4, highFirst: boolean): ByteString {
  const present = Math.min(count, digits.length);
  const missing = count - present;
  const padding = bits === 1 ? Math.ceil(missing / 2) : Math.ceil(count / 2) - Math.ceil(present / 2);
  const buffer = loadScratch(sliceOf(digits, 0, present));
  let length = 0;
  for (let i = 0; i < present;) {
    let byte = 0;
    for (let shift = 0; shift < 8 && i < present; shift += bits) {
      const code = buffer[i++];
      const isLetter = (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
      const digit = bits === 1 ? code & 1 : (isLetter ? code + 9 : code) & 15;
      byte |= digit << (highFirst ? 8 - bits - shift : shift);
    }
    buffer[length++] = byte;
  }
  return bytesFromBuffer(buffer, 0, length) + runOf("\0", padding);
}

export function unpackDigits(bytes: ByteString, bits: 1 | 4, highFirst: boolean): string {
  const size = sizeOf(bytes);
  if (bits === 4 && highFirst && size > 6) return (loadScratch(bytes) as ArmorBuffer).hexSlice(0, size);
  const buffer = scratchBuffer(size * (bits === 1 ? 8 : 2));
  let length = 0;
  for (let i = 0; i < size; i++) {
    const byte = byteOf(bytes, i);
    for (let shift = 0; shift < 8; shift += bits) {
      const digit = (byte >> (highFirst ? 8 - bits - shift : shift)) & ((1 << bits) - 1);
      buffer[length++] = digit + (digit < 10 ? 0x30 : 0x57);
    }
  }
  return bytesFromBuffer(buffer, 0, length);
}

function lineSizeFor(lineBytes: number): number {
  return lineBytes <= 2 ? 45 : lineBytes - (lineBytes % 3);
}

/** A `lineBytes` of zero asks for no line breaks. */
export function packBase64(bytes: ByteString, lineBytes: number): string {
  const digits = toBase64(bytes);
  if (lineBytes === 0) return digits;
  const width = (lineSizeFor(lineBytes) / 3) * 4;
  if (sizeOf(digits) <= width) return digits === "" ? "" : `${digits}\n`;
  const text = new Pieces("");
  for (let start = 0; start < digits.length; start += width) text.add(`${digits.slice(start, start + width)}\n`);
  return text.bytes;
}

export function unpackBase64(text: ByteString, strict: boolean): ByteString {
  if (strict) {
    const bytes = fromBase64(text);
    if (toBase64(bytes) !== text) throw argumentError("invalid base64");
    return bytes;
  }
  // Node passes over line breaks too.
  return sizeOf(text) > LONG_TEXT && WELL_FORMED.test(text) ? fromBase64(text) : decodeLeniently(text);
}

function decodeLeniently(text: ByteString): ByteString {
  const values = (digitValues ??= valuesOfDigits());
  const buffer = loadScratch(text);
  let length = 0;
  for (let at = 0, end = sizeOf(text), held = 0, heldBits = 0; at < end; at++) {
    const value = values[buffer[at]];
    if (value === NO_DIGIT) {
      // Padding ends the data only where padding can be: in the second half of a group of four.
      if (buffer[at] === PADDING && (heldBits === 4 || heldBits === 2)) break;
      continue;
    }
    held = (held << 6) | value;
    if ((heldBits += 6) >= 8) buffer[length++] = held >> (heldBits -= 8);
  }
  return bytesFromBuffer(buffer, 0, length);
}

function valuesOfDigits(): Uint8Array {
  const values = new Uint8Array(256).fill(NO_DIGIT);
  for (let value = 0; value < NO_DIGIT; value++) values[BASE64_ALPHABET.charCodeAt(value)] = value;
  return values;
}

export function packUuencoded(bytes: ByteString, lineBytes: number): string {
  const uuDigit = (value: number): string => (value <= 0 ? "`" : String.fromCharCode(0x20 + value));
  const size = lineSizeFor(Math.min(lineBytes, 63));
  let text = "";
  for (let start = 0; start < bytes.length; start += size) {
    const line = bytes.substr(start, size);
    text += `${uuDigit(line.length)}${toBase64(line).replace(/./g, (digit) => uuDigit(BASE64_ALPHABET.indexOf(digit)))}\n`;
  }
  return text;
}

export function unpackUuencoded(text: ByteString): { bytes: ByteString; length: number } {
  let bytes = "";
  let offset = 0;
  while (text[offset] > " " && text[offset] < "a") {
    // A line cannot claim more bytes than the text could hold.
    const size = Math.min((text.charCodeAt(offset++) - 0x20) & 0x3f, Math.floor((text.length * 3) / 4) - bytes.length);
    let digits = "";
    while (digits.length < Math.ceil(size / 3) * 4) {
      const isDigit = text[offset] < "a" && text[offset] !== "\r" && text[offset] !== "\n";
      digits += BASE64_ALPHABET[isDigit ? (text.charCodeAt(offset++) - 0x20) & 0x3f : 0];
    }
    bytes += fromBase64(digits).slice(0, size);
    // A line may end with a checksum character.
    offset += /^[^\r\n]?\r?\n?/.exec(text.substr(offset, 3))![0].length;
  }
  return { bytes, length: offset };
}

export function packQuotedPrintable(bytes: ByteString, lineLength: number): string {
  const limit = lineLength <= 1 ? 72 : lineLength;
  let text = "";
  let column = 0;
  let previous = "";
  for (const char of bytes) {
    if (char === "\n") {
      text += previous === " " || previous === "\t" ? "=\n\n" : "\n";
      column = 0;
    } else {
      const spelled = /[\t -<>-~]/.test(char) ? char : `=${upperHex(char.charCodeAt(0), 2)}`;
      text += spelled;
      column += spelled.length;
    }
    previous = column > limit ? "" : char;
    if (column > limit) {
      text += "=\n";
      column = 0;
    }
  }
  return column > 0 ? `${text}=\n` : text;
}

/** Decoding stops at the first malformed escape, and the rest is kept as it is. */
export function unpackQuotedPrintable(text: ByteString): ByteString {
  const malformed = text.search(/=(?![0-9a-f]{2}|\r?\n)/i);
  const end = malformed < 0 ? text.length : malformed;
  const decoded = text
    .slice(0, end)
    .replace(/=(?:\r?\n|(..))/g, (_, hex?: string) => (hex ? String.fromCharCode(parseInt(hex, 16)) : ""));
  return decoded + text.slice(end);
}
