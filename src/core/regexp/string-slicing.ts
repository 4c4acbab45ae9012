import { indexError } from "../../object/errors.ts";
import type { RMatchData, RRegexp } from "../../object/regexp.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import type { Cell } from "../../vm/env.ts";
import { acceptGroupKey, groupIndex, type GroupKey, toGroupKey } from "./groups.ts";
import { find, type Finding, isFinished, matchDataOf, recording } from "./search.ts";

// The Regexp cases of String#[], #[]= and #slice!. `group` is their optional second argument.

/** `string[regexp, group]` */
export function regexpSlice(string: RString, regexp: RRegexp, group: Value | undefined, cell: Cell): Outcome {
  const key = group === undefined ? 0 : acceptGroupKey(group);
  if (key === undefined) return convertAndSlice(string, regexp, group!, cell);
  const search = find(regexp, string, 0);
  if (!isFinished(search)) return sliceAfterPause(string, regexp, search, key, cell);
  return groupOf((cell.lastMatch = matchDataOf(regexp, string, search)), key);
}

function groupOf(data: RMatchData | null, key: GroupKey): Value {
  return data && data.group(groupIndex(data.regexp, data.match, key));
}

function sliceAfterPause(string: RString, regexp: RRegexp, search: Finding, key: GroupKey, cell: Cell): Outcome {
  return recording(regexp, string, search, cell, (data) => groupOf(data, key));
}

function* convertAndSlice(string: RString, regexp: RRegexp, group: Value, cell: Cell): Task {
  const data = yield* firstMatch(string, regexp, cell);
  return data && groupOf(data, yield* toGroupKey(group));
}

function* firstMatch(string: RString, regexp: RRegexp, cell: Cell): Task<RMatchData | null> {
  return (yield* settle(recording(regexp, string, find(regexp, string, 0), cell, (data) => data))) as RMatchData | null;
}

/** The bytes that the group covers. Where there are none, `[]=` asks for an IndexError and `slice!` for null. */
export function* regexpSpan(
  string: RString,
  regexp: RRegexp,
  group: Value | undefined,
  cell: Cell,
  required: boolean,
): Task<{ start: number; end: number } | null> {
  const missing = (message: string): null => {
    if (required) throw indexError(message);
    return null;
  };
  const data = yield* firstMatch(string, regexp, cell);
  if (data === null) return missing("regexp not matched");
  const key = yield* toGroupKey(group === undefined ? 0 : group);
  const index = groupIndex(regexp, data.match, key);
  if (index < 0 || index >= data.size) return missing(`index ${key as number} out of regexp`);
  const [start, end] = [data.match.startOf(index), data.match.endOf(index)];
  return start < 0 ? missing(`regexp group ${index} not matched`) : { start, end };
}
