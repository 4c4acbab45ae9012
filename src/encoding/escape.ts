import { isPrintable, isPrintableBeyondAscii } from "./ctype.ts";
import { type Encoding, UTF_8 } from "./encoding.ts";
import { Pieces } from "./pieces.ts";
import { type ByteString, byteOf, flatten, sizeOf, sliceOf } from "./text.ts";

export const NAMED_ESCAPES: Readonly<Record<string, string | undefined>> = {
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\f": "f",
  "\v": "v",
  "\b": "b",
  "\x07": "a",
  "\x1b": "e",
  '"': '"',
  "\\": "\\",
};

const NEEDS_ESCAPE = /[^ !$-[\]-~]/g;
const NEEDS_ESCAPE_IN_TEXT = /[^ !$-[\]-~\x80-\xff]/g;

export function upperHex(value: number, width: number): string {
  return value.toString(16).toUpperCase().padStart(width, "0");
}

const hexPairs = Array<string | undefined>(256);

function hexPair(byte: number): string {
  return (hexPairs[byte] ??= upperHex(byte, 2));
}

export function escapeByte(byte: number): string {
  return `\\x${hexPair(byte)}`;
}

export function escapeCodePoint(code: number, unicode: boolean): string {
  if (unicode) return code > 0xffff ? `\\u{${upperHex(code, 0)}}` : `\\u${hexPair(code >> 8)}${hexPair(code & 0xff)}`;
  return code > 0xff ? `\\x{${upperHex(code, 0)}}` : escapeByte(code);
}

/** How an ASCII character is written between double quotes; undefined if only a numeric escape will do. */
function quoteAscii(code: number, nextCode: number): string | undefined {
  const char = String.fromCharCode(code);
  if (char === "#") return nextCode === 0x7b || nextCode === 0x24 || nextCode === 0x40 ? "\\#" : "#";
  const name = NAMED_ESCAPES[char];
  return name !== undefined ? `\\${name}` : code >= 0x20 && code < 0x7f ? char : undefined;
}

/**
 * `String#inspect`, as bytes in `resultEncoding`. Only characters already in that encoding are shown as they are.
 * `isText` says that the bytes are valid UTF-8 beyond ASCII, which is nearly always printable throughout.
 */
export function inspectBytes(
  bytes: ByteString,
  encoding: Encoding,
  resultEncoding: Encoding,
  isText: boolean = false,
): ByteString {
  const special =
    isText && resultEncoding === UTF_8 && isPrintableBeyondAscii(bytes) ? NEEDS_ESCAPE_IN_TEXT : NEEDS_ESCAPE;
  const result = new Pieces('"');
  flatten(bytes);
  for (let offset = 0; offset < bytes.length;) {
    if (encoding.asciiCompatible) {
      special.lastIndex = offset;
      if (!special.test(bytes)) return `${result.bytes}${bytes.slice(offset)}"`;
      result.add(bytes.slice(offset, (offset = special.lastIndex - 1)));
    }
    const start = offset;
    const code = encoding.dummy ? -1 : encoding.codePointAt(bytes, start);
    offset += encoding.charLengthAt(bytes, start);
    if (code < 0) {
      for (let i = start; i < offset; i++) result.add(escapeByte(bytes.charCodeAt(i)));
    } else if (code < 0x80) {
      const nextCode = code === 0x23 && offset < bytes.length ? encoding.codePointAt(bytes, offset) : -1;
      result.add(quoteAscii(code, nextCode) ?? escapeCodePoint(code, encoding.unicode));
    } else {
      const char = bytes.slice(start, offset);
      const shown = encoding === resultEncoding && isPrintable(char, encoding);
      result.add(shown ? char : escapeCodePoint(code, encoding.unicode));
    }
  }
  return `${result.bytes}"`;
}

/** `String#dump` without its encoding suffix: ASCII that reads back as the same bytes. */
export function dumpBytes(bytes: ByteString, encoding: Encoding): string {
  const result = new Pieces('"');
  for (let offset = 0; offset < bytes.length;) {
    NEEDS_ESCAPE.lastIndex = offset;
    if (!NEEDS_ESCAPE.test(bytes)) return `${result.bytes}${bytes.slice(offset)}"`;
    result.add(bytes.slice(offset, (offset = NEEDS_ESCAPE.lastIndex - 1)));
    const byte = bytes.charCodeAt(offset);
    const code = encoding === UTF_8 && byte >= 0x80 ? UTF_8.codePointAt(bytes, offset) : -1;
    if (code >= 0) result.add(escapeCodePoint(code, true));
    else result.add(quoteAscii(byte, bytes.charCodeAt(offset + 1)) ?? escapeByte(byte));
    offset += code >= 0 ? UTF_8.charLengthAt(bytes, offset) : 1;
  }
  return `${result.bytes}"`;
}

/** A loop goes over this many bytes in the time that it takes to start a search. */
const NEAR = 12;

/** Replaces single bytes, as escaping for HTML or a URL does. */
export class ByteEscaper {
  private replacements: readonly (ByteString | null)[] = [];
  private special: RegExp | null = null;

  /** `replace` gives null for a byte that stays. */
  constructor(private readonly replace: (byte: ByteString) => ByteString | null) {}

  escape(bytes: ByteString): ByteString {
    const special = this.special ?? this.prepare();
    special.lastIndex = 0;
    if (!special.test(flatten(bytes))) return bytes;
    const { replacements } = this;
    const size = sizeOf(bytes);
    const result = new Pieces("");
    let copied = 0;
    for (let at = special.lastIndex - 1; at < size; at++) {
      const replacement = replacements[byteOf(bytes, at)];
      if (replacement !== null) {
        result.add(sliceOf(bytes, copied, at) + replacement);
        copied = at + 1;
      } else if (at - copied >= NEAR && size - at > NEAR) {
        special.lastIndex = at;
        at = special.test(bytes) ? special.lastIndex - 2 : size;
      }
    }
    return result.bytes + sliceOf(bytes, copied, size);
  }

  private prepare(): RegExp {
    this.replacements = Array.from({ length: 256 }, (_, byte) => this.replace(String.fromCharCode(byte)));
    const members = this.replacements.map((replacement, byte) => (replacement === null ? "" : escapeByte(byte)));
    return (this.special = new RegExp(`[${members.join("")}]`, "g"));
  }
}
