import { directoryOf } from "../../host/files.ts";
import { newString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { methodContextOf } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import { callerFrame } from "../../vm/stack.ts";

// What running code can ask about where it is.

const kernel = core.module("Kernel");

kernel.moduleFunction("__method__", [], function* () {
  const frame = yield* callerFrame();
  const method = frame && methodContextOf(frame.env);
  return method && symbol(method.name);
});

kernel.moduleFunction("__callee__", [], function* () {
  const frame = yield* callerFrame();
  const method = frame && methodContextOf(frame.env);
  return method && symbol(method.alias ?? method.name);
});

kernel.moduleFunction("__dir__", [], function* () {
  const sequence = (yield* callerFrame())?.origin.sequence;
  if (sequence === undefined || sequence.path.startsWith("(eval at ")) return null;
  return newString(directoryOf(sequence.realPath ?? sequence.path));
});
