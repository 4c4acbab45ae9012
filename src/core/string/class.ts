import { BINARY } from "../../encoding/encoding.ts";
import { frozenError } from "../../object/errors.ts";
import { type Outcome, settle, type Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { toStr } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import type { ArgumentsOf, Parameter } from "../../vm/parameters.ts";
import { isWarningOn, warn } from "../../vm/warnings.ts";
import { separators } from "../io/globals.ts";

export const stringClass = core.class<RString>("String", {
  includes: ["Comparable"],
  allocate: (shape) => new RString("", BINARY, shape),
});

type Parameters = readonly Parameter<unknown>[];

/** No mutator has more than four parameters, and naming them is faster than collecting them. */
type Body<T> = (self: RString, a?: unknown, b?: unknown, c?: unknown, d?: unknown) => T;

/** Raises if the String is frozen. False if `warnChilled` has to run before it changes. */
function isReadyToChange(string: RString): boolean {
  if (string.frozen) throw frozenError(string);
  if (!string.chilled) return true;
  if (isWarningOn("deprecated")) return false;
  string.chilled = false;
  return true;
}

function warnChilled(string: RString): Task<void> {
  const { isChilledName } = string;
  string.chilled = false;
  if (isChilledName) return warn(`string returned by :${string.text}.to_s will be frozen in the future`, "deprecated");
  const advice = "run with --debug-frozen-string-literal for more information";
  return warn(`literal string will be frozen in the future (${advice})`, "deprecated");
}

/** What a Task does before it changes a String. */
export function* prepareChange(string: RString): Task<void> {
  if (!isReadyToChange(string)) yield* warnChilled(string);
}

/** Declares a method that changes its receiver, which therefore must not be frozen. */
export function mutator<const P extends Parameters>(
  names: string | readonly string[],
  parameters: P,
  body: (self: RString, ...args: ArgumentsOf<P>) => Outcome,
): void {
  const run = body as Body<Outcome>;
  function* warnFirst(self: RString, ...args: unknown[]): Task {
    yield* warnChilled(self);
    return yield* settle(run(self, ...args));
  }
  const checked: Body<Outcome> = (self, a, b, c, d) =>
    isReadyToChange(self) ? run(self, a, b, c, d) : warnFirst(self, a, b, c, d);
  stringClass.method(names, parameters, checked as typeof body);
}

/** Stores the result of a bang method, which gives nil if it changed nothing. */
export function update(self: RString, result: RString): RString | null {
  if (result.bytes === self.bytes) return null;
  self.replace(result);
  return self;
}

/** Declares `name`, which gives a new String, and `name!`, which stores the same result in the receiver. */
export function transformer<const P extends Parameters>(
  name: string,
  parameters: P,
  transform: (self: RString, ...args: ArgumentsOf<P>) => RString | Task<RString>,
): void {
  function* updateAfter(self: RString, task: Task<RString>): Task {
    return update(self, yield* task);
  }
  stringClass.method(name, parameters, transform);
  mutator(`${name}!`, parameters, (self, ...args) => {
    const result = transform(self, ...args);
    return result instanceof RString ? update(self, result) : updateAfter(self, result);
  });
}

/** Applies `to_str` to each value, without a Task if they are all Strings already. */
export function withStrings<T>(values: readonly Value[], use: (strings: readonly RString[]) => T): T | Task<T> {
  return (values.length === 1 ? values[0] instanceof RString : values.every((value) => value instanceof RString))
    ? use(values as RString[])
    : convertThen(values, use);
}

function* convertThen<T>(values: readonly Value[], use: (strings: readonly RString[]) => T): Task<T> {
  const strings: RString[] = [];
  for (const value of values) strings.push(yield* toStr(value));
  return use(strings);
}

/** `$/` */
export function recordSeparator(): RString | null {
  return separators().input;
}
