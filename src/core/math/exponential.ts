import {
  type Wide,
  WideTable,
  divideWide,
  multiplyWide,
  productError,
  sumError,
  sumSeries,
  upperHalf,
} from "../../object/double-double.ts";

// V8's `exp`, `log` and `**` differ from the C library's in the last bit of one result in ten, which shows when a
// program prints a Float. These carry a dozen extra bits, so that they too nearly always give the nearest double.

const LN2: Wide = [0.6931471805599453, 2.3190468138462996e-17];
/** The first part has 32 bits, so that its product with an exponent is exact. */
const LN2_SHORT = 0.6931471803691238;
const LN2_REST = 1.9082149292705877e-10;
const STEPS = 128;

const words = new Int32Array(2);
const double = new Float64Array(words.buffer);

const powersOfTwo = new Float64Array(2048);

/** Remembered, since reading a double just after writing its halves stalls the processor. */
function powerOfTwo(exponent: number): number {
  return (powersOfTwo[exponent + 1023] ||= 2 ** exponent);
}

/** `2 ** (index / STEPS)` */
const roots = new WideTable(STEPS, (index) => {
  const exponent = multiplyWide(LN2, [index / STEPS, 0]);
  return sumSeries([1, 0], (term) => divideWide(exponent, term));
});

/** `log(index / STEPS)`, as twice an inverse hyperbolic tangent. */
const logarithms = new WideTable(2 * STEPS, (index) => {
  const ratio = divideWide([index - STEPS, 0], index + STEPS);
  const square = multiplyWide(ratio, ratio);
  const step = (term: number): Wide => divideWide(multiplyWide(square, [2 * term - 1, 0]), 2 * term + 1);
  return sumSeries([2 * ratio[0], 2 * ratio[1]], step);
});

/** The result must be a normal double. */
function expOfSum(x: number, tail: number): number {
  const steps = Math.floor(x * (STEPS / LN2[0]) + 0.5) | 0;
  const r = x - steps * (LN2_SHORT / STEPS) + (tail - steps * (LN2_REST / STEPS));
  const growth = r + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120))));
  const root = roots.high(steps & (STEPS - 1));
  return (root + (roots.low(steps & (STEPS - 1)) + root * growth)) * powerOfTwo(steps >> 7);
}

export function exp(x: number): number {
  return Math.abs(x) < 708 ? expOfSum(x, 0) : Math.exp(x);
}

/** What rounding took from the last result of `logOfNormal`. A cell, since a pair would be allocated. */
const logTail = new Float64Array(1);

function isNormal(x: number): boolean {
  return x >= 2.2250738585072014e-308 && x < 8e307;
}

/** Unless `wide`, it skips the corrections that matter only near one or to `logTail`. */
function logOfNormal(x: number, wide: boolean): number {
  double[0] = x * Math.SQRT2;
  const exponent = (words[1] >> 20) - 1023;
  const fraction = x * powerOfTwo(-exponent);
  const index = (STEPS / fraction + 0.5) | 0;
  // The factor has eight bits and the result is below 2**-7, so nothing is rounded.
  const factor = index * (1 / STEPS);
  const r = upperHalf(fraction) * factor - 1 + (fraction - upperHalf(fraction)) * factor;

  const square = r * r;
  const series =
    r * square * (1 / 3 - r / 4 + square * (1 / 5 - r * (1 / 6) + square * (1 / 7 - r / 8 + square * (1 / 9))));

  const coarse = index === STEPS ? 0 : -logarithms.high(index);
  const first = exponent * LN2_SHORT + coarse;
  const second = first + r;
  const lows =
    first - second + r + (exponent * LN2_SHORT - first + coarse) + exponent * LN2_REST - logarithms.low(index);
  if (!wide) return second + (lows - square / 2 + series);
  const third = second - square / 2;
  const rest = lows + (second - third - square / 2) - productError(r, r, square) / 2 + series;
  const result = third + rest;
  logTail[0] = third - result + rest;
  return result;
}

export function log(x: number): number {
  return isNormal(x) ? logOfNormal(x, x > 0.8 && x < 1.2) : Math.log(x);
}

export function log2(x: number): number {
  if (!isNormal(x)) return Math.log2(x);
  const natural = logOfNormal(x, true);
  const product = natural * Math.LOG2E;
  return (
    product + (productError(natural, Math.LOG2E, product) + natural * 2.0355273740931033e-17 + logTail[0] * Math.LOG2E)
  );
}

/** By multiplying, with what rounding takes at each step carried along. Nothing may overflow or underflow. */
function smallPower(base: number, exponent: number): number {
  let high = base;
  let low = 0;
  for (let done = 1; done < exponent; done++) {
    const product = high * base;
    low = low * base + productError(high, base, product);
    high = product;
  }
  return high + low;
}

/** As C's `pow`. */
export function pow(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  const isSmall = exponent > 0 && exponent <= 8 && Number.isInteger(exponent);
  if (isSmall && Math.abs(base) > 1e-30 && Math.abs(base) < 1e30) return smallPower(base, exponent);
  if (exponent === 0.5 && base > 0) return Math.sqrt(base);
  // JavaScript gives NaN for these.
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (base < 0 && Number.isInteger(exponent)) return (exponent % 2 === 0 ? 1 : -1) * pow(-base, exponent);
  if (!isNormal(base)) return base ** exponent;
  const logarithm = logOfNormal(base, true);
  const product = logarithm * exponent;
  if (!(Math.abs(product) < 708)) return base ** exponent;
  return expOfSum(product, productError(logarithm, exponent, product) + logTail[0] * exponent);
}

export function hypot(x: number, y: number): number {
  const total = x * x + y * y;
  if (!(total > 1e-280 && total < 1e280)) return Math.hypot(x, y);
  const root = Math.sqrt(total);
  const lost = productError(x, x, x * x) + productError(y, y, y * y) + sumError(x * x, y * y, total);
  return root + (total - root * root - productError(root, root, root * root) + lost) / (2 * root);
}
