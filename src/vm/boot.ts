import { allocate } from "../object/allocation.ts";
import { createCoreClasses } from "../object/bootstrap.ts";
import { singletonClassOf } from "../object/class-of.ts";
import { classNamed, classes, world } from "../object/world.ts";
import { Context } from "./frame.ts";
import { core } from "./library.ts";
import { topScope } from "./scope.ts";
import { DEPTH_PER_MB, type VMOptions, enterBlankVM, vm } from "./state.ts";

/** Makes a VM with every declared core class, and enters it. */
export function bootVM(options: VMOptions): void {
  enterBlankVM();
  vm.options = options;
  vm.depthBudget = DEPTH_PER_MB * (options.stackMb ?? 1);
  createCoreClasses();
  vm.context = new Context();
  vm.preludeScope = topScope();
  vm.main = allocate(classes.Object);
  core.install();
  vm.core = allocate(classNamed("%Primitive"));
  // An object with a class of its own needs no guard in compiled code.
  singletonClassOf(vm.core);
  world.keepsClasses = options.disposable ?? false;
}
