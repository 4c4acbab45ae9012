import { RArray } from "../object/array.ts";
import { symbolHash } from "../object/hash.ts";
import { shapes } from "../object/world.ts";
import { Closure } from "../vm/proc.ts";
import type { Builder } from "./builder.ts";
import { ofShapes } from "./types.ts";
import {
  type BlockLiteral,
  type Keywords,
  KnownBlock,
  type Val,
  VirtualArray,
  VirtualBlock,
  VirtualHash,
  WideInteger,
} from "./values.ts";

// Each of these is virtual unless an earlier pass saw it escape. A null origin is known to escape.

/** Keeping more values than this in variables would only make every exit longer. */
export const MAX_VIRTUAL_SIZE = 12;

function canBeVirtual(b: Builder, origin: string | null, values: readonly Val[]): origin is string {
  if (origin === null || b.hints.allocated.has(origin) || values.length > MAX_VIRTUAL_SIZE) return false;
  return !values.some((value) => value instanceof VirtualBlock || value instanceof WideInteger);
}

export function newArray(b: Builder, origin: string | null, elements: readonly Val[]): Val {
  elements = elements.map((element) => (element instanceof WideInteger ? b.value(element.js, element.type) : element));
  if (canBeVirtual(b, origin, elements)) return new VirtualArray(origin, elements);
  return b.value(`new ${b.ref(RArray)}([${b.boxAll(elements)}], ${b.ref(shapes.array)})`, ofShapes([shapes.array]));
}

export function newHash(b: Builder, origin: string | null, entries: Keywords): Val {
  if (canBeVirtual(b, origin, entries.values)) return new VirtualHash(origin, entries);
  return b.value(
    `${b.ref(symbolHash)}(${b.ref(entries.keys)}, [${b.boxAll(entries.values)}])`,
    ofShapes([shapes.hash]),
  );
}

/** The block written at the current instruction. */
export function newBlock(b: Builder): Val {
  const { activation: home, pc } = b.frame;
  return blockFor(b, { code: b.op.block!, home, pc, escaped: false });
}

export function blockFor(b: Builder, literal: BlockLiteral): Val {
  const { code, home, pc, escaped } = literal;
  const origin = `${home.key}@${pc}&`;
  if (!b.hints.allocated.has(origin)) return new VirtualBlock(origin, literal);
  const closure = b.temporary(`new ${b.ref(Closure)}(${b.ref(code)}, ${b.environmentOf(home)}, ${b.box(home.self)})`);
  if (escaped) b.emit(`${closure}.escaped = true;`);
  return new KnownBlock(closure, code, literal);
}

/** Element `index` of an Array, or nil. */
export function elementAt(b: Builder, array: Val, index: number): Val {
  if (array instanceof VirtualArray) return array.elements[index] ?? b.nil;
  return b.value(`${index} < ${array.js}.elements.length ? ${array.js}.elements[${index}] : null`);
}
