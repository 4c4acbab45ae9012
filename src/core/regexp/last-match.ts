import { typeName } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { RMatchData } from "../../object/regexp.ts";
import type { Task } from "../../object/result.ts";
import type { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import type { Cell } from "../../vm/env.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { acceptGroupKey, groupIndex, toGroupKey } from "./groups.ts";

/** `$&` and its kin, by what follows the dollar sign. */
function partOf(data: Value, part: string): Value {
  if (!(data instanceof RMatchData)) return null;
  if (part === "+") return data.groups(1).findLast((group) => group !== null) ?? null;
  return part === "`" ? data.preMatch : part === "'" ? data.postMatch : data.group(0);
}

function setLastMatch(cell: Cell, value: Value): Value {
  if (value === null || value instanceof RMatchData) return (cell.lastMatch = value);
  throw typeError(`wrong argument type ${typeName(value)} (expected MatchData)`);
}

primitives.method("core#match_part", [param.value, param.value], (_, data, part) =>
  partOf(data, (part as RSymbol).name),
);

primitives.method("core#set_last_match", [param.value, param.cell], (_, value, cell) => setLastMatch(cell, value));

core.class("Regexp").singletonMethod("last_match", [param.optionalValue, param.cell], (_, group, { lastMatch }) => {
  if (group === undefined || !(lastMatch instanceof RMatchData)) return lastMatch;
  const key = acceptGroupKey(group);
  if (key === undefined) return convertAndFetch(lastMatch, group);
  return lastMatch.group(groupIndex(lastMatch.regexp, lastMatch.match, key));
});

function* convertAndFetch(data: RMatchData, group: Value): Task {
  return data.group(groupIndex(data.regexp, data.match, yield* toGroupKey(group)));
}
