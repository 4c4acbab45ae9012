import { splitChars } from "../../encoding/ctype.ts";
import type { Encoding } from "../../encoding/encoding.ts";
import { bytesFromBuffer, scratchBuffer } from "../../encoding/text.ts";
import { arityError } from "../../object/errors.ts";
import { commonEncoding, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { codePointAt } from "./characters.ts";
import { stringClass, transformer, withStrings } from "./class.ts";
import { intersection, plainListOf, type Selector, selectorOf } from "./selector.ts";

const DELETE = -1;

/**
 * ASCII lists say the same of every byte of a UTF-8 character, so bytes can stand in for characters wherever
 * those outside the lists are left alone.
 */
function worksOnBytes(string: RString, lists: readonly RString[]): boolean {
  if (string.isSingleByte) return lists.every((list) => list.isSingleByte);
  const isPlain = (list: RString): boolean => list.isAscii && !list.bytes.startsWith("^");
  return string.encoding.utf8 && string.isValid && lists.length > 0 && lists.every(isPlain);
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
  let output = "";
  for (let offset = 0; offset < bytes.length; offset += string.encoding.charLengthAt(bytes, offset)) {
    const mapped = map(codePointAt(bytes, offset, string.encoding));
    if (mapped !== DELETE) output += encoding.scheme.encode(mapped)!;
  }
  return new RString(output, encoding);
}

/** What `tr` makes of a character; without `targets`, what `delete` does. */
function counterpart(code: number, sources: Selector, targets: Selector | null): number {
  if (!sources.has(code)) return code;
  return targets === null ? DELETE : targets.at(sources.negated ? targets.size : sources.positionOf(code));
}

/** The usual case of `tr` and `delete`, without a call for each byte. */
function rewriteByTable({ bytes }: RString, encoding: Encoding, sources: Selector, targets: Selector | null): RString {
  if (sources.lastTable?.targets !== targets) {
    const table = new Int16Array(256);
    for (let byte = 0; byte < 256; byte++) table[byte] = counterpart(byte, sources, targets);
    sources.lastTable = { targets, table };
  }
  const { table } = sources.lastTable;
  const output = scratchBuffer(bytes.length);
  let length = 0;
  for (let offset = 0; offset < bytes.length; offset++) {
    const mapped = table[bytes.charCodeAt(offset)];
    if (mapped !== DELETE) output[length++] = mapped;
  }
  return new RString(bytesFromBuffer(output, 0, length), encoding);
}

function remove(string: RString, lists: readonly RString[]): RString {
  const selects = intersection(string, lists);
  const bytewise = worksOnBytes(string, lists);
  if (bytewise && lists.length === 1) return rewriteByTable(string, string.encoding, selectorOf(lists[0]), null);
  return rewrite(string, string.encoding, bytewise, (code) => (selects(code) ? DELETE : code));
}

function translate(string: RString, from: RString, to: RString, squeezes: boolean): RString {
  if (string.byteLength === 0) return string.copy();
  if (to.byteLength === 0) return remove(string, [from]);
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
      ? rewriteByTable(string, encoding, sources, targets)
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
    const selects = intersection(self, lists);
    let previous = DELETE;
    return rewrite(self, self.encoding, worksOnBytes(self, lists), (code) =>
      code === previous && selects(code) ? DELETE : (previous = code),
    );
  }),
);

stringClass.method("count", [param.rest], (self, values) =>
  withStrings(requireLists(values), (lists) => {
    const selects = intersection(self, lists);
    const { bytes, encoding } = self;
    const [first] = lists;
    let count = 0;
    if (lists.length === 1 && first.byteLength === 1 && first.isAscii && (encoding.utf8 || self.isSingleByte)) {
      const wanted = first.byteAt(0);
      for (let offset = 0; offset < bytes.length; offset++) if (bytes.charCodeAt(offset) === wanted) count++;
    } else if (worksOnBytes(self, lists)) {
      for (let offset = 0; offset < bytes.length; offset++) if (selects(bytes.charCodeAt(offset))) count++;
    } else {
      for (const char of splitChars(bytes, encoding)) if (selects(codePointAt(char, 0, encoding))) count++;
    }
    return count;
  }),
);
