import { type CaseMapping, mapAsciiCase, mapAsciiLetters, mapCase } from "../../encoding/case-mapping.ts";
import { US_ASCII } from "../../encoding/encoding.ts";
import { mapCaseSimply } from "../../encoding/simple-case.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import * as param from "../../vm/parameters.ts";
import { checkNotDummy } from "./characters.ts";
import { transformer } from "./class.ts";

interface CaseOptions {
  readonly ascii?: boolean;
  readonly turkic?: boolean;
  readonly fold?: boolean;
}

function parseOptions(mapping: CaseMapping, options: readonly Value[]): CaseOptions {
  if (options.length > 2) throw argumentError("too many options");
  const [first, second] = options.map((option) => (option instanceof RSymbol ? option.name : ""));
  if (first === "") throw typeError(`no implicit conversion of ${typeName(options[0])} into Symbol`);
  if (first === "turkic" || first === "lithuanian") {
    const other = first === "turkic" ? "lithuanian" : "turkic";
    if (second !== undefined && second !== other) throw argumentError(`invalid second option: ${second}`);
    return { turkic: first === "turkic" || second === "turkic" };
  }
  if (second !== undefined) throw argumentError("no option after :ascii or :fold expected");
  if (first === "ascii") return { ascii: true };
  if (first !== "fold") throw argumentError(`invalid option: ${first}`);
  if (mapping !== "downcase") throw argumentError("option :fold only allowed for downcasing");
  return { fold: true };
}

export function changeCase(string: RString, mapping: CaseMapping, given: readonly Value[]): RString {
  return given.length === 0 && string.isAscii
    ? string.derive(mapAsciiCase(string.bytes, mapping))
    : changeAnyCase(string, mapping, given);
}

function changeAnyCase(string: RString, mapping: CaseMapping, given: readonly Value[]): RString {
  const { bytes, encoding } = string;
  const options = given.length === 0 ? undefined : parseOptions(mapping, given);
  if (string.isAscii && !options?.turkic) return string.derive(mapAsciiCase(bytes, mapping));
  const simple = options === undefined && string.isUtf8 ? mapCaseSimply(bytes, mapping) : undefined;
  if (simple !== undefined) return string.withAsciiChanged(simple);
  checkNotDummy(string);
  if (options?.ascii || encoding === US_ASCII) return string.derive(mapAsciiLetters(bytes, encoding, mapping));
  if (!string.isValid) throw argumentError("input string invalid");
  return new RString(mapCase(bytes, encoding, options?.fold ? "fold" : mapping, options?.turkic ?? false), encoding);
}

export const CASE_METHODS = ["upcase", "downcase", "capitalize", "swapcase"] as const;

for (const name of CASE_METHODS) transformer(name, [param.rest], (self, options) => changeCase(self, name, options));
