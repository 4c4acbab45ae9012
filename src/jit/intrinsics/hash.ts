import type { Builder } from "../builder.ts";
import { keywordsIn } from "../call-instructions.ts";
import type { Call } from "../calls.ts";
import { guardLayout } from "../guards.ts";
import { booleanOf } from "../locals.ts";
import { newHash } from "../objects.ts";
import { LENGTH, Tag } from "../types.ts";
import { type Keywords, type Val, VirtualHash, symbolEntries, symbolOf } from "../values.ts";
import { type Intrinsic, type Intrinsics, either } from "./intrinsic.ts";

/** A variable for the key's Slot, which is undefined for a key that only the builtin can find. */
function search(b: Builder, table: Val, key: Val): string {
  const { tags } = b.typeOf(key);
  const method = tags === Tag.Symbol ? "findSymbol" : tags === Tag.Fixnum ? "findFixnum" : "find";
  return b.temporary(`${b.box(table)}.${method}(${b.box(key)})`);
}

function virtualEntry(table: Val, key: Val): { found: Val | undefined } | null {
  const name = symbolOf(key);
  return table instanceof VirtualHash && name !== null ? { found: table.values[table.keys.indexOf(name)] } : null;
}

/** A key that is there gives its value. Any other is left to the builtin, unless there is a `fallback`. */
function read(
  b: Builder,
  call: Call,
  callBuiltin: () => void,
  table: Val,
  key: Val,
  fallback?: Val,
): ReturnType<Intrinsic> {
  const virtual = virtualEntry(table, key);
  if (virtual !== null) return virtual.found ?? fallback;
  const slot = search(b, table, key);
  const value = `${table.js}.valueAt(${slot})`;
  if (fallback === undefined) return either(b, call, `${slot} >= 0`, () => b.value(value), callBuiltin);
  return either(
    b,
    call,
    `${slot} !== undefined`,
    () => b.value(`${slot} >= 0 ? ${value} : ${b.box(fallback)}`),
    callBuiltin,
  );
}

const includes: Intrinsic = (b, call, callBuiltin) => {
  const virtual = virtualEntry(call.receiver, call.args[0]);
  if (virtual !== null) return b.constant(virtual.found !== undefined);
  const slot = search(b, call.receiver, call.args[0]);
  return either(b, call, `${slot} !== undefined`, () => booleanOf(b, `${slot} >= 0`), callBuiltin);
};

/** A Hash that is still being built has no other reference, so a larger one can take its place. */
function merged(b: Builder, hash: Val, added: Keywords | null): Val | undefined {
  if (!(hash instanceof VirtualHash) || added === null) return undefined;
  const entries = new Map(
    [hash, added].flatMap(({ keys, values }) => keys.map((key, index) => [key, values[index]] as const)),
  );
  return newHash(b, hash.origin, { keys: [...entries.keys()], values: [...entries.values()] });
}

export function hashIntrinsics(): Intrinsics {
  const size: Intrinsic = (b, { receiver }) =>
    receiver instanceof VirtualHash ? b.constant(receiver.keys.length) : b.value(`${receiver.js}.size`, LENGTH);
  return {
    "Hash#size": size,
    "Hash#empty?": (b, { receiver }) =>
      receiver instanceof VirtualHash ? b.constant(receiver.keys.length === 0) : undefined,
    "Hash#[]": (b, call, callBuiltin) => read(b, call, callBuiltin, call.receiver, call.args[0]),
    "Hash#key?": includes,
    "%Primitive#hash_get"(b, call, callBuiltin) {
      const [table, key, fallback] = call.args;
      return guardLayout(b, table, "Hash") ? read(b, call, callBuiltin, table, key, fallback) : undefined;
    },
    "%Primitive#core#hash_merge_kwd": (b, { args }) => merged(b, args[0], keywordsIn(b, args[1])),
    "%Primitive#core#hash_merge_ptr": (b, { args: [hash, ...pairs] }) => merged(b, hash, symbolEntries(pairs)),
  };
}
