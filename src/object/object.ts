import { RBasic } from "./basic.ts";
import { inheritFlatly } from "./flat.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";

type SlotName = `s${number}`;

/** An instance of a class written in Ruby. It comes in several sizes, and its shape says which. */
export abstract class RObject extends RBasic {}

/** V8 slows down at a site that has seen more than four kinds of object. */
const SIZES = [2, 4, 8, 16];

export function inlineSlotsFor(variableCount: number): number {
  return SIZES.find((size) => size >= variableCount) ?? SIZES[SIZES.length - 1];
}

type Constructor = new (shape: Shape) => RObject;

const constructors: (Constructor | undefined)[] = [];

export function objectConstructor(inlineSlots: number): Constructor {
  return (constructors[inlineSlots] ??= generateConstructor(inlineSlots));
}

/** V8 keeps a field inside the object only if the constructor's text assigns it. */
function generateConstructor(inlineSlots: number): Constructor {
  const slots = SLOT_NAMES.slice(0, inlineSlots).map((name) => `this.${name} = null;`);
  // oxlint-disable-next-line no-implied-eval -- The text is only slot names.
  const constructor = new Function("shape", `this.shape = shape; ${slots.join(" ")}`);
  inheritFlatly(constructor, RObject);
  return constructor as unknown as Constructor;
}

type Slots = RBasic & Record<SlotName, Value>;

const SLOT_NAMES = Array.from({ length: 16 }, (_, index) => `s${index}` as SlotName);

export function readSlot(object: RBasic, index: number): Value {
  const inline = object.shape.inlineSlots;
  if (index >= inline) return object.spilled![index - inline];
  // A named property is several times faster to reach than a computed one.
  const slots = object as Slots;
  if (index < 4) return index === 0 ? slots.s0 : index === 1 ? slots.s1 : index === 2 ? slots.s2 : slots.s3;
  return slots[SLOT_NAMES[index]];
}

export function writeSlot(object: RBasic, index: number, value: Value): void {
  const inline = object.shape.inlineSlots;
  const slots = object as Slots;
  if (index === 0 && inline > 0) slots.s0 = value;
  else if (index === 1 && inline > 0) slots.s1 = value;
  else if (index === 2 && inline > 2) slots.s2 = value;
  else if (index === 3 && inline > 2) slots.s3 = value;
  else if (index < inline) slots[SLOT_NAMES[index]] = value;
  // Starting from a nil keeps V8 from storing the numbers that follow as raw doubles.
  else (object.spilled ??= [null])[index - inline] = value;
}

/** Stores without any check, adding the variable if need be. */
export function writeVariable(object: RBasic, name: string, value: Value): void {
  let index = object.shape.indexOf(name);
  if (index < 0) {
    index = object.shape.count;
    object.shape = object.shape.withVariable(name);
  }
  writeSlot(object, index, value);
}

export function deleteVariable(object: RBasic, name: string): void {
  const { shape } = object;
  const removed = shape.indexOf(name);
  if (removed < 0) return;
  for (let index = removed + 1; index < shape.count; index++) writeSlot(object, index - 1, readSlot(object, index));
  object.shape = shape.withoutVariable(name);
}
