import { RArray } from "../../object/array.ts";
import { rubyError, withInspected } from "../../object/errors.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Result, Task } from "../../object/result.ts";
import type { Value } from "../../object/value.ts";
import { SymbolTable } from "../../scheduler/symbol-table.ts";
import type { RThread } from "../../scheduler/thread.ts";
import { yieldValue } from "../../vm/call.ts";
import { toName } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import { DIRECT, LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import type { RProc } from "../../vm/proc.ts";
import { raise } from "../../vm/unwind.ts";
import { warn } from "../../vm/warnings.ts";

export const localKey = param.converted(
  (given) => (given instanceof RSymbol ? given : undefined),
  function* (given): Task<RSymbol> {
    return symbol(yield* toName(given));
  },
);

/** Storing nil removes the key. */
export function store(table: SymbolTable, key: RSymbol, value: Value): Value {
  if (value === null) table.delete(key);
  else table.set(key, value);
  return value;
}

function refuseChange(self: RThread): Result {
  return raise(rubyError("FrozenError", "can't modify frozen thread locals", { receiver: self }));
}

const thread = core.class<RThread>("Thread");

thread.method("[]", [localKey], (self, key) => self.fiber.locals?.get(key) ?? null, LEAF);
thread.method("key?", [localKey], (self, key) => self.fiber.locals?.get(key) !== undefined);
thread.method("keys", [], (self) => new RArray(self.fiber.locals?.keys() ?? []));

thread.method(
  "[]=",
  [localKey, param.value],
  (self, key, value) =>
    self.shape.frozen ? refuseChange(self) : store((self.fiber.locals ??= new SymbolTable()), key, value),
  DIRECT,
);

thread.method("fetch", [param.value, param.optionalValue, param.block], (self, key, fallback, block) => {
  const found = key instanceof RSymbol && block === null ? (self.fiber.locals?.get(key) ?? fallback) : undefined;
  return found === undefined ? fetch(self, key, fallback, block) : found;
});

function* fetch(self: RThread, key: Value, fallback: Value | undefined, block: RProc | null): Task {
  if (block !== null && fallback !== undefined) yield* warn("block supersedes default value argument");
  const name = symbol(yield* toName(key));
  const found = self.fiber.locals?.get(name);
  if (found !== undefined) return found;
  if (block !== null) return yield yieldValue(block, key);
  if (fallback !== undefined) return fallback;
  throw withInspected(rubyError("KeyError", "key not found: ", { receiver: self, key }), key);
}

thread.method("thread_variable_get", [localKey], (self, key) => self.variables?.get(key) ?? null, LEAF);
thread.method("thread_variable?", [localKey], (self, key) => (self.variables?.get(key) ?? null) !== null);
thread.method("thread_variables", [], (self) => new RArray(self.variables?.keys() ?? []));

thread.method(
  "thread_variable_set",
  [localKey, param.value],
  (self, key, value) => {
    if (self.shape.frozen) return refuseChange(self);
    (self.variables ??= new SymbolTable()).set(key, value);
    return value;
  },
  DIRECT,
);
