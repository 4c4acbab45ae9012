import { RArray } from "../../object/array.ts";
import { argumentError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import { getInstanceVariable } from "../../object/instance-variables.ts";
import { newString } from "../../object/string.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { takeKeywords } from "../../vm/arguments.ts";
import { send } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { isLocalName, symbolArray } from "../kernel/names.ts";

// The exception classes that carry facts beside their message.

function detail(error: RException, name: string): Value | undefined {
  return error.details?.[name];
}

/** Readers that give nil for a fact that was never set. */
function readers(className: string, ...names: string[]): void {
  for (const name of names) core.class<RException>(className).method(name, [], (self) => detail(self, name) ?? null);
}

function strictReaders(className: string, ...names: string[]): void {
  for (const name of names) {
    core.class<RException>(className).method(name, [], (self) => {
      const value = detail(self, name);
      if (value === undefined) throw argumentError(`no ${name} is available`);
      return value;
    });
  }
}

function initialize(
  error: RException,
  message: Value | undefined,
  keywords: RHash | undefined,
  names: string[],
): Value {
  const values = takeKeywords(keywords, names);
  error.message = message ?? null;
  error.details = { ...error.details, ...Object.fromEntries(names.map((name, index) => [name, values[index]])) };
  return error;
}

function keywordFacts(className: string, ...names: string[]): void {
  strictReaders(className, ...names);
  core
    .class<RException>(className)
    .method("initialize", [param.optionalValue, param.keywords], (self, message, keywords) =>
      initialize(self, message, keywords, names),
    );
}

keywordFacts("KeyError", "receiver", "key");
keywordFacts("FrozenError", "receiver");
keywordFacts("NoMatchingPatternKeyError", "key", "matchee");
readers("StopIteration", "result");
readers("LocalJumpError", "reason", "exit_value");
readers("UncaughtThrowError", "tag", "value");
readers("SyntaxError", "path");
readers("NameError", "name");
strictReaders("NameError", "receiver");
readers("NoMethodError", "args");

core.class<RException>("NameError").method("initialize", [param.rest, param.keywords], (self, args, keywords) => {
  self.details = { name: args[1] };
  return initialize(self, args[0], keywords, ["receiver"]);
});

core
  .class<RException>("NameError")
  .method("local_variables", [], (self) => symbolArray(new Set(self.trace?.localNames?.().filter(isLocalName))));

const noMethodError = core.class<RException>("NoMethodError");

noMethodError.method("initialize", [param.rest, param.keywords], (self, args, keywords) => {
  self.details = { name: args[1], args: args[2], private_call: args[3] };
  return initialize(self, args[0], keywords, ["receiver"]);
});

noMethodError.method("private_call?", [], (self) => isTruthy(detail(self, "private_call") ?? null));

core
  .class<RException>("LoadError")
  .method("path", [], (self) => getInstanceVariable(self, "@path") ?? detail(self, "path") ?? null);

core.class<RException>("SyntaxError").method("initialize", [param.optionalValue], (self, message) => {
  self.message = message === undefined ? newString("compile error") : message;
  return self;
});

core
  .class<RException>("UncaughtThrowError")
  .method("initialize", [param.value, param.value, param.optionalValue], function* (self, tag, value, format = null) {
    self.details = { tag, value };
    self.message = format && (yield send(format, "%", new RArray([tag])));
    return self;
  });

const systemExit = core.class<RException>("SystemExit");

systemExit.method("initialize", [param.rest], (self, args) => {
  const hasStatus = typeof args[0] === "boolean" || typeof args[0] === "number";
  const status = hasStatus ? args.shift() : true;
  self.details = { status: typeof status === "boolean" ? Number(!status) : status };
  self.message = args[0] ?? null;
  return self;
});

readers("SystemExit", "status");
systemExit.method("success?", [], (self) => (detail(self, "status") ?? 0) === 0);
