import { isFrozen, isKindOf } from "./class-of.ts";
import { className } from "./describe.ts";
import { RException } from "./exception.ts";
import { symbol } from "./symbol.ts";
import type { Value } from "./value.ts";
import { classNamed } from "./world.ts";

/** An exception of a builtin class, ready to be thrown. */
export function rubyError(className: string, message: string, details?: Record<string, Value | undefined>): RException {
  const error = new RException(classNamed(className).rootShape(), message);
  if (details !== undefined) error.details = details;
  return error;
}

/** Appends `subject.inspect` and then `after` to the message, for code that cannot call Ruby itself. */
export function withInspected(error: RException, subject: Value, after: string = ""): RException {
  (error.unfinished ??= []).push({ subject, after });
  return error;
}

/** For `catch` clauses, which also see jumps and must rethrow whatever they do not recognise. */
export function isError(thrown: unknown, className: string): thrown is RException {
  return thrown instanceof RException && isKindOf(thrown, classNamed(className));
}

export function argumentError(message: string): RException {
  return rubyError("ArgumentError", message);
}

export function typeError(message: string): RException {
  return rubyError("TypeError", message);
}

export function rangeError(message: string): RException {
  return rubyError("RangeError", message);
}

export function indexError(message: string): RException {
  return rubyError("IndexError", message);
}

export function runtimeError(message: string): RException {
  return rubyError("RuntimeError", message);
}

export function notImplementedError(message: string): RException {
  return rubyError("NotImplementedError", message);
}

export function nameError(message: string, name: string, receiver?: Value): RException {
  return rubyError("NameError", message, { name: symbol(name), receiver });
}

export function localJumpError(message: string, reason: string = "noreason", value: Value = null): RException {
  return rubyError("LocalJumpError", message, { reason: symbol(reason), exit_value: value });
}

/** `max` is Infinity when there is no upper limit. */
export function arityError(given: number, min: number, max: number, note: string = ""): RException {
  const expected = min === max ? `${min}` : max === Infinity ? `${min}+` : `${min}..${max}`;
  return argumentError(`wrong number of arguments (given ${given}, expected ${expected}${note})`);
}

export function frozenError(receiver: Value, description: string = className(receiver)): RException {
  return withInspected(rubyError("FrozenError", `can't modify frozen ${description}: `, { receiver }), receiver);
}

export function checkFrozen(value: Value): void {
  if (isFrozen(value)) throw frozenError(value);
}
