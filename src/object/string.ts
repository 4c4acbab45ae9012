import { inheritFlatly } from "./flat.ts";
import { countContinuations } from "../encoding/bulk.ts";
import { skipChars } from "../encoding/char-index.ts";
import { BINARY, type Encoding, US_ASCII, UTF_8, encodingsInUse } from "../encoding/encoding.ts";
import { LongBytes } from "../encoding/long-bytes.ts";
import { type ByteString, encodeUtf8, isAscii, byteOf, sizeOf, sliceOf, indexIn, gather } from "../encoding/text.ts";
import { decodeText } from "../encoding/transcode/charset.ts";
import { skipUtf8, utf8LengthFor } from "../encoding/utf8.ts";
import { RBasic } from "./basic.ts";
import { rubyError } from "./errors.ts";
import type { RException } from "./exception.ts";
import type { Shape } from "./shape.ts";
import { charsBefore, countCharacters, cutsCleanly, findChar, surplusOfPart } from "./string-positions.ts";
import { Limit, Traits, isValidUtf8, traitsOfPart } from "./string-traits.ts";
import { shapes } from "./world.ts";

/**
 * Bytes with an encoding.
 *
 * `bytes` gives them whole; `byteAt`, `byteSlice`, `setByte` and `splice` work on a part and stay cheap when reads and
 * edits alternate. Nothing here checks for a frozen string: the methods in src/core do. The hot members are kept
 * short, and call no others on their usual path, because V8 inlines only so much into one function.
 */
export class RString {
  /** This and the next two are for the files beside this one. */
  content: ByteString | LongBytes;
  traits: Traits;
  /** While the bytes are known to be valid: how many more there are than characters. */
  surplus: number;
  /** The hash code of the bytes, or any negative number if it is not known. */
  bytesCode: number;

  constructor(bytes: ByteString, traits: Encoding | Traits, shape: Shape = shapes.string, surplus: number = 0) {
    this.shape = shape;
    this.content = bytes;
    this.traits = typeof traits === "number" ? traits : traits.index;
    this.surplus = surplus;
    this.bytesCode = -1;
  }

  get bytes(): ByteString {
    const content = this.content;
    return typeof content === "string" ? content : content.bytes;
  }

  set bytes(bytes: ByteString) {
    this.bytesCode = -1;
    this.content = bytes;
    this.traits &= ~Traits.Knowledge;
  }

  get encoding(): Encoding {
    return encodingsInUse[this.traits & Traits.Encoding];
  }

  set encoding(encoding: Encoding) {
    if (encoding === this.encoding) return;
    this.traits = (this.traits & ~Traits.Encoding) | encoding.index;
    if ((this.traits & Traits.Ascii) === 0 || !encoding.asciiCompatible) this.forgetCharacters();
  }

  /** A copy of a literal in a file without `frozen_string_literal`, which warns when it is first changed. */
  get chilled(): boolean {
    return (this.traits & Traits.Chilled) !== 0;
  }

  set chilled(chilled: boolean) {
    this.traits = chilled ? this.traits | Traits.ChilledLiteral : this.traits & ~Traits.Chilled;
  }

  /** It is chilled because `Symbol#to_s` made it. */
  get isChilledName(): boolean {
    return (this.traits & Traits.ChilledName) !== 0;
  }

  get text(): string {
    return this.isAscii ? this.bytes : decodeText(this.bytes, this.encoding);
  }

  get byteLength(): number {
    const content = this.content;
    return typeof content === "string" ? sizeOf(content) : content.length;
  }

  get isAscii(): boolean {
    return (this.traits & Traits.Ascii) !== 0 || (this.scanned() & Traits.Ascii) !== 0;
  }

  /** For a fast path that is not worth a scan. */
  get isKnownAscii(): boolean {
    return (this.traits & Traits.Ascii) !== 0;
  }

  get isValid(): boolean {
    return (this.traits & Traits.Valid) !== 0 || (this.scanned() & Traits.Valid) !== 0;
  }

  /** Every character is one byte, so character and byte positions agree. */
  get isSingleByte(): boolean {
    return (this.traits & Traits.Ascii) !== 0 || this.encoding.singleByte || this.isAscii;
  }

  /** Valid, and in UTF-8 itself or all ASCII. */
  get isUtf8(): boolean {
    return this.utf8Surplus >= 0;
  }

  /** How many more bytes it has than characters if `isUtf8`, and otherwise -1. */
  get utf8Surplus(): number {
    if ((this.traits & Traits.Ascii) !== 0) return 0;
    const traits = this.scanned();
    return (traits & Traits.Ascii) !== 0 || isValidUtf8(traits) ? this.surplus : -1;
  }

  get length(): number {
    return (this.traits & Traits.Valid) !== 0 ? this.byteLength - this.surplus : countCharacters(this);
  }

  /** Where character `index` starts; the byte length if there is no such character. */
  byteOffset(index: number, isForReading: boolean = false): number {
    const byteLength = this.byteLength;
    if (index >= byteLength) return byteLength;
    return this.isSingleByte ? index : findChar(this, index, isForReading);
  }

  /** The offset `count` characters after the one at `offset`, or the byte length if there are fewer. */
  skipChars(offset: number, count: number): number {
    const whole = this.wholeBytes;
    if (whole !== null && isValidUtf8(this.traits)) return skipUtf8(whole, offset, count);
    const { content, encoding } = this;
    const isWhole = typeof content === "string";
    const end = isWhole ? 0 : Math.min(offset + count * encoding.scheme.maxLength, content.length);
    const bytes = isWhole ? content : content.slice(offset, end);
    const from = isWhole ? offset : 0;
    const to = isValidUtf8(this.traits) ? skipUtf8(bytes, from, count) : skipChars(bytes, encoding, from, count);
    return offset + to - from;
  }

  /** How many characters come before the byte at `offset`. */
  charIndex(offset: number): number {
    return this.isSingleByte ? offset : charsBefore(this, offset);
  }

  /** `offset` must be in range, here and in the other methods that take byte positions. */
  byteAt(offset: number): number {
    const content = this.content;
    return typeof content === "string" ? byteOf(content, offset) : content.at(offset);
  }

  byteSlice(start: number, end: number): ByteString {
    const content = this.content;
    return typeof content === "string" ? sliceOf(content, start, end) : content.slice(start, end);
  }

  indexOfBytes(needle: ByteString, start: number): number {
    const content = this.content;
    return typeof content === "string" ? indexIn(content, needle, start) : content.indexOf(needle, start);
  }

  lastIndexOfBytes(needle: ByteString, start: number): number {
    return this.content.lastIndexOf(needle, start);
  }

  /** Whether `bytes` would have to copy a long string that has just been edited. */
  get isInPieces(): boolean {
    return this.wholeBytes === null;
  }

  /** `bytes`, or null if `isInPieces`. */
  get wholeBytes(): ByteString | null {
    const content = this.content;
    return typeof content === "string" ? content : content.whole;
  }

  /** A new String of the bytes in `start...end`. */
  substring(start: number, end: number): RString {
    const part = this.derive(this.byteSlice(start, end));
    const surplus =
      (this.traits & Traits.Ascii) === 0 && end - start > Limit.Short ? surplusOfPart(this, start, end) : -1;
    if (surplus >= 0) part.learnUtf8(surplus);
    return part;
  }

  /** A new String of the character that starts at `offset`. */
  charAt(offset: number): RString {
    const lead = this.byteAt(offset);
    const encoding = this.traits & Traits.Encoding;
    if (lead < 0x80 && encoding <= Traits.UsAscii)
      return new RString(String.fromCharCode(lead), encoding | Traits.ValidAscii);
    return this.otherCharAt(offset, lead);
  }

  /** A new String in this encoding, of bytes that are sure to be ASCII if this string is. */
  derive(bytes: ByteString): RString {
    return new RString(bytes, traitsOfPart(this.traits));
  }

  /** A new String in this encoding, of the same characters in any order, give or take some ASCII ones. */
  withAsciiChanged(bytes: ByteString): RString {
    if ((this.traits & Traits.Valid) === 0 || !this.encoding.asciiCompatible) return this.derive(bytes);
    return new RString(bytes, this.traits & ~Traits.Chilled, shapes.string, this.surplus);
  }

  setByte(offset: number, byte: number): void {
    this.bytesCode = -1;
    this.long.setByte(offset, byte);
    if (byte >= 0x80 || (this.traits & Traits.Ascii) === 0) this.forgetCharacters();
  }

  /** Replaces one ASCII character with another. A buffer pays only if the String is long or has one already. */
  setAscii(offset: number, char: ByteString): void {
    const { content } = this;
    if (typeof content !== "string" || sizeOf(content) > Limit.Short) return this.setByte(offset, byteOf(char, 0));
    this.bytesCode = -1;
    this.content = sliceOf(content, 0, offset) + char + sliceOf(content, offset + 1, sizeOf(content));
  }

  /** Replaces the bytes in `start...end`. */
  splice(start: number, end: number, bytes: ByteString): void {
    const { content, traits } = this;
    // Keeping what is known spares a loop of small edits a scan of the whole string for each.
    const staysAscii = (traits & Traits.Ascii) !== 0 && isAscii(bytes);
    const added = !staysAscii && cutsCleanly(this, start, end) ? UTF_8.surplusOf(bytes) : -1;
    const removed = added < 0 ? 0 : countContinuations(this.byteSlice(start, end));
    if (added >= 0) this.learnUtf8(this.surplus + added - removed);
    else if (!staysAscii) this.forgetCharacters();
    if (typeof content !== "string") content.index?.truncate(start);
    this.bytesCode = -1;
    if (typeof content !== "string" || content.length >= Limit.Long) this.long.splice(start, end, bytes);
    else this.content = content.slice(0, start) + bytes + content.slice(end);
  }

  appendBytes(bytes: ByteString): void {
    this.append(new RString(bytes, this.traits & Traits.Encoding));
  }

  append(other: RString): void {
    if (this.tryAppend(other)) return;
    const encoding = commonEncoding(this, other);
    if (other.byteLength === 0) return;
    this.encoding = encoding;
    // What is known of a short start carries over to all that is built on it.
    if (this.byteLength <= Limit.Short) this.scanned();
    if ((this.traits & Traits.Valid) === 0 || !other.isValid) this.forgetCharacters();
    this.join(other);
  }

  /** Appends if that takes no thought about encodings, warnings or sizes. */
  tryAppend(other: RString): boolean {
    if ((other.traits & Traits.Ascii) === 0) return this.tryAppendOther(other);
    return this.tryAppendAscii(gather(other.bytes));
  }

  /** The same for bytes that are known to be ASCII. */
  tryAppendAscii(bytes: ByteString): boolean {
    // Valid and not chilled, in one of the first three encodings.
    const fits = ((this.traits & (Traits.Encoding | Traits.Valid | Traits.Chilled)) ^ Traits.Valid) <= Traits.UsAscii;
    return fits && this.tryExtend(bytes);
  }

  private tryAppendOther(other: RString): boolean {
    const others = other.scanned();
    if ((others & Traits.Ascii) !== 0) return this.tryAppendAscii(gather(other.bytes));
    const isAlike =
      (this.traits & (Traits.Encoding | Traits.Valid | Traits.Chilled)) === ((others & Traits.Encoding) | Traits.Valid);
    if (!isAlike || (others & Traits.Valid) === 0 || !this.tryExtend(gather(other.bytes))) return false;
    this.traits &= ~Traits.Ascii;
    this.surplus = (this.surplus + other.surplus) | 0;
    return true;
  }

  private tryExtend(bytes: ByteString): boolean {
    const { content } = this;
    this.bytesCode = -1;
    if (typeof content !== "string" || sizeOf(content) + sizeOf(bytes) >= Limit.Long) return this.tryExtendLong(bytes);
    this.content = content + bytes;
    return true;
  }

  private tryExtendLong(bytes: ByteString): boolean {
    const { long } = this;
    const fits = long.length + sizeOf(bytes) < Limit.Safe;
    if (fits) long.append(bytes);
    return fits;
  }

  /** Like `tryAppend`, for a code point that is one byte. */
  tryAppendByte(code: number): boolean {
    const { content, traits } = this;
    const encoding = traits & Traits.Encoding;
    const fits = code >= 0 && (code < 0x80 ? encoding <= Traits.UsAscii : code < 0x100 && encoding === Traits.Binary);
    if (!fits || (traits & (Traits.Chilled | Traits.Broken)) !== 0 || this.byteLength >= Limit.Safe) return false;
    if (code >= 0x80) this.traits &= ~Traits.Ascii;
    this.bytesCode = -1;
    if (typeof content === "string" && sizeOf(content) < Limit.Short / 2)
      this.content = content + String.fromCharCode(code);
    else this.long.appendByte(code);
    return true;
  }

  /** `String#b`. */
  asBinary(): RString {
    const known =
      (this.traits & Traits.Valid) === 0 || !this.encoding.asciiCompatible ? 0 : this.traits & Traits.ValidAscii;
    return new RString(this.bytes, Traits.Binary | known);
  }

  /** Takes the bytes and the encoding of another string. */
  replace(other: RString): void {
    this.content = other.bytes;
    this.traits = (this.traits & Traits.Chilled) | (other.traits & ~Traits.Chilled);
    this.surplus = other.surplus;
    this.bytesCode = other.bytesCode;
  }

  copy(shape: Shape = shapes.string): RString {
    const copy = new RString(this.bytes, this.traits & ~Traits.Chilled, shape, this.surplus);
    copy.bytesCode = this.bytesCode;
    return copy;
  }

  /** A literal or a Symbol's name is copied many times, so its one scan spares each copy its own. */
  copyOfConstant(chill: Traits | 0): RString {
    this.scanned();
    const copy = this.copy();
    copy.traits |= chill;
    return copy;
  }

  /** `String#+`. */
  plus(other: RString): RString {
    if (!isValidUtf8(this.traits) || !isValidUtf8(other.traits)) return this.plusOther(other);
    return utf8String(this.bytes + other.bytes, this.surplus + other.surplus);
  }

  private plusOther(other: RString): RString {
    const traits = this.traits & other.traits & Traits.ValidAscii;
    const isAlike = this.sharesEncoding(other);
    const encoding = isAlike ? this.encoding : commonEncoding(this, other);
    const known = isAlike || traits === Traits.ValidAscii;
    const bytes = this.bytes + other.bytes;
    return new RString(bytes, encoding.index | (known ? traits : 0), shapes.string, this.surplus + other.surplus);
  }

  equals(other: RString): boolean {
    if (this.byteLength !== other.byteLength || this.bytes !== other.bytes) return false;
    return this.sharesEncoding(other) || this.isComparable(other);
  }

  sharesEncoding(other: RString): boolean {
    return ((this.traits ^ other.traits) & Traits.Encoding) === 0;
  }

  /** Equal bytes in the two strings would mean equal characters. */
  isComparable(other: RString): boolean {
    if (this.sharesEncoding(other) || this.byteLength === 0 || other.byteLength === 0) return true;
    return (this.isAscii && other.encoding.asciiCompatible) || (other.isAscii && this.encoding.asciiCompatible);
  }

  /** The traits, once they say whether the bytes are valid. */
  scanned(): Traits {
    return (this.traits & Traits.Knowledge) === 0 ? this.scan() : this.traits;
  }

  private scan(): Traits {
    const { bytes, encoding } = this;
    this.surplus = 0;
    if (encoding.asciiCompatible && isAscii(bytes)) return (this.traits |= Traits.ValidAscii);
    const surplus = encoding.surplusOf(bytes);
    if (surplus < 0) return (this.traits |= Traits.Broken);
    this.surplus = surplus;
    return (this.traits |= Traits.Valid);
  }

  private otherCharAt(offset: number, lead: number): RString {
    if (!isValidUtf8(this.scanned())) return this.substring(offset, this.skipChars(offset, 1));
    const length = utf8LengthFor(lead);
    return utf8String(this.byteSlice(offset, offset + length), length - 1);
  }

  private learnUtf8(surplus: number): void {
    this.surplus = surplus;
    this.traits = (this.traits & ~Traits.Knowledge) | (surplus === 0 ? Traits.ValidAscii : Traits.Valid);
  }

  get long(): LongBytes {
    const content = this.content;
    return typeof content === "string" ? (this.content = new LongBytes(content)) : content;
  }

  /** Both must be known to be valid, or else nothing must be known of this one. */
  private join(other: RString): void {
    const { content } = this;
    const bytes = gather(other.bytes);
    this.bytesCode = -1;
    this.traits &= other.traits | ~Traits.Ascii;
    this.surplus = (this.surplus + other.surplus) | 0;
    if (typeof content === "string" && sizeOf(content) < Limit.Long) this.content = content + bytes;
    else this.long.append(bytes);
  }

  private forgetCharacters(): void {
    this.traits &= ~Traits.Knowledge;
    if (typeof this.content !== "string") this.content.index = null;
  }
}
export interface RString extends RBasic {}
inheritFlatly(RString, RBasic);

/** For bytes that are known to be valid UTF-8, with `surplus` more of them than characters. */
export function utf8String(bytes: ByteString, surplus: number): RString {
  return new RString(bytes, Traits.Utf8 | (surplus === 0 ? Traits.ValidAscii : Traits.Valid), shapes.string, surplus);
}

/** A UTF-8 String. */
export function newString(text: string): RString {
  return isAscii(text) ? utf8String(text, 0) : new RString(encodeUtf8(text), UTF_8);
}

/** A US-ASCII String, or a UTF-8 one if the text is not all ASCII. */
export function asciiString(text: string): RString {
  return isAscii(text) ? asciiBytes(text) : new RString(encodeUtf8(text), UTF_8);
}

/** For bytes that are known to be ASCII. */
export function asciiBytes(bytes: ByteString, encoding: Encoding = US_ASCII): RString {
  return new RString(bytes, encoding.index | Traits.ValidAscii);
}

export function binaryString(bytes: ByteString): RString {
  return new RString(bytes, BINARY);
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
  return left.sharesEncoding(right) ? left.encoding : reconciledEncoding(left, right);
}

function reconciledEncoding(left: RString, right: RString): Encoding {
  const encoding = compatibleEncoding(left, right);
  if (encoding !== undefined) return encoding;
  throw incompatibleEncodings(left.encoding, right.encoding);
}

export function incompatibleEncodings(left: Encoding, right: Encoding): RException {
  const names = `${left.displayName} and ${right.displayName}`;
  return rubyError("Encoding::CompatibilityError", `incompatible character encodings: ${names}`);
}
