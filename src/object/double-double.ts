// Arithmetic on unevaluated sums of two doubles, which hold about 106 bits.

export type Wide = readonly [high: number, low: number];

/** What rounding took from `sum = a + b`. */
export function sumError(a: number, b: number, sum: number): number {
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** The top 26 bits. */
export function upperHalf(value: number): number {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
}

/** What rounding took from `product = a * b`, by Dekker's splitting. */
export function productError(a: number, b: number, product: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

function renormalize(high: number, low: number): Wide {
  return [high + low, sumError(high, low, high + low)];
}

export function addWide([a, aLow]: Wide, [b, bLow]: Wide): Wide {
  return renormalize(a + b, sumError(a, b, a + b) + aLow + bLow);
}

export function multiplyWide([a, aLow]: Wide, [b, bLow]: Wide): Wide {
  return renormalize(a * b, productError(a, b, a * b) + a * bLow + aLow * b);
}

export function divideWide([a, aLow]: Wide, divisor: number): Wide {
  const quotient = a / divisor;
  const product = quotient * divisor;
  return renormalize(quotient, (a - product - productError(quotient, divisor, product) + aLow) / divisor);
}

/** `first + first * ratio(1) + first * ratio(1) * ratio(2) + …`, for terms that shrink fast. */
export function sumSeries(first: Wide, ratio: (index: number) => Wide): Wide {
  let total = first;
  for (let index = 1, term = first; Math.abs(term[0]) > 1e-26; index++) {
    term = multiplyWide(term, ratio(index));
    total = addWide(total, term);
  }
  return total;
}

/** Wide numbers by index, each worked out when it is first read. */
export class WideTable {
  private readonly cells: Float64Array;
  private readonly compute: (index: number) => Wide;

  constructor(size: number, compute: (index: number) => Wide) {
    this.cells = new Float64Array(2 * size);
    this.compute = compute;
  }

  /** Call this before `low`. */
  high(index: number): number {
    if (this.cells[2 * index] === 0) this.cells.set(this.compute(index), 2 * index);
    return this.cells[2 * index];
  }

  low(index: number): number {
    return this.cells[2 * index + 1];
  }
}
