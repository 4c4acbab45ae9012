import { append } from "../array/storage.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";

// How the prelude reaches into an Array without a call that a program could redefine. The JIT inlines them all.

primitives.method("array_size", [param.array], (_core, array) => array.elements.length);

/** The index is not negative. Past the end is nil. */
primitives.method("array_at", [param.array, param.long], (_core, array, index) => array.elements[index] ?? null);

/** For an Array that no program has seen yet. */
primitives.method("array_push", [param.array, param.value], (_core, array, value) => {
  append(array.elements, value);
  return array;
});

/** The same, where the index is at most its length. */
primitives.method("array_put", [param.array, param.long, param.value], (_core, array, index, value) => {
  array.elements[index] = value;
  return array;
});

/** What several values yielded at once are to a method that wants one. */
primitives.method("pack", [param.array], (_core, values) =>
  values.elements.length > 1 ? values : (values.elements[0] ?? null),
);
