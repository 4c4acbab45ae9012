import { Packet, type PacketView, copyWords } from "../../host/ring.ts";
import { rubyError } from "../../object/errors.ts";
import type { Group } from "./groups.ts";

/**
 * An object graph as flat data that any node can unpack, any number of times.
 *
 * The first mention of an object in `words` has all that is needed to allocate it, so cycles need no patching. Its
 * contents follow at once, which leaves them near it in memory, or after everything else beyond MAX_NESTING. Strings
 * take their bytes from `text` in turn. Shareable objects are not inside, but in the linked Groups.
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
  /** ; an entity's id. */
  Module,
  /** An encoding; bytes, and a shape. */
  String,
  /** An encoding; bytes. The frozen key of a Hash, which has no identity worth keeping. */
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
  Count,
}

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
  private text: string = "";

  word(word: number): this {
    if (this.size === this.scratch.length) this.grow();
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
    if ((integer << TAG_BITS) >> TAG_BITS === integer) return this.tag(Tag.Small, integer);
    return (integer | 0) === integer ? this.tag(Tag.Word).word(integer) : this.tag(Tag.Fixnum).wide(integer);
  }

  bytes(bytes: string): this {
    if (this.text.length + bytes.length > MAX_TEXT_BYTES) {
      throw rubyError("Ractor::Error", "can not send more than 512 MB of strings at once");
    }
    this.text += bytes;
    return this.word(bytes.length);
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
    const packet = new Packet(this.size, this.text);
    copyWords(this.scratch, 0, this.size, packet.words, packet.start);
    if (this.scratch.length <= MAX_SPARE_WORDS) spareScratch.push(this.scratch);
    return parcelOf(packet, links);
  }

  private grow(): void {
    const full = this.scratch;
    this.scratch = new Int32Array(2 * full.length);
    this.scratch.set(full);
  }
}

function isNarrow(text: string): boolean {
  let units = 0;
  for (let index = 0; index < text.length; index++) units |= text.charCodeAt(index);
  return units < 256;
}

export function wideAt(words: Int32Array, at: number): number {
  HALVES[0] = words[at];
  HALVES[1] = words[at + 1];
  return WIDE[0];
}

/** V8 would go on treating a small Integer that was read as a double as one. */
export function integerAt(words: Int32Array, at: number): number {
  const number = wideAt(words, at);
  return (number | 0) === number ? number | 0 : number;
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
    if (length >= 0) return this.text.slice(this.textAt, (this.textAt += length));
    let text = "";
    while (text.length < -length) text += String.fromCharCode(this.word());
    return text;
  }

  /** Passes over the next string if it is this one. */
  accept(expected: string): boolean {
    if (this.words[this.at] !== expected.length) return false;
    for (let index = 0; index < expected.length; index++) {
      if (this.text.charCodeAt(this.textAt + index) !== expected.charCodeAt(index)) return false;
    }
    this.textAt += this.word();
    return true;
  }
}
