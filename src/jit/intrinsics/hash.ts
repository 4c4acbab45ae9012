import { lookup } from "../../object/method-lookup.ts";
import { RString } from "../../object/string.ts";
import { shapes } from "../../object/world.ts";
import { quickRareSlot } from "../../vm/hash-keys.ts";
import { isBuiltin } from "../../vm/method-bodies.ts";
import type { Builder } from "../builder.ts";
import { keywordsIn } from "../call-instructions.ts";
import type { Call } from "../calls.ts";
import { guardLayout, testLayout, testTags } from "../guards.ts";
import { isUnboxed } from "../joins.ts";
import { booleanOf, evaluated } from "../locals.ts";
import { newHash } from "../objects.ts";
import { LENGTH, Tag, ofShapes, shapesOf, tagged } from "../types.ts";
import { Deferred, type Keywords, type Val, VirtualHash, symbolEntries, symbolOf } from "../values.ts";
import { isKnownMutable } from "./array.ts";
import { type Intrinsic, type Intrinsics, either } from "./intrinsic.ts";

type Compiled = ReturnType<Intrinsic>;

/**
 * A variable for the key's Slot, which is undefined for a key that only the builtin can find.
 * V8 leaves out the branches that this place has never taken.
 */
function search(b: Builder, table: string, key: Val): string {
  const { tags, layout } = b.typeOf(key);
  const js = b.box(key);
  const isString =
    testLayout(b, key, "String") === "false" ? "false" : `${b.property(key, "constructor")} === ${b.ref(RString)}`;
  const branches = [
    [testTags(b, key, Tag.Fixnum), "findFixnum"],
    [testTags(b, key, Tag.Symbol), "findSymbol"],
    [tags === Tag.Object && layout === "String" ? "true" : isString, "findString"],
  ];
  const found = branches.reduceRight(
    (otherwise, [test, method]) => {
      const call = `${table}.${method}(${js})`;
      return test === "true" ? call : test === "false" ? otherwise : `${test} ? ${call} : ${otherwise}`;
    },
    `${b.ref(quickRareSlot)}(${table}, ${js})`,
  );
  return b.temporary(found);
}

function virtualEntry(table: Val, key: Val): { found: Val | undefined } | null {
  const name = symbolOf(key);
  return table instanceof VirtualHash && name !== null ? { found: table.values[table.keys.indexOf(name)] } : null;
}

const lookUp: Intrinsic = (b, call, callBuiltin) => {
  const { receiver, args } = call;
  const defaults = shapesOf(b.typeOf(receiver))?.map(({ klass }) => lookup(klass, "default"));
  defaults?.forEach((found) => b.assume(found));
  const isPlain = defaults?.every(({ method }) => isBuiltin(method)) ?? false;
  const virtual = virtualEntry(receiver, args[0]);
  if (virtual !== null) return virtual.found ?? (isPlain ? b.nil : undefined);
  const table = b.box(receiver);
  const slot = search(b, table, kept(b, args[0]));
  const isAnswered = isPlain ? `${slot} >= 0 || (${slot} < 0 && !${table}.hasDefaultProc)` : `${slot} >= 0`;
  return either(b, call, isAnswered, () => valueOr(b, table, slot, `${table}.fallback`), callBuiltin);
};

function valueOr(b: Builder, table: string, slot: string, fallback: string): Val {
  return b.value(`${slot} >= 0 ? ${table}.valueList[${slot}] : ${fallback}`);
}

/** A value that has been boxed, so that it can be named twice. */
function kept(b: Builder, value: Val): Val {
  return value instanceof Deferred || isUnboxed(value) ? b.value(b.box(value), b.typeOf(value)) : value;
}

/** Inline code that ends with `quick` unless the key needs a call. */
function withSlot(table: (b: Builder, call: Call) => string, quick: (b: Builder, slot: string) => Val): Intrinsic {
  return (b, call, callBuiltin) => {
    const slot = search(b, table(b, call), kept(b, call.args[0]));
    return either(b, call, `${slot} !== undefined`, () => quick(b, slot), callBuiltin);
  };
}

const isFound = (b: Builder, slot: string): Val => booleanOf(b, `${slot} >= 0`);
const hashHasKey = withSlot((b, { receiver }) => b.box(receiver), isFound);
const setIncludes = withSlot((b, { receiver }) => b.temporary(`${receiver.js}.table`), isFound);

const hasKey: Intrinsic = (b, call, callBuiltin) => {
  const virtual = virtualEntry(call.receiver, call.args[0]);
  return virtual === null ? hashHasKey(b, call, callBuiltin) : b.constant(virtual.found !== undefined);
};

const getOr: Intrinsic = (b, call, callBuiltin) => {
  const [hash, key, fallback] = call.args;
  if (!guardLayout(b, hash, "Hash")) return undefined;
  const virtual = virtualEntry(hash, key);
  if (virtual !== null) return virtual.found ?? fallback;
  const table = b.box(hash);
  const slot = search(b, table, kept(b, key));
  return either(b, call, `${slot} !== undefined`, () => valueOr(b, table, slot, b.box(fallback)), callBuiltin);
};

/** Stores in the `table` of `owner`, and gives what `result` makes of the key's Slot. */
function storing(
  b: Builder,
  call: Call,
  callBuiltin: () => void,
  [owner, given, value]: readonly Val[],
  table: string,
  result: (slot: string) => Val,
): Compiled {
  const key = kept(b, given);
  const slot = search(b, table, key);
  const mayChange = isKnownMutable(b, owner) ? "" : `!${b.box(owner)}.shape.frozen && `;
  const stores = `${mayChange}${slot} !== undefined && ${table}.tryPut(${slot}, ${b.box(key)}, ${b.box(value)})`;
  return either(b, call, stores, () => result(slot), callBuiltin);
}

function store(b: Builder, call: Call, callBuiltin: () => void, [hash, key, given]: readonly Val[]): Compiled {
  const value = evaluated(b, given);
  return storing(b, call, callBuiltin, [hash, key, value], b.box(hash), () => value);
}

function addToSet(
  b: Builder,
  call: Call,
  callBuiltin: () => void,
  [set, item]: readonly Val[],
  tells: boolean = false,
): Compiled {
  return storing(b, call, callBuiltin, [set, item, b.nil], b.temporary(`${set.js}.table`), (slot) =>
    tells ? b.value(`${slot} < 0 ? ${set.js} : null`, tagged(Tag.Object | Tag.Nil)) : set,
  );
}

/** A Hash that is still being built has no other reference, so a larger one can take its place. */
function merged(b: Builder, hash: Val, added: Keywords | null): Val | undefined {
  if (!(hash instanceof VirtualHash) || added === null) return undefined;
  const entries = new Map(
    [hash, added].flatMap(({ keys, values }) => keys.map((key, index) => [key, values[index]] as const)),
  );
  return newHash(b, hash.origin, { keys: [...entries.keys()], values: [...entries.values()] });
}

export function hashIntrinsics(): Intrinsics {
  const size = (b: Builder, hash: Val): Val =>
    hash instanceof VirtualHash ? b.constant(hash.keys.length) : b.value(`${hash.js}.size`, LENGTH);
  return {
    "Hash#size": (b, { receiver }) => size(b, receiver),
    "Hash#empty?": (b, { receiver }) =>
      booleanOf(b, receiver instanceof VirtualHash ? String(receiver.keys.length === 0) : `${receiver.js}.size === 0`),
    "Hash#[]": lookUp,
    "Hash#[]=": (b, call, callBuiltin) => store(b, call, callBuiltin, [call.receiver, ...call.args]),
    "Hash#key?": hasKey,
    "Set#size": (b, { receiver }) => b.value(`${receiver.js}.table.size`, LENGTH),
    "Set#include?": setIncludes,
    "Set#add": (b, call, callBuiltin) => addToSet(b, call, callBuiltin, [call.receiver, ...call.args]),
    "Set#add?": (b, call, callBuiltin) => addToSet(b, call, callBuiltin, [call.receiver, ...call.args], true),
    "%Primitive#set_add": (b, call, callBuiltin) => addToSet(b, call, callBuiltin, call.args),
    "%Primitive#set_table": (b, { args }) => b.value(`${b.box(args[0])}.table`, ofShapes([shapes.hash])),
    "%Primitive#hash_size": (b, { args }) => (guardLayout(b, args[0], "Hash") ? size(b, args[0]) : undefined),
    "%Primitive#hash_get": getOr,
    "%Primitive#hash_store": (b, call, callBuiltin) =>
      guardLayout(b, call.args[0], "Hash") ? store(b, call, callBuiltin, call.args) : undefined,
    "%Primitive#core#hash_merge_kwd": (b, { args }) => merged(b, args[0], keywordsIn(b, args[1])),
    "%Primitive#core#hash_merge_ptr": (b, { args: [hash, ...pairs] }) => merged(b, hash, symbolEntries(pairs)),
  };
}
