import { argumentError } from "../../object/errors.ts";
import { RRange } from "../../object/range.ts";
import type { Task } from "../../object/result.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { send } from "../../vm/call.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { quickCompare } from "../collection/compare.ts";

function needsCheck(begin: Value, end: Value): boolean {
  return begin !== null && end !== null && quickCompare(begin, end) === undefined;
}

export function* checkEnds(begin: Value, end: Value): Task<void> {
  if (needsCheck(begin, end) && (yield send(begin, "<=>", end)) === null) throw argumentError("bad value for range");
}

function* checkedRange(begin: Value, end: Value, exclusive: boolean): Task<RRange> {
  yield* checkEnds(begin, end);
  return new RRange(begin, end, exclusive);
}

primitives.method("core#range", [param.value, param.value, param.value], (_core, begin, end, exclusive) =>
  needsCheck(begin, end) ? checkedRange(begin, end, isTruthy(exclusive)) : new RRange(begin, end, isTruthy(exclusive)),
);
