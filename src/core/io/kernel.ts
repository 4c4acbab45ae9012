import { RArray } from "../../object/array.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { send, sendWith } from "../../vm/call.ts";
import { inspect } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { currentStream } from "./globals.ts";
import { RIO } from "./io.ts";
import { flush } from "./output.ts";
import { print, printf, putc, puts, writeLine } from "./print.ts";

const kernel = core.module("Kernel");

// An object that is `$stdout` and has only `write` reaches these as its own methods.
kernel.moduleFunction("puts", [param.rest], (self, args) =>
  self === currentStream(1) ? puts(self, args) : sendWith(currentStream(1), "puts", args, undefined, null),
);

kernel.moduleFunction("putc", [param.value], (self, char) =>
  self === currentStream(1) ? putc(self, char) : send(currentStream(1), "putc", char),
);

kernel.moduleFunction("print", [param.rest, param.cell], (_, args, cell) => print(currentStream(1), args, cell));

kernel.moduleFunction("printf", [param.rest], (_, args) =>
  args.length === 0 || args[0] instanceof RString ? printf(currentStream(1), args) : printf(args[0], args.slice(1)),
);

kernel.moduleFunction("p", [param.rest], function* (_, args) {
  for (const item of args) yield* writeLine(currentStream(1), yield* inspect(item), true);
  const stream = currentStream(1);
  if (args.length > 0 && stream instanceof RIO) yield* flush(stream);
  return args.length > 1 ? new RArray(args) : (args[0] ?? null);
});

kernel.method("display", [param.optionalValue], function* (self: Value, target) {
  yield send(target ?? currentStream(1), "write", self);
  return null;
});
