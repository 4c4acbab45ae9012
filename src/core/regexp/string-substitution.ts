import { arityError, checkFrozen } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, type Task, UNWIND } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import type { Match } from "../../regexp/match.ts";
import { send, yieldValue } from "../../vm/call.ts";
import { asString, toStr, tryHash } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { prepareChange } from "../string/class.ts";
import { Output, Template } from "./replacement.ts";
import { acceptNeedle, checkUnchanged, find, isFinished, matchDataOf, resumeAfter, toNeedle } from "./search.ts";

type Replacement = RString | RHash;

const replacementParameter = param.converted<Replacement>(
  (value) => (value instanceof RString || value instanceof RHash ? value : undefined),
  function* (value) {
    return (yield* tryHash(value)) ?? (yield* toStr(value));
  },
);

function* substitute(
  self: RString,
  pattern: Value,
  replacement: Replacement | RProc,
  global: boolean,
  inPlace: boolean,
  cell: Cell,
): Task {
  if (inPlace) yield* prepareChange(self);
  const needle = acceptNeedle(pattern) ?? (yield* toNeedle(pattern));
  let search = find(needle, self, 0);
  if (search === null) {
    cell.lastMatch = null;
    return inPlace ? null : self.copy();
  }
  const subject = self.copy();
  const { bytes, encoding } = subject;
  const template =
    replacement instanceof RString ? new Template(replacement, needle instanceof RRegexp ? needle : null) : null;
  const output = new Output(encoding);
  let last: Match | null = null;
  let copied = 0;
  for (;;) {
    const match: Match | null = isFinished(search) ? search : yield* search;
    if (match === null) break;
    output.add(bytes.slice(copied, match.start), encoding);
    if (template !== null) template.expand(match, encoding, output);
    else {
      cell.lastMatch = matchDataOf(needle, subject, match);
      const text = subject.derive(match.group(0)!);
      let value = replacement instanceof RHash ? send(replacement, "[]", text) : yieldValue(replacement as RProc, text);
      if (value === UNWIND) value = yield value;
      const piece = value instanceof RString ? value : yield* asString(value);
      output.add(piece.bytes, piece.encoding);
      checkUnchanged(inPlace || global ? self : subject, subject);
    }
    last = match;
    copied = match.end;
    search = global ? find(needle, subject, resumeAfter(match, subject)) : null;
  }
  cell.lastMatch = matchDataOf(needle, subject, last);
  output.add(bytes.slice(copied), encoding);
  const result =
    output.encoding === encoding && template?.isAscii
      ? subject.derive(output.bytes)
      : new RString(output.bytes, output.encoding);
  if (!inPlace) return result;
  if (last === null) return null;
  checkFrozen(self);
  self.replace(result);
  return self;
}

for (const name of ["sub", "sub!", "gsub", "gsub!"]) {
  const [global, inPlace] = [name.startsWith("g"), name.endsWith("!")];
  core
    .class<RString>("String")
    .method(
      name,
      [param.value, param.optional(replacementParameter), param.block, param.cell],
      (self, pattern, replacement, block, cell): Outcome => {
        const source = replacement ?? block;
        if (source !== null) return substitute(self, pattern, source, global, inPlace, cell);
        if (!global) throw arityError(1, 2, 2);
        if (inPlace) checkFrozen(self);
        return enumeratorFor(self, name, [pattern]);
      },
    );
}
