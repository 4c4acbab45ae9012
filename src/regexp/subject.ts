import type { Encoding } from "../encoding/encoding.ts";
import { type ByteString, byteOf, sizeOf } from "../encoding/text.ts";
import { foldCase } from "./case-fold.ts";
import { MAYBE } from "./char-set.ts";
import type { CompiledSet } from "./program.ts";

// What the Matcher asks about the characters of its subject.

export function measure(set: CompiledSet, subject: ByteString, position: number): number {
  const size = set.table[byteOf(subject, position)];
  return size === MAYBE ? set.measure(subject, position) : size;
}

export function previous(subject: ByteString, position: number, encoding: Encoding): number {
  if (!encoding.utf8) return encoding.charStart(subject, position - 1);
  do position--;
  while (position > 0 && (byteOf(subject, position) & 0xc0) === 0x80);
  return position;
}

export function isNewline(subject: ByteString, position: number, encoding: Encoding): boolean {
  return (encoding.minLength === 1 ? byteOf(subject, position) : encoding.codePointAt(subject, position)) === 10;
}

export function repetitionEnd(
  subject: ByteString,
  start: number,
  end: number,
  at: number,
  fold: boolean,
  encoding: Encoding,
): number {
  if (!fold) {
    if (at + end - start > sizeOf(subject)) return -1;
    while (start < end) if (byteOf(subject, start++) !== byteOf(subject, at++)) return -1;
    return at;
  }
  const foldedAt = (offset: number): number => foldCase(encoding.codePointAt(subject, offset), encoding);
  for (; start < end; start += encoding.charLengthAt(subject, start), at += encoding.charLengthAt(subject, at)) {
    if (at >= subject.length || foldedAt(start) !== foldedAt(at)) return -1;
  }
  return at;
}
