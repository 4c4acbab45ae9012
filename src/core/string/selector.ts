import { splitChars } from "../../encoding/ctype.ts";
import { type Encoding, UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { argumentError } from "../../object/errors.ts";
import { commonEncoding, type RString } from "../../object/string.ts";
import { codePointAt } from "./characters.ts";
import { Memo } from "./memo.ts";

const CARET = 0x5e;
const DASH = 0x2d;
const BACKSLASH = 0x5c;

/** What `tr` makes of each code below 256, and of the others that it has met. */
export interface Translation {
  readonly bytes: Int32Array;
  readonly others: Map<number, number>;
}

/** A list of characters as `tr`, `delete`, `squeeze` and `count` take it, such as "a-z_" or "^0-9". */
export class Selector {
  /** The length of the list with its ranges spelled out. */
  readonly size: number = 0;
  private readonly ranges: { low: number; high: number; position: number }[] = [];
  /** `positionOf` for each byte. */
  readonly bytePositions: Int32Array = new Int32Array(256).fill(-1);

  /** One for each byte that it has. */
  readonly byteMembers: Uint8Array = new Uint8Array(256);

  /** Of each recent `tr` with this as its first list, by the second. `delete` has none. */
  readonly translations: Map<Selector | null, Translation> = new Map();

  constructor(
    codes: readonly number[],
    readonly negated: boolean,
  ) {
    for (let i = negated ? 1 : 0; i < codes.length; i++) {
      if (codes[i] === BACKSLASH && [DASH, CARET, BACKSLASH].includes(codes[i + 1])) i++;
      const low = codes[i];
      const high = codes[i + 1] === DASH && i + 2 < codes.length ? codes[(i += 2)] : low;
      if (low > high) {
        const shown = low < 0x80 ? ` "${String.fromCharCode(low, DASH, high)}"` : "";
        throw argumentError(`invalid range${shown} in string transliteration`);
      }
      this.ranges.push({ low, high, position: this.size });
      for (let code = low; code <= high && code < 256; code++) this.bytePositions[code] = this.size + code - low;
      this.size += high - low + 1;
    }
    for (let byte = 0; byte < 256; byte++) this.byteMembers[byte] = Number(this.has(byte));
  }

  /** Whether one of its ranges takes in codes that are no characters in Unicode. */
  get spansSurrogates(): boolean {
    return this.ranges.some(({ low, high }) => low < 0xd800 && high > 0xdfff);
  }

  has(code: number): boolean {
    return this.positionOf(code) >= 0 !== this.negated;
  }

  /** The last position of a character in the list, or -1. */
  positionOf(code: number): number {
    if (code < 256) return this.bytePositions[code];
    for (let index = this.ranges.length - 1; index >= 0; index--) {
      const { low, high, position } = this.ranges[index];
      if (code >= low && code <= high) return position + code - low;
    }
    return -1;
  }

  /** The character at a position; the last one for any position beyond the end. */
  at(position: number): number {
    let index = this.ranges.length - 1;
    while (this.ranges[index].position > position) index--;
    const range = this.ranges[index];
    return Math.min(range.high, range.low + position - range.position);
  }
}

function parse(bytes: ByteString, encoding: Encoding, negatable: boolean): Selector {
  const codes = splitChars(bytes, encoding).map((char) => codePointAt(char, 0, encoding));
  return new Selector(codes, negatable && codes.length > 1 && codes[0] === CARET);
}

function memoized(negatable: boolean): (list: RString) => Selector {
  const recent = new Memo((bytes) => parse(bytes, UTF_8, negatable));
  return (list) =>
    list.encoding === UTF_8 || list.isAscii ? recent.get(list.bytes) : parse(list.bytes, list.encoding, negatable);
}

export const selectorOf = memoized(true);

/** A list in which a caret never negates. */
export const plainListOf = memoized(false);

/** A test for the characters that every one of the lists selects. */
export function intersection(subject: RString, lists: readonly RString[]): (code: number) => boolean {
  const selectors = lists.map((list) => {
    commonEncoding(subject, list);
    return selectorOf(list);
  });
  const [first] = selectors;
  return selectors.length === 1 ? (code) => first.has(code) : (code) => selectors.every((each) => each.has(code));
}
