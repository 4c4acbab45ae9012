import type { ByteString } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { newString, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { keyFor } from "./layouts.ts";
import { CLOSE_ARRAY, CLOSE_OBJECT, COLON, COMMA, END, Lexer, OPEN_ARRAY, OPEN_OBJECT, QUOTE } from "./lexer.ts";
import { jsonClass } from "./library.ts";
import type { ParseOptions } from "./parse-options.ts";

const WORDS = ["true", "false", "null", "NaN", "Infinity", "-Infinity"];

/** An array or an object that has not been closed. */
class Container {
  readonly depth: number;
  readonly values: Value[] = [];

  constructor(
    readonly outer: Container | null,
    readonly start: number,
    /** Null for an array. */
    readonly keys: Value[] | null,
  ) {
    this.depth = outer === null ? 1 : outer.depth + 1;
  }
}

/**
 * Parses what the QuickReader leaves, without recursion. `next` gives each value as it is completed, innermost
 * first, and `accept` takes it or a replacement, so a caller can run Ruby in between.
 */
export class Parser extends Lexer {
  /** The source text of the value just given, if it is a Float and the options ask for decimals. */
  decimal: ByteString | null = null;
  /** The keys that were repeated, with where their objects start. */
  readonly duplicates: [key: Value, position: number][] = [];
  /** The keys read since the caller last emptied this, if the options have an `on_load` to show them to. */
  readonly newKeys: Value[] = [];
  private readonly options: ParseOptions;
  private open: Container | null = null;
  private closing: boolean = false;

  constructor(source: ByteString, options: ParseOptions) {
    super(source, options.allowControlCharacters);
    this.options = options;
  }

  next(): Value {
    while (!this.closing) {
      const byte = this.peek();
      if (byte === QUOTE) return new RString(this.string(), this.traits);
      if (byte !== OPEN_ARRAY && byte !== OPEN_OBJECT) return this.anyScalar(byte);
      const open = (this.open = new Container(this.open, this.offset, byte === OPEN_OBJECT ? [] : null));
      this.position++;
      this.closing = this.peek() === (byte === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY);
      if (this.closing) break;
      if (open.depth > this.options.maxNesting && this.options.maxNesting !== 0) {
        throw new RException(jsonClass("NestingError").rootShape(), newString(`nesting of ${open.depth} is too deep`));
      }
      if (open.keys !== null) this.key(open.keys);
    }
    return this.close(this.open!);
  }

  /** True when that was the whole document. */
  accept(value: Value): boolean {
    const open = this.open;
    const byte = this.peek();
    if (open === null) return byte === END || this.fail("unexpected token at end of stream %s");
    open.values.push(value);
    const closer = open.keys !== null ? CLOSE_OBJECT : CLOSE_ARRAY;
    if (byte === COMMA) {
      this.position++;
      this.closing = this.options.allowTrailingComma && this.peek() === closer;
      if (!this.closing && open.keys !== null) this.key(open.keys);
    } else if (byte === closer) this.closing = true;
    else
      this.fail(
        open.keys !== null
          ? "expected ',' or '}' after object value, got: %s"
          : "expected ',' or ']' after array value",
      );
    return false;
  }

  private anyScalar(byte: number): Value {
    const start = this.offset;
    const value = this.scalar(byte);
    if (this.options.decimalClass !== null && value instanceof RFloat)
      this.decimal = this.source.slice(start, this.offset);
    if (value !== undefined) return value;
    const word = WORDS.find((text) => text.charCodeAt(0) === byte);
    if (word === undefined) this.fail(byte <= 0 ? "unexpected end of input" : "unexpected character: %s");
    if (!this.options.allowNan || !this.source.startsWith(word, start)) this.fail("unexpected token %s");
    this.position += word.length;
    return new RFloat(Number(word));
  }

  private key(keys: Value[]): void {
    const { onLoad, symbolizeNames } = this.options;
    const isFirst = keys.length === 0;
    if (this.peek() !== QUOTE) this.fail(isFirst ? "expected object key, got %s" : "expected object key, got: %s");
    const key = keyFor(this.string(), symbolizeNames);
    keys.push(key);
    if (onLoad !== null) this.newKeys.push(key);
    if (this.peek() !== COLON)
      this.fail(isFirst ? "expected ':' after object key" : "expected ':' after object key, got: %s");
    this.position++;
  }

  private close({ outer, start, keys, values }: Container): Value {
    this.position++;
    this.closing = false;
    this.open = outer;
    if (keys === null) return new RArray(values);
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
