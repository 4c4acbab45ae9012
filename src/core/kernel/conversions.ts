import { RArray } from "../../object/array.ts";
import { className } from "../../object/describe.ts";
import { typeError } from "../../object/errors.ts";
import { RHash } from "../../object/hash.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { convert, mayBecomeArray, mayConvert, splat, tryArray, tryHash, tryString } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { plainText } from "../string/plain-text.ts";

const kernel = core.module("Kernel");

function* coerceToArray(value: Value): Task {
  return (yield* tryArray(value)) ?? (yield* splat(value));
}

kernel.moduleFunction("Array", [param.value], (_, value) => {
  if (value instanceof RArray || value === null) return value ?? new RArray([]);
  return mayBecomeArray(value) ? coerceToArray(value) : new RArray([value]);
});

function* convertToString(value: Value): Task {
  return (yield* tryString(value)) ?? (yield* convert(value, "to_s", "String", (result) => result instanceof RString));
}

kernel.moduleFunction("String", [param.value], (_, value) => {
  if (value instanceof RString) return value;
  return (mayConvert(value, "to_str") ? undefined : plainText(value)?.copy()) ?? convertToString(value);
});

kernel.moduleFunction("Hash", [param.value], function* (_, value) {
  const hash = yield* tryHash(value);
  if (hash !== null) return hash;
  if (value === null || (value instanceof RArray && value.elements.length === 0)) return new RHash();
  throw typeError(`can't convert ${className(value)} into Hash`);
});
