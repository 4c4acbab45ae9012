import { RBasic } from "../../object/basic.ts";
import { isKindOf } from "../../object/class-of.ts";
import { checkFrozen, rangeError, typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import { normalize } from "../../object/integer.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { symbol } from "../../object/symbol.ts";
import { classNamed, classes } from "../../object/world.ts";
import { isShareable } from "../../ractor/transfer/shareable.ts";
import { yieldValue } from "../../vm/call.ts";
import { Jump } from "../../vm/frame.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { savedFrames } from "../../vm/stack.ts";
import { vm } from "../../vm/state.ts";
import { warn } from "../../vm/warnings.ts";
import { objectId } from "../basic-object/index.ts";
import { enumeratorFor } from "../enumerator/create.ts";

/** What a JavaScript object of the runtime's refers to. Compiled sequences are large and hold no Ruby object. */
export function referents(holder: object): Iterable<unknown> {
  if (holder instanceof Map) return [...holder.keys(), ...holder.values()];
  if (holder instanceof Set || Array.isArray(holder)) return holder;
  if (holder instanceof WeakRef) return [holder.deref()];
  return ArrayBuffer.isView(holder) || "instructions" in holder ? [] : Object.values(holder);
}

export function isInternal(object: RBasic): boolean {
  const subject = object instanceof RClass && object.attached instanceof RBasic ? object.attached : object;
  const module = subject instanceof RModule ? subject : subject.klass;
  return object instanceof Jump || (module.hasPermanentName && /^(%|\$|main$|StandIns$)/.test(module.name!));
}

/** V8 does not list its heap, so this finds what the VM can reach. */
export function* reachableObjects(): Task<RBasic[]> {
  const frames = yield* savedFrames();
  const seen = new Set<object>([vm, frames ?? vm]);
  for (const holder of seen) {
    for (const referent of referents(holder)) if (typeof referent === "object" && referent !== null) seen.add(referent);
  }
  return [...seen].filter((object): object is RBasic => object instanceof RBasic && !isInternal(object));
}

const objectSpace = core.module("ObjectSpace");

objectSpace.moduleFunction(
  "each_object",
  [param.optionalValue, param.block],
  function* (self, kind = classes.BasicObject, block) {
    if (block === null) return enumeratorFor(self, "each_object", [kind]);
    if (!(kind instanceof RModule)) throw typeError("class or module required");
    // A worker's heap also has the objects of other Ractors.
    const isVisible = (object: RBasic): boolean => vm.isolation === null || isShareable(object);
    const matches = (yield* reachableObjects()).filter((object) => isKindOf(object, kind) && isVisible(object));
    for (const object of matches) yield yieldValue(block, object);
    return matches.length;
  },
);

const TYPE_NAMES = ["Class", "Module", "String", "Regexp", "Array", "Hash", "Struct", "Complex", "Rational"];

/** As in CRuby's `T_` constants. */
export function typeNameOf(object: RBasic): string {
  return (TYPE_NAMES.find((name) => isKindOf(object, classNamed(name))) ?? "Object").toUpperCase();
}

objectSpace.moduleFunction("count_objects", [param.optional(param.hash)], function* (_, counts = new RHash()) {
  checkFrozen(counts);
  const objects = yield* reachableObjects();
  const types = objects.map(typeNameOf);
  counts.setSymbol(symbol("TOTAL"), objects.length);
  counts.setSymbol(symbol("FREE"), 0);
  for (const name of ["Object", ...TYPE_NAMES].map((type) => type.toUpperCase())) {
    counts.setSymbol(symbol(`T_${name}`), types.filter((type) => type === name).length);
  }
  return counts;
});

objectSpace.moduleFunction("_id2ref", [param.integer], function* (_, id) {
  yield* warn("ObjectSpace._id2ref is deprecated", "deprecated");
  if (BigInt(id) % 2n !== 0n) return normalize(BigInt(id) >> 1n);
  const candidates = [null, true, false, ...(yield* reachableObjects())];
  const found = candidates.find((object) => objectId(object) === id);
  if (found === undefined) throw rangeError(`${id} is not id value`);
  return found;
});
