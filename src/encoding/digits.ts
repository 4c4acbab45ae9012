/**
 * Writes integers a few digits at a time, from tables. V8's own conversion is slower, and keeps its results in a cache
 * that makes each of them survive a collection.
 */
class Numerals {
  private readonly base: number;
  private readonly width: number;
  private readonly leading: (string | undefined)[];
  private readonly padded: (string | undefined)[];

  constructor(private readonly radix: number) {
    this.width = Math.floor(Math.log(1025) / Math.log(radix));
    this.base = (radix ** this.width) | 0;
    this.leading = Array.from({ length: this.base });
    this.padded = this.leading.slice();
  }

  /** For a value from 0 to 2³¹ - 1. */
  spell(value: number): string {
    const { base, radix } = this;
    let text = "";
    while (value >= base) {
      const high = (value / base) | 0;
      const low = value - high * base;
      text = (this.padded[low] ??= low.toString(radix).padStart(this.width, "0")) + text;
      value = high;
    }
    return (this.leading[value] ??= value.toString(radix)) + text;
  }
}

const numerals: (Numerals | undefined)[] = [];

const below1000: (string | undefined)[] = Array<undefined>(1000);
const threeDigits: (string | undefined)[] = Array<undefined>(1000);

/** Decimal has code of its own, in which V8 divides by multiplying. */
export function decimalOf(value: number): string {
  if ((value & 0x7fffffff) !== value) return otherDecimal(value);
  if (value < 1000) return (below1000[value] ??= `${value}`);
  const high = ((value | 0) / 1000) | 0;
  return decimalOf(high) + threeDigitsOf((value - high * 1000) | 0);
}

function threeDigitsOf(value: number): string {
  return (threeDigits[value] ??= `${1000 + value}`.slice(1));
}

/** A safe integer that is negative or large. */
function otherDecimal(value: number): string {
  if (value < 0) return `-${decimalOf(-value)}`;
  const high = Math.floor(value / 1000);
  return decimalOf(high) + threeDigitsOf((value - high * 1000) | 0);
}

export function digitsOf(value: number | bigint, radix: number): string {
  if (radix === 10) return typeof value === "number" ? decimalOf(value) : `${value}`;
  if (typeof value === "number" && (value & 0x7fffffff) === value)
    return (numerals[radix] ??= new Numerals(radix)).spell(value | 0);
  return value.toString(radix);
}
