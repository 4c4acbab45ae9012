import { argumentError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import { normalize } from "../../object/integer.ts";
import type { Integer } from "../../object/value.ts";

// The encodings of numbers in version 4.8 of the format. Bytes are one per character.

export const MAJOR_VERSION = 4;
export const MINOR_VERSION = 8;

export function tooShort(): RException {
  return argumentError("marshal data too short");
}

/** For values that fit 32 bits. */
export function longBytes(value: number): string {
  if (value === 0) return "\0";
  if (value > -124 && value < 123) return String.fromCharCode((value + (value > 0 ? 5 : -5)) & 0xff);
  let bytes = "";
  for (let rest = value; rest !== 0 && rest !== -1; rest >>= 8) bytes += String.fromCharCode(rest & 0xff);
  return String.fromCharCode((value > 0 ? bytes.length : -bytes.length) & 0xff) + bytes;
}

/** How many bytes follow the first of a long. */
export function longTail(first: number): number {
  return first <= 4 ? first : first >= 252 ? 256 - first : 0;
}

export function counted(bytes: string): string {
  return longBytes(bytes.length) + bytes;
}

/** Least significant first, in a whole number of units of `unit` bytes. */
export function magnitudeBytes(magnitude: Integer, unit: number): string {
  const digits = magnitude.toString(16);
  const padded = digits.padStart(Math.ceil(digits.length / (2 * unit)) * 2 * unit, "0");
  return Buffer.from(padded, "hex").reverse().toString("latin1");
}

export function magnitudeOf(bytes: string): Integer {
  return normalize(BigInt(`0x0${Buffer.from(bytes, "latin1").reverse().toString("hex")}`));
}

export function floatBytes(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "inf" : value < 0 ? "-inf" : "nan";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const plain = Math.abs(value) >= 1e-4 && Math.abs(value) < 1e21 && !`${value}`.endsWith("0");
  return plain ? `${value}` : value.toExponential().replace("+", "");
}

/** Reads from a dump that is all in memory. */
export class Input {
  position: number = 0;
  readonly bytes: string;

  constructor(bytes: string) {
    this.bytes = bytes;
  }

  byte(): number {
    if (this.position >= this.bytes.length) throw tooShort();
    return this.bytes.charCodeAt(this.position++);
  }

  type(): string {
    return String.fromCharCode(this.byte());
  }

  /** Consumes the next byte if it is this one. */
  accept(type: string): boolean {
    return this.bytes[this.position] === type && ++this.position > 0;
  }

  long(): number {
    const first = this.byte();
    const tail = longTail(first);
    if (tail === 0) return first === 0 ? 0 : first < 128 ? first - 5 : first - 251;
    let value = 0;
    let unit = 1;
    for (let index = 0; index < tail; index++, unit *= 256) value += this.byte() * unit;
    return first < 128 ? value : value - unit;
  }

  /** A count of things that take a byte or more each, so a false one is refused before it costs anything. */
  count(): number {
    const count = this.long();
    if (count < 0) throw argumentError("negative string size (or size too big)");
    if (count > this.bytes.length - this.position) throw tooShort();
    return count;
  }

  take(count: number): string {
    if (this.position + count > this.bytes.length) throw tooShort();
    return this.bytes.slice(this.position, (this.position += count));
  }

  counted(): string {
    return this.take(this.count());
  }
}
