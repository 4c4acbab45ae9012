import { CATALOG, type SchemeName, SCHEMES } from "./catalog.ts";
import { measureUtf8, type Scheme } from "./scheme.ts";
import { type ByteString, byteOf, sizeOf, isAscii } from "./text.ts";
import { utf8Surplus } from "./utf8.ts";

/** A character encoding. There is one immutable instance of each in a process, so `===` compares them. */
export class Encoding {
  readonly name: string;
  readonly aliases: readonly string[];
  /** Its characters cannot be told apart without state, so strings in it are handled as bytes. */
  readonly dummy: boolean;
  readonly asciiCompatible: boolean;
  readonly singleByte: boolean;
  /** Its code points are Unicode's. */
  readonly unicode: boolean;
  /** UTF-8 or a variant with the same layout. */
  readonly utf8: boolean;
  readonly minLength: number;
  readonly scheme: Scheme;

  constructor(
    /** The position in `Encoding.list`. */
    readonly index: number,
    names: string,
    scheme: SchemeName,
  ) {
    [this.name, ...this.aliases] = names.split(" ");
    this.scheme = SCHEMES[scheme]();
    this.dummy = scheme === "dummy";
    this.minLength = this.scheme.minLength;
    this.asciiCompatible = !this.dummy && this.minLength === 1;
    this.singleByte = this.scheme.maxLength === 1;
    this.unicode = /^(utf|cesu)/.test(scheme);
    this.utf8 = scheme === "utf8";
  }

  /** The name as error messages give it. */
  get displayName(): string {
    return this === BINARY ? "BINARY (ASCII-8BIT)" : this.name;
  }

  /** The length of the character at `offset`; zero or less if the bytes there are not one. */
  validLengthAt(bytes: ByteString, offset: number): number {
    // The direct call lets V8 inline the one scheme that is hot, however many others a program has used.
    return this.utf8 ? measureUtf8(bytes, offset) : this.scheme.measure(bytes, offset);
  }

  /** The length of the character at `offset`, where an invalid unit counts as a character. */
  charLengthAt(bytes: ByteString, offset: number): number {
    const length = this.validLengthAt(bytes, offset);
    return length > 0 ? length : Math.min(this.minLength, bytes.length - offset);
  }

  /** The code point at `offset`, or -1 if the bytes there are invalid. */
  codePointAt(bytes: ByteString, offset: number): number {
    const length = this.validLengthAt(bytes, offset);
    return length > 0 ? this.scheme.decode(bytes, offset, length) : -1;
  }

  /** Undefined if no character has this code point. */
  bytesOf(codePoint: number): ByteString | undefined {
    const bytes = codePoint >= 0 && codePoint <= 0xffffffff ? this.scheme.encode(codePoint) : undefined;
    return bytes !== undefined && this.scheme.measure(bytes, 0) === bytes.length ? bytes : undefined;
  }

  /** The bytes of some ASCII text, which differ from it only in UTF-16 and UTF-32. */
  fromAscii(text: string): ByteString {
    return this.minLength === 1 ? text : Array.from(text, (char) => this.scheme.encode(char.charCodeAt(0))).join("");
  }

  /** The offset of the first invalid byte from `offset` on, or the length if there is none. */
  validUpTo(bytes: ByteString, offset: number): number {
    for (const size = sizeOf(bytes); offset < size;) {
      const length = this.asciiCompatible && byteOf(bytes, offset) < 0x80 ? 1 : this.validLengthAt(bytes, offset);
      if (length <= 0) break;
      offset += length;
    }
    return offset;
  }

  isValid(bytes: ByteString): boolean {
    if (this.singleByte) return this !== US_ASCII || isAscii(bytes);
    return this.surplusOf(bytes) >= 0;
  }

  /** How many more bytes there are than characters, or -1 if some are invalid. */
  surplusOf(bytes: ByteString): number {
    if (this.utf8) return utf8Surplus(bytes);
    if (this.singleByte) return this.isValid(bytes) ? 0 : -1;
    let count = 0;
    for (let offset = 0, length; offset < bytes.length; offset += length, count++) {
      if ((length = this.scheme.measure(bytes, offset)) <= 0) return -1;
    }
    return bytes.length - count;
  }

  /** The start of the character that holds the byte at `offset`. */
  charStart(bytes: ByteString, offset: number): number {
    if (this.singleByte || offset >= bytes.length) return offset;
    // Back up to a place that surely starts a character, then walk forward.
    let start = offset;
    if (this.utf8) while (start > 0 && start > offset - 3 && (bytes.charCodeAt(start) & 0xc0) === 0x80) start--;
    else if (this.minLength > 1) start = Math.max(0, offset - (offset % this.minLength) - this.minLength);
    else while (start > 0 && !endsCharacter(bytes, start - 1)) start--;
    for (let next; (next = start + this.charLengthAt(bytes, start)) <= offset;) start = next;
    return start;
  }

  isCharBoundary(bytes: ByteString, offset: number): boolean {
    return this.charStart(bytes, offset) === offset;
  }
}

/** In the East Asian encodings an ASCII byte ends a character, except for the digits inside GB18030's. */
function endsCharacter(bytes: ByteString, offset: number): boolean {
  const byte = bytes.charCodeAt(offset);
  return byte < 0x30 || (byte > 0x39 && byte < 0x80);
}

const instances: (Encoding | undefined)[] = [];
/** By index. Only those that have been asked for are there. */
export const encodingsInUse = instances as readonly Encoding[];
let indexByName: Map<string, number> | undefined;

export function encodingAt(index: number): Encoding {
  return (instances[index] ??= new Encoding(index, ...CATALOG[index]));
}

export const BINARY = encodingAt(0);
export const UTF_8 = encodingAt(1);
export const US_ASCII = encodingAt(2);

/** Finds an encoding by its name or an alias, in any case. */
export function findEncoding(name: string): Encoding | undefined {
  if (name === "UTF-8") return UTF_8;
  if (name === "US-ASCII") return US_ASCII;
  indexByName ??= new Map(
    CATALOG.flatMap(([names], index) =>
      names
        .toUpperCase()
        .split(" ")
        .map((alias) => [alias, index] as const),
    ),
  );
  const index = indexByName.get(name.toUpperCase());
  return index === undefined ? undefined : encodingAt(index);
}

export function allEncodings(): Encoding[] {
  return CATALOG.map((_, index) => encodingAt(index));
}
