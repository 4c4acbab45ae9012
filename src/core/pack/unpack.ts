import { BINARY, US_ASCII } from "../../encoding/encoding.ts";
import { type ByteString, indexIn, isAscii, sizeOf, sliceOf } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import type { RHash } from "../../object/hash.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { binaryString, RString, asciiBytes } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { yieldValue } from "../../vm/call.ts";
import { toLong } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { checkAsciiCompatible, addPiece } from "../string/characters.ts";
import { stringClass } from "../string/class.ts";
import { unpackBase64, unpackDigits, unpackQuotedPrintable, unpackUuencoded } from "./armor.ts";
import { unpackBer, unpackFloat, unpackInteger, unpackUtf8 } from "./numbers.ts";
import { followPointer, POINTER } from "./pointers.ts";
import { type Directive, type NumberLayout, packTemplates, rejectDirective } from "./template.ts";

/** More than any String holds. Infinity would make V8 box every count and offset. */
const ALL = 0x3fffffff;

/** `ALL` unless they read only numbers, and a set count of them. */
function fixedSizeOf(directives: readonly Directive[]): number {
  let size = 0;
  for (let index = 0; index < directives.length; index++) {
    const { layout, count = 1 } = directives[index];
    if (layout === undefined || count === "*") return ALL;
    size += layout.size * count;
  }
  return size;
}

class Unpacker {
  readonly values: Value[] = [];
  private readonly bytes: ByteString;

  constructor(
    private readonly source: RString,
    private readonly template: ByteString,
    private offset: number,
    /** How many values are wanted at most. */
    private readonly limit: number,
  ) {
    const directives = packTemplates.get(template);
    // Reading only what fixed-size numbers need keeps it cheap to unpack from a String that is also being edited.
    const size = fixedSizeOf(directives);
    this.bytes = size < ALL ? source.byteSlice(offset, Math.min(offset + size, source.byteLength)) : source.bytes;
    if (size < ALL) this.offset = 0;
    for (let index = 0; index < directives.length && this.values.length < limit; index++) this.run(directives[index]);
  }

  private get remaining(): number {
    return sizeOf(this.bytes) - this.offset;
  }

  private run({ type, count: given, layout }: Directive): void {
    const count = given === "*" ? ALL : Math.min(given ?? (type === "@" ? 0 : 1), ALL - 1);
    if (layout !== undefined) this.readNumbers(layout, count);
    else if (type === "U" || type === "w") this.readVariable(type === "U" ? unpackUtf8 : unpackBer, count);
    else if (type === "p" || type === "P") this.readPointers(type === "p" ? count : 1, type === "p" ? ALL : count);
    else if (type === "x" || type === "X" || type === "@") this.move(type, count === ALL ? this.remaining : count);
    else this.values.push(this.readString(type, count));
  }

  private readNumbers(layout: NumberLayout, count: number): void {
    const { bytes, values } = this;
    const wanted = Math.min(count, this.limit);
    const present = Math.min(wanted, Math.floor(this.remaining / layout.size));
    for (let i = 0; i < present; i++, this.offset += layout.size) {
      const { offset } = this;
      addPiece(
        values,
        layout.kind === "float" ? new RFloat(unpackFloat(bytes, offset, layout)) : unpackInteger(bytes, offset, layout),
      );
    }
    if (count === ALL || this.limit === 1) return;
    if (count > MAX_MISSING_VALUES + present) throw argumentError("argument too big");
    for (let i = present; i < count; i++) values.push(null);
  }

  private readVariable(read: typeof unpackBer, count: number): void {
    for (let i = 0; i < count && i < this.limit && this.remaining > 0; i++) {
      const number = read(this.bytes, this.offset);
      this.offset = number?.end ?? this.bytes.length;
      if (number !== undefined) addPiece(this.values, number.value);
    }
  }

  private readPointers(count: number, length: number): void {
    for (let i = 0; i < count && this.remaining >= POINTER.size; i++) {
      const pointee = followPointer(this.source, this.take(POINTER.size));
      this.values.push(pointee && pointee.substring(0, Math.min(length, pointee.byteLength)));
    }
  }

  private move(type: string, count: number): void {
    const offset = type === "@" ? count : this.offset + (type === "x" ? count : -count);
    if (offset < 0 || offset > this.bytes.length) throw argumentError(`${type} outside of string`);
    this.offset = offset;
  }

  private take(count: number): ByteString {
    return sliceOf(this.bytes, this.offset, (this.offset += Math.min(count, this.remaining)));
  }

  private readDigits(count: number, bits: 1 | 4, highFirst: boolean): RString {
    const digits = unpackDigits(
      this.take(count === ALL ? ALL : bits === 1 ? (count + 7) >> 3 : (count + 1) >> 1),
      bits,
      highFirst,
    );
    return asciiBytes(count < sizeOf(digits) ? sliceOf(digits, 0, count) : digits);
  }

  private readString(type: string, count: number): RString {
    switch (type) {
      case "a":
        return binaryString(this.take(count));
      case "A": {
        const field = this.take(count);
        let end = field.length;
        while (field[end - 1] === " " || field[end - 1] === "\0") end--;
        return binaryString(field.slice(0, end));
      }
      case "Z": {
        const terminator = count === ALL ? this.bytes.indexOf("\0", this.offset) : -1;
        const field = this.take(terminator < 0 ? count : terminator + 1 - this.offset);
        const end = indexIn(field, "\0", 0);
        return binaryString(end < 0 ? field : sliceOf(field, 0, end));
      }
      case "b":
      case "B":
        return this.readDigits(count, 1, type === "B");
      case "h":
      case "H":
        return this.readDigits(count, 4, type === "H");
      case "m":
        return binaryString(unpackBase64(this.take(ALL), count === 0));
      case "M": {
        const bytes = unpackQuotedPrintable(this.take(ALL));
        return new RString(bytes, isAscii(bytes) ? US_ASCII : BINARY);
      }
      case "u": {
        const { bytes, length } = unpackUuencoded(this.bytes.slice(this.offset));
        this.offset += length;
        return binaryString(bytes);
      }
      default:
        return rejectDirective("unpack", type, this.template);
    }
  }
}

/** A count that runs past the data is made up with nils, up to this many. */
const MAX_MISSING_VALUES = 2 ** 26;

type Finish = (values: Value[]) => Outcome;

function unpack(string: RString, template: RString, offset: number, limit: number, finish: Finish): Outcome {
  checkAsciiCompatible(template);
  if (offset < 0) throw argumentError("offset can't be negative");
  if (offset > string.byteLength) throw argumentError("offset outside of string");
  return finish(new Unpacker(string, template.bytes, offset, limit).values);
}

function* unpackFrom(string: RString, template: RString, keywords: RHash, limit: number, finish: Finish): Task {
  const [offset = 0] = takeKeywords(keywords, ["offset"]);
  return yield* settle(unpack(string, template, yield* toLong(offset), limit, finish));
}

function* yieldValues(values: readonly Value[], block: RProc): Task {
  for (const value of values) yield yieldValue(block, value);
  return null;
}

stringClass.method("unpack", [param.string, param.keywords, param.block], (self, template, keywords, block) => {
  const finish: Finish = (values) => (block === null ? new RArray(values) : yieldValues(values, block));
  return keywords ? unpackFrom(self, template, keywords, ALL, finish) : unpack(self, template, 0, ALL, finish);
});

stringClass.method("unpack1", [param.string, param.keywords], (self, template, keywords) => {
  const finish: Finish = (values) => values[0] ?? null;
  return keywords ? unpackFrom(self, template, keywords, 1, finish) : unpack(self, template, 0, 1, finish);
});
