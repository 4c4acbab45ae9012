import { RBasic } from "./basic.ts";
import { inheritFlatly } from "./flat.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";

type SlotName = `s${number}`;

/** An instance of a class written in Ruby. It comes in several sizes, and its shape says which. */
export abstract class RObject extends RBasic {}

/** V8 slows down at a site that has seen more than four kinds of object. Few classes need the sizes after those. */
const SIZES = [2, 4, 8, 16, 32, 64, 128];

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

const SLOT_NAMES = Array.from({ length: SIZES[SIZES.length - 1] }, (_, index) => `s${index}` as SlotName);

// A named property is several times faster to reach than a computed one. A caller that knows the shape passes `inline`.

export function readSlot(object: RBasic, index: number, inline: number = object.shape.inlineSlots): Value {
  if (index >= inline) return object.spilled![index - inline];
  const slots = object as Slots;
  switch (index) {
    case 0:
      return slots.s0;
    case 1:
      return slots.s1;
    case 2:
      return slots.s2;
    case 3:
      return slots.s3;
    case 4:
      return slots.s4;
    case 5:
      return slots.s5;
    case 6:
      return slots.s6;
    case 7:
      return slots.s7;
    default:
      return slots[SLOT_NAMES[index]];
  }
}

export function writeSlot(
  object: RBasic,
  index: number,
  value: Value,
  inline: number = object.shape.inlineSlots,
): void {
  if (index >= inline) {
    // Starting from a nil keeps V8 from storing the numbers that follow as raw doubles.
    const spilled = (object.spilled ??= [null]);
    return void (index - inline === spilled.length ? spilled.push(value) : (spilled[index - inline] = value));
  }
  const slots = object as Slots;
  switch (index) {
    case 0:
      return void (slots.s0 = value);
    case 1:
      return void (slots.s1 = value);
    case 2:
      return void (slots.s2 = value);
    case 3:
      return void (slots.s3 = value);
    case 4:
      return void (slots.s4 = value);
    case 5:
      return void (slots.s5 = value);
    case 6:
      return void (slots.s6 = value);
    case 7:
      return void (slots.s7 = value);
    default:
      slots[SLOT_NAMES[index]] = value;
  }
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
