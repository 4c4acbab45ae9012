import { arityError, checkFrozen } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, type Task, UNWIND, settle } from "../../object/result.ts";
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
import { plainText } from "../string/plain-text.ts";
import { Output, Template } from "./replacement.ts";
import {
  acceptNeedle,
  checkUnchanged,
  find,
  isFinished,
  matchDataOf,
  resumeAfter,
  toNeedle,
  type Finding,
  type Found,
  type Needle,
} from "./search.ts";

type Replacement = RString | RHash;

const SHORT_START = 1024;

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
  private readonly subject: RString;
  private readonly template: Template | null;
  private readonly output: Output;
  private last: Match | null = null;

  constructor(
    private readonly self: RString,
    private readonly needle: Needle,
    private readonly replacement: Replacement | RProc,
    private readonly mode: Mode,
    private readonly cell: Cell,
    private search: Finding,
  ) {
    this.subject = self.copy();
    this.output = new Output(this.subject);
    const regexp = needle instanceof RRegexp ? needle : null;
    this.template = replacement instanceof RString ? new Template(replacement.copy(), regexp) : null;
  }

  run(): Outcome {
    return this.goOnWithoutCalls() ? this.finish() : this.goOn();
  }

  /** True at the end. False at a search that has paused, or at a match whose replacement takes a call. */
  private goOnWithoutCalls(): boolean {
    const { template, replacement, subject, output } = this;
    for (let match = this.search; match !== null; match = this.search) {
      if (!isFinished(match)) return false;
      const found = replacement instanceof RHash ? replacement.get(subject.derive(match.group(0)!)) : undefined;
      if (template === null && !(found instanceof RString)) return false;
      this.copyUpTo(match.start);
      if (found instanceof RString) output.add(found.bytes, found);
      else template!.expand(match, subject, output);
      this.searchAfter(match);
    }
    return true;
  }

  private *goOn(): Task {
    const { replacement, subject, mode } = this;
    const hasBlock = this.template === null && !(replacement instanceof RHash);
    while (this.search !== null) {
      const match: Match | Task<Found> = this.search;
      if (!isFinished(match)) this.search = yield* match;
      else {
        this.copyUpTo(match.start);
        this.cell.lastMatch = matchDataOf(this.needle, subject, match);
        const text = subject.derive(match.group(0)!);
        let value = hasBlock ? yieldValue(replacement as RProc, text) : send(replacement, "[]", text);
        if (value === UNWIND) value = yield value;
        const piece = plainText(value) ?? (yield* asString(value));
        this.output.add(piece.bytes, piece);
        if (mode.inPlace || mode.global) checkUnchanged(this.self, subject);
        this.searchAfter(match);
      }
      if (!hasBlock) this.goOnWithoutCalls();
    }
    return this.finish();
  }

  private copyUpTo(offset: number): void {
    this.output.addFromSubject(this.last === null ? 0 : this.last.end, offset);
  }

  private searchAfter(match: Match): void {
    this.last = match;
    this.search = this.mode.global ? find(this.needle, this.subject, resumeAfter(match, this.subject)) : null;
  }

  private finish(): Value {
    const { self, subject, last } = this;
    this.cell.lastMatch = matchDataOf(this.needle, subject, last);
    const result = this.withRest();
    if (!this.mode.inPlace) return result;
    if (last === null) return null;
    checkFrozen(self);
    self.replace(result);
    return self;
  }

  private withRest(): RString {
    const { subject, last, output } = this;
    const { byteLength } = subject;
    if (last === null || last.end > SHORT_START || byteLength < 2 * SHORT_START) {
      this.copyUpTo(byteLength);
      return output.finish();
    }
    // A parser that takes a little off the start each time keeps what is known of the rest.
    const start = output.finish();
    start.scanned();
    return start.plus(subject.substring(last.end, byteLength));
  }
}

function substitute(self: RString, needle: Needle, replacement: Replacement | RProc, mode: Mode, cell: Cell): Outcome {
  const search = find(needle, self, 0);
  if (search !== null) return new Substitution(self, needle, replacement, mode, cell, search).run();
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
