import { isAlphabetic, isDigit, splitChars } from "./ctype.ts";
import type { Encoding } from "./encoding.ts";
import { type ByteString, byteOf, sizeOf, sliceOf } from "./text.ts";

/** A character's replacement, and what to put before it if it wrapped around and nothing to its left can change. */
interface Increment {
  char: ByteString;
  carry?: ByteString;
}

const ASCII_ALPHANUMERIC = /^[0-9A-Za-z]$/;
const ASCII_WRAPS: Readonly<Record<string, Increment | undefined>> = {
  9: { char: "0", carry: "1" },
  z: { char: "a", carry: "a" },
  Z: { char: "A", carry: "A" },
};

/** `String#succ`. */
export function successor(bytes: ByteString, encoding: Encoding): ByteString {
  const isBytewise = encoding.utf8 || encoding.singleByte;
  let wrapped = "";
  for (let at = sizeOf(bytes) - 1; isBytewise && at >= 0; at--) {
    const byte = byteOf(bytes, at);
    const letter = byte | 0x20;
    if ((byte >= 0x30 && byte < 0x39) || (letter >= 0x61 && letter < 0x7a))
      return sliceOf(bytes, 0, at) + String.fromCharCode(byte + 1) + wrapped;
    if (byte !== 0x39 && letter !== 0x7a) break;
    wrapped = String.fromCharCode(byte === 0x39 ? 0x30 : byte - 25) + wrapped;
  }
  if (bytes === "") return "";
  const chars = splitChars(bytes, encoding);
  if (!incrementAlphanumerics(chars, encoding)) incrementCharacters(chars, encoding);
  return chars.join("");
}

function incrementAlphanumerics(chars: ByteString[], encoding: Encoding): boolean {
  let wrapped = -1;
  let carry = "";
  for (let i = chars.length - 1; i >= 0; i--) {
    // A carry does not jump a gap between a letter and a digit, as in "a-9".
    const afterGap = wrapped > i + 1 && ASCII_ALPHANUMERIC.test(chars[i]) && ASCII_ALPHANUMERIC.test(carry);
    if (afterGap && chars[i] <= "9" !== carry <= "9") break;
    const increment = isWhole(chars[i], encoding) ? incrementAlphanumeric(chars[i], encoding) : undefined;
    if (increment === undefined) continue;
    chars[i] = increment.char;
    if (increment.carry === undefined) return true;
    wrapped = i;
    carry = increment.carry;
  }
  if (wrapped >= 0) chars[wrapped] = carry + chars[wrapped];
  return wrapped >= 0;
}

/** Letters and digits cycle within the run of their kind that they belong to. */
function incrementAlphanumeric(char: ByteString, encoding: Encoding): Increment | undefined {
  if (char.length === 1 && char < "\x80") {
    if (!ASCII_ALPHANUMERIC.test(char)) return undefined;
    return ASCII_WRAPS[char] ?? { char: String.fromCharCode(char.charCodeAt(0) + 1) };
  }
  const isKind = [isDigit, isAlphabetic].find((test) => test(char, encoding));
  if (isKind === undefined) return undefined;
  const code = encoding.codePointAt(char, 0);
  const sibling = (distance: number): ByteString | undefined => {
    const other = encoding.bytesOf(code + distance);
    return other?.length === char.length && isKind(other, encoding) ? other : undefined;
  };
  const next = sibling(1) ?? sibling(2);
  if (next !== undefined) return { char: next };
  let first = 0;
  while (sibling(first - 1) !== undefined) first--;
  return first === 0 ? undefined : { char: sibling(first)!, carry: sibling(isKind === isDigit ? first + 1 : first) };
}

function incrementCharacters(chars: ByteString[], encoding: Encoding): void {
  let wrapped = 0;
  for (let i = chars.length - 1; i >= 0; i--) {
    if (!isWhole(chars[i], encoding)) continue;
    const next = nextOfSameLength(chars[i], encoding);
    chars[i] = next ?? nextOfSameLength("\0".repeat(chars[i].length), encoding, true)!;
    if (next !== undefined) return;
    wrapped = i;
  }
  chars[wrapped] = encoding.fromAscii("\x01") + chars[wrapped];
}

function isWhole(char: ByteString, encoding: Encoding): boolean {
  return encoding.validLengthAt(char, 0) === char.length;
}

/** The first character of the same length whose bytes sort after `char`, or at it if `inclusive`. */
function nextOfSameLength(char: ByteString, encoding: Encoding, inclusive: boolean = false): ByteString | undefined {
  if (encoding.minLength > 1)
    return inclusive ? encoding.bytesOf(0) : encoding.bytesOf(encoding.codePointAt(char, 0) + 1);
  const search = (prefix: ByteString, bounded: boolean): ByteString | undefined => {
    if (prefix.length === char.length) return isWhole(prefix, encoding) && (inclusive || !bounded) ? prefix : undefined;
    if (prefix !== "" && encoding.validLengthAt(prefix, 0) >= 0) return undefined;
    const lowest = bounded ? char.charCodeAt(prefix.length) : 0;
    for (let byte = lowest; byte <= 0xff; byte++) {
      const found = search(prefix + String.fromCharCode(byte), bounded && byte === lowest);
      if (found !== undefined) return found;
    }
    return undefined;
  };
  return search("", true);
}
