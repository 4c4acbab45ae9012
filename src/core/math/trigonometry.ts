import { type Wide, WideTable, divideWide, productError, sumError, sumSeries } from "./double-double.ts";

// As in exponential.ts, extra bits make these agree with the C library where V8's own would not.

/** Half of pi in parts of 33 bits, whose products with a count of quarter turns are exact. */
const QUARTER_HIGH = 1.5707963267341256;
const QUARTER_MIDDLE = 6.077100506303966e-11;
const QUARTER_LOW = 2.0222662487959506e-21;
const LARGEST_ANGLE = 1e6;
const STEPS = 128;

function taylor(index: number, power: 0 | 1): Wide {
  const x = index / STEPS;
  return sumSeries([x ** power, 0], (term) => divideWide([-x * x, 0], (2 * term + power - 1) * (2 * term + power)));
}

const sines = new WideTable(STEPS, (index) => taylor(index, 1));
const cosines = new WideTable(STEPS, (index) => taylor(index, 0));

/** What rounding took from the last result of `turnedSine`. */
const tail = new Float64Array(1);

/** The sine of `x` plus some quarter turns. */
function turnedSine(x: number, extraTurns: number): number {
  const turns = Math.floor(x * (2 / Math.PI) + 0.5) | 0;
  const coarse = x - turns * QUARTER_HIGH;
  const finer = -turns * QUARTER_MIDDLE;
  const reduced = coarse + finer;
  const side = reduced < 0 ? -1 : 1;
  const dLow = side * (sumError(coarse, finer, reduced) - turns * QUARTER_LOW);
  const index = (side * reduced * STEPS + 0.5) | 0;
  const d = side * reduced - index / STEPS;

  const quadrant = (turns + extraTurns) & 3;
  const isSine = (quadrant & 1) === 0;
  const sine = index === 0 ? 0 : sines.high(index);
  const cosine = cosines.high(index);
  const value = isSine ? sine : cosine;
  const slope = isSine ? cosine : -sine;
  const lows = isSine ? sines.low(index) + cosines.low(index) * d : cosines.low(index) - sines.low(index) * d;

  const square = d * d;
  const cosineDrop = square * (-1 / 2 + square * (1 / 24 - square * (1 / 720))) - d * dLow;
  const sineDrop = d * square * (-1 / 6 + square * (1 / 120 - square * (1 / 5040))) + dLow;
  const rise = slope * d;
  const sum = value + rise;
  const rest = sumError(value, rise, sum) + productError(slope, d, rise) + lows + slope * sineDrop + value * cosineDrop;
  const sign = (quadrant < 2 ? 1 : -1) * (isSine ? side : 1);
  tail[0] = sign * sumError(sum, rest, sum + rest);
  return sign * (sum + rest);
}

function isModerate(x: number): boolean {
  return Math.abs(x) < LARGEST_ANGLE && Math.abs(x) > 1e-9;
}

export function sin(x: number): number {
  return isModerate(x) ? turnedSine(x, 0) : Math.sin(x);
}

export function cos(x: number): number {
  return isModerate(x) ? turnedSine(x, 1) : Math.cos(x);
}

/** `a * sin(angle + turns) - b`, without the cancellation's loss. */
function sineResidue(a: number, angle: number, turns: number, b: number, bLow: number): number {
  const sine = turnedSine(angle, turns);
  return a * sine - b + (productError(a, sine, a * sine) + a * tail[0] - bLow);
}

// The rest take V8's result as an estimate, and improve it by one step of Newton's method.

export function tan(x: number): number {
  const estimate = Math.tan(x);
  if (!isModerate(x)) return estimate;
  const sine = turnedSine(x, 0);
  return estimate - sineResidue(estimate, x, 1, sine, tail[0]) / Math.cos(x);
}

export function atan2(y: number, x: number): number {
  const estimate = Math.atan2(y, x);
  const square = x * x + y * y;
  if (!isModerate(estimate) || x === 0 || y === 0 || !(square > 1e-200 && square < 1e200)) return estimate;
  const cosine = turnedSine(estimate, 1);
  const height = y * cosine;
  return (
    estimate - sineResidue(x, estimate, 0, height, productError(y, cosine, height) + y * tail[0]) / Math.sqrt(square)
  );
}

export function atan(x: number): number {
  return atan2(x, 1);
}

export function asin(x: number): number {
  const estimate = Math.asin(x);
  return isModerate(x) && Math.abs(x) < 0.9999
    ? estimate - sineResidue(1, estimate, 0, x, 0) / Math.sqrt(1 - x * x)
    : estimate;
}

export function acos(x: number): number {
  const estimate = Math.acos(x);
  return Math.abs(x) < 0.9999 ? estimate + sineResidue(1, estimate, 1, x, 0) / Math.sqrt(1 - x * x) : estimate;
}
