import { type ByteString, bytesFromBuffer, loadScratch, sizeOf } from "./text.ts";

// Most letters of Latin, Greek and Cyrillic text map to one other of the same length, which needs no decoding of the whole.

const TWO_BYTE_LIMIT = 0x800;
const UNKNOWN = 0;
const COMPLICATED = 1;

/** The counterpart of each two-byte character that has been met. */
const lowers = new Uint16Array(TWO_BYTE_LIMIT);
const uppers = new Uint16Array(TWO_BYTE_LIMIT);

function learn(code: number, upper: boolean): number {
  const char = String.fromCharCode(code);
  const mapped = upper ? char.toUpperCase() : char.toLowerCase();
  const other = mapped.charCodeAt(0);
  const isSimple = mapped.length === 1 && other >= 0x80 && other < TWO_BYTE_LIMIT;
  return ((upper ? uppers : lowers)[code] = isSimple ? other : COMPLICATED);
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
export function mapCaseSimply(bytes: ByteString, upper: boolean): ByteString | undefined {
  const size = sizeOf(bytes);
  const buffer = loadScratch(bytes);
  const table = upper ? uppers : lowers;
  const first = upper ? 0x61 : 0x41;
  for (let at = 0; at < size; at++) {
    const lead = buffer[at];
    if (lead < 0x80) {
      // The difference has its sign bit set for just the 26 letters, so that no branch depends on the text.
      buffer[at] = lead ^ ((((first - 1 - lead) & (lead - first - 26)) >> 31) & 0x20);
    } else if (lead < 0xe0) {
      const code = ((lead & 0x1f) << 6) | (buffer[at + 1] & 0x3f);
      const other = table[code] === UNKNOWN ? learn(code, upper) : table[code];
      if (other === COMPLICATED) return undefined;
      buffer[at] = 0xc0 | (other >> 6);
      buffer[++at] = 0x80 | (other & 0x3f);
    } else if (isCaseless(lead, buffer[at + 1])) at += lead < 0xf0 ? 2 : 3;
    else return undefined;
  }
  return bytesFromBuffer(buffer, 0, size);
}
