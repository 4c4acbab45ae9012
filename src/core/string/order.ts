import { mapAsciiLetters } from "../../encoding/case-mapping.ts";
import { type ByteString, byteOf, sizeOf } from "../../encoding/text.ts";
import { compatibleEncoding, type RString } from "../../object/string.ts";
import { changeCase } from "./case.ts";

/** `String#<=>`. */
export function compareStrings(left: RString, right: RString): number {
  const leftBytes = left.bytes;
  const rightBytes = right.bytes;
  // V8 compares strings out of line, and the first bytes usually decide.
  const order = sizeOf(leftBytes) > 0 && sizeOf(rightBytes) > 0 ? byteOf(leftBytes, 0) - byteOf(rightBytes, 0) : 0;
  if (order !== 0) return order < 0 ? -1 : 1;
  if (leftBytes !== rightBytes) return leftBytes < rightBytes ? -1 : 1;
  return left.isComparable(right) ? 0 : Math.sign(left.encoding.index - right.encoding.index);
}

function foldAscii(string: RString): ByteString {
  return string.isAscii ? string.bytes.toLowerCase() : mapAsciiLetters(string.bytes, string.encoding, "downcase");
}

function lowerByte(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte;
}

function compareFolded(left: ByteString, right: ByteString): number {
  for (let at = 0, end = Math.min(sizeOf(left), sizeOf(right)); at < end; at++) {
    const order = lowerByte(byteOf(left, at)) - lowerByte(byteOf(right, at));
    if (order !== 0) return order < 0 ? -1 : 1;
  }
  return Math.sign(sizeOf(left) - sizeOf(right));
}

/** `String#casecmp`, which folds only ASCII letters. Null if the encodings are incompatible. */
export function compareIgnoringCase(left: RString, right: RString): number | null {
  if (compatibleEncoding(left, right) === undefined) return null;
  if (left.isUtf8 && right.isUtf8) return compareFolded(left.bytes, right.bytes);
  const first = foldAscii(left);
  const second = foldAscii(right);
  return first === second ? 0 : first < second ? -1 : 1;
}

/** `String#casecmp?`, which folds by Unicode's rules. */
export function equalIgnoringCase(left: RString, right: RString): boolean | null {
  if (compatibleEncoding(left, right) === undefined) return null;
  if (left.isAscii && right.isAscii) return foldAscii(left) === foldAscii(right);
  return changeCase(left, "fold", []).equals(changeCase(right, "fold", []));
}
