import { RArray } from "../../object/array.ts";
import { rubyError } from "../../object/errors.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { moduleName } from "../../object/describe.ts";
import { inspect } from "../../vm/conversion.ts";
import { globalNamed } from "../../vm/globals.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, escape } from "../../vm/proc.ts";

// What compiled code calls for syntax that has no instruction.

primitives.method("lambda", [param.block], (_core, block) => {
  const { code, env, self } = block as Closure;
  return escape(new Closure(code, env, self, true));
});

primitives.method("core#set_variable_alias", [param.name, param.name], (_core, name, original) => {
  globalNamed(name).variable = globalNamed(original).variable;
  return null;
});

primitives.method("core#raise", [param.value, param.string], (_core, errorClass, message) => {
  throw rubyError(moduleName(errorClass as RClass), message.text);
});

/** Each `%p` of the format shows the next value. */
function* describeMismatch(format: string, values: readonly Value[]): Task<string> {
  const [start, ...pieces] = format.split("%p");
  let message = start;
  for (const [index, piece] of pieces.entries()) message += (yield* inspect(values[index])).text + piece;
  return message;
}

primitives.method("core#raise_no_matching_pattern", [param.value, param.value], function* (_core, subject, reason) {
  const shown = (yield* inspect(subject)).text;
  if (!(reason instanceof RArray)) throw rubyError("NoMatchingPatternError", shown);
  const [first, ...values] = reason.elements;
  const format = (first as RString).text;
  const message = `${shown}: ${yield* describeMismatch(format, values)}`;
  if (!format.startsWith("key not found")) throw rubyError("NoMatchingPatternError", message);
  throw rubyError("NoMatchingPatternKeyError", message, { key: values[0], matchee: values[1] });
});
