import { singletonClassOf } from "../../object/class-of.ts";
import type { RClass } from "../../object/module.ts";
import { newString } from "../../object/string.ts";
import { classes, moduleNamed } from "../../object/world.ts";
import { young } from "../../object/young.ts";
import { sendWith } from "../../vm/call.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import { callerFrame } from "../../vm/stack.ts";
import { scopeOf } from "../../vm/env.ts";

/** The singleton methods of the top-level `self`. */
export const main = core.module("main", { hidden: true });

main.method(["inspect", "to_s"], [], () => newString("main"));

// These act on Object, or on the module that `load` wrapped the file in.
for (const name of ["include", "public", "private", "define_method", "ruby2_keywords"]) {
  main.privateMethod(name, [param.rest, param.block], function* (self, args, block) {
    const frame = self === vm.main ? null : yield* callerFrame();
    const target = frame === null ? classes.Object : scopeOf(frame.env).module;
    return yield sendWith(target, name, args, undefined, block);
  });
}

/** Gives one object's new singleton class the methods that were declared on a hidden module. */
export function adoptMethods(owner: RClass, declaredOn: string): void {
  owner.populate = young((table) => {
    for (const [name, row] of moduleNamed(declaredOn).methods)
      table.set(name, "owner" in row ? { ...row, owner } : row);
  });
}

core.setup(() => adoptMethods(singletonClassOf(vm.main), "main"));
