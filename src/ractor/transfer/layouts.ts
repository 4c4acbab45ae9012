import { mixCode } from "../../object/hash-code.ts";
import type { RHash } from "../../object/hash.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { perVM } from "../../vm/state.ts";
import { entities } from "../replication/entities.ts";
import { type KeyRecord, Layout } from "../replication/layout.ts";

// Most Hashes in messages are records, with the same few keys each time. Those keys go into the log once, so a copy
// costs one list of values (bench/ractors/copy_stream).

const CACHE_SIZE = 256;
const MAX_KEYS = 32;
const MAX_DEFINITION_BYTES = 1024;
/** Nothing in the log is ever freed, so a node makes no more than this many. */
const MAX_LAYOUTS = 1024;

interface Entry {
  layout: Layout | null;
  id: number;
  /** The code of the last keys that missed. They replace the layout if they come again before it does. */
  contender: number;
}

function newCache(): Entry[] {
  return Array.from({ length: CACHE_SIZE }, (): Entry => ({ layout: null, id: 0, contender: -1 }));
}

const outgoing = perVM(newCache);
const incoming = perVM(newCache);
const byDefinition = perVM(() => new Map<string, Layout>());

export function isPlainKey(key: Value): key is RString {
  return key instanceof RString && key.shape === shapes.string.asFrozen();
}

function isSameKey(key: Value, known: Value): boolean {
  return isPlainKey(key) && known instanceof RString && key.sharesEncoding(known) && key.bytes === known.bytes;
}

function hasKeys(hash: RHash, keys: readonly Value[]): boolean {
  if (keys.length !== hash.size) return false;
  for (let at = 0; at < keys.length; at++) {
    const key = hash.keyAt(at);
    if (key !== keys[at] && !isSameKey(key, keys[at])) return false;
  }
  return true;
}

/** Zero unless the Hash has no gaps and looks like a record that has been sent before. It must compare by value. */
export function layoutIdOf(hash: RHash, allowsStrings: boolean): number {
  const { size } = hash;
  if (size === 0 || size > MAX_KEYS || hash.next(size) >= 0) return 0;
  const entry = outgoing()[mixCode(hash.codeAt(0) + size, hash.codeAt(size - 1)) & (CACHE_SIZE - 1)];
  if (!(entry.layout !== null && hasKeys(hash, entry.layout.keys)) && !contend(entry, hash)) return 0;
  entry.contender = -1;
  return allowsStrings || !entry.layout!.hasStrings ? entry.id : 0;
}

/** Whether the Hash's keys have taken the entry. */
function contend(entry: Entry, hash: RHash): boolean {
  let code = 0;
  for (let at = 0; at < hash.size; at++) {
    const key = hash.keyAt(at);
    if (!(key instanceof RSymbol || isPlainKey(key))) return false;
    code = mixCode(code, hash.codeAt(at));
  }
  const layout = entry.contender === code ? layoutFor(hash.keys() as (RSymbol | RString)[]) : undefined;
  entry.contender = code;
  if (layout === undefined) return false;
  entry.layout = layout;
  entry.id = entities().idOf(layout);
  return true;
}

function layoutFor(keys: (RSymbol | RString)[]): Layout | undefined {
  const records = keys.map((key): KeyRecord => (key instanceof RSymbol ? key.name : [key.encoding.index, key.bytes]));
  const definition = JSON.stringify(records);
  const known = byDefinition();
  if (!known.has(definition) && definition.length <= MAX_DEFINITION_BYTES && known.size < MAX_LAYOUTS) {
    known.set(definition, new Layout(records, keys));
  }
  return known.get(definition);
}

/** A Hash with the layout's keys. */
export function templateOf(id: number): RHash {
  const entry = incoming()[id & (CACHE_SIZE - 1)];
  if (entry.id !== id) {
    entry.layout = entities().get(id) as Layout;
    entry.id = id;
  }
  return entry.layout!.template;
}
