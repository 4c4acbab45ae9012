import { US_ASCII } from "../../encoding/encoding.ts";
import { graphemeEnd } from "../../encoding/grapheme.ts";
import { type ByteString, indexIn, loadScratch, sizeOf, sliceOf } from "../../encoding/text.ts";
import { readUtf8, utf8LengthFor } from "../../encoding/utf8.ts";
import { RArray } from "../../object/array.ts";
import type { RHash } from "../../object/hash.ts";
import { type Outcome, type Task, UNWIND } from "../../object/result.ts";
import { commonEncoding, type RString } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { reserveMemory } from "../../scheduler/heap-limit.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { yieldValue } from "../../vm/call.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { NO_CONVERSION_OPTIONS } from "../encoding/options.ts";
import { requirePath } from "../encoding/transcode.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { codePointAt, addPiece } from "./characters.ts";
import { recordSeparator, stringClass } from "./class.ts";
import { findBytes } from "./search.ts";
import { dropNewline } from "./trim.ts";

// A String as a sequence of bytes, characters, code points, grapheme clusters or lines.

function bytesOf({ bytes }: RString): Value[] {
  reserveMemory(20 * bytes.length);
  const values: Value[] = [];
  for (let offset = 0; offset < bytes.length; offset++) values[offset] = bytes.charCodeAt(offset);
  return values;
}

function charsOf(string: RString): Value[] {
  const chars: RString[] = [];
  for (let offset = 0, end = string.byteLength; offset < end;) {
    const char = string.charAt(offset);
    addPiece(chars, char);
    offset += char.byteLength;
  }
  return chars;
}

function codePointsOf(string: RString): Value[] {
  if (string.isSingleByte) return bytesOf(string);
  const { bytes, encoding } = string;
  const codes: Value[] = [];
  if (string.isUtf8) {
    const buffer = loadScratch(bytes);
    for (let at = 0, end = sizeOf(bytes); at < end; at += utf8LengthFor(buffer[at]))
      addPiece(codes, readUtf8(buffer, at));
    return codes;
  }
  for (let offset = 0; offset < bytes.length; offset += encoding.charLengthAt(bytes, offset)) {
    addPiece(codes, codePointAt(bytes, offset, encoding));
  }
  return codes;
}

function graphemeClustersOf(string: RString): Value[] {
  const { bytes, encoding } = string;
  if (!encoding.unicode) return charsOf(string);
  const clusters: Value[] = [];
  for (let offset = 0; offset < bytes.length;) {
    addPiece(clusters, string.derive(bytes.slice(offset, (offset = graphemeEnd(bytes, offset, encoding)))));
  }
  return clusters;
}

function linesOf(string: RString, given: RString | null | undefined, keywords: RHash | undefined): Value[] {
  const chomps = keywords !== undefined && isTruthy(takeKeywords(keywords, ["chomp"])[0] ?? false);
  const separator = given === undefined ? recordSeparator() : given;
  const { bytes, encoding } = string;
  if (separator === null) return [string.copy()];
  if (bytes === "") return [];
  if (given !== undefined) commonEncoding(string, separator);
  if (encoding.dummy && given === undefined) {
    requirePath(US_ASCII, encoding, NO_CONVERSION_OPTIONS);
    return [string.copy()];
  }
  const newline = encoding.fromAscii("\n");
  const isNewline = separator.bytes === "\n" || separator.bytes === newline;
  if (isNewline && (encoding.utf8 || string.isSingleByte)) return splitAtNewlines(string, chomps);
  const lines: Value[] = [];
  for (let start = 0; start < bytes.length;) {
    const { end, after, next } =
      separator.byteLength === 0
        ? findParagraphEnd(string, start)
        : findLineEnd(string, isNewline ? newline : separator.bytes, start);
    const chompedEnd = isNewline && end < after ? Math.max(start, dropNewline(string, after)) : end;
    addPiece(lines, string.substring(start, chomps ? chompedEnd : after));
    start = next;
  }
  return lines;
}

function splitAtNewlines(string: RString, chomps: boolean): Value[] {
  const { bytes } = string;
  const lines: Value[] = [];
  // One scan of the whole spares each line its own.
  string.scanned();
  for (let start = 0, after, size = sizeOf(bytes); start < size; start = after) {
    after = indexIn(bytes, "\n", start) + 1 || size;
    const end = chomps ? Math.max(start, dropNewline(string, after)) : after;
    addPiece(lines, string.derive(sliceOf(bytes, start, end)));
  }
  return lines;
}

/** A line's text stops at `end` and its separator at `after`. The following line starts at `next`. */
interface LineEnd {
  readonly end: number;
  readonly after: number;
  readonly next: number;
}

function findLineEnd(string: RString, separator: ByteString, start: number): LineEnd {
  const found = findBytes(string, separator, start);
  const after = found < 0 ? string.byteLength : found + separator.length;
  return { end: found < 0 ? after : found, after, next: after };
}

function findParagraphEnd(string: RString, start: number): LineEnd {
  const { bytes, encoding } = string;
  const breaks = ["\n", "\r\n"].map((text) => encoding.fromAscii(text));
  const skipBreak = (offset: number): number =>
    offset + (breaks.find((each) => bytes.startsWith(each, offset))?.length ?? 0);
  for (let offset = start; offset < bytes.length;) {
    offset = findLineEnd(string, breaks[0], offset).after;
    const after = skipBreak(offset);
    if (after === offset) continue;
    let next = after;
    while (skipBreak(next) > next) next = skipBreak(next);
    return { end: Math.max(start, dropNewline(string, offset)), after, next };
  }
  return { end: bytes.length, after: bytes.length, next: bytes.length };
}

function* yieldEach(self: RString, values: readonly Value[], block: RProc): Task {
  for (let index = 0; index < values.length; index++) {
    const result = yieldValue(block, values[index]);
    if (result === UNWIND) yield result;
  }
  return self;
}

function collect(self: RString, values: Value[], block: RProc | null): Outcome {
  return block === null ? new RArray(values) : yieldEach(self, values, block);
}

stringClass.method("bytes", [param.block], (self, block) => collect(self, bytesOf(self), block));
stringClass.method("chars", [param.block], (self, block) => collect(self, charsOf(self), block));
stringClass.method("codepoints", [param.block], (self, block) => collect(self, codePointsOf(self), block));
stringClass.method("grapheme_clusters", [param.block], (self, block) => collect(self, graphemeClustersOf(self), block));

stringClass.method("each_codepoint", [param.block], (self, block) =>
  block === null
    ? enumeratorFor(self, "each_codepoint", [], () => self.length)
    : collect(self, codePointsOf(self), block),
);

stringClass.method("each_grapheme_cluster", [param.block], (self, block) =>
  block === null
    ? enumeratorFor(self, "each_grapheme_cluster", [], () => graphemeClustersOf(self).length)
    : collect(self, graphemeClustersOf(self), block),
);

const LINE_PARAMETERS = [param.optional(param.nullable(param.string)), param.keywords, param.block] as const;

stringClass.method("lines", LINE_PARAMETERS, (self, separator, keywords, block) =>
  collect(self, linesOf(self, separator, keywords), block),
);

stringClass.method("each_line", LINE_PARAMETERS, (self, separator, keywords, block) =>
  block === null
    ? enumeratorFor(self, "each_line", separator === undefined ? [] : [separator], null, keywords)
    : collect(self, linesOf(self, separator, keywords), block),
);

primitives.method("string_copy", [param.string], (_core, string) => string.copy());

primitives.method("string_char_at", [param.string, param.long], (_core, string, offset) => string.charAt(offset));
primitives.method("string_bytesize", [param.string], (_core, string) => string.byteLength);
primitives.method("string_byte_at", [param.string, param.long], (_core, string, offset) => string.byteAt(offset));
