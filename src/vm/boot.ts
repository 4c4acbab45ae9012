import { allocate } from "../object/allocation.ts";
import { createWorld } from "../object/bootstrap.ts";
import { singletonClassOf } from "../object/class-of.ts";
import { classNamed, classes } from "../object/world.ts";
import { Context } from "./frame.ts";
import { core } from "./library.ts";
import { topScope } from "./scope.ts";
import { VM, type VMOptions, enterVM } from "./state.ts";

/** Makes a VM with every declared core class, and enters it. */
export function bootVM(options: VMOptions): VM {
  const booted = new VM(createWorld(), options);
  enterVM(booted);
  booted.context = new Context();
  booted.preludeScope = topScope();
  booted.main = allocate(classes.Object);
  core.install();
  booted.core = allocate(classNamed("%Primitive"));
  // An object with a class of its own needs no guard in compiled code.
  singletonClassOf(booted.core);
  booted.world.keepsClasses = options.disposable ?? false;
  return booted;
}
