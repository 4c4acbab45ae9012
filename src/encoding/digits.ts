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
  return (value & 0x7fffffff) === value && value < 1000 ? smallDecimal(value) : otherDecimal(value);
}

function smallDecimal(value: number): string {
  return below1000[value] ?? (below1000[value] = `${value}`);
}

function threeDigitsOf(value: number): string {
  return threeDigits[value] ?? (threeDigits[value] = `${1000 + value}`.slice(1));
}

function otherDecimal(value: number): string {
  if ((value & 0x7fffffff) !== value) return wideDecimal(value);
  const high = ((value | 0) / 1000) | 0;
  return (high < 1000 ? smallDecimal(high) : otherDecimal(high)) + threeDigitsOf((value - Math.imul(high, 1000)) | 0);
}

/** A safe integer that is negative or large. */
function wideDecimal(value: number): string {
  if (value < 0) return `-${decimalOf(-value)}`;
  const high = Math.floor(value / 1000);
  return decimalOf(high) + threeDigitsOf((value - high * 1000) | 0);
}

/** A point and one, two or three digits, by the number of those and then by their value. */
const decimals = Array<(string | undefined)[] | undefined>(3);

/** `scaled`, from 0 to 2³¹ - 1, with a point before its last one, two or three digits. */
export function decimalWithPoint(scaled: number, places: number): string {
  const unit = places === 1 ? 10 : places === 2 ? 100 : 1000;
  const whole = ((scaled | 0) / unit) | 0;
  const fraction = (scaled - Math.imul(whole, unit)) | 0;
  const known = (decimals[places - 1] ??= Array<undefined>(unit));
  return decimalOf(whole) + (known[fraction] ?? (known[fraction] = `.${`${unit + fraction}`.slice(1)}`));
}

/** The shortest digits of a Float from 0.001 to two million that has up to three decimals. Undefined for any other. */
export function shortDecimal(value: number): string | undefined {
  const scaled = value >= 0.001 && value < 2e6 ? (value * 1000 + 0.5) | 0 : 0;
  if (scaled === 0 || scaled / 1000 !== value) return undefined;
  if (scaled % 10 !== 0) return decimalWithPoint(scaled, 3);
  return scaled % 100 !== 0 ? decimalWithPoint((scaled / 10) | 0, 2) : decimalWithPoint((scaled / 100) | 0, 1);
}

export function digitsOf(value: number | bigint, radix: number): string {
  if (radix === 10) return typeof value === "number" ? decimalOf(value) : `${value}`;
  if (typeof value === "number" && (value & 0x7fffffff) === value)
    return (numerals[radix] ??= new Numerals(radix)).spell(value | 0);
  return value.toString(radix);
}
