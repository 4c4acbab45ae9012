import { RArray } from "../../object/array.ts";
import { typeError } from "../../object/errors.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, type Task, UNWIND } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import type { Match } from "../../regexp/match.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { send, sendWith, yieldValue } from "../../vm/call.ts";
import type { Cell } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { invalidBytesError, addPiece } from "../string/characters.ts";
import { symbolString } from "../string/symbol-string.ts";
import { newRegexp } from "./creation.ts";
import { matches, matchPosition, match as matchRegexp } from "./regexp.ts";
import { checkUnchanged, find, isFinished, matchDataOf, type Needle, needleParameter, resumeAfter } from "./search.ts";

const string = core.class<RString>("String");
const symbol = core.class<RSymbol>("Symbol");

function asRegexp(needle: Needle): RRegexp {
  return needle instanceof RRegexp ? needle : newRegexp(needle);
}

function matchOperator(self: RString, other: Value, cell: Cell): Outcome {
  if (other instanceof RRegexp) return matchPosition(other, self, cell);
  if (other instanceof RString) throw typeError("type mismatch: String given");
  vm.cell = cell;
  return send(other, "=~", self);
}

const hasBuiltinMatch = builtinFinder("match", { "Regexp#match": true });

function match(self: RString, needle: Needle, position: Value | undefined, block: RProc | null, cell: Cell): Outcome {
  const regexp = asRegexp(needle);
  if (position === undefined && hasBuiltinMatch(regexp)) return matchRegexp(regexp, self, undefined, block, cell);
  vm.cell = cell;
  return sendWith(regexp, "match", position === undefined ? [self] : [self, position], undefined, block);
}

const MATCH = [needleParameter, param.optionalValue, param.block, param.cell] as const;
const TEST = [needleParameter, param.optional(param.long)] as const;

string.method("=~", [param.value, param.cell], matchOperator);
string.method("match", MATCH, match);
string.method("match?", TEST, (self, needle, position) => matches(asRegexp(needle), self, position));

symbol.method("=~", [param.value, param.cell], (self, other, cell) => matchOperator(symbolString(self), other, cell));
symbol.method("match", MATCH, (self, ...args) => match(symbolString(self), ...args));
symbol.method("match?", TEST, (self, needle, position) => matches(asRegexp(needle), symbolString(self), position));

/** What `scan` gives for a match: its text, or its groups if the pattern has any. */
function scanned(match: Match, groupCount: number, subject: RString): Value {
  if (groupCount === 1) return subject.derive(match.group(0)!);
  const groups: Value[] = [];
  for (let index = 1; index < groupCount; index++) {
    const bytes = match.group(index);
    groups[index - 1] = bytes === undefined ? null : subject.derive(bytes);
  }
  return new RArray(groups);
}

string.method("scan", [needleParameter, param.block, param.cell], function* (self, needle, block, cell): Task {
  if (!self.isValid) throw invalidBytesError(self.encoding);
  const subject = self.copy();
  const groupCount = needle instanceof RRegexp ? needle.pattern.groupCount : 1;
  const results: Value[] = [];
  let last: Match | null = null;
  for (let from = 0; ; from = resumeAfter(last, subject)) {
    const search = find(needle, subject, from);
    const found = isFinished(search) ? search : yield* search;
    if (found === null) break;
    last = found;
    if (block === null) {
      addPiece(results, scanned(found, groupCount, subject));
      continue;
    }
    cell.lastMatch = matchDataOf(needle, subject, found);
    if (yieldValue(block, scanned(found, groupCount, subject)) === UNWIND) yield UNWIND;
    checkUnchanged(self, subject);
  }
  cell.lastMatch = matchDataOf(needle, subject, last);
  return block === null ? new RArray(results) : self;
});
