import { Pieces } from "../../encoding/pieces.ts";
import { byteOf, sizeOf, sliceOf } from "../../encoding/text.ts";
import { Packet, type PacketView, copyWords } from "../../host/ring.ts";
import { rubyError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { compact } from "../../object/integer.ts";
import type { Value } from "../../object/value.ts";
import type { Group } from "./groups.ts";

/**
 * An object graph as flat data that any node can unpack, any number of times.
 *
 * The first mention of an object in `words` has all that is needed to allocate it, so cycles need no patching. Its
 * contents follow at once, which leaves them near it in memory, or after everything else beyond MAX_NESTING. Strings
 * take their bytes from `text` in turn. Shareable objects are in the linked Groups, unless they are tiny.
 */
export interface Parcel extends PacketView {
  readonly links: readonly Group[];
}

/**
 * The low bits of a value's first word. The comments say what the other bits hold, and after a semicolon what follows.
 * A shape is its place among those in the parcel, and a definition follows the first mention.
 */
export const enum Tag {
  Nil,
  True,
  False,
  /** The number. */
  Small,
  /** ; the number, in one word. */
  Word,
  /** ; the number. */
  Fixnum,
  /** ; hexadecimal digits. */
  Bignum,
  /** ; the number. */
  Float,
  /** Where a reader may have it cached; the name. */
  Symbol,
  /** ; an object's position among those mentioned so far. */
  Again,
  /** ; a link's position, and a position among its members. */
  Shared,
  /** A position on a Page, and PagedFlags; the page's id, any serial number, and the object. */
  Paged,
  /** ; an entity's id. */
  Module,
  /** Its Traits; bytes, and a shape. */
  String,
  /** Its Traits; bytes. The frozen key of a Hash, which has no identity worth keeping. */
  Key,
  /** An encoding; bytes, and a serial number or zero. Each node has one frozen String for each literal. */
  Literal,
  /** ; a shape. */
  Object,
  /** ; a length and a shape. */
  Array,
  /** ; a shape. */
  Hash,
  /** ; a Layout and a shape. A Hash with those keys. */
  Record,
  /** Whether it is a lambda; a Code and a shape. */
  Closure,
  /** ; a Code. */
  Env,
  /** A Portable's index; its facts, and a shape unless it is canonical. */
  Native,
}

export const TAG_BITS = 5;
export const TAG_MASK = (1 << TAG_BITS) - 1;

/** Every parcel starts out knowing these shapes. */
export const enum CommonShape {
  String,
  Array,
  Hash,
  FrozenString,
  Count,
}

export const enum PagedFlag {
  SelfContained = 1,
  HasSerial = 2,
}

export const PAGED_FLAG_BITS = 2;

export const enum HashFlag {
  ByIdentity = 1,
  DefaultProc = 2,
  Ruby2Keywords = 4,
}

/** How deep packing and unpacking recurse. */
export const MAX_NESTING = 32;

export const SYMBOL_CACHE_SIZE = 1024;

export const NO_LINKS: readonly Group[] = [];

export function parcelOf(
  { words, start, end, text }: PacketView,
  links: readonly Group[],
  skipped: number = 0,
): Parcel {
  return { words, start: start + skipped, end, text, links };
}

export const EMPTY_PARCEL: Parcel = parcelOf(new Packet(0, ""), NO_LINKS);

export function isNil({ words, start }: Parcel): boolean {
  return (words[start] as Tag) === Tag.Nil;
}

/** V8's longest string. */
const MAX_TEXT_BYTES = 2 ** 29 - 24;

const WIDE = new Float64Array(1);
const HALVES = new Int32Array(WIDE.buffer);

const SCRATCH_WORDS = 1 << 12;
const MAX_SPARE_WORDS = 1 << 17;
const spareScratch: Int32Array[] = [];

export class ParcelWriter {
  size: number = 0;
  private scratch: Int32Array = spareScratch.pop() ?? new Int32Array(SCRATCH_WORDS);
  private readonly text: Pieces = new Pieces("");
  private textSize: number = 0;

  word(word: number): this {
    if (this.size === this.scratch.length) this.grow(1);
    this.scratch[this.size++] = word;
    return this;
  }

  tag(tag: Tag, payload: number = 0): this {
    return this.word(tag | (payload << TAG_BITS));
  }

  /** Any number, in two words. */
  wide(number: number): this {
    WIDE[0] = number;
    return this.word(HALVES[0]).word(HALVES[1]);
  }

  integer(integer: number): this {
    if (isSmall(integer)) return this.tag(Tag.Small, integer);
    return (integer | 0) === integer ? this.tag(Tag.Word).word(integer) : this.tag(Tag.Fixnum).wide(integer);
  }

  /** Writes the small Integers and Floats that a list starts with, and gives their count. */
  numbers(values: readonly Value[]): number {
    const most = values.length * (values[0] instanceof RFloat ? 3 : 1) + 2;
    if (this.size + most > this.scratch.length) this.grow(most);
    const { scratch } = this;
    let { size } = this;
    let index = 0;
    for (; index < values.length && size + 3 <= scratch.length; index++) {
      const value = values[index];
      if (typeof value === "number" && isSmall(value)) scratch[size++] = Tag.Small | (value << TAG_BITS);
      else if (value instanceof RFloat) {
        scratch[size] = Tag.Float;
        setWide(scratch, size + 1, value.value);
        size += 3;
      } else break;
    }
    this.size = size;
    return index;
  }

  bytes(bytes: string): this {
    const size = sizeOf(bytes);
    if ((this.textSize += size) > MAX_TEXT_BYTES) {
      throw rubyError("Ractor::Error", "can not send more than 512 MB of strings at once");
    }
    this.text.add(bytes);
    return this.word(size);
  }

  /** Any JavaScript string. A negative length says that the units are words. */
  name(name: string): this {
    if (isNarrow(name)) return this.bytes(name);
    this.word(-name.length);
    for (let index = 0; index < name.length; index++) this.word(name.charCodeAt(index));
    return this;
  }

  /** It cannot be used after this. */
  finish(links: readonly Group[] = NO_LINKS): Parcel {
    const text = this.text.bytes;
    if (this.scratch.length > MAX_SPARE_WORDS && this.size > 0.75 * this.scratch.length) {
      return { words: this.scratch, start: 0, end: this.size, text, links };
    }
    const packet = new Packet(this.size, text);
    copyWords(this.scratch, 0, this.size, packet.words, packet.start);
    if (this.scratch.length <= MAX_SPARE_WORDS) spareScratch.push(this.scratch);
    return parcelOf(packet, links);
  }

  private grow(count: number): void {
    const full = this.scratch;
    this.scratch = new Int32Array(Math.max(2 * full.length, this.size + count + SCRATCH_WORDS));
    copyWords(full, 0, this.size, this.scratch, 0);
  }
}

function isSmall(integer: number): boolean {
  return (integer << TAG_BITS) >> TAG_BITS === integer;
}

function isNarrow(text: string): boolean {
  let units = 0;
  for (let index = 0; index < text.length; index++) units |= text.charCodeAt(index);
  return units < 256;
}

export function setWide(words: Int32Array, at: number, number: number): void {
  WIDE[0] = number;
  words[at] = HALVES[0];
  words[at + 1] = HALVES[1];
}

export function wideAt(words: Int32Array, at: number): number {
  HALVES[0] = words[at];
  HALVES[1] = words[at + 1];
  return WIDE[0];
}

export function integerAt(words: Int32Array, at: number): number {
  return compact(wideAt(words, at));
}

export class ParcelReader {
  at: number;
  private readonly words: Int32Array;
  private readonly text: string;
  private textAt: number = 0;

  constructor({ words, start, text }: Parcel) {
    this.words = words;
    this.at = start;
    this.text = text;
  }

  word(): number {
    return this.words[this.at++];
  }

  float(): number {
    return wideAt(this.words, (this.at += 2) - 2);
  }

  wide(): number {
    return integerAt(this.words, (this.at += 2) - 2);
  }

  /** What `bytes` or `name` wrote. */
  string(): string {
    const length = this.word();
    if (length >= 0) return sliceOf(this.text, this.textAt, (this.textAt += length));
    let text = "";
    while (text.length < -length) text += String.fromCharCode(this.word());
    return text;
  }

  /** Passes over the next string if it is this one. */
  accept(expected: string): boolean {
    if (this.words[this.at] !== expected.length) return false;
    for (let index = 0; index < expected.length; index++) {
      if (byteOf(this.text, this.textAt + index) !== byteOf(expected, index)) return false;
    }
    this.textAt += this.word();
    return true;
  }
}
