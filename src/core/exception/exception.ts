import { RArray } from "../../object/array.ts";
import { realClassOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { checkFrozen, isError, typeError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import type { Task } from "../../object/result.ts";
import { concatStrings } from "../../object/string-joining.ts";
import { RString, asciiString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send, sendWith } from "../../vm/call.ts";
import { asString, checkSend, equal, inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import * as param from "../../vm/parameters.ts";
import { cloneObject } from "../kernel/copy.ts";
import { RLocation, locationObjects, locationStrings } from "./backtrace.ts";

const exception = core.class<RException>("Exception", { allocate: (shape) => new RException(shape) });

exception.singletonMethod("exception", [param.rest, param.keywords, param.block], (klass, args, keywords, block) =>
  sendWith(klass, "new", args, keywords, block),
);

exception.method("initialize", [param.rest], (self, args) => {
  self.message = args[0] ?? null;
  return self;
});

exception.method("exception", [param.optionalValue], function* (self, message) {
  if (message === undefined || message === self) return self;
  const copy = (yield* cloneObject(self, null)) as RException;
  copy.message = message;
  return copy;
});

exception.method("to_s", [], (self) => {
  if (self.message instanceof RString) return self.message;
  return self.message === null ? asciiString(className(self)) : asString(self.message);
});

exception.method("message", [], (self) =>
  self.message instanceof RString && hasBuiltin(self, "to_s") ? self.message : asString(self),
);

exception.method("inspect", [], function* (self) {
  const text = yield* asString(self);
  if (text.byteLength === 0) return asciiString(className(self));
  const shown = text.bytes.includes("\n") ? [yield* inspect(text)] : [newString(" "), text];
  return concatStrings([newString(`#<${className(self)}:`), ...shown, newString(">")]);
});

exception.method("cause", [], (self) => self.cause ?? null);

export function backtraceOf(error: RException): Value {
  if (error.backtrace !== undefined || error.trace === null) return error.backtrace ?? null;
  return (error.backtrace = locationStrings(error.trace.locations()));
}

exception.method("backtrace", [], backtraceOf);

exception.method("backtrace_locations", [], (self) => {
  if (self.trace === null) return null;
  return ((self.details ??= {}).backtrace_locations ??= locationObjects(self.trace.locations()));
});

export function setBacktrace(error: RException, given: Value): Value {
  checkFrozen(error);
  const lines = given instanceof RString ? new RArray([given]) : given;
  if (lines === null || (lines instanceof RArray && lines.elements.every((line) => line instanceof RString))) {
    return (error.backtrace = lines);
  }
  if (!(lines instanceof RArray && lines.elements.every((line) => line instanceof RLocation))) {
    throw typeError("backtrace must be an Array of String or an Array of Thread::Backtrace::Location");
  }
  const locations = lines.elements.map((line) => (line as RLocation).location);
  error.trace = { locations: () => locations };
  error.backtrace = undefined;
  (error.details ??= {}).backtrace_locations = lines;
  return lines;
}

exception.method("set_backtrace", [param.value], setBacktrace);

/** The message and backtrace of whatever stands for an exception of the same class, or null. */
function* comparableParts(self: RException, other: Value): Task<[Value, Value] | null> {
  if (other instanceof RException && realClassOf(other) === realClassOf(self))
    return [other.message, backtraceOf(other)];
  try {
    const converted = yield* checkSend(other, "exception");
    if (converted === undefined || realClassOf(converted) !== realClassOf(self)) return null;
    return [yield send(converted, "message"), yield send(converted, "backtrace")];
  } catch (thrown) {
    if (isError(thrown, "StandardError")) return null;
    throw thrown;
  }
}

exception.method("==", [param.value], function* (self, other) {
  if (self === other) return true;
  const parts = yield* comparableParts(self, other);
  return parts !== null && (yield* equal(self.message, parts[0])) && (yield* equal(backtraceOf(self), parts[1]));
});
