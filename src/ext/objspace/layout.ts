import { isInternal, referents } from "../../core/object-space/each-object.ts";
import { RBasic } from "../../object/basic.ts";
import { realClassOf } from "../../object/class-of.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { Shape } from "../../object/shape.ts";
import { RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { Code } from "../../vm/code.ts";

// V8 tells an object's size only in a snapshot of the whole heap. These rules give the same figure at once, and
// test/objspace.test.ts holds them to a snapshot. Room that V8 keeps for growth cannot be seen, and is left out.

const WORD = 8;
/** A hidden class, and where further properties and elements would go. */
const OBJECT_HEADER = 3 * WORD;
/** Of a string, a bignum and an array's elements. */
const DATA_HEADER = 2 * WORD;
const BOXED_DOUBLE = 2 * WORD;

function dataSize(bytes: number): number {
  return bytes === 0 ? 0 : DATA_HEADER + Math.ceil(bytes / WORD) * WORD;
}

/** The JavaScript object alone. `spilled` is added later, so it lies outside. */
export function slotSizeOf(object: object): number {
  return OBJECT_HEADER + WORD * Object.keys(object).filter((field) => field !== "spilled").length;
}

/** What holds an object's contents. Only a String and a Hash have objects of their own for that. */
export function storageOf(owner: RBasic): unknown[] {
  const parts: unknown[] = Object.values(owner);
  if (!(owner instanceof RString || owner instanceof RHash)) return parts;
  for (const part of parts) if (isHelper(part)) parts.push(...(Object.values(part) as unknown[]));
  return parts;
}

function isHelper(part: unknown): part is object {
  if (typeof part !== "object" || part === null) return false;
  return !(part instanceof RBasic || part instanceof Shape || Array.isArray(part) || ArrayBuffer.isView(part));
}

function sizeOfPart(part: unknown): number {
  if (typeof part === "string") return dataSize(part.length);
  if (Array.isArray(part)) return OBJECT_HEADER + WORD + dataSize(WORD * part.length);
  return ArrayBuffer.isView(part) ? part.byteLength : 0;
}

export function memorySizeOf(value: Value): number {
  if (typeof value === "bigint") return dataSize((value < 0n ? -value : value).toString(16).length / 2);
  if (value instanceof RFloat) return slotSizeOf(value) + BOXED_DOUBLE;
  if (!(value instanceof RBasic)) return 0;
  return storageOf(value).reduce((sum: number, part) => sum + sizeOfPart(part), slotSizeOf(value));
}

/** A constant is in an entry in a table. Further than that lie the VM's own structures. */
const MAX_INDIRECTION = 3;

/** The Ruby objects that this one refers to, its class first. */
export function referencesOf(object: RBasic): RBasic[] {
  const found = new Set<RBasic>([realClassOf(object)]);
  const search = (holder: object, depth: number): void => {
    for (const part of referents(holder)) {
      if (typeof part !== "object" || part === null || part instanceof Shape || part instanceof Code) continue;
      if (part instanceof RBasic) {
        if (!isInternal(part)) found.add(part);
      } else if (depth < MAX_INDIRECTION) {
        search(part, depth + 1);
      }
    }
  };
  search(object, 1);
  return [...found];
}
