import {
  type Wide,
  WideTable,
  divideWide,
  productError,
  sumError,
  sumSeries,
  upperHalf,
} from "../../object/double-double.ts";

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

/**
 * For each quadrant and each step to either side of its start: the sine and its slope, in two parts each.
 * With these no branch depends on the angle, which a processor could not predict.
 */
const points = new Float64Array(4 * 2 * STEPS * 4);

function fillPoint(at: number, quadrant: number, step: number): void {
  const index = Math.abs(step);
  const sine = [Math.sign(step) * sines.high(index), Math.sign(step) * sines.low(index)];
  const cosine = [cosines.high(index), cosines.low(index)];
  const turned = (turns: number): number[] => (turns & 1 ? cosine : sine).map((part) => (turns & 2 ? -part : part));
  const [slope, slopeLow] = turned(quadrant + 1);
  points.set([...turned(quadrant), upperHalf(slope), slope - upperHalf(slope) + slopeLow], at);
}

/** What rounding took from the last result of `turnedSine`. */
const tail = new Float64Array(1);

/** The sine of `x` plus some quarter turns. */
function turnedSine(x: number, extraTurns: number): number {
  const turns = Math.floor(x * (2 / Math.PI) + 0.5);
  const coarse = x - turns * QUARTER_HIGH;
  const finer = -turns * QUARTER_MIDDLE;
  const reduced = coarse + finer;
  const dLow = sumError(coarse, finer, reduced) - turns * QUARTER_LOW;
  const step = Math.floor(reduced * STEPS + 0.5);
  const d = reduced - step * (1 / STEPS);

  const quadrant = ((turns | 0) + extraTurns) & 3;
  const at = (quadrant * 2 * STEPS + STEPS + (step | 0)) << 2;
  if (points[at] === points[at + 2]) fillPoint(at, quadrant, step);
  const value = points[at];
  const slope = points[at + 2];
  const slopeLow = points[at + 3];

  const square = d * d;
  const cosineDrop = square * (-1 / 2 + square * (1 / 24 - square * (1 / 720))) - d * dLow;
  const sineDrop = d * square * (-1 / 6 + square * (1 / 120 - square * (1 / 5040))) + dLow;
  // Both factors are short, so the product is exact.
  const dHigh = upperHalf(d);
  const rise = slope * dHigh;
  const sum = value + rise;
  const lows = value - sum + rise + points[at + 1] + (slope * (d - dHigh) + slopeLow * d);
  const rest = lows + ((slope + slopeLow) * sineDrop + value * cosineDrop);
  tail[0] = sum - (sum + rest) + rest;
  return sum + rest;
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

const QUARTER_TAIL = 6.123233995736766e-17;
const TANGENT_STEPS = 64;

/** `atan(index / TANGENT_STEPS)`, by Euler's series. */
const angles = new WideTable(TANGENT_STEPS + 1, (index) => {
  const norm = TANGENT_STEPS ** 2 + index ** 2;
  const ratio = (term: number): Wide => divideWide([2 * term * index ** 2, 0], (2 * term + 1) * norm);
  return sumSeries(divideWide([TANGENT_STEPS * index, 0], norm), ratio);
});

/** Turns the point back by an angle of the table, which leaves one small enough for a short series. */
export function atan2(y: number, x: number): number {
  const isSteep = Math.abs(y) > Math.abs(x);
  const small = Math.abs(isSteep ? x : y);
  const large = Math.abs(isSteep ? y : x);
  if (!(small > 1e-100 && large < 1e100)) return Math.atan2(y, x);
  const index = ((small / large) * TANGENT_STEPS + 0.5) | 0;
  const tangent = index / TANGENT_STEPS;
  const height = small - tangent * upperHalf(large);
  const heightLow = -tangent * (large - upperHalf(large));
  const lean = tangent * upperHalf(small);
  const width = large + lean;
  const widthLow = large - width + lean + tangent * (small - upperHalf(small));
  const inverse = 1 / (width + widthLow);
  const u = (height + heightLow) * inverse;
  const uLow = (height - u * width + heightLow - productError(u, width, u * width) - u * widthLow) * inverse;
  const square = u * u;
  const series = u * square * (-1 / 3 + square * (1 / 5 - square * (1 / 7 - square * (1 / 9))));
  const known = index === 0 ? 0 : angles.high(index);
  const angle = known + u;
  const angleLow = known - angle + u + angles.low(index) + uLow + series;

  const quarters = isSteep ? 1 : x < 0 ? 2 : 0;
  const side = isSteep === x < 0 ? 1 : -1;
  const start = quarters * (Math.PI / 2);
  const sum = start + side * angle;
  return Math.sign(y) * (sum + (start - sum + side * angle + quarters * QUARTER_TAIL + side * angleLow));
}

export function atan(x: number): number {
  return atan2(x, 1);
}

/** `sin(angle + turns) - wanted`, without the cancellation's loss. */
function sineResidue(angle: number, turns: number, wanted: number): number {
  return turnedSine(angle, turns) - wanted + tail[0];
}

export function tan(x: number): number {
  if (!isModerate(x)) return Math.tan(x);
  const sine = turnedSine(x, 0);
  const sineLow = tail[0];
  const cosine = turnedSine(x, 1);
  const ratio = sine / cosine;
  const product = ratio * cosine;
  return ratio + (sine - product - productError(ratio, cosine, product) + sineLow - ratio * tail[0]) / cosine;
}

// These two take V8's result as an estimate, and improve it by one step of Newton's method.

export function asin(x: number): number {
  const estimate = Math.asin(x);
  return isModerate(x) && Math.abs(x) < 0.9999
    ? estimate - sineResidue(estimate, 0, x) / Math.sqrt(1 - x * x)
    : estimate;
}

export function acos(x: number): number {
  const estimate = Math.acos(x);
  return Math.abs(x) < 0.9999 ? estimate + sineResidue(estimate, 1, x) / Math.sqrt(1 - x * x) : estimate;
}
