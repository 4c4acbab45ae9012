import type { ByteString } from "../../encoding/text.ts";
import { argumentError, rangeError } from "../../object/errors.ts";
import { normalize } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";
import type { NumberLayout } from "./template.ts";

const scratch = new DataView(new ArrayBuffer(8));

function fromScratch(size: number): ByteString {
  const first = scratch.getInt32(0, true);
  if (size === 2) return String.fromCharCode(first & 0xff, (first >> 8) & 0xff);
  return size === 4 ? bytesOfWord(first) : bytesOfWord(first) + bytesOfWord(scratch.getInt32(4, true));
}

function bytesOfWord(word: number): ByteString {
  return String.fromCharCode(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >>> 24);
}

function toScratch(bytes: ByteString, offset: number, size: number): void {
  for (let i = 0; i < size; i++) scratch.setUint8(i, bytes.charCodeAt(offset + i));
}

/** Keeps the low bytes of a value that does not fit. */
export function packInteger(value: Integer, { size, littleEndian }: NumberLayout): ByteString {
  const low = typeof value === "number" ? value | 0 : Number(BigInt.asIntN(32, value));
  if (size === 1) return String.fromCharCode(low & 0xff);
  if (size === 2) scratch.setInt16(0, low, littleEndian);
  else if (size === 4) scratch.setInt32(0, low, littleEndian);
  else scratch.setBigInt64(0, BigInt(value), littleEndian);
  return fromScratch(size);
}

export function unpackInteger(bytes: ByteString, offset: number, { kind, size, littleEndian }: NumberLayout): Integer {
  if (size === 8) {
    toScratch(bytes, offset, size);
    return normalize(kind === "signed" ? scratch.getBigInt64(0, littleEndian) : scratch.getBigUint64(0, littleEndian));
  }
  let value = 0;
  for (let i = 0; i < size; i++) value = (value << 8) | bytes.charCodeAt(offset + (littleEndian ? size - 1 - i : i));
  const unused = 32 - size * 8;
  return kind === "signed" ? (value << unused) >> unused : value >>> 0;
}

export function packFloat(value: number, { size, littleEndian }: NumberLayout): ByteString {
  if (size === 4) scratch.setFloat32(0, value, littleEndian);
  else scratch.setFloat64(0, value, littleEndian);
  return fromScratch(size);
}

export function unpackFloat(bytes: ByteString, offset: number, { size, littleEndian }: NumberLayout): number {
  toScratch(bytes, offset, size);
  return size === 4 ? scratch.getFloat32(0, littleEndian) : scratch.getFloat64(0, littleEndian);
}

/** The smallest value of each length in the original UTF-8, which went up to six bytes. */
const UTF8_MINIMUMS = [0, 0, 0x80, 0x800, 0x10000, 0x200000, 0x4000000, 0x80000000];

export function packUtf8(value: Integer): ByteString {
  if (value < 0 || value >= 0x80000000) throw rangeError("pack(U): value out of range");
  let code = Number(value);
  if (code < 0x80) return String.fromCharCode(code);
  let length = 2;
  while (code >= UTF8_MINIMUMS[length + 1]) length++;
  let bytes = "";
  for (let i = 1; i < length; i++, code >>= 6) bytes = String.fromCharCode(0x80 | (code & 0x3f)) + bytes;
  return String.fromCharCode(((0xff00 >> length) & 0xff) | code) + bytes;
}

export function unpackUtf8(bytes: ByteString, offset: number): { value: number; end: number } {
  const lead = bytes.charCodeAt(offset);
  if (lead < 0x80) return { value: lead, end: offset + 1 };
  const length = Math.clz32(~lead << 24);
  if (length < 2 || length > 6) throw argumentError("malformed UTF-8 character");
  if (offset + length > bytes.length) {
    throw argumentError(`malformed UTF-8 character (expected ${length} bytes, given ${bytes.length - offset} bytes)`);
  }
  let value = lead & (0x7f >> length);
  for (let i = 1; i < length; i++) {
    const next = bytes.charCodeAt(offset + i);
    if ((next & 0xc0) !== 0x80) throw argumentError("malformed UTF-8 character");
    value = (value << 6) | (next & 0x3f);
  }
  if (value < UTF8_MINIMUMS[length]) throw argumentError("redundant UTF-8 sequence");
  return { value, end: offset + length };
}

/** BER: seven bits in each byte, most significant first, with the high bit set on all but the last. */
export function packBer(value: Integer): ByteString {
  if (value < 0) throw argumentError("can't compress negative numbers");
  const bits = value.toString(2);
  const padded = bits.padStart(Math.ceil(bits.length / 7) * 7, "0");
  return padded.replace(/.{7}/g, (group, start: number) =>
    String.fromCharCode(parseInt(group, 2) | (start + 7 < padded.length ? 0x80 : 0)),
  );
}

/** Undefined if the bytes end before the number does. */
export function unpackBer(bytes: ByteString, offset: number): { value: Integer; end: number } | undefined {
  let bits = "0b";
  for (let end = offset; end < bytes.length;) {
    const byte = bytes.charCodeAt(end++);
    bits += (byte | 0x80).toString(2).slice(1);
    if (byte < 0x80) return { value: normalize(BigInt(bits)), end };
  }
  return undefined;
}
