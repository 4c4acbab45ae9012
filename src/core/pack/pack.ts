import { BINARY, type Encoding, US_ASCII, UTF_8 } from "../../encoding/encoding.ts";
import { Pieces } from "../../encoding/pieces.ts";
import { type ByteString, bytesFromBuffer, runOf, scratchBuffer, sizeOf, sliceOf } from "../../encoding/text.ts";
import { writeUtf8 } from "../../encoding/utf8.ts";
import type { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { isInteger, type Value } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { asString, toDouble, toInteger, toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { checkAsciiCompatible, checkSize } from "../string/characters.ts";
import { prepareChange } from "../string/class.ts";
import { packBase64, packDigits, packQuotedPrintable, packUuencoded } from "./armor.ts";
import { packBer, packFloat, packInteger, packUtf8 } from "./numbers.ts";
import { packPointer, withPointees } from "./pointers.ts";
import { type Directive, packTemplates, rejectDirective } from "./template.ts";

class Packer {
  readonly pointees: RString[] = [];
  private index = 0;
  /** It stays US-ASCII while only text directives run, and is UTF-8 if there are only those and `U`. */
  encoding: Encoding = US_ASCII;

  constructor(
    private readonly array: RArray,
    private readonly template: ByteString,
    public bytes: ByteString,
  ) {}

  /** Runs one of the usual directives if its values need no conversion. False, with nothing done, otherwise. */
  runQuickly(directive: Directive): boolean {
    if (directive.layout !== undefined) return this.packNumbers(directive);
    const { type, count } = directive;
    const { elements } = this.array;
    const value = this.index < elements.length ? elements[this.index] : null;
    if (type === "U") return this.packCodePoints(count);
    if (!(value instanceof RString) || (type !== "m" && !isField(type))) return false;
    this.bytes +=
      type === "m"
        ? packBase64(value.bytes, typeof count === "number" ? count : 1)
        : packField(type, value.bytes, count ?? 1);
    if (type !== "m") this.encoding = BINARY;
    this.index++;
    return true;
  }

  private packCodePoints(count: Directive["count"]): boolean {
    const { elements } = this.array;
    const end = count === "*" ? elements.length : this.index + (count ?? 1);
    if (end > elements.length) return false;
    const buffer = scratchBuffer(4 * (end - this.index));
    let length = 0;
    for (let index = this.index; index < end; index++) {
      const code = elements[index];
      if (typeof code !== "number" || code < 0 || code > 0x10ffff) return false;
      length = writeUtf8(code, buffer, length);
    }
    checkSize(length);
    this.bytes += bytesFromBuffer(buffer, 0, length);
    this.index = end;
    if (this.encoding === US_ASCII) this.encoding = UTF_8;
    return true;
  }

  private packNumbers({ count, layout }: Directive): boolean {
    const { elements } = this.array;
    const end = count === "*" ? elements.length : this.index + (count ?? 1);
    if (layout === undefined || end > elements.length) return false;
    const isMany = layout.size === 1 && end - this.index > 8;
    const buffer = scratchBuffer(isMany ? end - this.index : 0);
    const pieces = new Pieces("");
    for (let index = this.index; index < end; index++) {
      const value = elements[index];
      if (layout.kind === "float" && value instanceof RFloat) pieces.add(packFloat(value.value, layout));
      else if (layout.kind === "float" || typeof value !== "number") return false;
      else if (isMany) buffer[index - this.index] = value;
      else pieces.add(packInteger(value, layout));
    }
    this.bytes += isMany ? bytesFromBuffer(buffer, 0, end - this.index) : pieces.bytes;
    this.index = end;
    this.encoding = BINARY;
    return true;
  }

  *run({ type, count, layout }: Directive): Task<void> {
    if (!"UmMu".includes(type)) this.encoding = BINARY;
    else if (type === "U" && this.encoding === US_ASCII) this.encoding = UTF_8;

    if (layout !== undefined || type === "U" || type === "w") {
      const total = count === "*" ? this.array.elements.length - this.index : (count ?? 1);
      for (let i = 0; i < total; i++) {
        const value = this.next();
        if (layout?.kind === "float") {
          this.bytes += packFloat(value instanceof RFloat ? value.value : yield* toDouble(value), layout);
          continue;
        }
        const integer = isInteger(value) ? value : yield* toInteger(value);
        this.bytes += layout ? packInteger(integer, layout) : type === "U" ? packUtf8(integer) : packBer(integer);
      }
    } else if (isField(type)) {
      const value = this.next();
      this.bytes += packField(type, value === null ? "" : (yield* toStr(value)).bytes, count ?? 1);
    } else if (type === "p" || type === "P") {
      const total = type === "P" ? 1 : count === "*" ? this.array.elements.length - this.index : (count ?? 1);
      for (let i = 0; i < total; i++) {
        const value = this.next();
        this.bytes += packPointer(value === null ? null : yield* toStr(value), this.pointees);
      }
    } else if ("mMu".includes(type)) {
      const { bytes } = yield* (type === "M" ? asString : toStr)(this.next());
      const encode = type === "m" ? packBase64 : type === "M" ? packQuotedPrintable : packUuencoded;
      this.bytes += encode(bytes, typeof count === "number" ? count : 1);
    } else {
      this.move(type, count === "*" ? 0 : (count ?? 1));
    }
  }

  private next(): Value {
    if (this.index >= this.array.elements.length) throw argumentError("too few arguments");
    return this.array.elements[this.index++];
  }

  private move(type: string, count: number): void {
    if (!"xX@".includes(type)) rejectDirective("pack", type, this.template);
    const length = type === "@" ? count : this.bytes.length + (type === "x" ? count : -count);
    if (length < 0) throw argumentError("X outside of string");
    checkSize(length);
    this.bytes = length < this.bytes.length ? this.bytes.slice(0, length) : this.bytes.padEnd(length, "\0");
  }
}

function isField(type: string): boolean {
  return type === "a" || type === "A" || type === "Z" || type === "H" || type === "h" || type === "B" || type === "b";
}

function packField(type: string, bytes: ByteString, count: number | "*"): ByteString {
  const length = count === "*" ? bytes.length + Number(type === "Z") : count;
  checkSize(length);
  if (type === "a" || type === "A" || type === "Z")
    return sliceOf(bytes, 0, length) + runOf(type === "A" ? " " : "\0", length - sizeOf(bytes));
  return packDigits(bytes, length, type === "b" || type === "B" ? 1 : 4, type === "B" || type === "H");
}

core.class<RArray>("Array").method("pack", [param.string, param.keywords], (self, template, keywords) => {
  if (keywords !== undefined) return packInto(self, template, keywords);
  checkAsciiCompatible(template);
  const directives = packTemplates.get(template.bytes);
  const packer = new Packer(self, template.bytes, "");
  let done = 0;
  while (done < directives.length && packer.runQuickly(directives[done])) done++;
  return done === directives.length ? new RString(packer.bytes, packer.encoding) : packRest(packer, directives, done);
});

function* packRest(packer: Packer, directives: readonly Directive[], first: number): Task<RString> {
  for (let index = first; index < directives.length; index++) {
    if (!packer.runQuickly(directives[index])) yield* packer.run(directives[index]);
  }
  return withPointees(new RString(packer.bytes, packer.encoding), packer.pointees);
}

function* packInto(self: RArray, template: RString, keywords: RHash): Task {
  const buffer = takeKeywords(keywords, ["buffer"])[0] ?? null;
  if (buffer !== null && !(buffer instanceof RString))
    throw typeError(`buffer must be String, not ${className(buffer)}`);
  checkAsciiCompatible(template);
  const directives = packTemplates.get(template.bytes);
  // Only a directive that moves needs the bytes already in the buffer, which may be many.
  const rewrites = directives.some(({ type }) => type === "@" || type === "X");
  const packer = new Packer(self, template.bytes, buffer !== null && rewrites ? buffer.bytes : "");
  const packed = yield* packRest(packer, directives, 0);
  if (buffer === null) return packed;
  yield* prepareChange(buffer);
  if (rewrites) buffer.bytes = packer.bytes;
  else buffer.appendBytes(packer.bytes);
  if (packer.encoding !== BINARY) buffer.encoding = packer.encoding;
  return withPointees(buffer, packer.pointees);
}
