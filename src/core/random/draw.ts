import { isKindOf } from "../../object/class-of.ts";
import { rubyError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { add, subtract } from "../../object/integer.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { checkSend, respondsTo, toDouble, toInteger } from "../../vm/conversion.ts";
import { type WordSource, drawFraction, drawInclusiveFraction, drawInteger } from "./twister.ts";

/** How to draw a number within some bound. A Range of other objects gives an offset from `origin`. */
export interface Draw {
  readonly from: (source: WordSource) => Value;
  readonly origin?: Value;
}

export const FRACTION: Draw = { from: (source) => new RFloat(drawFraction(source)) };

function checkDomain(value: number): number {
  if (Number.isFinite(value)) return value;
  throw rubyError("Errno::EDOM", "Numerical argument out of domain");
}

/** The commonest bounds, which need no conversion. Undefined for the rest. */
export function drawPlainly(source: WordSource, bound: Value | undefined): Value | undefined {
  if (bound === undefined) return new RFloat(drawFraction(source));
  if (typeof bound === "number") return bound > 0 ? drawInteger(source, bound - 1) : undefined;
  return bound instanceof RRange ? drawWithin(source, bound) : undefined;
}

function drawWithin(source: WordSource, bound: RRange): Value | undefined {
  const { begin, end } = bound;
  if (typeof begin === "number" && typeof end === "number" && begin < end && end - begin < 2 ** 31)
    return add(begin, drawInteger(source, bound.exclusive ? end - begin - 1 : end - begin));
  if (bound.begin instanceof RFloat && bound.end instanceof RFloat) {
    const width = bound.end.value - bound.begin.value;
    if (!(width > 0 && width < Infinity)) return undefined;
    return new RFloat(
      (bound.exclusive ? drawFraction(source) : drawInclusiveFraction(source)) * width + bound.begin.value,
    );
  }
  if (!isInteger(bound.begin) || !isInteger(bound.end)) return undefined;
  const span = subtract(subtract(bound.end, bound.begin), bound.exclusive ? 1 : 0);
  return span < 0 ? undefined : add(bound.begin, drawInteger(source, span));
}

/** Null if nothing lies within the bound. */
export function* drawFor(bound: Value): Task<Draw | null> {
  if (bound instanceof RRange) return yield* drawForRange(bound);
  if (bound instanceof RFloat) {
    if (bound.value === 0) return FRACTION;
    return checkDomain(bound.value) > 0 ? { from: (source) => new RFloat(drawFraction(source) * bound.value) } : null;
  }
  const count = yield* toInteger(bound);
  return count > 0 ? { from: (source) => drawInteger(source, subtract(count, 1)) } : null;
}

function* drawForRange({ begin, end, exclusive }: RRange): Task<Draw | null> {
  if (begin === null || end === null) checkDomain(Infinity);
  if (!(yield* respondsTo(end, "-"))) throw typeError("no implicit conversion of Range into Integer");
  const span = yield send(end, "-", begin);
  const whole = span instanceof RFloat ? undefined : yield* checkSend(span, "to_int");
  if (isInteger(whole)) {
    const limit = exclusive ? subtract(whole, 1) : whole;
    return limit < 0 ? null : { from: (source) => drawInteger(source, limit), origin: begin };
  }
  if (!isKindOf(span, classes.Numeric)) return null;
  const width = yield* toDouble(span);
  const fraction = exclusive ? drawFraction : drawInclusiveFraction;
  if (Math.abs(width) === Infinity) {
    const low = checkDomain(yield* toDouble(begin)) / 2;
    const high = checkDomain(yield* toDouble(end)) / 2;
    return high < low
      ? null
      : { from: (source) => new RFloat((fraction(source) - 0.5) * (high - low) * 2 + (high + low)) };
  }
  if (checkDomain(width) < 0 || (width === 0 && exclusive)) return null;
  return { from: (source) => new RFloat(width === 0 ? 0 : fraction(source) * width), origin: begin };
}

export function* fromOrigin({ origin }: Draw, drawn: Value): Task {
  return origin === undefined ? drawn : yield send(origin, "+", drawn);
}
