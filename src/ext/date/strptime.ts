import { power } from "../../core/integer/functions.ts";
import { parseInteger } from "../../core/numeric/parse.ts";
import { newRational } from "../../core/rational/value.ts";
import { Memo } from "../../core/string/memo.ts";
import { COMPOSITES, DAY_NAMES, MONTH_NAMES } from "../../core/time/strftime.ts";
import { isSpace } from "../../encoding/ctype.ts";
import { type ByteString, byteOf, sizeOf, sliceOf } from "../../encoding/text.ts";
import { RHash } from "../../object/hash.ts";
import { add, modulo, multiply } from "../../object/integer.ts";
import type { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Integer, Value } from "../../object/value.ts";

/** Reads what one part of a format stands for. False if that is not there. */
type Step = (reader: Reader) => boolean;

class Reader {
  readonly parts: RHash = new RHash();
  readonly bytes: ByteString;
  position: number = 0;
  century: Integer | null = null;
  /** Twelve after noon. */
  half: number | null = null;

  constructor(readonly text: RString) {
    this.bytes = text.bytes;
  }

  /** -1 at the end. */
  get next(): number {
    return this.position < sizeOf(this.bytes) ? byteOf(this.bytes, this.position) : -1;
  }

  /** `pattern` is sticky. */
  take(pattern: RegExp): ByteString | null {
    pattern.lastIndex = this.position;
    return pattern.test(this.bytes) ? sliceOf(this.bytes, this.position, (this.position = pattern.lastIndex)) : null;
  }

  /** The value of up to `width` digits, or -1 if there are none. */
  digits(width: number): number {
    let value = -1;
    for (let digit; width > 0 && (digit = this.next - 0x30) >= 0 && digit <= 9; width--, this.position++) {
      value = value < 0 ? digit : value * 10 + digit;
    }
    return value;
  }
}

/** A step that stores under `name` whatever `read` finds. */
function storing(name: string, read: (reader: Reader) => Value): Step {
  const key = symbol(name);
  return (reader) => {
    const value = read(reader);
    if (value !== null) reader.parts.setSymbol(key, value);
    return value !== null;
  };
}

/** With `mayPad`, a space can stand for the first digit. */
function number(name: string, width: number, least: number, most: number, mayPad: boolean = false): Step {
  return storing(name, (reader) => {
    const isPadded = mayPad && reader.next === 0x20;
    if (isPadded) reader.position++;
    const value = reader.digits(isPadded ? 1 : width);
    if (most === 99) reader.century ??= value >= 69 ? 19 : 20;
    return value >= least && value <= most ? value : null;
  });
}

function named(name: string, names: readonly string[], first: number): Step {
  const short = names.map((full) => full.slice(0, 3).toLowerCase());
  const pattern = new RegExp([...names, ...short].join("|"), "iy");
  return storing(name, (reader) => {
    const found = reader.take(pattern);
    return found === null ? null : first + short.indexOf(found.slice(0, 3).toLowerCase());
  });
}

function integerOf(digits: ByteString | null): Integer | null {
  return digits === null ? null : parseInteger(digits, 10, false);
}

function literal(bytes: ByteString): Step {
  return (reader) => {
    for (let index = 0; index < sizeOf(bytes); index++, reader.position++) {
      if (reader.next !== byteOf(bytes, index)) return false;
    }
    return true;
  };
}

function blanks(reader: Reader): boolean {
  while (isSpace(reader.next)) reader.position++;
  return true;
}

const DIRECTIVE = /%[-0^#_]?(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?([^])|([ \t-\r]+)|([^])/g;
const STARTS_WITH_NUMBER = /^(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/;
const SECONDS = /-?\d+/y;
const HALF = /[ap](?:m|\.m\.)/iy;
const ZONE =
  /(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[a-z. \t-\r]+(?:standard|daylight)[ \t-\r]time\b|[a-z]+(?:[ \t-\r]dst)?\b/iy;

/** A number that another follows at once has its usual width, and otherwise any. */
function openEnded(width: number, following: ByteString): RegExp {
  return new RegExp(`[-+]?\\d{1,${STARTS_WITH_NUMBER.test(following) ? width : ""}}`, "y");
}

function century(pattern: RegExp): Step {
  return (reader) => (reader.century = integerOf(reader.take(pattern))) !== null;
}

function year(name: string, pattern: RegExp): Step {
  return storing(name, (reader) => {
    reader.century = null;
    return integerOf(reader.take(pattern));
  });
}

function fraction(pattern: RegExp): Step {
  return storing("sec_fraction", (reader) => {
    const digits = reader.take(pattern);
    return digits === null ? null : newRational(integerOf(digits)!, power(10, digits.replace(/\D/, "").length));
  });
}

function milliseconds(reader: Reader): Value {
  const count = integerOf(reader.take(SECONDS));
  return count === null ? null : newRational(count, 1000);
}

function half(reader: Reader): boolean {
  const found = reader.take(HALF);
  if (found !== null) reader.half = /^p/i.test(found) ? 12 : 0;
  return found !== null;
}

/** The offset keeps its place after the zone, and is filled in by the caller. */
function zone(reader: Reader): boolean {
  const found = reader.take(ZONE);
  if (found === null) return false;
  reader.parts.setSymbol(symbol("zone"), reader.text.derive(found));
  reader.parts.setSymbol(symbol("offset"), null);
  return true;
}

function stepFor(letter: string, following: ByteString): Step {
  // prettier-ignore
  switch (letter) {
    case "d": case "e": return number("mday", 2, 1, 31, true);
    case "H": case "k": return number("hour", 2, 0, 24, true);
    case "I": case "l": return number("hour", 2, 1, 12, true);
    case "j": return number("yday", 3, 1, 366);
    case "M": return number("min", 2, 0, 59);
    case "m": return number("mon", 2, 1, 12);
    case "S": return number("sec", 2, 0, 60);
    case "U": return number("wnum0", 2, 0, 53, true);
    case "W": return number("wnum1", 2, 0, 53, true);
    case "u": return number("cwday", 1, 1, 7);
    case "w": return number("wday", 1, 0, 6);
    case "V": return number("cweek", 2, 1, 53);
    case "y": return number("year", 2, 0, 99);
    case "g": return number("cwyear", 2, 0, 99);
    case "A": case "a": return named("wday", DAY_NAMES, 0);
    case "B": case "b": case "h": return named("mon", MONTH_NAMES, 1);
    case "C": return century(openEnded(2, following));
    case "Y": return year("year", openEnded(4, following));
    case "G": return year("cwyear", openEnded(4, following));
    case "L": return fraction(openEnded(3, following));
    case "N": return fraction(openEnded(9, following));
    case "P": case "p": return half;
    case "s": return storing("seconds", (reader) => integerOf(reader.take(SECONDS)));
    case "Q": return storing("seconds", milliseconds);
    case "Z": case "z": return zone;
    case "n": case "t": return blanks;
    default: return literal(letter === "%" ? "%" : `%${letter}`);
  }
}

/** Date's own `%+`. */
export const FULL_FORMAT = "%a %b %e %H:%M:%S %Z %Y";

function compile(format: ByteString): Step[] {
  return Array.from(format.matchAll(DIRECTIVE)).flatMap(({ 0: source, 1: letter, 2: blank, index }) => {
    if (letter === undefined) return [blank === undefined ? literal(source) : blanks];
    const composite = letter === "+" ? FULL_FORMAT : letter === "v" ? "%e-%b-%Y" : COMPOSITES[letter];
    const end = index + source.length;
    return composite === undefined ? [stepFor(letter, format.slice(end, end + 3))] : compile(composite);
  });
}

const formats = new Memo(compile);

function adjust(parts: RHash, name: string, change: (value: Integer) => Integer): void {
  const value = parts.getSymbol(symbol(name));
  if (value !== undefined) parts.setSymbol(symbol(name), change(value as Integer));
}

/** `Date._strptime`, but for the offset of a zone. */
export function strptime(text: RString, format: RString): RHash | null {
  const reader = new Reader(text);
  for (const step of formats.get(format.bytes)) if (!step(reader)) return null;
  const { parts, position, century: hundreds, half: hours } = reader;
  if (position < text.byteLength) parts.setSymbol(symbol("leftover"), text.substring(position, text.byteLength));
  if (hundreds !== null)
    for (const name of ["cwyear", "year"]) adjust(parts, name, (value) => add(value, multiply(hundreds, 100)));
  if (hours !== null) adjust(parts, "hour", (value) => add(modulo(value, 12), hours));
  return parts;
}
