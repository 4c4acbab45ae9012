import type { RBasic } from "../../object/basic.ts";
import { isKindOf } from "../../object/class-of.ts";
import { argumentError, typeError } from "../../object/errors.ts";
import { RModule } from "../../object/module.ts";
import { RObject } from "../../object/object.ts";
import type { Task } from "../../object/result.ts";
import { classNamed, classes } from "../../object/world.ts";
import { loadConstant } from "../../vm/constants.ts";

/** The module with a full name such as `A::B`, autoloading on the way. */
export function* moduleAtPath(path: string): Task<RModule> {
  if (path === "" || path.startsWith("#")) throw argumentError(`can't retrieve anonymous class ${path}`);
  let module: RModule = classes.Object;
  let length = 0;
  for (const name of path.split("::")) {
    length += name.length + 2;
    const found: unknown = (yield* loadConstant([module], name))?.value;
    if (found === undefined) throw argumentError(`undefined class/module ${path.slice(0, length)}`);
    if (!(found instanceof RModule)) throw typeError(`${path} does not refer to class/module`);
    module = found;
  }
  return module;
}

export function isStruct(object: RBasic): boolean {
  return object instanceof RObject && (isKindOf(object, classNamed("Struct")) || isKindOf(object, classNamed("Data")));
}
