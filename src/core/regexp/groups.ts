import { nameFromBytes, nameToBytes } from "../../encoding/name.ts";
import { type ByteString, decodeUtf8 } from "../../encoding/text.ts";
import { indexError } from "../../object/errors.ts";
import type { RRegexp } from "../../object/regexp.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import type { Match } from "../../regexp/match.ts";
import { toInt } from "../../vm/conversion.ts";
import * as param from "../../vm/parameters.ts";
import { hasAsciiName } from "../string/symbol-string.ts";

/** A group's number or name. */
export type GroupKey = number | RString | RSymbol;

const NO_NAMES: ReadonlyMap<ByteString, readonly number[]> = new Map();

export function acceptGroupKey(value: Value): GroupKey | undefined {
  if (typeof value === "number") return (value | 0) === value ? value : undefined;
  return value instanceof RSymbol || value instanceof RString ? value : undefined;
}

export function* toGroupKey(value: Value): Task<GroupKey> {
  return acceptGroupKey(value) ?? (yield* toInt(value));
}

export const groupKey = param.converted(acceptGroupKey, toGroupKey);

export function namesOf(regexp: RRegexp | null): ReadonlyMap<ByteString, readonly number[]> {
  return regexp === null ? NO_NAMES : regexp.pattern.tree.names;
}

export function nameString(regexp: RRegexp, name: ByteString): RString {
  return new RString(name, regexp.encoding);
}

export function nameSymbol(regexp: RRegexp, name: ByteString): RSymbol {
  return symbol(nameFromBytes(name, regexp.encoding.name));
}

export function nameBytes(name: RString | RSymbol): ByteString {
  if (name instanceof RString) return name.bytes;
  return hasAsciiName(name) ? name.name : nameToBytes(name.name).bytes;
}

/** Of the groups that share a name, the last that took part in the match. */
export function lastMatched(match: Match, indexes: readonly number[]): number {
  if (indexes.length === 1) return indexes[0];
  return indexes.findLast((index) => match.group(index) !== undefined) ?? indexes.at(-1)!;
}

export function namedGroup(regexp: RRegexp | null, match: Match, name: ByteString): number {
  const indexes = namesOf(regexp).get(name);
  if (indexes === undefined) throw indexError(`undefined group name reference: ${decodeUtf8(name)}`);
  return lastMatched(match, indexes);
}

/** A negative number counts from the last group and never reaches the whole match. The result may be no group. */
export function groupIndex(regexp: RRegexp | null, match: Match, key: GroupKey): number {
  if (typeof key !== "number") return namedGroup(regexp, match, nameBytes(key));
  return key >= 0 ? key : key + (regexp?.pattern.groupCount ?? 1) || -1;
}
