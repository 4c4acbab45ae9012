import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { checkFrozen } from "../../object/errors.ts";
import { type RString, newString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { checkSend, mayConvert, respondsTo, tryArray } from "../../vm/conversion.ts";
import { primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { type WarningLevel, warn } from "../../vm/warnings.ts";
import { compare, quickCompare, quickEqual, slowEqual } from "./compare.ts";
import { extremes } from "./extremes.ts";
import { plainlySortedBy } from "./sort.ts";

// What CRuby's C code does without a call that a program could see.

primitives.method("check_frozen", [param.value], (_core, value) => {
  checkFrozen(value);
  return value;
});

primitives.method("to_long", [param.long], (_core, long) => long);
primitives.method("to_str", [param.string], (_core, string) => string);
primitives.method("to_integer", [param.integer], (_core, integer) => integer);
primitives.method("to_array", [param.array], (_core, array) => array);
primitives.method("to_hash", [param.hash], (_core, hash) => hash);

primitives.method("try_array", [param.value], (_core, value) =>
  value instanceof RArray ? value : mayConvert(value, "to_ary") ? tryArray(value) : null,
);

/** `Primitive` itself is a value that no program can have, and so stands for none. */
primitives.method("absent?", [param.value], (core, value) => value === core);
primitives.method("nil?", [param.value], (_core, value) => value === null);
primitives.method("class_name", [param.value], (_core, value) => newString(className(value)));
primitives.method("responds_to?", [param.value, param.name], (_core, value, name) => respondsTo(value, name));

/** Nil if there is no such method. */
primitives.method("check_send", [param.value, param.name, param.rest], function* (_core, value, name, args) {
  return (yield* checkSend(value, name, ...args)) ?? null;
});

primitives.method("warning", [param.value, param.optionalValue], function* (_core, message, level) {
  yield* warn((message as RString).text, (level as RSymbol | undefined)?.name as WarningLevel | undefined);
  return null;
});

primitives.method(
  "same?",
  [param.value, param.value],
  (_core, left, right) => quickEqual(left, right) ?? slowEqual(left, right),
);

/** -1, 0 or 1 by `<=>`. */
primitives.method(
  "order",
  [param.value, param.value],
  (_core, left, right) => quickCompare(left, right) ?? compare(left, right),
);

/** The same, or nil if that takes a call. */
primitives.method("plain_order", [param.value, param.value], (_core, left, right) => quickCompare(left, right) ?? null);

primitives.method("plain_sort_by", [param.array, param.array], (_core, values, keys) => {
  const sorted = plainlySortedBy(values.elements, keys.elements);
  return sorted && new RArray(sorted);
});

primitives.method(
  "extremes",
  [param.array, param.array, param.long, param.long, param.block],
  function* (_core, values, keys, count, direction, block) {
    return new RArray(yield* extremes(values.elements, keys.elements, count, direction < 0 ? -1 : 1, block));
  },
);
