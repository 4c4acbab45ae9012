import type { ByteString } from "./text.ts";

/** No character starts with these bytes. */
export const INVALID = 0;
/** The bytes start a character, but the string ends before it does. */
export const INCOMPLETE = -1;

/** How characters are laid out in bytes. Many encodings share one. */
export interface Scheme {
  readonly minLength: number;
  readonly maxLength: number;
  /** The length of the character at `offset`, or INVALID or INCOMPLETE. */
  measure(bytes: ByteString, offset: number): number;
  decode(bytes: ByteString, offset: number, length: number): number;
  /** The bytes that `code` would have, which need not be a valid character; undefined if it is too large. */
  encode(code: number): ByteString | undefined;
}

const byte = String.fromCharCode;

function readBigEndian(bytes: ByteString, offset: number, length: number): number {
  let code = 0;
  for (let i = 0; i < length; i++) code = code * 256 + bytes.charCodeAt(offset + i);
  return code;
}

function writeBigEndian(code: number): ByteString {
  return code < 256 ? byte(code) : writeBigEndian(code >>> 8) + byte(code & 255);
}

export function singleByte(highest: number): Scheme {
  return {
    minLength: 1,
    maxLength: 1,
    measure: (bytes, offset) => (bytes.charCodeAt(offset) <= highest ? 1 : INVALID),
    decode: (bytes, offset) => bytes.charCodeAt(offset),
    encode: (code) => (code <= highest ? byte(code) : undefined),
  };
}

/**
 * ASCII and the given forms of character. A form lists the values of each byte in hexadecimal:
 * "81-9f,e0-fc 40-7e" is a first byte from either of two ranges and a second from one.
 */
export function multiByte(...descriptions: string[]): Scheme {
  const forms = descriptions.map((description) => description.split(" ").map(byteSet));
  return {
    minLength: 1,
    maxLength: Math.max(...forms.map((form) => form.length)),
    measure(bytes, offset) {
      if (bytes.charCodeAt(offset) < 0x80) return 1;
      let result = INVALID;
      for (const form of forms) {
        let matched = 0;
        while (matched < form.length && form[matched][bytes.charCodeAt(offset + matched)]) matched++;
        if (matched === form.length) return matched;
        if (offset + matched === bytes.length) result = INCOMPLETE;
      }
      return result;
    },
    decode: readBigEndian,
    encode: writeBigEndian,
  };
}

function byteSet(ranges: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const range of ranges.split(",")) {
    const [low, high = low] = range.split("-").map((digits) => parseInt(digits, 16));
    set.fill(1, low, high + 1);
  }
  return set;
}

export function measureUtf8(bytes: ByteString, offset: number): number {
  const lead = bytes.charCodeAt(offset);
  return lead < 0x80 ? 1 : measureUtf8Sequence(bytes, offset, lead);
}

function measureUtf8Sequence(bytes: ByteString, offset: number, lead: number): number {
  if (lead < 0xc2 || lead > 0xf4) return INVALID;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // The second byte rules out overlong forms, surrogates and values past U+10FFFF.
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  for (let i = 1; i < length; i++, low = 0x80, high = 0xbf) {
    if (offset + i >= bytes.length) return INCOMPLETE;
    const next = bytes.charCodeAt(offset + i);
    if (next < low || next > high) return INVALID;
  }
  return length;
}

export const utf8: Scheme = {
  minLength: 1,
  maxLength: 4,
  measure: measureUtf8,
  decode(bytes, offset, length) {
    if (length === 1) return bytes.charCodeAt(offset);
    let code = bytes.charCodeAt(offset) & (0x7f >> length);
    for (let i = 1; i < length; i++) code = (code << 6) | (bytes.charCodeAt(offset + i) & 0x3f);
    return code;
  },
  encode(code) {
    if (code < 0x80) return byte(code);
    const last = 0x80 | (code & 0x3f);
    if (code < 0x800) return byte(0xc0 | (code >> 6), last);
    const middle = 0x80 | ((code >> 6) & 0x3f);
    if (code < 0x10000) return byte(0xe0 | (code >> 12), middle, last);
    return code > 0x10ffff ? undefined : byte(0xf0 | (code >> 18), 0x80 | ((code >> 12) & 0x3f), middle, last);
  },
};

function joinSurrogates(high: number, low: number): number {
  return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

/** Writes a code point as one UTF-16 unit or as a surrogate pair. */
function writeUnits(code: number, write: (unit: number) => ByteString): ByteString | undefined {
  if (code < 0x10000) return write(code);
  return code > 0x10ffff ? undefined : write(0xd7c0 + (code >> 10)) + write(0xdc00 | (code & 0x3ff));
}

export function utf16(bigEndian: boolean): Scheme {
  const high = bigEndian ? 0 : 1;
  const unitAt = (bytes: ByteString, offset: number): number =>
    (bytes.charCodeAt(offset + high) << 8) | bytes.charCodeAt(offset + 1 - high);
  return {
    minLength: 2,
    maxLength: 4,
    measure(bytes, offset) {
      const kind = bytes.charCodeAt(offset + high) & 0xfc;
      if (kind === 0xdc) return INVALID;
      if (offset + 2 > bytes.length) return INCOMPLETE;
      if (kind !== 0xd8) return 2;
      if (offset + 2 + high < bytes.length && (bytes.charCodeAt(offset + 2 + high) & 0xfc) !== 0xdc) return INVALID;
      return offset + 4 > bytes.length ? INCOMPLETE : 4;
    },
    decode: (bytes, offset, length) =>
      length === 2 ? unitAt(bytes, offset) : joinSurrogates(unitAt(bytes, offset), unitAt(bytes, offset + 2)),
    encode: (code) =>
      writeUnits(code, (unit) => (bigEndian ? byte(unit >> 8, unit & 255) : byte(unit & 255, unit >> 8))),
  };
}

export function utf32(bigEndian: boolean): Scheme {
  const shifts = bigEndian ? [24, 16, 8, 0] : [0, 8, 16, 24];
  const decode = (bytes: ByteString, offset: number): number =>
    shifts.reduce((code, shift, i) => code | (bytes.charCodeAt(offset + i) << shift), 0) >>> 0;
  return {
    minLength: 4,
    maxLength: 4,
    measure(bytes, offset) {
      if (offset + 4 > bytes.length) return INCOMPLETE;
      const code = decode(bytes, offset);
      return code > 0x10ffff || code >> 11 === 0x1b ? INVALID : 4;
    },
    decode,
    encode: (code) => byte(...shifts.map((shift) => (code >>> shift) & 255)),
  };
}

/** UTF-8, except that a character beyond U+FFFF is a surrogate pair of three bytes each. */
export function cesu8(): Scheme {
  const forms = multiByte(
    "c2-df 80-bf",
    "e0 a0-bf 80-bf",
    "e1-ec,ee-ef 80-bf 80-bf",
    "ed 80-9f 80-bf",
    "ed a0-af 80-bf ed b0-bf 80-bf",
  );
  return {
    ...forms,
    decode: (bytes, offset, length) =>
      length === 6
        ? joinSurrogates(utf8.decode(bytes, offset, 3), utf8.decode(bytes, offset + 3, 3))
        : utf8.decode(bytes, offset, length),
    encode: (code) => writeUnits(code, (unit) => utf8.encode(unit)!),
  };
}
