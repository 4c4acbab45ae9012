import { RArray } from "../object/array.ts";
import { className } from "../object/describe.ts";
import { argumentError, rubyError, typeError } from "../object/errors.ts";
import { RFloat } from "../object/float.ts";
import type { Task } from "../object/result.ts";
import type { Value } from "../object/value.ts";
import { send } from "../vm/call.ts";
import { checkSend, toLong } from "../vm/conversion.ts";

const MAX_SECONDS = 2 ** 63;

function* secondsOf(duration: Value): Task<number> {
  if (typeof duration === "number" || typeof duration === "bigint") return yield* toLong(duration);
  if (duration instanceof RFloat) return duration.value;
  const parts = yield* checkSend(duration, "divmod", 1);
  if (!(parts instanceof RArray)) throw typeError(`can't convert ${className(duration)} into time interval`);
  const [whole = null, fraction = null] = parts.elements;
  return (yield* toLong(whole)) + (yield* toLong(yield send(fraction, "*", 1e9))) / 1e9;
}

/** Converts seconds, as `sleep` takes them, to milliseconds. Nil is Infinity. */
export function* toInterval(duration: Value | undefined): Task<number> {
  if (duration === null || duration === undefined) return Infinity;
  const seconds = yield* secondsOf(duration);
  if (seconds < 0) throw argumentError("time interval must not be negative");
  if (seconds < MAX_SECONDS) return seconds * 1000;
  if (Number.isFinite(seconds)) throw rubyError("RangeError", `${BigInt(seconds)}.000000 out of Time range`);
  throw rubyError("RangeError", `${Number.isNaN(seconds) ? "NaN" : "Inf"} out of Time range`);
}
