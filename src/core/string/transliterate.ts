import { countByte, countMembers, dropMembers, mapBytes, squeezeBytes } from "../../encoding/bulk.ts";
import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import { Pieces } from "../../encoding/pieces.ts";
import {
  type ByteString,
  bytesFromBuffer,
  copyBytes,
  loadScratch,
  scratchBuffer,
  sizeOf,
} from "../../encoding/text.ts";
import { readUtf8, utf8LengthFor, writeUtf8 } from "../../encoding/utf8.ts";
import { arityError } from "../../object/errors.ts";
import { commonEncoding, RString, utf8String } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { codePointAt } from "./characters.ts";
import { stringClass, transformer, withStrings } from "./class.ts";
import { intersection, plainListOf, type Selector, selectorOf, type Translation } from "./selector.ts";

const DELETE = -1;
const LONGEST_BUFFERED = 1 << 22;
const MOST_TRANSLATIONS = 32;
const CARET = 0x5e;

/**
 * ASCII lists say the same of every byte of a UTF-8 character, so bytes can stand in for characters wherever
 * those outside the lists are left alone.
 */
function worksOnBytes(string: RString, lists: readonly RString[]): boolean {
  const isSingleByte = string.isSingleByte;
  if (!isSingleByte && !(string.encoding.utf8 && string.isValid && lists.length > 0)) return false;
  for (let index = 0; index < lists.length; index++) {
    const list = lists[index];
    if (!(isSingleByte ? list.isSingleByte : list.isAscii && (list.byteLength === 0 || list.byteAt(0) !== CARET)))
      return false;
  }
  return true;
}

/** Maps each character's code to another, or to DELETE. */
function rewrite(string: RString, encoding: Encoding, bytewise: boolean, map: (code: number) => number): RString {
  const { bytes } = string;
  if (bytewise) {
    const output = scratchBuffer(bytes.length);
    let length = 0;
    for (let offset = 0; offset < bytes.length; offset++) {
      const mapped = map(bytes.charCodeAt(offset));
      if (mapped !== DELETE) output[length++] = mapped;
    }
    return new RString(bytesFromBuffer(output, 0, length), encoding);
  }
  const source = string.encoding;
  const output = new Pieces("");
  let copied = 0;
  for (let offset = 0, next; offset < bytes.length; offset = next) {
    const lead = bytes.charCodeAt(offset);
    const isAscii = lead < 0x80 && source.asciiCompatible;
    next = offset + (isAscii ? 1 : source.charLengthAt(bytes, offset));
    const code = isAscii ? lead : codePointAt(bytes, offset, source);
    const mapped = map(code);
    if (mapped === code && (isAscii || encoding === source)) continue;
    output.add(bytes.slice(copied, offset) + (mapped === DELETE ? "" : encoding.scheme.encode(mapped)!));
    copied = next;
  }
  return new RString(output.bytes + bytes.slice(copied), encoding);
}

/** What `tr` makes of a character; without `targets`, what `delete` does. */
function counterpart(code: number, sources: Selector, targets: Selector | null): number {
  if (!sources.has(code)) return code;
  return targets === null ? DELETE : targets.at(sources.negated ? targets.size : sources.positionOf(code));
}

/** The usual case of `tr`, without a call for each byte. */
function rewriteByTable(string: RString, sources: Selector, targets: Selector): ByteString {
  return mapBytes(string.bytes, translationOf(sources, targets).bytes);
}

function translationOf(sources: Selector, targets: Selector | null): Translation {
  let translation = sources.translations.get(targets);
  if (translation === undefined) {
    const bytes = new Int32Array(256);
    for (let byte = 0; byte < 256; byte++) bytes[byte] = counterpart(byte, sources, targets);
    if (sources.translations.size === MOST_TRANSLATIONS) sources.translations.clear();
    sources.translations.set(targets, (translation = { bytes, others: new Map() }));
  }
  return translation;
}

function fitsBuffer(string: RString): boolean {
  return string.encoding === UTF_8 && string.isValid && string.byteLength < LONGEST_BUFFERED;
}

/** `tr` or `delete` where all the Strings are ASCII or valid UTF-8. */
function rewriteUtf8(string: RString, sources: Selector, targets: Selector | null): RString {
  const { bytes: table, others } = translationOf(sources, targets);
  const { bytes } = string;
  const size = sizeOf(bytes);
  // The bytes wait beyond all that they can grow to.
  const buffer = scratchBuffer(5 * size);
  copyBytes(bytes, buffer, 4 * size);
  let length = 0;
  let characters = string.length;
  for (let offset = 4 * size; offset < 5 * size;) {
    const code = readUtf8(buffer, offset);
    offset += utf8LengthFor(buffer[offset]);
    let mapped = code < 256 ? table[code] : others.get(code);
    if (mapped === undefined) others.set(code, (mapped = counterpart(code, sources, targets)));
    if (mapped === DELETE) characters--;
    else if (mapped < 0x80) buffer[length++] = mapped;
    else length = writeUtf8(mapped, buffer, length);
  }
  return utf8String(bytesFromBuffer(buffer, 0, length), length - characters);
}

/** A new String of bytes from which only characters of these lists have gone. */
function reduced(string: RString, bytes: ByteString, lists: readonly RString[]): RString {
  const losesAscii = lists.length === 1 && lists[0].isAscii && string.isUtf8;
  return losesAscii ? string.withAsciiChanged(bytes) : string.derive(bytes);
}

/** The one list that there is, if bytes can stand in for characters. */
function bytewiseSelector(string: RString, lists: readonly RString[]): Selector | undefined {
  if (lists.length !== 1) return undefined;
  commonEncoding(string, lists[0]);
  return string.isAscii || worksOnBytes(string, lists) ? selectorOf(lists[0]) : undefined;
}

function countUtf8(bytes: ByteString, selector: Selector): number {
  const buffer = loadScratch(bytes);
  let total = 0;
  for (let offset = 0, end = sizeOf(bytes); offset < end; offset += utf8LengthFor(buffer[offset])) {
    if (selector.has(readUtf8(buffer, offset))) total++;
  }
  return total;
}

function count(string: RString, lists: readonly RString[]): number {
  const { bytes, encoding } = string;
  const first = lists[0];
  if (lists.length === 1 && first.byteLength === 1 && first.isAscii && (encoding.utf8 || string.isSingleByte)) {
    commonEncoding(string, first);
    return countByte(bytes, first.byteAt(0));
  }
  const selector = bytewiseSelector(string, lists);
  if (selector !== undefined) return countMembers(bytes, selector.byteMembers);
  if (lists.length === 1 && string.isUtf8 && first.isUtf8) return countUtf8(bytes, selectorOf(first));
  let total = 0;
  const selects = intersection(string, lists);
  const bytewise = worksOnBytes(string, lists);
  for (let offset = 0; offset < bytes.length; offset += bytewise ? 1 : encoding.charLengthAt(bytes, offset)) {
    if (selects(bytewise ? bytes.charCodeAt(offset) : codePointAt(bytes, offset, encoding))) total++;
  }
  return total;
}

function remove(string: RString, lists: readonly RString[]): RString {
  const selector = bytewiseSelector(string, lists);
  if (selector !== undefined) return reduced(string, dropMembers(string.bytes, selector.byteMembers), lists);
  if (lists.length === 1 && fitsBuffer(string) && lists[0].isUtf8)
    return rewriteUtf8(string, selectorOf(lists[0]), null);
  const selects = intersection(string, lists);
  return rewrite(string, string.encoding, worksOnBytes(string, lists), (code) => (selects(code) ? DELETE : code));
}

function translate(string: RString, from: RString, to: RString, squeezes: boolean): RString {
  if (string.byteLength === 0) return string.copy();
  if (to.byteLength === 0) return remove(string, [from]);
  if (squeezes || !string.isUtf8 || !from.isUtf8 || !to.isUtf8) return translateAnyhow(string, from, to, squeezes);
  const sources = selectorOf(from);
  if (from.isAscii && to.isAscii && (string.isAscii || !sources.negated))
    return string.withAsciiChanged(rewriteByTable(string, sources, plainListOf(to)));
  const isPlain = fitsBuffer(string) && !plainListOf(to).spansSurrogates;
  return isPlain ? rewriteUtf8(string, sources, plainListOf(to)) : translateAnyhow(string, from, to, squeezes);
}

function translateAnyhow(string: RString, from: RString, to: RString, squeezes: boolean): RString {
  const agree = commonEncoding(string, from) === commonEncoding(string, to);
  const encoding = agree ? commonEncoding(string, to) : commonEncoding(from, to);
  const sources = selectorOf(from);
  const targets = plainListOf(to);
  const bytewise = worksOnBytes(string, [from, to]);
  let previous = DELETE;
  const map = (code: number): number => {
    const mapped = counterpart(code, sources, targets);
    const repeats = squeezes && sources.has(code) && mapped === previous;
    previous = sources.has(code) ? mapped : DELETE;
    return repeats ? DELETE : mapped;
  };
  const result =
    bytewise && !squeezes
      ? new RString(rewriteByTable(string, sources, targets), encoding)
      : rewrite(string, encoding, bytewise, map);
  return encoding !== string.encoding && result.bytes === string.bytes ? string.copy() : result;
}

function requireLists(lists: readonly Value[]): readonly Value[] {
  if (lists.length === 0) throw arityError(0, 1, Infinity);
  return lists;
}

transformer("tr", [param.string, param.string], (self, from, to) => translate(self, from, to, false));
transformer("tr_s", [param.string, param.string], (self, from, to) => translate(self, from, to, true));
transformer("delete", [param.rest], (self, values) =>
  withStrings(requireLists(values), (lists) => remove(self, lists)),
);

transformer("squeeze", [param.rest], (self, values) =>
  withStrings(values, (lists) => {
    const selector = lists.length === 0 && self.isSingleByte ? null : bytewiseSelector(self, lists);
    if (selector !== undefined) return reduced(self, squeezeBytes(self.bytes, selector && selector.byteMembers), lists);
    const selects = intersection(self, lists);
    let previous = DELETE;
    return rewrite(self, self.encoding, worksOnBytes(self, lists), (code) =>
      code === previous && selects(code) ? DELETE : (previous = code),
    );
  }),
);

stringClass.method("count", [param.rest], (self, values) =>
  withStrings(requireLists(values), (lists) => count(self, lists)),
);
