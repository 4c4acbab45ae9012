import { systemCall } from "../core/errno/system-error.ts";
import { pathParam, toPath } from "../core/file/path.ts";
import { programName } from "../core/process/identity.ts";
import { instanceShapeOf } from "../object/allocation.ts";
import { RArray } from "../object/array.ts";
import { RBasic } from "../object/basic.ts";
import { className } from "../object/describe.ts";
import { argumentError, localJumpError, rubyError, runtimeError, typeError, withInspected } from "../object/errors.ts";
import { RException } from "../object/exception.ts";
import { RFloat } from "../object/float.ts";
import { RHash } from "../object/hash.ts";
import type { Task } from "../object/result.ts";
import { type RString, newString } from "../object/string.ts";
import { RSymbol, symbol } from "../object/symbol.ts";
import type { Value } from "../object/value.ts";
import { classNamed } from "../object/world.ts";
import { currentThread } from "../scheduler/current.ts";
import { RThread } from "../scheduler/thread.ts";
import { callProc } from "../vm/call.ts";
import { asString, toDouble, toLong, toName } from "../vm/conversion.ts";
import { core } from "../vm/library.ts";
import * as param from "../vm/parameters.ts";
import type { RProc } from "../vm/proc.ts";
import { vm } from "../vm/state.ts";
import { FORMATS, type Format, guessFormat } from "./export/formats.ts";
import type { Recording, ThreadRecord } from "./format/recording.ts";
import { activeRecorders } from "./record/probes.ts";
import {
  DEFAULT_INTERVAL_MS,
  DEFAULT_MAX_SPANS,
  INTERVAL_RANGE_MS,
  MAX_SPANS_RANGE,
  Session,
  reports,
} from "./session.ts";

class RProfile extends RBasic {
  readonly recording: Recording;
  readonly value: Value;

  constructor(recording: Recording, value: Value) {
    super(instanceShapeOf(classNamed("Rutile::Profile")));
    this.recording = recording;
    this.value = value;
  }
}

/** Fields become Symbols, and the names in `stalled_by` Strings. Milliseconds are always Floats. */
export function toRuby(data: unknown, field: string = ""): Value {
  if (data === null || typeof data === "boolean") return data;
  if (typeof data === "string") return newString(data);
  if (typeof data === "number") return /_(ms|by)$|^seconds$/.test(field) ? new RFloat(data) : data;
  if (Array.isArray(data)) return new RArray(data.map((item) => toRuby(item)));
  const hash = new RHash();
  for (const [name, item] of Object.entries(data as object)) {
    hash.set(
      field === "stalled_by" ? newString(name) : symbol(name),
      toRuby(item, field.endsWith("_by") ? field : name),
    );
  }
  return hash;
}

function threadToRuby({ profile: _profile, timeline: _timeline, longest_hold: _hold, ...totals }: ThreadRecord): Value {
  return toRuby(totals);
}

export function optionsOf(keywords: RHash | undefined, names: readonly string[]): (Value | undefined)[] {
  const unknown = keywords?.entries().find(([key]) => !(key instanceof RSymbol && names.includes(key.name)));
  if (unknown !== undefined) throw withInspected(argumentError("unknown keyword: "), unknown[0]);
  return names.map((name) => keywords?.get(symbol(name)) ?? undefined);
}

export function within(name: string, value: number, [least, most]: readonly [number, number]): number {
  if (value >= least && value <= most) return value;
  throw argumentError(`${name} must be from ${least} to ${most}`);
}

function* formatFor(path: RString, given: Value | undefined): Task<Format> {
  const name = given === undefined ? guessFormat(path.text) : yield* toName(given);
  const format = FORMATS.find((known) => known === name);
  if (format === undefined) throw argumentError(`format must be one of ${FORMATS.join(", ")}`);
  return format;
}

function save(recording: Recording, path: RString, format: Format): void {
  systemCall(() => reports().save(recording, path.text, format), path.bytes);
}

function* profile(_self: Value, keywords: RHash | undefined, block: RProc | null): Task {
  const [out, format, interval, spans] = optionsOf(keywords, ["out", "format", "interval", "max_spans"]);
  if (block === null) throw localJumpError("no block given (yield)");
  if (vm.isolation !== null) throw rubyError("Ractor::IsolationError", "can not profile from non-main Ractors");
  const path = out === undefined ? null : yield* toPath(out);
  const target = path && { path, format: yield* formatFor(path, format) };
  const session = new Session(
    (yield* asString(programName().current)).text,
    interval === undefined ? DEFAULT_INTERVAL_MS : within("interval", yield* toDouble(interval), INTERVAL_RANGE_MS),
    spans === undefined ? DEFAULT_MAX_SPANS : within("max_spans", yield* toLong(spans), MAX_SPANS_RANGE),
  );
  let ending = "returned";
  let value: Value;
  let recording: Recording;
  try {
    value = yield callProc(block, []);
  } catch (thrown) {
    if (thrown instanceof RException) ending = className(thrown);
    throw thrown;
  } finally {
    recording = yield* session.stop(ending);
    if (target !== null) save(recording, target.path, target.format);
  }
  return new RProfile(recording, value);
}

const rutile = core.module("Rutile");

rutile.singletonMethod("profile", [param.keywords, param.block], profile);
rutile.singletonMethod("profiling?", [], () => activeRecorders().length > 0);

rutile.singletonMethod("span", [param.name, param.block], function* (_, name, block) {
  const ends = activeRecorders().map((recorder) => recorder.beginSpan(name, currentThread()));
  try {
    return yield callProc(block, []);
  } finally {
    for (const end of ends) end();
  }
});

rutile.singletonMethod("thread_times", [param.optionalValue], (_, thread = currentThread()) => {
  if (!(thread instanceof RThread)) throw typeError(`wrong argument type ${className(thread)} (expected Thread)`);
  const recorder = activeRecorders().at(-1);
  if (recorder === undefined) throw runtimeError("nothing is being recorded: use Rutile.profile or `rutile profile`");
  const totals = recorder.totalsOf(thread);
  return totals && toRuby(totals);
});

const result = core.class<RProfile>("Rutile::Profile", { allocate: null });

result.method("value", [], (self) => self.value);
result.method("duration_ms", [], (self) => new RFloat(self.recording.duration_ms));
result.method("threads", [], (self) => new RArray(self.recording.threads.map(threadToRuby)));
result.method("spans", [], (self) => toRuby(self.recording.spans));
result.method("locks", [], (self) => toRuby(reports().lockReports(self.recording)));
result.method("holders", [], (self) => toRuby(reports().gvlHolders(self.recording)));
result.method("findings", [], (self) => toRuby(reports().findingsOf(self.recording)));
result.method(["summary", "to_s"], [], (self) => newString(reports().summarize(self.recording)));

result.method("thread", [param.name], (self, name) => {
  const thread = self.recording.threads.find((record) => record.name === name);
  return thread === undefined ? null : threadToRuby(thread);
});

result.method("save", [pathParam, param.keywords], function* (self, path, keywords) {
  save(self.recording, path, yield* formatFor(path, optionsOf(keywords, ["format"])[0]));
  return self;
});
