// The functions that JavaScript's Math lacks.

const SQRT_PI = 1.772453850905516;
const LOG_SQRT_TWO_PI = 0.9189385332046728;

/** `exp(-x * x)`, with the square split so that its rounding error is not magnified. */
function gaussian(x: number): number {
  const coarse = Math.trunc(x * 65536) / 65536;
  return Math.exp(-coarse * coarse) * Math.exp((coarse - x) * (coarse + x));
}

/** By the Maclaurin series, summed from its small end. For `|x| <= 1`. */
function erfNearZero(x: number): number {
  let sum = 0;
  for (let n = 20; n > 0; n--) sum = ((-x * x) / n) * (1 / (2 * n + 1) + sum);
  return x + x * (0.1283791670955126 + 1.1283791670955126 * sum);
}

/** By Laplace's continued fraction. For `x >= 0.5`. */
function erfcTail(x: number): number {
  if (x > 28) return 0;
  let fraction = x;
  for (let n = Math.ceil(12 + 240 / (x * x)); n > 0; n--) fraction = x + n / 2 / fraction;
  return gaussian(x) / (fraction * SQRT_PI);
}

export function erf(x: number): number {
  return Math.abs(x) > 1 ? Math.sign(x) * (1 - erfcTail(Math.abs(x))) : erfNearZero(x);
}

export function erfc(x: number): number {
  return x >= 1 ? erfcTail(x) : 1 - erf(x);
}

/** From here on, Stirling's series is exact to the last bit. */
const STIRLING_FROM = 12;
const STIRLING_TERMS = [1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12];

function stirlingCorrection(x: number): number {
  return STIRLING_TERMS.reduce((sum, term) => sum / (x * x) + term, 0) / x;
}

function sinPi(x: number): number {
  const nearest = Math.round(x);
  return (nearest % 2 === 0 ? 1 : -1) * Math.sin(Math.PI * (x - nearest));
}

/** `x` is neither zero nor a negative whole number. */
export function gamma(x: number): number {
  if (x > 171.7) return Infinity;
  if (Number.isInteger(x)) {
    let factorial = 1n;
    for (let factor = 2n; factor < x; factor++) factorial *= factor;
    return Number(factorial);
  }
  if (x < -STIRLING_FROM) return Math.PI / (sinPi(x) * -x * gamma(-x));
  if (x >= STIRLING_FROM) {
    const half = x ** (x / 2 - 0.25);
    return half * Math.exp(-x) * half * 2.5066282746310007 * Math.exp(stirlingCorrection(x));
  }
  if (x % 0.5 === 0) return x === 0.5 ? 1.772453850905516 : x > 0 ? (x - 1) * gamma(x - 1) : gamma(x + 1) / x;
  let product = 1;
  for (; x < STIRLING_FROM; x++) product *= x;
  return gamma(x) / product;
}

/** The logarithm of `|gamma(x)|`, and the sign of `gamma(x)`. */
export function logGamma(x: number): [number, number] {
  if (x === 0) return [Infinity, Object.is(x, -0) ? -1 : 1];
  if (x === Infinity || (x < 0 && Number.isInteger(x))) return [Infinity, 1];
  if (Math.abs(x) < 170) return [Math.log(Math.abs(gamma(x))), gamma(x) < 0 ? -1 : 1];
  if (x < 0) return [Math.log(Math.PI / Math.abs(x * sinPi(x))) - logGamma(-x)[0], Math.sign(sinPi(x))];
  return [(x - 0.5) * Math.log(x) - x + LOG_SQRT_TWO_PI + stirlingCorrection(x), 1];
}
