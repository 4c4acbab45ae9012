import { decimalOf } from "../../encoding/digits.ts";
import { BINARY, type Encoding, US_ASCII } from "../../encoding/encoding.ts";
import { type ByteString, isAscii, runOf, sizeOf } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, rangeError, rubyError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { settle, type Task } from "../../object/result.ts";
import { commonEncoding, RString, asciiBytes, utf8String } from "../../object/string.ts";
import { isTruthy, type Value } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import {
  asString,
  inspect,
  mayConvert,
  symbolFromString,
  toInt,
  toStr,
  tryArray,
  tryHash,
  tryString,
} from "../../vm/conversion.ts";
import { getGlobal } from "../../vm/globals.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { convertToFloat, convertToInteger } from "../numeric/kernel.ts";
import { isRational } from "../rational/value.ts";
import { checkAsciiCompatible, checkSize } from "../string/characters.ts";
import { stringClass } from "../string/class.ts";
import { plainText } from "../string/plain-text.ts";
import { fixed } from "./decimal.ts";
import { formatFraction, formatNumber } from "./numbers.ts";
import { Field, templates, type Template, Usual } from "./template.ts";

function argumentAt(args: readonly Value[], position: number): Value {
  if (position >= args.length) throw argumentError("too few arguments");
  return args[position];
}

function* namedArgument(args: readonly Value[], field: Field, name: RString): Task {
  const hash = args.length === 1 ? yield* tryHash(args[0]) : null;
  if (hash === null) throw argumentError("one hash required");
  const key = symbolFromString(name);
  const found = hash.getSymbol(key);
  if (found !== undefined) return found;
  const fallback = yield send(hash, "default", key);
  if (fallback !== null) return fallback;
  const [open, close] = field.brackets;
  throw rubyError("KeyError", `key${open}${key.name}${close} not found`, { receiver: hash, key });
}

/** A copy of the field with the width and precision that its `*`s take from the arguments. */
function* resolveStars(field: Field, args: readonly Value[]): Task<Field> {
  const resolved = Object.assign(new Field(field.before), field);
  if (field.widthFrom >= 0) {
    const width = yield* toInt(argumentAt(args, field.widthFrom));
    if (width === -(2 ** 31)) throw argumentError("width too big");
    resolved.leftAligned ||= width < 0;
    resolved.width = Math.abs(width);
  }
  if (field.precisionFrom >= 0) resolved.precision = yield* toInt(argumentAt(args, field.precisionFrom));
  checkSize(Math.max(resolved.width, "sp".includes(field.conversion) ? 0 : resolved.precision));
  return resolved;
}

/** The result so far. It stays bare bytes for as long as no argument brings another encoding. */
class Output {
  bytes: ByteString;
  encoding: Encoding;
  private isAscii: boolean;

  constructor(source: RString, bytes: ByteString) {
    this.bytes = bytes;
    this.encoding = source.encoding;
    this.isAscii = source.isAscii && isAscii(bytes);
  }

  finish(source: RString, tail: ByteString): RString {
    const { encoding } = this;
    if (encoding !== source.encoding) commonEncoding(new RString(this.bytes, encoding), source);
    return this.isAscii ? asciiBytes(this.bytes + tail, encoding) : new RString(this.bytes + tail, encoding);
  }

  addString(string: RString, field: Field, precision: number = field.precision): void {
    if (!string.isAscii) this.adopt(string);
    const cut = precision < 0 ? string : string.substring(0, string.byteOffset(precision));
    const padding = field.width === 0 ? "" : runOf(" ", field.width - cut.length);
    this.bytes += field.leftAligned ? cut.bytes + padding : padding + cut.bytes;
  }

  /** Adds a value that needs no conversion. False if it does need one. */
  addDirectly(value: Value, field: Field): boolean {
    const text = field.conversion === "s" ? plainText(value) : formatNumber(value, field);
    if (text instanceof RString) this.addString(text, field);
    else this.bytes += text ?? "";
    return text !== undefined;
  }

  *addConverted(value: Value, field: Field): Task<void> {
    const { conversion } = field;
    if (conversion === "s") this.addString(yield* asString(value), field);
    else if (conversion === "p") this.addString(yield* inspect(value), field);
    else if (conversion === "c") this.addString(yield* this.character(value), field, 1);
    else if (conversion === "f" && isRational(value)) this.bytes += formatFraction(value.s0, value.s1, field);
    else if (field.radix !== 0) this.addDirectly(yield* convertToInteger(value), field);
    else this.addDirectly(yield* convertToFloat(value), field);
  }

  private *character(value: Value): Task<RString> {
    const string = yield* tryString(value);
    if (string !== null) return string;
    const code = yield* toInt(value);
    const encoding = this.encoding === US_ASCII && code >= 0x80 && code <= 0xff ? BINARY : this.encoding;
    const bytes = code < 0 ? undefined : encoding.scheme.encode(code);
    if (bytes !== undefined) return new RString(bytes, encoding);
    throw code >= 0 && encoding.singleByte
      ? rangeError(`${code} out of char range`)
      : argumentError("invalid character");
  }

  private adopt(string: RString): void {
    this.isAscii = false;
    if (string.encoding !== this.encoding)
      this.encoding = commonEncoding(new RString(this.bytes, this.encoding), string);
  }
}

/** Undefined unless it is there for the taking. */
function plainArgument(args: readonly Value[], { argument, key }: Field): Value | undefined {
  if (typeof argument === "number") return argument < args.length ? args[argument] : undefined;
  return key !== null && args.length === 1 && args[0] instanceof RHash ? args[0].getSymbol(key) : undefined;
}

/** The field's text, with what comes before it. `text` has that many characters, and no sign if it is a number. */
function padded(text: ByteString, length: number, isNumber: boolean, field: Field): ByteString {
  if (length >= field.width) return field.before + text;
  const padding = runOf(isNumber && field.zeroPadded && !field.leftAligned ? "0" : " ", field.width - length);
  return field.leftAligned ? field.before + text + padding : field.before + padding + text;
}

/** `Kernel#format`. It takes no Task while each argument is ASCII or UTF-8 text, or the number that its field wants. */
function formatString(source: RString, args: readonly Value[]): RString | Task<RString> {
  let surplus = source.utf8Surplus;
  if (surplus < 0) checkAsciiCompatible(source);
  const template = templates.get(source.bytes);
  if (surplus < 0) return formatFrom(0, source, template, args, new Output(source, ""));
  const { fields, arity } = template;
  let bytes = "";
  let index = 0;
  for (; index < fields.length; index++) {
    const field = fields[index];
    const value = plainArgument(args, field);
    if (value === undefined) break;
    if (field.usual === Usual.Text) {
      let text = plainText(value);
      if (text !== undefined && field.precision >= 0) text = text.substring(0, text.byteOffset(field.precision));
      const added = text === undefined ? -1 : text.utf8Surplus;
      if (added < 0 || (added > 0 && !source.sharesEncoding(text!))) break;
      bytes += padded(text!.bytes, text!.byteLength - added, false, field);
      surplus += added;
    } else if (field.usual === Usual.Decimal && typeof value === "number" && value >= 0) {
      const digits = decimalOf(value);
      bytes += padded(digits, sizeOf(digits), true, field);
    } else if (field.usual === Usual.Fixed && value instanceof RFloat && value.value > 0 && value.value < Infinity) {
      const digits = fixed(value.value, field.precision, false);
      bytes += padded(digits, sizeOf(digits), true, field);
    } else {
      const text = field.widthFrom < 0 && field.precisionFrom < 0 ? formatNumber(value, field) : undefined;
      if (text === undefined) break;
      bytes += field.before + text;
    }
  }
  if (index < fields.length || (arity >= 0 && arity < args.length))
    return formatFrom(index, source, template, args, new Output(source, bytes));
  return surplus > 0 ? utf8String(bytes + template.tail, surplus) : asciiBytes(bytes + template.tail, source.encoding);
}

function* formatFrom(
  first: number,
  source: RString,
  { fields, tail, arity }: Template,
  args: readonly Value[],
  output: Output,
): Task<RString> {
  for (let i = first; i < fields.length; i++) {
    let field = fields[i];
    output.bytes += field.before;
    if (field.widthFrom >= 0 || field.precisionFrom >= 0) field = yield* resolveStars(field, args);
    const { argument } = field;
    const value =
      typeof argument === "number"
        ? argumentAt(args, argument)
        : yield* namedArgument(args, field, source.derive(argument));
    if (!output.addDirectly(value, field)) yield* output.addConverted(value, field);
  }
  if (arity >= 0 && arity < args.length && !(args.length === 1 && args[0] instanceof RHash)) {
    const complaint = "too many arguments for format string";
    if (isTruthy(yield* settle(getGlobal("$DEBUG")))) throw argumentError(complaint);
    yield* warn(complaint, "verbose");
  }
  return output.finish(source, tail);
}

function* formatConverted(source: Value, args: Value[]): Task {
  return yield* settle(formatString(yield* toStr(source), args));
}

export function format(source: Value, args: Value[]): RString | Task {
  return source instanceof RString ? formatString(source, args) : formatConverted(source, args);
}

core
  .module("Kernel")
  .moduleFunction(["sprintf", "format"], [param.optionalValue, param.rest], (_self, source, args) => {
    if (source === undefined) throw argumentError("too few arguments");
    return format(source, args);
  });

function* formatObject(source: RString, value: Value): Task {
  return yield* settle(formatString(source, (yield* tryArray(value))?.elements ?? [value]));
}

stringClass.method("%", [param.value], (self, value) => {
  if (value instanceof RArray) return formatString(self, value.elements);
  return mayConvert(value, "to_ary") ? formatObject(self, value) : formatString(self, [value]);
});
