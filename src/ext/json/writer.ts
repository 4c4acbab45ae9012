import { UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, bytesFromBuffer, copyBytes, byteOf, sizeOf, sliceOf } from "../../encoding/text.ts";
import { checkSize } from "../../core/string/characters.ts";
import { formatFloat, writeDecimal, writeDigits } from "./numerals.ts";
import { SHEET_SIZE, sheet, sheetWords, takeSheet } from "./sheet.ts";
import { firstMarked, specialBytesIn } from "./words.ts";

/** From this many bytes on, text is checked a word at a time. */
const LONG = 20;
const PIECE = 2048;
/** Up to this position there is room for a piece of text in which every byte is escaped, and for the piece itself. */
const FULL = SHEET_SIZE - 7 * PIECE - 1024;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SHORT_ESCAPES: Readonly<Record<string, string | undefined>> = {
  '"': '\\"',
  "\\": "\\\\",
  "/": "\\/",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};

function escapeCode(code: number): string {
  const text = String.fromCodePoint(code);
  return (
    SHORT_ESCAPES[text] ?? text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
  );
}

function writeEscape(byte: number, at: number): number {
  const letter = byte >= 0x20 ? byte : byte === 0x0a ? 0x6e : byte === 0x09 ? 0x74 : byte === 0x0d ? 0x72 : 0;
  if (letter === 0) return writeShort(escapeCode(byte), at);
  sheet[at] = BACKSLASH;
  sheet[at + 1] = letter;
  return at + 2;
}

function writeShort(bytes: ByteString, at: number): number {
  copyBytes(bytes, sheet, at);
  return at + sizeOf(bytes);
}

function writePiece(piece: ByteString, at: number): number {
  const count = sizeOf(piece);
  // The piece waits beyond all that it can grow to, with a quote after it to stop the copying.
  let from = at + 6 * count + 4;
  const end = from + count;
  copyBytes(piece, sheet, from);
  sheet[end] = QUOTE;
  for (;;) {
    const word = sheetWords.getInt32(from, true);
    const marks = specialBytesIn(word);
    sheetWords.setInt32(at, word, true);
    if (marks === 0) {
      from += 4;
      at += 4;
      continue;
    }
    const plain = firstMarked(marks);
    if (from + plain === end) return at + plain;
    at = writeEscape(sheet[from + plain], at + plain);
    from += plain + 1;
  }
}

export function writeInteger(value: number, at: number): number {
  if ((value & 0x7fffffff) === value) return writeDigits(value, at);
  if (value > 0 || value <= -0x80000000) return writeShort(`${value}`, at);
  sheet[at] = 0x2d;
  return writeDigits((0 - value) | 0, at + 1);
}

export function writeFloat(value: number, at: number): number {
  sheet[at] = 0x2d;
  const end = writeDecimal(Math.abs(value), value < 0 ? at + 1 : at);
  return end >= 0 ? end : writeShort(formatFloat(value), at);
}

/** Copies whole words, of which the last may hold padding. */
export function writeWords(words: readonly number[], byteCount: number, at: number): number {
  for (let i = 0; i < words.length; i++) sheetWords.setInt32(at + 4 * i, words[i], true);
  return at + byteCount;
}

/**
 * Collects a document's bytes in the sheet. Whatever writes there takes a position and gives the next, so that it
 * stays in a register. After `makeRoom` a member fits unchecked, but for text that is long.
 */
export class Writer {
  private written: ByteString = "";

  /** The position to start from, at first and when Ruby code has run. */
  begin(): number {
    takeSheet();
    return 0;
  }

  /** Empties the sheet, and gives the document so far. */
  flush(at: number): ByteString {
    return this.add(bytesFromBuffer(sheet, 0, at));
  }

  /** Only while the sheet is empty. */
  add(bytes: ByteString): ByteString {
    checkSize(sizeOf(this.written) + sizeOf(bytes));
    return (this.written += bytes);
  }

  makeRoom(at: number): number {
    if (at <= FULL) return at;
    this.flush(at);
    return 0;
  }

  bytes(bytes: ByteString, at: number): number {
    if (sizeOf(bytes) <= PIECE) return writeShort(bytes, this.makeRoom(at));
    this.flush(at);
    this.add(bytes);
    return 0;
  }

  /** Writes valid UTF-8 between quotes. */
  quoted(bytes: ByteString, at: number): number {
    const count = sizeOf(bytes);
    sheet[at++] = QUOTE;
    if (count >= LONG) at = this.longText(bytes, at);
    else {
      for (let i = 0; i < count; i++) {
        const byte = byteOf(bytes, i);
        if (byte < 0x20 || byte === QUOTE || byte === BACKSLASH) at = writeEscape(byte, at);
        else sheet[at++] = byte;
      }
    }
    sheet[at] = QUOTE;
    return at + 1;
  }

  private longText(bytes: ByteString, at: number): number {
    for (let start = 0, count = sizeOf(bytes); start < count; start += PIECE) {
      at = writePiece(sliceOf(bytes, start, start + PIECE), this.makeRoom(at));
    }
    return at;
  }

  /** Like `quoted`, and also escapes what is beyond ASCII, or what could end a script. */
  quotedStrictly(bytes: ByteString, asciiOnly: boolean, scriptSafe: boolean, at: number): number {
    const escaped = bytes.replace(/[\0-\x1f"\\/]|[\xc2-\xf4][\x80-\xbf]+/g, (char) => {
      const code = UTF_8.codePointAt(char, 0);
      const unsafe = code === 0x2f || code === 0x2028 || code === 0x2029;
      const needed = (unsafe && scriptSafe) || (code < 0x80 ? !unsafe : asciiOnly);
      return needed && code >= 0 ? escapeCode(code) : char;
    });
    return this.bytes(`"${escaped}"`, at);
  }
}
