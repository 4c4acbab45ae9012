import { type CaseMapping, mapText } from "./case-mapping.ts";
import { type ByteString, bytesFromBuffer, loadScratch, sizeOf } from "./text.ts";
import { utf8LengthFor } from "./utf8.ts";

// Most letters of Latin, Greek and Cyrillic text map to one other of the same length, which needs no decoding of the whole.

const TWO_BYTE_LIMIT = 0x800;
const UNKNOWN = 0;
const COMPLICATED = 1;

/** For each mapping, the counterpart of each two-byte character that has been met. */
const tables = new Map<CaseMapping, Uint16Array>();

function tableFor(mapping: CaseMapping): Uint16Array {
  return tables.get(mapping) ?? tables.set(mapping, new Uint16Array(TWO_BYTE_LIMIT)).get(mapping)!;
}

function learn(code: number, mapping: CaseMapping): number {
  const mapped = mapText(String.fromCharCode(code), mapping, false);
  const other = mapped.charCodeAt(0);
  const isSimple = mapped.length === 1 && other >= 0x80 && other < TWO_BYTE_LIMIT;
  return (tableFor(mapping)[code] = isSimple ? other : COMPLICATED);
}

/** General punctuation, currency signs, the scripts of East Asia and emoji. */
function isCaseless(lead: number, second: number): boolean {
  return lead === 0xe2
    ? second <= 0x83
    : lead === 0xf0
      ? second === 0x9f
      : lead >= 0xe3 && lead <= 0xed && lead !== 0xea;
}

/** Maps valid UTF-8 to as many bytes and characters. Undefined if some character needs more than that. */
export function mapCaseSimply(bytes: ByteString, mapping: CaseMapping): ByteString | undefined {
  const size = sizeOf(bytes);
  const buffer = loadScratch(bytes);
  const end = mapping === "capitalize" ? Math.min(size, utf8LengthFor(buffer[0])) : size;
  const isSimple = mapInPlace(buffer, 0, end, mapping) && (end === size || mapInPlace(buffer, end, size, "downcase"));
  return isSimple ? bytesFromBuffer(buffer, 0, size) : undefined;
}

function mapInPlace(buffer: Buffer, start: number, end: number, mapping: CaseMapping): boolean {
  const table = tableFor(mapping);
  const first = mapping === "downcase" || mapping === "fold" ? 0x41 : 0x61;
  const eitherCase = mapping === "swapcase" ? 0x20 : 0;
  for (let at = start; at < end; at++) {
    const lead = buffer[at];
    if (lead < 0x80) {
      // The difference has its sign bit set for just the 26 letters, so that no branch depends on the text.
      const letter = lead | eitherCase;
      buffer[at] = lead ^ ((((first - 1 - letter) & (letter - first - 26)) >> 31) & 0x20);
    } else if (lead < 0xe0) {
      const code = ((lead & 0x1f) << 6) | (buffer[at + 1] & 0x3f);
      const other = table[code] === UNKNOWN ? learn(code, mapping) : table[code];
      if (other === COMPLICATED) return false;
      buffer[at] = 0xc0 | (other >> 6);
      buffer[++at] = 0x80 | (other & 0x3f);
    } else if (isCaseless(lead, buffer[at + 1])) at += lead < 0xf0 ? 2 : 3;
    else return false;
  }
  return true;
}
