import { RBasic } from "./basic.ts";
import type { Shape } from "./shape.ts";
import type { Value } from "./value.ts";

/** An instance of a class written in Ruby. It comes in four sizes, and its shape says which. */
export class RObject extends RBasic {
  s0: Value = null;
  s1: Value = null;
}

class RObject4 extends RObject {
  s2: Value = null;
  s3: Value = null;
}

class RObject8 extends RObject4 {
  s4: Value = null;
  s5: Value = null;
  s6: Value = null;
  s7: Value = null;
}

class RObject16 extends RObject8 {
  s8: Value = null;
  s9: Value = null;
  s10: Value = null;
  s11: Value = null;
  s12: Value = null;
  s13: Value = null;
  s14: Value = null;
  s15: Value = null;
}

export type SlotName = Exclude<keyof RObject16, keyof RBasic>;

export function inlineSlotsFor(variableCount: number): number {
  return variableCount <= 2 ? 2 : variableCount <= 4 ? 4 : variableCount <= 8 ? 8 : 16;
}

export function objectConstructor(inlineSlots: number): new (shape: Shape) => RObject {
  return inlineSlots === 2 ? RObject : inlineSlots === 4 ? RObject4 : inlineSlots === 8 ? RObject8 : RObject16;
}

const SLOT_NAMES = Array.from({ length: 16 }, (_, index) => `s${index}` as SlotName);

export function readSlot(object: RBasic, index: number): Value {
  const inline = object.shape.inlineSlots;
  if (index >= inline) return object.spilled![index - inline];
  // A named property is several times faster to reach than a computed one.
  const slots = object as RObject16;
  if (index < 4) return index === 0 ? slots.s0 : index === 1 ? slots.s1 : index === 2 ? slots.s2 : slots.s3;
  return slots[SLOT_NAMES[index]];
}

export function writeSlot(object: RBasic, index: number, value: Value): void {
  const inline = object.shape.inlineSlots;
  const slots = object as RObject16;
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
  const before = object.shape;
  const kept = before.names().filter((other) => other !== name);
  const values = kept.map((other) => readSlot(object, before.indexOf(other)));
  object.shape = before.transplant(before.klass, kept);
  values.forEach((value, index) => writeSlot(object, index, value));
}
