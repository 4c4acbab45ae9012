import { encodingAt } from "../../encoding/encoding.ts";
import { reserveSerials } from "../../object/describe.ts";
import { mixCode } from "../../object/hash-code.ts";
import { RHash } from "../../object/hash.ts";
import { RString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { shapes } from "../../object/world.ts";
import { perVM } from "../../vm/state.ts";
import { type ParcelReader, isNarrow } from "./parcel.ts";

// Most Hashes in messages are records, with the same few keys each time. Both sides cache those keys, so a copy costs
// one list of values (bench/ractors/copy_stream). Each parcel still defines its layouts, so no cache has to agree.

const CACHE_SIZE = 256;
const MAX_KEYS = 32;
const MAX_DEFINITION_BYTES = 1024;

type KeyRecord = string | [encoding: number, bytes: string];

export interface Layout {
  readonly id: number;
  readonly keys: readonly Value[];
  readonly hasStrings: boolean;
  readonly definition: string;
  /** The number of the packing that last defined it, and its place there. */
  packing: number;
  place: number;
}

interface Entry {
  layout: Layout | null;
  /** The code of the last keys that missed. They replace the layout if they come again before it does. */
  contender: number;
}

const outgoing = perVM(() => Array.from({ length: CACHE_SIZE }, (): Entry => ({ layout: null, contender: -1 })));
const incoming = perVM(() => Array.from({ length: CACHE_SIZE }, () => ({ id: 0, template: new RHash() })));

export function isPlainKey(key: Value): key is RString {
  return key instanceof RString && key.shape === shapes.string.asFrozen();
}

function isSameKey(key: Value, known: Value): boolean {
  if (key === known) return true;
  return isPlainKey(key) && known instanceof RString && key.encoding === known.encoding && key.bytes === known.bytes;
}

function hasKeys(hash: RHash, keys: readonly Value[]): boolean {
  if (keys.length !== hash.size) return false;
  for (let at = 0; at < keys.length; at++) if (!isSameKey(hash.keyAt(at), keys[at])) return false;
  return true;
}

/** Null unless the Hash has no gaps and looks like a record that has been sent before. It must compare by value. */
export function layoutOf(hash: RHash): Layout | null {
  const { size } = hash;
  if (size === 0 || size > MAX_KEYS || hash.next(size) >= 0) return null;
  const entry = outgoing()[mixCode(hash.codeAt(0) + size, hash.codeAt(size - 1)) & (CACHE_SIZE - 1)];
  if (entry.layout !== null && hasKeys(hash, entry.layout.keys)) {
    entry.contender = -1;
    return entry.layout;
  }
  let code = 0;
  for (let at = 0; at < size; at++) {
    const key = hash.keyAt(at);
    if (!(key instanceof RSymbol || isPlainKey(key))) return null;
    code = mixCode(code, hash.codeAt(at));
  }
  if (entry.contender === code) return (entry.layout = newLayout(hash.keys() as (RSymbol | RString)[]));
  entry.contender = code;
  return null;
}

function newLayout(keys: (RSymbol | RString)[]): Layout | null {
  const records = keys.map((key): KeyRecord => (key instanceof RSymbol ? key.name : [key.encoding.index, key.bytes]));
  const definition = JSON.stringify(records);
  if (definition.length > MAX_DEFINITION_BYTES || !isNarrow(definition)) return null;
  return { id: reserveSerials(1), keys, hasStrings: keys.some(isPlainKey), definition, packing: 0, place: 0 };
}

/** Reads a layout's id and definition, and gives a Hash of its keys. */
export function readLayout(reader: ParcelReader): RHash {
  const id = reader.wide();
  const entry = incoming()[id & (CACHE_SIZE - 1)];
  if (entry.id === id) {
    reader.skipBytes();
    return entry.template;
  }
  const template = new RHash();
  for (const key of JSON.parse(reader.string()) as KeyRecord[]) {
    template.set(typeof key === "string" ? symbol(key) : new RString(key[1], encodingAt(key[0])), null);
  }
  entry.id = id;
  return (entry.template = template);
}
