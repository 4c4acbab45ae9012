import { reachableObjects } from "../../core/object-space/each-object.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { isKindOf } from "../../object/class-of.ts";
import { notImplementedError, typeError } from "../../object/errors.ts";
import { RClass, RModule } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import { RString, newString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { toInt } from "../../vm/conversion.ts";
import { defineExtension } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { dumpOf } from "./dump.ts";
import { memorySizeOf, referencesOf } from "./layout.ts";
import { drawShapeTree, shapeRecords } from "./shapes.ts";

/** `output` is a String or an IO. */
function* write(output: Value, lines: Iterable<string>): Task {
  for (const line of lines) yield send(output, "<<", newString(line));
  if (!(output instanceof RString)) yield send(output, "flush");
  return output;
}

function shapeLines(objects: readonly RBasic[], since: number): string[] {
  const records = objects.flatMap((object) => (object instanceof RClass ? shapeRecords(object) : []));
  const wanted = records.filter(({ id }) => id >= since).sort((left, right) => left.id - right.id);
  return wanted.map((record) => `${JSON.stringify(record)}\n`);
}

function* dumpAll(_self: Value, output: Value, _full: Value, since: Value, shapes: Value): Task {
  if (since !== null) throw notImplementedError("V8 does not say when an object was allocated");
  const objects = yield* reachableObjects();
  if (shapes !== false && shapes !== null) yield* write(output, shapeLines(objects, yield* toInt(shapes)));
  return yield* write(
    output,
    (function* (): Generator<string> {
      for (const object of objects) yield dumpOf(object);
    })(),
  );
}

defineExtension("objspace", (library) => {
  const space = library.module("ObjectSpace");
  space.moduleFunction("_dump", [param.value, param.value], (_, object, output) => write(output, [dumpOf(object)]));
  space.moduleFunction("_dump_all", [param.value, param.value, param.value, param.value], dumpAll);
  space.moduleFunction("_dump_shapes", [param.value, param.int], function* (_, output, since) {
    return yield* write(output, shapeLines(yield* reachableObjects(), since));
  });

  space.moduleFunction("shape_tree", [param.value], (_, klass) => {
    if (!(klass instanceof RClass)) throw typeError("class required");
    return newString(drawShapeTree(klass));
  });

  space.moduleFunction("memsize_of", [param.value], (_, object) => memorySizeOf(object));
  space.moduleFunction("memsize_of_all", [param.optionalValue], function* (_, given) {
    const kind = given ?? classes.BasicObject;
    if (!(kind instanceof RModule)) throw typeError("class or module required");
    const objects = yield* reachableObjects();
    return objects.reduce((sum, object) => sum + (isKindOf(object, kind) ? memorySizeOf(object) : 0), 0);
  });

  space.moduleFunction("reachable_objects_from", [param.value], (_, object) =>
    object instanceof RBasic ? new RArray(referencesOf(object)) : null,
  );
});
