// Reading the usual decimals without V8's general conversion, which needs a string and leaves compiled code.

/** Up to this many digits are exact in a double. */
export const EXACT_DIGITS = 15;

/** Those that are exact in a double. */
export const POWERS_OF_TEN: readonly number[] = [
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
];

/** What rounding took from `product`, which is `a * b`. Dekker's method splits each factor into halves that multiply exactly. */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/**
 * The double nearest to a decimal with `places` digits after its point. `high` holds its first digits, up to
 * `EXACT_DIGITS` of them, and `low` the other `lowCount`. NaN if there are too many, or it is too close to a tie.
 */
export function decimalValue(high: number, low: number, lowCount: number, places: number): number {
  if (places >= POWERS_OF_TEN.length || lowCount > 6) return NaN;
  const divisor = POWERS_OF_TEN[places];
  if (lowCount === 0) return high / divisor;
  const scaled = high * POWERS_OF_TEN[lowCount];
  const quotient = scaled / divisor;
  const product = quotient * divisor;
  const remainder = scaled - product - productError(quotient, divisor, product);
  const correction = (remainder + (productError(high, POWERS_OF_TEN[lowCount], scaled) + low)) / divisor;
  const value = quotient + correction * (1 + 2 ** -45);
  return value === quotient + correction * (1 - 2 ** -45) ? value : NaN;
}
