import { arityError, checkFrozen } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, type Task, UNWIND, settle } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { Match } from "../../regexp/match.ts";
import { send, yieldValue } from "../../vm/call.ts";
import { asString, toStr, tryHash } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { RProc } from "../../vm/proc.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { prepareChange } from "../string/class.ts";
import { plainText } from "../string/plain-text.ts";
import { Output, expandTemplate, templateOf } from "./replacement.ts";
import {
  acceptNeedle,
  checkUnchanged,
  find,
  matchDataOf,
  resumeAfter,
  toNeedle,
  type Finding,
  type Found,
  type Needle,
} from "./search.ts";

type Replacement = RString | RHash;

interface Mode {
  readonly global: boolean;
  readonly inPlace: boolean;
}

const replacementParameter = param.converted<Replacement>(
  (value) => (value instanceof RString || value instanceof RHash ? value : undefined),
  function* (value) {
    return (yield* tryHash(value)) ?? (yield* toStr(value));
  },
);

/** One call of `sub`, `gsub` or their bang forms, from its first search on. */
class Substitution {
  private readonly output: Output;
  private last: Match | null = null;

  constructor(
    private readonly self: RString,
    private readonly needle: Needle,
    private readonly mode: Mode,
    private readonly cell: Cell,
    private search: Finding,
  ) {
    this.output = new Output(self.copy());
  }

  run(replacement: Replacement | RProc): Outcome {
    if (replacement instanceof RString)
      return this.insertText(replacement) ? this.finish() : this.goOn(replacement.copy());
    return replacement instanceof RHash && this.insertEntries(replacement) ? this.finish() : this.goOn(replacement);
  }

  // These two give true at the end, and false at a search that has paused or a replacement that takes a call.

  private insertText(text: RString): boolean {
    const { output, needle } = this;
    const regexp = needle instanceof RRegexp ? needle : null;
    const template = templateOf(text, regexp);
    for (let match = this.search; match !== null; match = this.searchAfter(match)) {
      if (!(match instanceof Match)) return false;
      output.passOver(match);
      if (template === null) output.add(text.bytes, text);
      else expandTemplate(template, text, regexp, match, output);
    }
    return true;
  }

  private insertEntries(table: RHash): boolean {
    const { output } = this;
    for (let match = this.search; match !== null; match = this.searchAfter(match)) {
      if (!(match instanceof Match)) return false;
      const found = table.get(output.subject.derive(match.group(0)!));
      if (!(found instanceof RString)) return false;
      output.passOver(match);
      output.add(found.bytes, found);
    }
    return true;
  }

  private *goOn(replacement: Replacement | RProc): Task {
    const { output, mode } = this;
    const { subject } = output;
    while (this.search !== null) {
      const match: Match | Task<Found> = this.search;
      if (!(match instanceof Match)) this.search = yield* match;
      else {
        output.passOver(match);
        this.cell.lastMatch = matchDataOf(this.needle, subject, match);
        const text = subject.derive(match.group(0)!);
        let value = replacement instanceof RProc ? yieldValue(replacement, text) : send(replacement, "[]", text);
        if (value === UNWIND) value = yield value;
        const piece = plainText(value) ?? (yield* asString(value));
        output.add(piece.bytes, piece);
        if (mode.inPlace || mode.global) checkUnchanged(this.self, subject);
        this.searchAfter(match);
      }
      if (replacement instanceof RProc) continue;
      if (replacement instanceof RHash ? this.insertEntries(replacement) : this.insertText(replacement)) break;
    }
    return this.finish();
  }

  private searchAfter(match: Match): Finding {
    const { subject } = this.output;
    this.last = match;
    return (this.search = this.mode.global ? find(this.needle, subject, resumeAfter(match, subject)) : null);
  }

  private finish(): Value {
    const { self, output, last } = this;
    this.cell.lastMatch = matchDataOf(this.needle, output.subject, last);
    const result = output.finish();
    if (!this.mode.inPlace) return result;
    if (last === null) return null;
    checkFrozen(self);
    self.replace(result);
    return self;
  }
}

function substitute(self: RString, needle: Needle, replacement: Replacement | RProc, mode: Mode, cell: Cell): Outcome {
  const search = find(needle, self, 0);
  if (search !== null) return new Substitution(self, needle, mode, cell, search).run(replacement);
  cell.lastMatch = null;
  return mode.inPlace ? null : self.copy();
}

function* prepareAndSubstitute(
  self: RString,
  pattern: Value,
  replacement: Replacement | RProc,
  mode: Mode,
  cell: Cell,
): Task {
  if (mode.inPlace) yield* prepareChange(self);
  return yield* settle(substitute(self, yield* toNeedle(pattern), replacement, mode, cell));
}

for (const name of ["sub", "sub!", "gsub", "gsub!"]) {
  const mode: Mode = { global: name.startsWith("g"), inPlace: name.endsWith("!") };
  core
    .class<RString>("String")
    .method(
      name,
      [param.value, param.optional(replacementParameter), param.block, param.cell],
      (self, pattern, replacement, block, cell): Outcome => {
        const source = replacement ?? block;
        if (source === null) {
          if (!mode.global) throw arityError(1, 2, 2);
          if (mode.inPlace) checkFrozen(self);
          return enumeratorFor(self, name, [pattern]);
        }
        const needle = mode.inPlace && (self.frozen || self.chilled) ? undefined : acceptNeedle(pattern);
        return needle
          ? substitute(self, needle, source, mode, cell)
          : prepareAndSubstitute(self, pattern, source, mode, cell);
      },
    );
}
