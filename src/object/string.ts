import { inheritFlatly } from "./flat.ts";
import { ByteBuffer } from "../encoding/byte-buffer.ts";
import { CharIndex, countChars, skipChars } from "../encoding/char-index.ts";
import { BINARY, type Encoding, US_ASCII, UTF_8 } from "../encoding/encoding.ts";
import { type ByteString, encodeUtf8, isAscii } from "../encoding/text.ts";
import { decodeText } from "../encoding/transcode/charset.ts";
import { RBasic } from "./basic.ts";
import { rubyError } from "./errors.ts";
import type { RException } from "./exception.ts";
import type { Shape } from "./shape.ts";
import { shapes } from "./world.ts";

// The code range. OR-ing two known, unbroken ranges gives the range of the joined bytes.
const UNKNOWN = 0;
const ASCII = 1;
const BROKEN = 2;
const VALID = 3;
const RANGE = 3;
const CHILLED_LITERAL = 4;
const CHILLED_NAME = 8;
const CHILLED = CHILLED_LITERAL | CHILLED_NAME;
/** `flat` has been joined since it was last read, so V8 must copy all of it for the next read. */
const JOINED = 16;
/** With an unknown range: the bytes are valid, and only whether they are ASCII is unknown. */
const UNBROKEN = 32;
const KNOWLEDGE = RANGE | UNBROKEN;
/** Counts such copies in the remaining bits. */
const COPIED = 64;

/** Up to this many bytes, scanning or copying a string is cheaper than keeping anything on the side. */
const SHORT = 64;
/** A string longer than this moves to a buffer once edits and partial reads have alternated a few times. */
const LONG = 512;
const COPIES_BEFORE_BUFFER = 4 * COPIED;

class SideData {
  buffer: ByteBuffer | null = null;
  index: CharIndex | null = null;
}

/**
 * Bytes with an encoding.
 *
 * The bytes are in `flat`, in `side.buffer`, or in both, and then they are equal. Nearly every string has only
 * `flat`. `bytes` gives them whole; `byteAt`, `byteSlice`, `setByte` and `splice` work on a part and stay cheap when
 * reads and edits alternate. Nothing here checks for a frozen string: the methods in src/core do.
 */
export class RString {
  private flat: ByteString | null;
  private currentEncoding: Encoding;
  private flags: number;
  private side: SideData | null;
  /** The hash code of the bytes, or -1 if nobody has asked since they changed. */
  bytesCode: number = -1;

  constructor(bytes: ByteString, encoding: Encoding, shape: Shape = shapes.string, flags: number = UNKNOWN) {
    this.shape = shape;
    this.flat = bytes;
    this.currentEncoding = encoding;
    this.flags = flags;
    this.side = null;
  }

  get bytes(): ByteString {
    return this.flat ?? (this.flat = this.buffer.slice(0, this.buffer.length));
  }

  set bytes(bytes: ByteString) {
    this.bytesCode = -1;
    this.flat = bytes;
    this.side = null;
    this.flags &= CHILLED;
  }

  get encoding(): Encoding {
    return this.currentEncoding;
  }

  set encoding(encoding: Encoding) {
    if (encoding === this.currentEncoding) return;
    this.currentEncoding = encoding;
    if ((this.flags & RANGE) !== ASCII || !encoding.asciiCompatible) this.forgetCharacters();
  }

  /** A copy of a literal in a file without `frozen_string_literal`, which warns when it is first changed. */
  get chilled(): boolean {
    return (this.flags & CHILLED) !== 0;
  }

  set chilled(chilled: boolean) {
    this.flags = chilled ? this.flags | CHILLED_LITERAL : this.flags & ~CHILLED;
  }

  /** It is chilled because `Symbol#to_s` made it. */
  get isChilledName(): boolean {
    return (this.flags & CHILLED_NAME) !== 0;
  }

  get text(): string {
    return this.isAscii ? this.bytes : decodeText(this.bytes, this.currentEncoding);
  }

  get byteLength(): number {
    return this.flat === null ? this.buffer.length : this.flat.length;
  }

  get isAscii(): boolean {
    return this.range === ASCII;
  }

  get isValid(): boolean {
    return this.range !== BROKEN;
  }

  /** Every character is one byte, so character and byte positions agree. */
  get isSingleByte(): boolean {
    return this.currentEncoding.singleByte || this.range === ASCII;
  }

  get length(): number {
    const byteLength = this.byteLength;
    if (this.isSingleByte) return byteLength;
    return byteLength > SHORT ? this.index.length : countChars(this.bytes, this.currentEncoding, 0, byteLength);
  }

  /** Where character `index` starts; the byte length if there is no such character. */
  byteOffset(index: number): number {
    if (index >= this.byteLength) return this.byteLength;
    if (this.isSingleByte) return index;
    return index <= SHORT / 4 || this.byteLength <= SHORT ? this.skipChars(0, index) : this.index.offsetOf(index, this);
  }

  /** The offset `count` characters after the one at `offset`, or the byte length if there are fewer. */
  skipChars(offset: number, count: number): number {
    if ((this.flags & JOINED) !== 0) this.noteCopy();
    const encoding = this.currentEncoding;
    if (this.flat !== null) return skipChars(this.flat, encoding, offset, count);
    const end = Math.min(offset + count * encoding.scheme.maxLength, this.buffer.length);
    return offset + skipChars(this.buffer.slice(offset, end), encoding, 0, count);
  }

  /** How many characters come before the byte at `offset`. */
  charIndex(offset: number): number {
    if (this.isSingleByte) return offset;
    if (offset <= SHORT) return countChars(this.bytes, this.currentEncoding, 0, offset);
    return this.index.indexAt(offset, this.currentEncoding, this);
  }

  /** `offset` must be in range, here and in the other methods that take byte positions. */
  byteAt(offset: number): number {
    if ((this.flags & JOINED) !== 0) this.noteCopy();
    return this.flat === null ? this.buffer.data[offset] : this.flat.charCodeAt(offset);
  }

  byteSlice(start: number, end: number): ByteString {
    if ((this.flags & JOINED) !== 0) this.noteCopy();
    return this.flat === null ? this.buffer.slice(start, end) : this.flat.slice(start, end);
  }

  /** A new String of the bytes in `start...end`. */
  substring(start: number, end: number): RString {
    const known = (this.flags & RANGE) === ASCII ? ASCII : this.cutsCleanly(start, end) ? UNBROKEN : UNKNOWN;
    return new RString(this.byteSlice(start, end), this.currentEncoding, shapes.string, known);
  }

  /** A new String in this encoding, of bytes that are sure to be ASCII if this string is. */
  derive(bytes: ByteString): RString {
    return new RString(bytes, this.currentEncoding, shapes.string, (this.flags & RANGE) === ASCII ? ASCII : UNKNOWN);
  }

  setByte(offset: number, byte: number): void {
    this.bytesCode = -1;
    if (this.flat !== null) this.moveToBuffer();
    this.buffer.data[offset] = byte;
    if (byte >= 0x80 || (this.flags & RANGE) !== ASCII) this.forgetCharacters();
  }

  /** Replaces the bytes in `start...end`. */
  splice(start: number, end: number, bytes: ByteString): void {
    this.bytesCode = -1;
    if ((this.flags & JOINED) !== 0) this.noteCopy();
    const known = this.knowledgeAfterSplice(start, end, bytes);
    this.forgetCharacters();
    this.flags |= known;
    const flat = this.flat;
    if (flat === null) return this.buffer.splice(start, end, bytes);
    // V8 slices without copying, so taking bytes off either end needs no buffer.
    const trims = bytes === "" && (start === 0 || end === flat.length);
    if (!trims && this.side?.buffer) {
      this.flat = null;
      return this.buffer.splice(start, end, bytes);
    }
    this.flat = flat.slice(0, start) + bytes + flat.slice(end);
    this.side = null;
    if (!trims) this.flags |= JOINED;
  }

  appendBytes(bytes: ByteString): void {
    this.appendRange(bytes, (this.flags & RANGE) === UNKNOWN ? UNKNOWN : scanRange(bytes, this.currentEncoding));
  }

  append(other: RString): void {
    if (other.currentEncoding !== this.currentEncoding && !(this.currentEncoding === UTF_8 && other.isAscii)) {
      const encoding = commonEncoding(this, other);
      if (other.byteLength === 0) return;
      this.encoding = encoding;
    }
    this.appendRange(other.bytes, (this.flags & RANGE) === UNKNOWN ? UNKNOWN : other.range);
  }

  /** Takes the bytes and the encoding of another string. */
  replace(other: RString): void {
    const known = other.flags & KNOWLEDGE;
    this.bytes = other.bytes;
    this.currentEncoding = other.currentEncoding;
    this.flags |= known;
  }

  copy(shape: Shape = shapes.string): RString {
    const bytes = this.bytes;
    // A literal is copied many times, so its one scan spares each copy its own.
    return new RString(bytes, this.currentEncoding, shape, bytes.length > SHORT ? this.flags & RANGE : this.range);
  }

  /** What `Symbol#to_s` makes of a Symbol's name. */
  copyOfName(): RString {
    return new RString(this.bytes, this.currentEncoding, shapes.string, this.range | CHILLED_NAME);
  }

  /** `String#+`. */
  plus(other: RString): RString {
    const encoding = other.currentEncoding === this.currentEncoding ? other.encoding : commonEncoding(this, other);
    const range = joinRanges(this.flags & RANGE, other.flags & RANGE);
    const known = range === VALID || encoding.asciiCompatible;
    return new RString(this.bytes + other.bytes, encoding, shapes.string, known ? range : UNKNOWN);
  }

  equals(other: RString): boolean {
    if (this.flat === null && this.byteLength !== other.byteLength) return false;
    return this.bytes === other.bytes && (this.currentEncoding === other.currentEncoding || this.isComparable(other));
  }

  /** Equal bytes in the two strings would mean equal characters. */
  isComparable(other: RString): boolean {
    if (this.currentEncoding === other.currentEncoding || this.byteLength === 0 || other.byteLength === 0) return true;
    return (this.isAscii && other.encoding.asciiCompatible) || (other.isAscii && this.encoding.asciiCompatible);
  }

  /** The code range if it is cached, as the constructor's `flags` takes it. */
  get knownRange(): number {
    return this.flags & RANGE;
  }

  private get range(): number {
    const range = this.flags & RANGE;
    return range === UNKNOWN ? this.scan() : range;
  }

  private scan(): number {
    const { bytes } = this;
    const range =
      (this.flags & UNBROKEN) === 0 ? scanRange(bytes, this.currentEncoding) : isAscii(bytes) ? ASCII : VALID;
    this.flags = (this.flags & ~UNBROKEN) | range;
    return range;
  }

  /** Whether this is known to be valid UTF-8 beyond ASCII, and both positions lie between characters. */
  private cutsCleanly(start: number, end: number): boolean {
    const known = this.flags & KNOWLEDGE;
    if ((known !== VALID && known !== UNBROKEN) || !this.currentEncoding.utf8) return false;
    return !this.continuesCharAt(start) && !this.continuesCharAt(end);
  }

  private continuesCharAt(offset: number): boolean {
    return offset < this.byteLength && (this.byteAt(offset) & 0xc0) === 0x80;
  }

  /** Keeping what is known spares a loop of small edits a scan of the whole string for each. */
  private knowledgeAfterSplice(start: number, end: number, bytes: ByteString): number {
    const added = scanRange(bytes, this.currentEncoding);
    if (added === BROKEN) return UNKNOWN;
    if ((this.flags & RANGE) === ASCII) return added;
    if (!this.cutsCleanly(start, end)) return UNKNOWN;
    if (added === VALID) return VALID;
    return isAscii(this.byteSlice(start, end)) ? this.flags & KNOWLEDGE : UNBROKEN;
  }

  private get buffer(): ByteBuffer {
    return this.side!.buffer!;
  }

  private get index(): CharIndex {
    const index = ((this.side ??= new SideData()).index ??= new CharIndex());
    const byteLength = this.byteLength;
    if (index.byteLength < byteLength)
      index.extend(this.byteSlice(index.byteLength, byteLength), this.currentEncoding, this.isValid);
    return index;
  }

  private appendRange(bytes: ByteString, addedRange: number): void {
    this.bytesCode = -1;
    const range = joinRanges(this.flags & RANGE, addedRange);
    const side = this.side;
    if (side !== null && range === UNKNOWN) side.index = null;
    if (side === null || side.buffer === null) {
      this.flat += bytes;
      this.flags = (this.flags & ~KNOWLEDGE) | range | JOINED;
    } else {
      side.buffer.splice(side.buffer.length, side.buffer.length, bytes);
      this.flat = null;
      this.flags = (this.flags & ~KNOWLEDGE) | range;
    }
  }

  private forgetCharacters(): void {
    this.flags &= ~KNOWLEDGE;
    if (this.side !== null) this.side.index = null;
  }

  private noteCopy(): void {
    this.flags &= ~JOINED;
    if (this.byteLength > LONG && (this.flags += COPIED) >= COPIES_BEFORE_BUFFER) this.moveToBuffer();
  }

  private moveToBuffer(): void {
    (this.side ??= new SideData()).buffer ??= new ByteBuffer(this.bytes);
    this.flat = null;
    this.flags &= KNOWLEDGE | CHILLED;
  }
}
export interface RString extends RBasic {}
inheritFlatly(RString, RBasic);

function scanRange(bytes: ByteString, encoding: Encoding): number {
  if (encoding.asciiCompatible && isAscii(bytes)) return ASCII;
  return encoding.isValid(bytes) ? VALID : BROKEN;
}

function joinRanges(left: number, right: number): number {
  return (left & right & ASCII) === 0 ? UNKNOWN : left | right;
}

/** A UTF-8 String. */
export function newString(text: string): RString {
  return isAscii(text) ? new RString(text, UTF_8, shapes.string, ASCII) : new RString(encodeUtf8(text), UTF_8);
}

/** A US-ASCII String, or a UTF-8 one if the text is not all ASCII. */
export function asciiString(text: string): RString {
  return isAscii(text) ? new RString(text, US_ASCII, shapes.string, ASCII) : new RString(encodeUtf8(text), UTF_8);
}

/** For bytes that are known to be ASCII. */
export function asciiBytes(bytes: ByteString, encoding: Encoding = US_ASCII): RString {
  return new RString(bytes, encoding, shapes.string, ASCII);
}

export function binaryString(bytes: ByteString): RString {
  return new RString(bytes, BINARY);
}

/** Joins the parts of an interpolation. As in CRuby, a US-ASCII start takes on the encoding of what follows. */
export function concatStrings(parts: readonly RString[]): RString {
  if (parts.length === 0) return newString("");
  const encoding = parts[0].encoding;
  let bytes = "";
  let range = parts[0].knownRange;
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i];
    if (part.encoding !== encoding && !(encoding === UTF_8 && part.isAscii)) return concatMixed(parts);
    bytes += part.bytes;
    range = joinRanges(range, part.knownRange);
  }
  return new RString(bytes, encoding, shapes.string, range);
}

function concatMixed(parts: readonly RString[]): RString {
  const result = parts[0].copy();
  for (let i = 1; i < parts.length; i++) {
    result.append(parts[i]);
    if (result.encoding === US_ASCII) result.encoding = parts[i].encoding;
  }
  return result;
}

/** The encoding that two strings would have when joined, or undefined if they cannot be. */
export function compatibleEncoding(left: RString, right: RString): Encoding | undefined {
  if (left.encoding === right.encoding || right.byteLength === 0) return left.encoding;
  if (left.byteLength === 0) return left.encoding.asciiCompatible && right.isAscii ? left.encoding : right.encoding;
  if (!left.encoding.asciiCompatible || !right.encoding.asciiCompatible) return undefined;
  return right.isAscii ? left.encoding : left.isAscii ? right.encoding : undefined;
}

/** Like `compatibleEncoding`, but raises Encoding::CompatibilityError. */
export function commonEncoding(left: RString, right: RString): Encoding {
  const encoding = compatibleEncoding(left, right);
  if (encoding !== undefined) return encoding;
  throw incompatibleEncodings(left.encoding, right.encoding);
}

export function incompatibleEncodings(left: Encoding, right: Encoding): RException {
  const names = `${left.displayName} and ${right.displayName}`;
  return rubyError("Encoding::CompatibilityError", `incompatible character encodings: ${names}`);
}
