import { type ByteString, sizeOf } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { nilList } from "../../object/lists.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { keyFor, type Layout, rootLayout } from "./layouts.ts";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, END, Lexer, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from "./lexer.ts";
import type { ParseOptions } from "./parse-options.ts";
import { sheet, sheetWords } from "./sheet.ts";
import { startOfWord } from "./words.ts";

/** It bounds the recursion. */
const MAX_DEPTH = 200;
const LARGE_DOCUMENT = 100_000;

/** A list that starts with `first` and has room for `count`. V8 allocates a literal in line. */
function listFor(first: Value, count: number): Value[] {
  if (count <= 2) return [first, null];
  if (count <= 4) return [first, null, null, null];
  if (count <= 6) return [first, null, null, null, null, null];
  if (count <= 8) return [first, null, null, null, null, null, null, null];
  const list = nilList(count);
  list[0] = first;
  return list;
}

/**
 * Reads a document that needs no Ruby code, by recursion. At a misplaced token, a repeated key, deep nesting or
 * an extension of the syntax each method gives undefined, and the Parser starts again.
 */
export class QuickReader extends Lexer {
  private readonly root: Layout;
  private readonly symbolizes: boolean;
  private readonly freezes: boolean;
  private readonly maxDepth: number;

  constructor(source: ByteString, { allowControlCharacters, symbolizeNames, maxNesting, freeze }: ParseOptions) {
    super(source, allowControlCharacters);
    this.root = rootLayout(symbolizeNames);
    this.symbolizes = symbolizeNames;
    this.freezes = freeze;
    this.maxDepth = maxNesting === 0 ? MAX_DEPTH : Math.min(maxNesting, MAX_DEPTH);
  }

  document(): Value | undefined {
    const value = this.value(this.maxDepth);
    return value !== undefined && this.peek() === END ? value : undefined;
  }

  /** `room` is how many more levels may open. */
  private value(room: number): Value | undefined {
    if (sheet[this.position] === 0x20) this.position++;
    const byte = this.peek();
    let value: Value | undefined;
    if (byte === QUOTE) value = new RString(this.string(), this.traits);
    else if (byte === OPEN_OBJECT) value = room > 0 ? this.object(room - 1) : undefined;
    else if (byte === OPEN_ARRAY) value = room > 0 ? this.array(room - 1) : undefined;
    else return this.scalar(byte);
    return this.freezes && value !== undefined ? freeze(value) : value;
  }

  /** Takes the byte that follows a member. */
  private separator(): number {
    const byte = this.peek();
    this.position++;
    return byte;
  }

  private array(room: number): RArray | undefined {
    this.position++;
    if (this.peek() === CLOSE_ARRAY) {
      this.position++;
      return new RArray([]);
    }
    // A list that grows takes room for seventeen, so the first few wait here.
    let first: Value = null;
    let second: Value = null;
    let third: Value = null;
    let list: Value[] | null = null;
    for (let count = 0; ; count++) {
      const value = this.value(room);
      if (value === undefined) return undefined;
      if (list !== null) list[count] = value;
      else if (count === 0) first = value;
      else if (count === 1) second = value;
      else if (count === 2) third = value;
      else list = [first, second, third, value];
      const byte = this.separator();
      if (byte === COMMA) continue;
      if (byte !== CLOSE_ARRAY) return undefined;
      // A list that has grown has room to spare, which matters once the document outlasts a collection.
      if (count > 3 && sizeOf(this.source) > LARGE_DOCUMENT) list = list!.slice();
      return new RArray(list ?? (count === 0 ? [first] : count === 1 ? [first, second] : [first, second, third]));
    }
  }

  private object(room: number): RHash | undefined {
    this.position++;
    if (this.peek() === CLOSE_OBJECT) {
      this.position++;
      return new RHash();
    }
    let layout = this.root;
    let start = layout;
    let values: Value[] | null = null;
    for (let count = 0; ; count++) {
      if (this.peek() !== QUOTE) return undefined;
      let next = this.guessKey(layout);
      if (next === null) {
        const key = this.string();
        if (this.separator() !== COLON) return undefined;
        next = layout.followedBy(key);
        if (next === null)
          return this.irregularObject(values === null ? new RHash() : layout.hashOf(values), key, room);
      }
      layout = next;
      const value = this.value(room);
      if (value === undefined) return undefined;
      if (values === null) values = listFor(value, (start = layout).expectedSize);
      else values[count] = value;
      const byte = this.separator();
      if (byte === COMMA) continue;
      start.expectedSize = count + 1;
      return byte === CLOSE_OBJECT ? layout.hashOf(values) : undefined;
    }
  }

  /** Takes the key and its colon, if they are among those that have followed `layout` lately. */
  private guessKey({ guesses }: Layout): Layout | null {
    const start = this.position;
    for (let index = 0; index < guesses.length; index++) {
      const guess = guesses[index];
      const { words, byteCount } = guess;
      let same = 0;
      while (same < words.length && sheetWords.getInt32(start + 4 * same, true) === words[same]) same++;
      if (same < words.length || startOfWord(sheetWords.getInt32(start + 4 * same, true), byteCount & 3) !== guess.rest)
        continue;
      this.position = start + byteCount;
      return guess;
    }
    return null;
  }

  /** Goes on after a key that fits no layout. */
  private irregularObject(hash: RHash, key: ByteString, room: number): RHash | undefined {
    for (;;) {
      const name = keyFor(key, this.symbolizes);
      const slot = hash.find(name)!;
      const value = slot < 0 ? this.value(room) : undefined;
      if (value === undefined) return undefined;
      hash.put(slot, name, value);
      const byte = this.separator();
      if (byte !== COMMA) return byte === CLOSE_OBJECT ? hash : undefined;
      if (this.peek() !== QUOTE) return undefined;
      key = this.string();
      if (this.separator() !== COLON) return undefined;
    }
  }
}
