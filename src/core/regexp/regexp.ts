import { US_ASCII } from "../../encoding/encoding.ts";
import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { anyToString } from "../../object/describe.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { bytesCode, mixCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { EXTENDED, FIXEDENCODING, IGNORECASE, MULTILINE, NOENCODING, SYNTAX_OPTIONS } from "../../regexp/tree.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { sendWith, yieldValue } from "../../vm/call.ts";
import { asString, inspect, mayConvert, toDouble, toStr, tryConvert, tryString } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { warn } from "../../vm/warnings.ts";
import { encodingObject } from "../encoding/encoding-object.ts";
import { symbolString } from "../string/symbol-string.ts";
import { initializeRegexp, joinParts, regexpShape, sourceOf, withWarnings } from "./creation.ts";
import { nameString, namesOf } from "./groups.ts";
import {
  byteOfPosition,
  find,
  type Finding,
  finding,
  isFinished,
  knownEngine,
  matchDataOf,
  positionOf,
  recording,
  settings,
} from "./search.ts";
import { describeSource, embeddedSource, OPTION_LETTERS, quote } from "./source.ts";

const regexp = core.class<RRegexp>("Regexp", { allocate: (shape) => new RRegexp(shape) });
core.class("RegexpError", { superclass: "StandardError" });
core.class("Regexp::TimeoutError", { superclass: "RegexpError" });

for (const [name, bit] of Object.entries({ IGNORECASE, EXTENDED, MULTILINE, FIXEDENCODING, NOENCODING })) {
  regexp.constant(name, () => bit);
}

/** The longest timeout that CRuby's count of nanoseconds holds. */
const MAX_TIMEOUT = 2 ** 64 / 1e9;

export function acceptSubject(value: Value): RString | undefined {
  return value instanceof RString ? value : value instanceof RSymbol ? symbolString(value) : undefined;
}

const subject = param.converted(acceptSubject, toStr);
const subjectOrNil = param.nullable(subject);

primitives.method("core#regexp", [param.long, param.rest], (_, options, parts) => {
  const source = joinParts(parts as RString[], options);
  return withWarnings(initializeRegexp(new RRegexp(regexpShape().asFrozen()), source, options));
});

function* optionsFrom(given: Value | undefined): Task<number> {
  if (typeof given === "number") return given & 0xff;
  if (given === undefined || !isTruthy(given)) return 0;
  const letters = yield* tryString(given);
  if (letters === null) {
    if (given !== true) yield* warn(`expected true or false as ignorecase: ${(yield* inspect(given)).text}`, "verbose");
    return IGNORECASE;
  }
  if (/[^mix]/.test(letters.bytes)) throw argumentError(`unknown regexp option: ${letters.text}`);
  return Array.from(letters.bytes).reduce((options, letter) => options | OPTION_LETTERS[letter], 0);
}

function* timeoutFrom(given: Value): Task<number | null> {
  if (given === null) return null;
  const seconds = yield* toDouble(given);
  if (seconds <= 0) throw argumentError(`invalid timeout: ${(yield* asString(given)).text}`);
  return Math.min(seconds, MAX_TIMEOUT);
}

function timeoutValue(seconds: number | null): Value {
  return seconds === null ? null : new RFloat(seconds);
}

function* construct(self: RRegexp, pattern: Value, flags: Value | undefined, keywords?: RHash): Task<RRegexp> {
  const [timeout] = takeKeywords(keywords, ["timeout"]);
  if (pattern instanceof RRegexp && flags !== undefined && flags !== null) yield* warn("flags ignored");
  const options = pattern instanceof RRegexp ? pattern.options : yield* optionsFrom(flags);
  const source = pattern instanceof RRegexp ? sourceOf(pattern) : yield* toStr(pattern);
  checkFrozen(self);
  if (self.compiled !== null) throw typeError("already initialized regexp");
  self.timeout = yield* timeoutFrom(timeout ?? null);
  const result = withWarnings(initializeRegexp(self, source, options));
  return result instanceof RRegexp ? result : yield* result;
}

const CONSTRUCTION = [param.value, param.optionalValue, param.keywords] as const;

regexp.method("initialize", CONSTRUCTION, construct);

regexp.method("initialize_copy", [param.value], (self, other) => {
  if (self === other) return self;
  checkFrozen(self);
  if (!(other instanceof RRegexp)) throw typeError("initialize_copy should take same class object");
  self.timeout = other.timeout;
  return initializeRegexp(self, sourceOf(other), other.options);
});

regexp.singletonMethod("compile", [param.rest, param.keywords], function* (klass, args, keywords) {
  const created = allocate(klass);
  yield sendWith(created, "initialize", args, keywords, null);
  return created;
});

regexp.singletonMethod("linear_time?", CONSTRUCTION, function* (_, pattern, flags, keywords) {
  return (yield* construct(new RRegexp(regexpShape()), pattern, flags, keywords)).pattern.isLinearTime;
});

export function tryRegexp(value: Value): Task<RRegexp | null> {
  return tryConvert(value, "to_regexp", "Regexp", (result) => result instanceof RRegexp);
}

regexp.singletonMethod("try_convert", [param.value], (_, value) => tryRegexp(value));
regexp.singletonMethod(["escape", "quote"], [subject], (_, string) => quote(string));
regexp.singletonMethod("timeout", [], () => timeoutValue(settings().timeout));

regexp.singletonMethod("timeout=", [param.value], function* (_, seconds) {
  settings().timeout = yield* timeoutFrom(seconds);
  return seconds;
});

regexp.method("=~", [subjectOrNil, param.cell], matchPosition);

export function matchPosition(self: RRegexp, string: RString | null, cell: Cell): Outcome {
  return string === null ? (cell.lastMatch = null) : recording(self, string, find(self, string, 0), cell, positionOf);
}

regexp.method("~", [param.cell], (self, cell) =>
  matchPosition(self, cell.lastLine instanceof RString ? cell.lastLine : null, cell),
);

regexp.method("===", [param.value, param.cell], (self, value, cell) => {
  const string = acceptSubject(value);
  return string === undefined && mayConvert(value, "to_str")
    ? convertAndCover(self, value, cell)
    : covers(self, string, cell);
});

function covers(self: RRegexp, string: RString | undefined, cell: Cell): Outcome {
  if (string !== undefined) return recording(self, string, find(self, string, 0), cell, isTruthy);
  cell.lastMatch = null;
  return false;
}

function* convertAndCover(self: RRegexp, value: Value, cell: Cell): Task {
  return yield* settle(covers(self, (yield* tryString(value)) ?? undefined, cell));
}

regexp.method("match", [subjectOrNil, param.optional(param.long), param.block, param.cell], match);

export function match(
  self: RRegexp,
  string: RString | null,
  position: number | undefined,
  block: RProc | null,
  cell: Cell,
): Outcome {
  if (string === null) return (cell.lastMatch = null);
  // Unlike other methods, this one takes a position beyond the end for the end.
  const from = position === undefined ? 0 : byteOfPosition(string, Math.min(position, string.length));
  const search = from < 0 ? null : find(self, string, from);
  if (block === null && isFinished(search)) return (cell.lastMatch = matchDataOf(self, string, search));
  return matchAndYield(self, string, search, block, cell);
}

function matchAndYield(self: RRegexp, string: RString, search: Finding, block: RProc | null, cell: Cell): Outcome {
  return recording(self, string, search, cell, (data) =>
    data === null || block === null ? data : yieldValue(block, data),
  );
}

regexp.method("match?", [subjectOrNil, param.optional(param.long)], matches);

export function matches(self: RRegexp, string: RString | null, position: number = 0): Outcome {
  const engine = string !== null && position === 0 ? knownEngine(self, string) : null;
  if (engine === null) return matchesFrom(self, string, position);
  const result = engine.test(string!.bytes, 0);
  return typeof result === "boolean" ? result : succeeds(finding(self, string!, result));
}

function matchesFrom(self: RRegexp, string: RString | null, position: number): Outcome {
  const from = string === null ? -1 : byteOfPosition(string, position);
  if (string === null || from < 0) return false;
  const search = find(self, string, from);
  return isFinished(search) ? search !== null : succeeds(search);
}

function* succeeds(search: Finding): Task {
  return (isFinished(search) ? search : yield* search) !== null;
}

export function sameRegexp(left: RRegexp, right: RRegexp): boolean {
  if (left === right) return true;
  const sameOptions = ((optionsOf(left) ^ optionsOf(right)) & ~NOENCODING) === 0;
  return sameOptions && left.source === right.source && left.encoding === right.encoding;
}

function optionsOf(self: RRegexp): number {
  self.checkInitialized();
  return self.options;
}

regexp.method(["==", "eql?"], [param.value], (self, other) => other instanceof RRegexp && sameRegexp(self, other));
regexp.method("hash", [], (self) => mixCode(bytesCode(self.source), optionsOf(self) & SYNTAX_OPTIONS));
regexp.method("source", [], (self) => freeze(sourceOf(self)));
regexp.method("options", [], optionsOf);
regexp.method("casefold?", [], (self) => (optionsOf(self) & IGNORECASE) !== 0);
regexp.method("fixed_encoding?", [], (self) => (self.options & FIXEDENCODING) !== 0);
regexp.method("encoding", [], (self) => encodingObject(self.encoding));
regexp.method("timeout", [], (self) => timeoutValue(self.timeout));
regexp.method("to_s", [], embeddedSource);

regexp.method("inspect", [], (self) => {
  if (self.compiled === null) return newString(anyToString(self));
  const { source, encoding, options } = self;
  return new RString(describeSource(source, encoding, options), encoding.asciiCompatible ? encoding : US_ASCII);
});

regexp.method("names", [], (self) => new RArray(Array.from(namesOf(self).keys(), (name) => nameString(self, name))));

regexp.method("named_captures", [], (self) => {
  const hash = new RHash();
  for (const [name, indexes] of namesOf(self)) hash.set(nameString(self, name), new RArray([...indexes]));
  return hash;
});
