import { typeNameOf } from "../../core/object-space/each-object.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { addressOf } from "../../object/describe.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { RClass, RModule } from "../../object/module.ts";
import { RObject } from "../../object/object.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { memorySizeOf, referencesOf, slotSizeOf, storageOf } from "./layout.ts";

function stringFields(string: RString): object {
  // Reading the bytes may change how they are stored, so that comes last.
  const buffer = storageOf(string).find((part) => ArrayBuffer.isView(part));
  return {
    storage: buffer === undefined ? "string" : "buffer",
    bytesize: string.byteLength,
    capacity: buffer?.byteLength,
    chilled: string.chilled || undefined,
    value: string.isAscii ? string.bytes : undefined,
    encoding: string.encoding.name,
    coderange: string.isAscii ? "7bit" : string.isValid ? "valid" : "broken",
  };
}

function ownFields(object: RBasic): object {
  if (object instanceof RString) return stringFields(object);
  if (object instanceof RArray) return { length: object.elements.length };
  if (object instanceof RHash) return { size: object.size };
  if (object instanceof RObject) {
    const { count, inlineSlots } = object.shape;
    return { embedded: count <= inlineSlots, inline_slots: inlineSlots, ivars: count };
  }
  if (!(object instanceof RModule)) return {};
  const name = object.name ?? undefined;
  if (!(object instanceof RClass)) return { name };
  const superclass = object.superclass === null ? undefined : addressOf(object.superclass);
  return { name, superclass, singleton: object.isSingleton || undefined };
}

function objectRecord(object: RBasic): object {
  const type = typeNameOf(object);
  const memsize = memorySizeOf(object);
  const references = referencesOf(object).slice(1).map(addressOf);
  return {
    address: addressOf(object),
    type: type === "OBJECT" && !(object instanceof RObject) ? "DATA" : type,
    shape_id: object.shape.id,
    slot_size: slotSizeOf(object),
    class: addressOf(object.klass),
    frozen: object.frozen || undefined,
    ...ownFields(object),
    references: references.length === 0 ? undefined : references,
    memsize,
  };
}

/** One line of JSON, with CRuby's field names where they mean the same. */
export function dumpOf(value: Value): string {
  if (value instanceof RBasic) return `${JSON.stringify(objectRecord(value))}\n`;
  if (value instanceof RSymbol) return JSON.stringify({ type: "SYMBOL", value: value.name });
  if (typeof value === "bigint") return `${JSON.stringify({ type: "BIGNUM", memsize: memorySizeOf(value) })}\n`;
  if (!(value instanceof RFloat)) return JSON.stringify(value);
  return `${JSON.stringify({ type: "FLOAT", value: String(value.value), memsize: memorySizeOf(value) })}\n`;
}
