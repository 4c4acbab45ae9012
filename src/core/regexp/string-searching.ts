import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { type RMatchData, RRegexp } from "../../object/regexp.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { PausedSearch } from "../../regexp/engine.ts";
import { toStr, tryString } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { checkCharBoundary } from "../string/characters.ts";
import { indexOf, lastIndexOf, startsWith } from "../string/search.ts";
import { symbolString } from "../string/symbol-string.ts";
import {
  acceptNeedle,
  byteOfPosition,
  engineFor,
  find,
  type Finding,
  finding,
  knownEngine,
  matchDataOf,
  type Needle,
  positionOf,
  recording,
} from "./search.ts";

const string = core.class<RString>("String");

const target = param.converted<Needle>(acceptNeedle, toStr);

const separator = param.converted<Needle>(acceptNeedle, function* (value) {
  const converted = yield* tryString(value);
  if (converted === null) throw typeError(`type mismatch: ${className(value)} given`);
  return converted;
});

function findRegexp(regexp: RRegexp, self: RString, from: number, backward: boolean): Finding {
  return backward
    ? finding(regexp, self, engineFor(regexp, self).searchBackward(self.bytes, from))
    : find(regexp, self, from);
}

function byteStartOf(data: RMatchData | null): number | null {
  return data && data.match.start;
}

/** `from` is a byte, or -1 if the position given was outside the String. */
function locate(self: RString, needle: Needle, from: number, backward: boolean, inBytes: boolean, cell: Cell): Outcome {
  if (needle instanceof RRegexp) {
    const search = from < 0 ? null : findRegexp(needle, self, from, backward);
    return recording(needle, self, search, cell, inBytes ? byteStartOf : positionOf);
  }
  const start = from < 0 ? -1 : backward ? lastIndexOf(self, needle, from) : indexOf(self, needle, from);
  return start < 0 ? null : inBytes ? start : self.charIndex(start);
}

function checkedOffset(self: RString, offset: number): number {
  const from = offset < 0 ? offset + self.byteLength : offset;
  if (from < 0 || from > self.byteLength) return -1;
  checkCharBoundary(self, from);
  return from;
}

const INDEX = [target, param.optional(param.long), param.cell] as const;

string.method("index", INDEX, (self, needle, position, cell) =>
  locate(self, needle, byteOfPosition(self, position ?? 0), false, false, cell),
);

string.method("rindex", INDEX, (self, needle, position, cell) => {
  const from = position === undefined ? self.byteLength : byteOfPosition(self, Math.min(position, self.length));
  return locate(self, needle, from, true, false, cell);
});

string.method("byteindex", INDEX, (self, needle, offset, cell) =>
  locate(self, needle, checkedOffset(self, offset ?? 0), false, true, cell),
);

string.method("byterindex", INDEX, (self, needle, offset, cell) =>
  locate(self, needle, checkedOffset(self, Math.min(offset ?? Infinity, self.byteLength)), true, true, cell),
);

function partition(self: RString, needle: Needle, backward: boolean, cell: Cell): Outcome {
  const missed = (): RArray => {
    const parts = [self.copy(), self.derive(""), self.derive("")];
    return new RArray(backward ? parts.reverse() : parts);
  };
  const length = self.byteLength;
  if (needle instanceof RRegexp) {
    return recording(needle, self, findRegexp(needle, self, backward ? length : 0, backward), cell, (data) =>
      data === null ? missed() : new RArray([data.preMatch, data.group(0), data.postMatch]),
    );
  }
  const start = backward ? lastIndexOf(self, needle, length) : indexOf(self, needle, 0);
  if (start < 0) return missed();
  return new RArray([self.substring(0, start), needle.copy(), self.substring(start + needle.byteLength, length)]);
}

string.method("partition", [separator, param.cell], (self, needle, cell) => partition(self, needle, false, cell));
string.method("rpartition", [separator, param.cell], (self, needle, cell) => partition(self, needle, true, cell));

function startsWithAny(self: RString, prefixes: Value[], cell: Cell): Outcome {
  for (let index = 0; index < prefixes.length; index++) {
    const prefix = prefixes[index];
    if (prefix instanceof RString) {
      if (startsWith(self, prefix)) return true;
      continue;
    }
    const found = prefix instanceof RRegexp ? knownEngine(prefix, self)?.matchAt(self.bytes, 0) : undefined;
    if (found === undefined || found instanceof PausedSearch)
      return startsWithAnyPattern(self, prefixes.slice(index), cell);
    cell.lastMatch = matchDataOf(prefix as RRegexp, self, found);
    if (found !== null) return true;
  }
  return false;
}

function* startsWithAnyPattern(self: RString, prefixes: Value[], cell: Cell): Task {
  for (const prefix of prefixes) {
    if (prefix instanceof RRegexp) {
      const search = finding(prefix, self, engineFor(prefix, self).matchAt(self.bytes, 0));
      if ((yield* settle(recording(prefix, self, search, cell, byteStartOf))) !== null) return true;
    } else if (startsWith(self, yield* toStr(prefix))) return true;
  }
  return false;
}

string.method("start_with?", [param.rest, param.cell], startsWithAny);

core
  .class<RSymbol>("Symbol")
  .method("start_with?", [param.rest, param.cell], (self, prefixes, cell) =>
    startsWithAny(symbolString(self), prefixes, cell),
  );
