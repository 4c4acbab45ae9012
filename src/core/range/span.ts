import { rangeError, withInspected } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { toLong } from "../../vm/conversion.ts";

// A Range as positions in a sequence: CRuby's `rb_range_beg_len`.

/** A Range's ends as numbers. A missing end is the last element. */
export interface Bounds {
  readonly begin: number;
  readonly end: number;
  readonly exclusive: boolean;
}

export interface Span {
  readonly start: number;
  readonly count: number;
}

/** Undefined when an end needs converting. */
export function quickBounds({ begin, end, exclusive }: RRange): Bounds | undefined {
  if ((begin !== null && typeof begin !== "number") || (end !== null && typeof end !== "number")) return undefined;
  return { begin: begin ?? 0, end: end ?? -1, exclusive: exclusive && end !== null };
}

export function* toBounds({ begin, end, exclusive }: Pick<RRange, "begin" | "end" | "exclusive">): Task<Bounds> {
  return {
    begin: begin === null ? 0 : yield* toLong(begin),
    end: end === null ? -1 : yield* toLong(end),
    exclusive: exclusive && end !== null,
  };
}

/** The part of a sequence that `bounds` selects, or null if it starts outside. */
export function spanWithin(bounds: Bounds, length: number): Span | null {
  const span = spanBeyond(bounds, length);
  if (span === null || span.start > length) return null;
  return { start: span.start, count: Math.min(span.count, length - span.start) };
}

/** The same for an operation that can make the sequence longer. */
export function spanBeyond({ begin, end, exclusive }: Bounds, length: number): Span | null {
  const start = begin < 0 ? begin + length : begin;
  const stop = (end < 0 ? end + length : end) + (exclusive ? 0 : 1);
  return start < 0 ? null : { start, count: Math.max(stop - start, 0) };
}

export function outOfRange(range: Value): RException {
  return withInspected(rangeError(""), range, " out of range");
}
