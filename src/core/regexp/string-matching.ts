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
import {
  checkUnchanged,
  find,
  type Finding,
  isFinished,
  matchDataOf,
  type Needle,
  needleParameter,
  resumeAfter,
} from "./search.ts";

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
  const first = groupText(match, 1, subject);
  if (groupCount === 2) return new RArray([first]);
  const groups = [first, groupText(match, 2, subject)];
  for (let index = 3; index < groupCount; index++) groups[index - 1] = groupText(match, index, subject);
  return new RArray(groups);
}

function groupText(match: Match, index: number, subject: RString): Value {
  const bytes = match.group(index);
  return bytes === undefined ? null : subject.derive(bytes);
}

/** It takes no Task unless there is a block, or a search pauses. */
function scan(self: RString, needle: Needle, block: RProc | null, cell: Cell): Outcome {
  if (!self.isValid) throw invalidBytesError(self.encoding);
  const groupCount = needle instanceof RRegexp ? needle.pattern.groupCount : 1;
  const results: Value[] = [];
  let last: Match | null = null;
  for (let search = find(needle, self, 0); search !== null; search = find(needle, self, resumeAfter(last, self))) {
    if (block !== null || !isFinished(search)) return scanOn(self, needle, search, last, block ?? results, cell);
    addPiece(results, scanned((last = search), groupCount, self));
  }
  cell.lastMatch = matchDataOf(needle, self, last);
  return block === null ? new RArray(results) : self;
}

function* scanOn(
  self: RString,
  needle: Needle,
  search: Finding,
  last: Match | null,
  target: RProc | Value[],
  cell: Cell,
): Task {
  const subject = self.copy();
  const groupCount = needle instanceof RRegexp ? needle.pattern.groupCount : 1;
  for (; ; search = find(needle, subject, resumeAfter(last, subject))) {
    const found = isFinished(search) ? search : yield* search;
    if (found === null) break;
    last = found;
    if (Array.isArray(target)) {
      addPiece(target, scanned(found, groupCount, subject));
      continue;
    }
    cell.lastMatch = matchDataOf(needle, subject, found);
    if (yieldValue(target, scanned(found, groupCount, subject)) === UNWIND) yield UNWIND;
    checkUnchanged(self, subject);
  }
  cell.lastMatch = matchDataOf(needle, subject, last);
  return Array.isArray(target) ? new RArray(target) : self;
}

string.method("scan", [needleParameter, param.block, param.cell], scan);
