import { isSpace } from "../../encoding/ctype.ts";
import { type ByteString, byteOf, indexIn, sizeOf, sliceOf } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { Traits, traitsOfPart } from "../../object/string-traits.ts";
import { commonEncoding, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { warn } from "../../vm/warnings.ts";
import { separators } from "../io/globals.ts";
import { invalidBytesError, addPiece } from "../string/characters.ts";
import { findBytes } from "../string/search.ts";
import { find, isFinished, knownEngine, type Needle, needleParameter, toNeedle } from "./search.ts";

// Each way of splitting makes at most `cuts` cuts, and gives what is left as the last field even if that is empty.

function splitAtBlanks(string: RString, cuts: number): RString[] {
  if (!string.isKnownAscii && string.encoding.minLength > 1) return splitAtWideBlanks(string, cuts);
  // In these encodings no byte of a multibyte character is a blank.
  const { bytes } = string;
  const traits = traitsOfPart(string.traits);
  const asciiTraits = string.isUtf8 ? traits | Traits.ValidAscii : traits;
  const fields: RString[] = [];
  const end = sizeOf(bytes);
  let start = 0;
  let union = 0;
  for (let offset = 0; offset < end; offset++) {
    const byte = byteOf(bytes, offset);
    if (byte > 0x20 || !isSpace(byte)) {
      if (cuts === 0) break;
      union |= byte;
      continue;
    }
    if (offset > start) {
      addPiece(fields, new RString(sliceOf(bytes, start, offset), union < 0x80 ? asciiTraits : traits));
      cuts--;
    }
    start = offset + 1;
    union = 0;
  }
  return addPiece(fields, new RString(sliceOf(bytes, start, end), union < 0x80 && cuts > 0 ? asciiTraits : traits));
}

function splitAtWideBlanks(string: RString, cuts: number): RString[] {
  const { bytes, encoding } = string;
  const fields: RString[] = [];
  for (let offset = 0; ; cuts--) {
    while (offset < bytes.length && isSpace(encoding.codePointAt(bytes, offset))) offset += encoding.minLength;
    const start = offset;
    if (cuts === 0) offset = bytes.length;
    while (offset < bytes.length && !isSpace(encoding.codePointAt(bytes, offset))) offset += encoding.minLength;
    addPiece(fields, string.derive(bytes.slice(start, offset)));
    if (offset >= bytes.length) return fields;
  }
}

function splitAtString(string: RString, separator: RString, cuts: number): RString[] {
  const { bytes, encoding } = string;
  const mark = separator.bytes;
  const width = mark.length;
  if (width > 0 && (encoding.utf8 || string.isSingleByte)) return splitAtBytes(string, mark, cuts);
  const fields: RString[] = [];
  let start = 0;
  for (; cuts > 0 && start < bytes.length; cuts--) {
    const end = width === 0 ? start + encoding.charLengthAt(bytes, start) : findBytes(string, mark, start);
    if (end < 0) break;
    addPiece(fields, string.derive(bytes.slice(start, end)));
    start = end + width;
  }
  return addPiece(fields, string.derive(bytes.slice(start)));
}

/** For where equal bytes are equal characters. */
function splitAtBytes(string: RString, mark: ByteString, cuts: number): RString[] {
  const { bytes } = string;
  const traits = traitsOfPart(string.traits);
  const width = sizeOf(mark);
  let fields: RString[] | null = null;
  let first: RString | null = null;
  for (let start = 0; ; cuts--) {
    const end = cuts > 0 ? indexIn(bytes, mark, start) : -1;
    const field = new RString(sliceOf(bytes, start, end < 0 ? sizeOf(bytes) : end), traits);
    // An array that grows takes room for seventeen, which a key and its value can do without.
    if (fields !== null) addPiece(fields, field);
    else if (first !== null) fields = [first, field];
    else first = field;
    if (end < 0) return fields ?? [field];
    start = end + width;
  }
}

function* splitAtRegexp(self: RString, separator: RRegexp, limit: number, block: RProc | null): Task {
  const string = self.copy();
  const { bytes, encoding } = string;
  const { groupCount } = separator.pattern;
  const fields: RString[] = [];
  let start = 0;
  for (let from = 0, cuts = cutsFor(limit); cuts > 0;) {
    const search = find(separator, string, from);
    const match = isFinished(search) ? search : yield* search;
    if (match === null) break;
    // An empty match does not end a field that has not begun.
    if (match.end === start) {
      from = start + (start < bytes.length ? encoding.charLengthAt(bytes, start) : 1);
      continue;
    }
    addPiece(fields, string.derive(bytes.slice(start, match.start)));
    for (let index = 1; index < groupCount; index++) {
      const group = match.group(index);
      if (group !== undefined) addPiece(fields, string.derive(group));
    }
    from = start = match.end;
    cuts--;
  }
  addPiece(fields, string.derive(bytes.slice(start)));
  return yield* settle(deliver(self, fields, limit, block));
}

function isOneSpace({ bytes, encoding }: RString): boolean {
  return encoding.minLength === 1
    ? bytes.length === 1 && bytes.charCodeAt(0) === 0x20
    : bytes === encoding.fromAscii(" ");
}

function cutsFor(limit: number): number {
  return limit > 0 ? limit - 1 : 0x3fffffff;
}

function deliver(self: RString, fields: RString[], limit: number, block: RProc | null): Outcome {
  if (limit === 0) while (fields.length > 0 && fields[fields.length - 1].byteLength === 0) fields.pop();
  return block === null ? new RArray(fields) : yieldFields(self, fields, block);
}

function* yieldFields(self: RString, fields: RString[], block: RProc): Task {
  for (const field of fields) yield yieldValue(block, field);
  return self;
}

function split(self: RString, separator: Needle | null, limit: number, block: RProc | null): Outcome {
  const isPlain = separator instanceof RString && separator.isKnownAscii && self.isUtf8 && self.byteLength > 0;
  const mark = isPlain ? separator.bytes : "";
  if (sizeOf(mark) === 0 || byteOf(mark, 0) === 0x20) return splitAnyhow(self, separator, limit, block);
  return deliver(self, splitAtBytes(self, mark, cutsFor(limit)), limit, block);
}

function splitAnyhow(self: RString, separator: Needle | null, limit: number, block: RProc | null): Outcome {
  if (self.byteLength === 0) return deliver(self, [], limit, block);
  if (limit === 1) return deliver(self, [self.copy()], limit, block);
  if (separator instanceof RRegexp && separator.source === "" && knownEngine(separator, self) !== null)
    return deliver(self, splitAtString(self, self.derive(""), cutsFor(limit)), limit, block);
  if (separator instanceof RRegexp) return splitAtRegexp(self, separator, limit, block);
  if (separator !== null && !separator.isValid) throw invalidBytesError(separator.encoding);
  if (separator !== null && separator.encoding !== self.encoding) commonEncoding(self, separator);
  if (!self.isValid) throw invalidBytesError(self.encoding);
  const atBlanks = separator === null || isOneSpace(separator);
  const fields = atBlanks ? splitAtBlanks(self, cutsFor(limit)) : splitAtString(self, separator, cutsFor(limit));
  return deliver(self, fields, limit, block);
}

function* splitAtDefault(self: RString, separator: Value, limit: number, block: RProc | null): Task {
  yield* warn("$; is set to non-nil value", "deprecated");
  return yield* settle(split(self, yield* toNeedle(separator), limit, block));
}

core
  .class<RString>("String")
  .method(
    "split",
    [param.optional(param.nullable(needleParameter)), param.optional(param.int), param.block],
    (self, separator, limit = 0, block) => {
      if (separator !== undefined && separator !== null) return split(self, separator, limit, block);
      const fallback = separators().split;
      return fallback === null ? split(self, null, limit, block) : splitAtDefault(self, fallback, limit, block);
    },
  );
