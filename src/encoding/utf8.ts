import { measureUtf8 } from "./scheme.ts";
import { type ByteString, SCRATCH_SIZE, byteOf, loadScratch, scratchWords, sizeOf } from "./text.ts";

/** How many more bytes there are than characters, or -1 if some are invalid. */
export function utf8Surplus(bytes: ByteString): number {
  const end = sizeOf(bytes);
  const data = loadScratch(bytes);
  const words = end <= SCRATCH_SIZE ? scratchWords : new Int32Array(data.buffer, 0, end >> 2);
  let surplus = 0;
  for (let offset = 0; offset < end; offset++) {
    const lead = data[offset];
    if (lead < 0x80) {
      if ((offset & 3) === 3) while (offset + 4 < end && (words[(offset + 1) >> 2] & 0x80808080) === 0) offset += 4;
      continue;
    }
    // After most leads any continuation bytes will do, and the others are left to the general rule.
    const usual = lead >= 0xc2 && lead < 0xe0 ? 1 : lead > 0xe0 && lead < 0xed ? 2 : 0;
    const isUsual =
      usual > 0 && offset + usual < end && (data[offset + 1] & 0xc0) === 0x80 && (data[offset + usual] & 0xc0) === 0x80;
    const more = isUsual ? usual : measureUtf8(bytes, offset) - 1;
    if (more < 0) return -1;
    offset += more;
    surplus += more;
  }
  return surplus;
}

// The rest take bytes that are known to be valid.

export function utf8LengthFor(lead: number): number {
  return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** The offset `count` characters after `offset`, or the end of the bytes if that comes first. */
export function skipUtf8(bytes: ByteString, offset: number, count: number): number {
  for (const end = sizeOf(bytes); count > 0 && offset < end; count--) offset += utf8LengthFor(byteOf(bytes, offset));
  return offset;
}

/** Where the last `count` characters before `end` start. There must be that many. */
export function startOfLastUtf8(bytes: ByteString, count: number, end: number = sizeOf(bytes)): number {
  let offset = end;
  while (count > 0) if ((byteOf(bytes, --offset) & 0xc0) !== 0x80) count--;
  return offset;
}

export function readUtf8(buffer: Uint8Array, at: number): number {
  const lead = buffer[at];
  if (lead < 0x80) return lead;
  const more = utf8LengthFor(lead) - 1;
  let code = lead & (0x3f >> more);
  for (let i = 1; i <= more; i++) code = (code << 6) | (buffer[at + i] & 0x3f);
  return code;
}

/** Gives the position after the character. */
export function writeUtf8(code: number, buffer: Uint8Array, at: number): number {
  const more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  for (let i = more; i > 0; i--, code >>= 6) buffer[at + i] = 0x80 | (code & 0x3f);
  buffer[at] = more === 0 ? code : (0xff80 >> more) | code;
  return at + more + 1;
}
