import { RRange } from "../../object/range.ts";
import { Kind } from "../../vm/call-site.ts";
import type { Builder } from "../builder.ts";
import { guardRange } from "../guards.ts";
import { INT32_MAX, INT32_MIN, Tag, between, isInt32, isWithin } from "../types.ts";
import { Constant, type Val, WideInteger } from "../values.ts";
import { type Intrinsic, type Intrinsics, expectedTags } from "./intrinsic.ts";

function drawWithin(b: Builder, generator: Val, { begin, end, exclusive }: RRange): Val | undefined {
  if (typeof begin !== "number" || typeof end !== "number") return undefined;
  const last = exclusive ? end - 1 : end;
  if (last < begin || begin < INT32_MIN || last > INT32_MAX || last - begin >= INT32_MAX) return undefined;
  return b.value(`(${generator.js}.drawUpTo(${last - begin}) + (${begin})) | 0`, between(begin, last));
}

const rand: Intrinsic = (b, { receiver, args: [bound], site }) => {
  if (bound === undefined) return b.double(`${receiver.js}.drawFraction()`);
  if (bound instanceof Constant && bound.value instanceof RRange) return drawWithin(b, receiver, bound.value);
  if (bound instanceof WideInteger) return undefined;
  if (!isWithin(b.typeOf(bound), 1, INT32_MAX)) {
    const isSmall = isInt32(b.typeOf(bound)) || site.argumentKinds === Kind.Small;
    if (b.cautious || !isSmall || expectedTags(b, bound, Kind.Small) !== Tag.Fixnum) return undefined;
    guardRange(b, bound, between(1, INT32_MAX));
  }
  return b.value(`${receiver.js}.drawUpTo(${bound.js} - 1) | 0`, between(0, b.typeOf(bound).max - 1));
};

export function randomIntrinsics(): Intrinsics {
  return { "Random::Base#rand": rand };
}
