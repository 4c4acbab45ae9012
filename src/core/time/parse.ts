import { RArray } from "../../object/array.ts";
import { argumentError, withInspected } from "../../object/errors.ts";
import { RString, asciiString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { parseInteger } from "../numeric/parse.ts";

/** Year, month, day, hour, minute, second, the digits after the point, and the zone, of what `Time.new` accepts. */
function parseTime(string: RString): Value[] {
  const text = string.bytes;
  const usual = /^(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)(?: ?(Z|UTC|[-+][\d:]+))?$/.exec(text);
  if (usual !== null) {
    const field = (index: number): Value => parseInteger(usual[index], 10, false);
    return [
      field(1),
      field(2),
      field(3),
      field(4),
      field(5),
      field(6),
      null,
      usual[7] ? string.derive(usual[7]) : null,
    ];
  }
  let index = 0;
  const take = (pattern: RegExp): string => {
    const [found] = pattern.exec(text.slice(index)) ?? [""];
    index += found.length;
    return found;
  };
  const twoDigits = (name: string): number => {
    const start = index - 1;
    const digits = take(/^\d+/);
    if (digits.length === 2) return Number(digits);
    const after = text[start] === "-" || text[start] === ":" ? ` after '${text[start]}'` : "";
    throw argumentError(`two digits ${name} is expected${after}: ${text.slice(start, start + 11)}`);
  };

  const year = /\s/.test(text.at(-1) ?? "") ? "" : take(/^[+-]?\d+/);
  if (year === "") throw withInspected(argumentError("can't parse: "), string);
  if (!/\d{4}/.test(year)) throw argumentError(`year must be 4 or more digits: ${year}`);
  const fields: Value[] = [parseInteger(year, 10, false), null, null, null, null, null, null, null];
  if (index === text.length) return fields;
  if (take(/^-/)) fields[1] = twoDigits("mon");
  if (fields[1] !== null && take(/^-/)) fields[2] = twoDigits("mday");
  if (fields[2] !== null && take(/^[\sT](?=\d)/)) {
    const start = index;
    const refuse = (problem: string): never => {
      throw argumentError(`${problem}: ${text.slice(start, index + 1)}`);
    };
    for (const [position, name, next] of [
      [3, "hour", "min"],
      [4, "min", "sec"],
    ] as const) {
      fields[position] = twoDigits(name);
      if (text[index] === ".") refuse(`fraction ${name} is not supported`);
      if (!take(/^:/)) refuse(`missing ${next} part`);
    }
    fields[5] = twoDigits("sec");
    if (take(/^\./)) fields[6] = asciiString(take(/^\d+/) || refuse("subsecond expected after dot"));
  }
  const zone = take(/^\s*\S*/).trimStart();
  if (index < text.length) throw argumentError(`can't parse at: ${string.substring(index, text.length).text}`);
  if (zone !== "") fields[7] = new RString(zone, string.encoding);
  else if (fields[3] === null) throw argumentError("no time information");
  return fields;
}

/** Seconds, `:UTC`, or nil if it is no offset. */
function parseOffset(text: string): Value {
  if (/^(?:[Uu][Tt][Cc]|Z|-00(?::00){0,2}|-(?:00){2,3})$/.test(text)) return symbol("UTC");
  const military = text.length === 1 ? "YXWVUTSRQPONZABCDEFGHIKLM".indexOf(text) : -1;
  if (military >= 0) return (military - 12) * 3600;
  const match = /^([+-])(\d\d)(?:(:?)([0-5]\d)(?:\3([0-5]\d))?)?$/.exec(text);
  if (match === null) return null;
  const field = (index: number): number => parseInteger(match[index] ?? "", 10, false) as number;
  const seconds = field(2) * 3600 + field(4) * 60 + field(5);
  return match[1] === "-" ? 0 - seconds : seconds;
}

primitives.method("parse_time", [param.string], (_, string) => new RArray(parseTime(string)));
primitives.method("parse_utc_offset", [param.string], (_, string) => parseOffset(string.bytes));
