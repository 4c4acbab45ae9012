import { isIdentical } from "../../object/class-of.ts";
import { rubyError, withInspected } from "../../object/errors.ts";
import { Jump } from "../../vm/frame.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import type { Closure } from "../../vm/proc.ts";
import { vm } from "../../vm/state.ts";
import { jump } from "../../vm/unwind.ts";

// `throw` is a `return` from the frame of `catch`, which an empty block written there identifies.

primitives.method("enter_catch", [param.value, param.block], (_core, tag, marker) => {
  (vm.context.catches ??= []).push({ tag, env: (marker as Closure).env });
  return null;
});

primitives.method("leave_catch", [], () => {
  vm.context.catches!.pop();
  return null;
});

core.module("Kernel").moduleFunction("throw", [param.value, param.optionalValue], (_self, tag, value = null) => {
  const catches = vm.context.catches ?? [];
  for (let index = catches.length - 1; index >= 0; index--) {
    if (isIdentical(catches[index].tag, tag)) return jump(new Jump(catches[index].env, null, value));
  }
  throw withInspected(rubyError("UncaughtThrowError", "uncaught throw ", { tag, value }), tag);
});
