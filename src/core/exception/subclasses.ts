import { argumentError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { keywordError } from "../../vm/arguments.ts";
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
  const details = (error.details ??= {});
  error.message = message ?? null;
  for (const name of names) {
    details[name] = keywords?.getSymbol(symbol(name));
    keywords?.deleteSymbol(symbol(name));
  }
  if (keywords?.size) throw keywordError("unknown", keywords.keys());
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
readers("LoadError", "path");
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
