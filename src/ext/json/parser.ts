import type { ByteString } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { newString, RString, Traits } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { keyFor, type Layout, rootLayout } from "./layouts.ts";
import { END, isDigit, Lexer, QUOTE } from "./lexer.ts";
import { jsonClass } from "./library.ts";
import { returnSheet } from "./scratch.ts";
import { startOfWord } from "./words.ts";

const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

const LARGE_DOCUMENT = 100_000;

export class ParseOptions {
  /** Zero for no limit. */
  maxNesting: number = 100;
  allowNan: boolean = false;
  allowTrailingComma: boolean = false;
  allowControlCharacters: boolean = false;
  /** Null when duplicates are let through with a warning. */
  allowDuplicateKey: boolean | null = null;
  symbolizeNames: boolean = false;
  freeze: boolean = false;
  onLoad: Value = null;
  decimalClass: Value = null;
}

/** An array or an object that has not been closed. */
class Container {
  readonly outer: Container | null;
  readonly start: number;
  readonly depth: number;
  readonly values: Value[] = [];
  /** An object's keys are in `layout` for as long as they fit one, and then in `keys`. An array has neither. */
  layout: Layout | null;
  keys: Value[] | null = null;

  constructor(outer: Container | null, start: number, layout: Layout | null) {
    this.outer = outer;
    this.start = start;
    this.depth = outer === null ? 1 : outer.depth + 1;
    this.layout = layout;
  }

  get isObject(): boolean {
    return this.layout !== null || this.keys !== null;
  }
}

/**
 * Parses without recursion. `next` gives each value as it is completed, innermost first, and `accept` takes
 * it or a replacement, so a caller can run Ruby in between.
 */
export class Parser extends Lexer {
  /** The source text of the value just given, if it is a Float and the options ask for decimals. */
  decimal: ByteString | null = null;
  /** The keys that were repeated, with where their objects start. */
  readonly duplicates: [key: Value, position: number][] = [];
  /** The keys read since the caller last emptied this, if the options have an `on_load` to show them to. */
  readonly newKeys: Value[] = [];
  private readonly options: ParseOptions;
  private readonly root: Layout;
  private open: Container | null = null;
  private closing: boolean = false;

  constructor(source: ByteString, options: ParseOptions) {
    super(source, options.allowControlCharacters);
    this.options = options;
    this.root = rootLayout(options.symbolizeNames);
  }

  next(): Value {
    while (!this.closing) {
      const byte = this.peek();
      if (byte === QUOTE) {
        const bytes = this.string();
        return new RString(bytes, this.wasAscii ? Traits.Utf8 | Traits.ValidAscii : Traits.Utf8);
      }
      if (byte !== OPEN_ARRAY && byte !== OPEN_OBJECT) return this.scalar(byte);
      const open = (this.open = new Container(this.open, this.position++, byte === OPEN_OBJECT ? this.root : null));
      this.closing = this.peek() === (byte === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY);
      if (this.closing) break;
      if (open.depth > this.options.maxNesting && this.options.maxNesting !== 0) {
        throw new RException(jsonClass("NestingError").rootShape(), newString(`nesting of ${open.depth} is too deep`));
      }
      if (byte === OPEN_OBJECT) this.key(open);
    }
    return this.close(this.open!);
  }

  /** True when that was the whole document. */
  accept(value: Value): boolean {
    const open = this.open;
    const byte = this.peek();
    if (open === null) {
      returnSheet(this.sheet);
      return byte === END || this.fail("unexpected token at end of stream %s");
    }
    open.values.push(value);
    const closer = open.isObject ? CLOSE_OBJECT : CLOSE_ARRAY;
    if (byte === COMMA) {
      this.position++;
      this.closing = this.options.allowTrailingComma && this.peek() === closer;
      if (!this.closing && closer === CLOSE_OBJECT) this.key(open);
    } else if (byte === closer) this.closing = true;
    else
      this.fail(
        open.isObject ? "expected ',' or '}' after object value, got: %s" : "expected ',' or ']' after array value",
      );
    return false;
  }

  private scalar(byte: number): Value {
    const start = this.position;
    if (isDigit(byte) || (byte === 0x2d && this.data[start + 1] !== 0x49)) {
      const number = this.number();
      if (this.options.decimalClass !== null && number instanceof RFloat)
        this.decimal = this.source.slice(start, this.position);
      return number;
    }
    if (byte === 0x74) return this.word("true", true);
    if (byte === 0x66) return this.word("false", false);
    if (byte === 0x6e) return this.word("null", null);
    const special = byte === 0x4e ? "NaN" : byte === 0x49 ? "Infinity" : byte === 0x2d ? "-Infinity" : null;
    if (special === null) this.fail(byte <= 0 ? "unexpected end of input" : "unexpected character: %s");
    return this.options.allowNan ? this.word(special, new RFloat(Number(special))) : this.fail("unexpected token %s");
  }

  private word(text: string, value: Value): Value {
    for (let i = 1; i < text.length; i++) {
      if (this.data[this.position + i] !== text.charCodeAt(i)) this.fail("unexpected token %s");
    }
    this.position += text.length;
    return value;
  }

  private guessKey(open: Container): boolean {
    if (open.layout === null) return false;
    const { view } = this.sheet;
    const start = this.position;
    const guesses = open.layout.guesses;
    for (let index = 0; index < guesses.length; index++) {
      const guess = guesses[index];
      const { words, byteCount } = guess;
      let same = 0;
      while (same < words.length && view.getInt32(start + 4 * same, true) === words[same]) same++;
      if (same < words.length || startOfWord(view.getInt32(start + 4 * same, true), byteCount & 3) !== guess.rest)
        continue;
      open.layout = guess;
      this.position = start + byteCount;
      return true;
    }
    return false;
  }

  private readKey(open: Container): void {
    const { onLoad, symbolizeNames } = this.options;
    const bytes = this.string();
    const layout = open.layout?.followedBy(bytes) ?? null;
    if (onLoad !== null) this.newKeys.push(keyFor(bytes, symbolizeNames));
    if (layout === null) (open.keys ??= open.layout!.keys.slice()).push(keyFor(bytes, symbolizeNames));
    open.layout = layout;
  }

  private key(open: Container): void {
    const byte = this.peek();
    if (this.options.onLoad === null && this.guessKey(open)) return;
    const isFirst = open.values.length === 0;
    if (byte !== QUOTE) this.fail(isFirst ? "expected object key, got %s" : "expected object key, got: %s");
    this.readKey(open);
    if (this.peek() !== COLON)
      this.fail(isFirst ? "expected ':' after object key" : "expected ':' after object key, got: %s");
    this.position++;
  }

  private close({ outer, start, layout, keys, values: gathered }: Container): Value {
    // A list that has grown has room to spare, which matters once the document outlasts a collection.
    const values = this.source.length > LARGE_DOCUMENT ? gathered.slice() : gathered;
    this.position++;
    this.closing = false;
    this.open = outer;
    if (keys === null) return layout === null ? new RArray(values) : layout.hashOf(values);
    const hash = new RHash();
    let repeated: Value | undefined;
    for (let index = 0; index < keys.length; index++) {
      const size = hash.size;
      hash.set(keys[index], values[index]);
      if (hash.size === size) repeated ??= keys[index];
    }
    if (repeated !== undefined && this.options.allowDuplicateKey !== true) this.duplicates.push([repeated, start]);
    return hash;
  }
}
