import { className } from "../../object/describe.ts";
import { argumentError, rubyError, typeError } from "../../object/errors.ts";
import { RHash, symbolHash } from "../../object/hash.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { currentFiber } from "../../scheduler/current.ts";
import type { RFiber } from "../../scheduler/fiber.ts";
import { SymbolTable } from "../../scheduler/symbol-table.ts";
import { core } from "../../vm/library.ts";
import { LEAF } from "../../vm/native-method.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { localKey, store } from "../thread/locals.ts";

export function storageFrom(given: Value): SymbolTable | null {
  if (given === null) return null;
  if (!(given instanceof RHash)) throw typeError("storage must be a hash");
  if (given.frozen) throw rubyError("FrozenError", "storage must not be frozen");
  const storage = new SymbolTable();
  for (const [key, value] of given.entries()) {
    if (!(key instanceof RSymbol)) throw typeError(`wrong argument type ${className(key)} (expected Symbol)`);
    storage.set(key, value);
  }
  return storage;
}

function checkOwner(self: RFiber): void {
  if (self !== currentFiber()) throw argumentError("Fiber storage can only be accessed from the Fiber it belongs to");
}

const fiber = core.class<RFiber>("Fiber");

fiber.singletonMethod("[]", [localKey], (_class, key) => currentFiber().storage?.get(key) ?? null, LEAF);

fiber.singletonMethod("[]=", [localKey, param.value], (_class, key, value) => {
  const storage = currentFiber().storage?.copy() ?? new SymbolTable();
  currentFiber().storage = storage;
  return store(storage, key, value);
});

fiber.method("storage", [], (self) => {
  checkOwner(self);
  const keys = self.storage?.keys() ?? [];
  return symbolHash(
    keys,
    keys.map((key) => self.storage!.get(key)!),
  );
});

fiber.method("storage=", [param.value], function* (self, storage) {
  yield* warn("Fiber#storage= is experimental and may be removed in the future!", "experimental");
  checkOwner(self);
  self.storage = storageFrom(storage);
  return storage;
});
