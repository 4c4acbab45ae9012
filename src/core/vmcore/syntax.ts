import { globalNamed } from "../../vm/globals.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { Closure, escape } from "../../vm/proc.ts";
import { makeException } from "../exception/raise.ts";
import { format } from "../format/format.ts";

// What compiled code calls for syntax that has no instruction.

primitives.method("lambda", [param.block], (_core, block) => {
  const { code, env, self } = block as Closure;
  return escape(new Closure(code, env, self, true));
});

primitives.method("core#set_variable_alias", [param.name, param.name], (_core, name, original) => {
  globalNamed(name).variable = globalNamed(original).variable;
  return null;
});

primitives.method("core#raise", [param.rest], function* (_core, args) {
  throw yield* makeException(args);
});

primitives.method("core#sprintf", [param.value, param.rest], (_core, source, args) => format(source, args));
