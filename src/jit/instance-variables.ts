import { isWithheld } from "../object/instance-variables.ts";
import { writeSlot } from "../object/object.ts";
import type { Shape } from "../object/shape.ts";
import { classes, world } from "../object/world.ts";
import { MAX_SHAPES } from "../vm/shape-cache.ts";
import type { VariableSite } from "../vm/variable-site.ts";
import type { Builder } from "./builder.ts";
import { guardShapes, testShapes } from "./guards.ts";
import { admits, ofShapes, shapesOf, withoutShapes } from "./types.ts";
import type { Val } from "./values.ts";

function slotOf(object: string, shape: Shape, index: number): string {
  return index < shape.inlineSlots ? `${object}.s${index}` : `${object}.spilled[${index - shape.inlineSlots}]`;
}

/** The shapes that an access must handle, guarded if need be. Null if they cannot be listed. */
export function expectShapes(b: Builder, object: Val, site: VariableSite): Shape[] | null {
  const type = b.typeOf(object);
  const known = type.shapes === null ? null : shapesOf(type);
  if (known !== null) return known;
  const seen = site.shapes.filter((shape) => admits(type, shape));
  if (seen.length === 0 || site.shapes.length > MAX_SHAPES || b.cautious) return null;
  guardShapes(b, object, seen);
  return seen;
}

/** Picks among pieces of code by the object's shape, which is one of `possible`. */
function select(b: Builder, object: Val, possible: readonly Shape[], codeFor: (shape: Shape) => string): string {
  const groups = new Map<string, Shape[]>();
  for (const shape of possible) {
    const code = codeFor(shape);
    groups.set(code, [...(groups.get(code) ?? []), shape]);
  }
  return [...groups]
    .map(([code, group], index) => (index === groups.size - 1 ? code : `${testShapes(b, object, group)} ? ${code} : `))
    .join("");
}

/** Reading a module's variable that only the main Ractor has is a call. */
export function canRead(possible: readonly Shape[], name: string): boolean {
  return !possible.some((shape) => isWithheld(shape, name));
}

export function readVariable(b: Builder, object: Val, name: string, possible: readonly Shape[]): Val {
  const read = select(b, object, possible, (shape) => {
    const index = shape.indexOf(name);
    return index < 0 ? "null" : slotOf(b.box(object), shape, index);
  });
  return read === "null" ? b.nil : b.value(read);
}

/** A module's variables change through `changeClass`, and a frozen object's not at all. */
export function canWrite(possible: readonly Shape[]): boolean {
  return possible.every((shape) => !shape.frozen && !shape.klass.inherits(classes.Module));
}

/** The same, but modules will do as well until there are Ractors to tell. */
export function expectWritable(b: Builder, possible: readonly Shape[]): boolean {
  if (canWrite(possible)) return true;
  if (!world.unshared.valid || possible.some((shape) => shape.frozen)) return false;
  b.assume(world.unshared);
  return true;
}

export function writeVariable(b: Builder, object: Val, name: string, possible: readonly Shape[], value: Val): void {
  const target = b.box(object);
  const stored = b.temporary(b.box(value));
  const after = (shape: Shape): Shape => (shape.indexOf(name) < 0 ? shape.withVariable(name) : shape);
  const write = select(b, object, possible, (shape) => {
    const next = after(shape);
    const index = next.indexOf(name);
    if (next === shape) return `(${slotOf(target, shape, index)} = ${stored})`;
    const store =
      index < shape.inlineSlots
        ? `${slotOf(target, shape, index)} = ${stored}`
        : `${b.ref(writeSlot)}(${target}, ${index}, ${stored})`;
    return `(${target}.shape = ${b.ref(next)}, ${store})`;
  });
  b.emit(`${write};`);

  noteTransitions(b, object, possible, after);
}

export function freezeObject(b: Builder, object: Val, shape: Shape): void {
  b.emit(`${b.box(object)}.shape = ${b.ref(shape.asFrozen())};`);
  noteTransitions(b, object, [shape], () => shape.asFrozen());
}

function noteTransitions(b: Builder, object: Val, possible: readonly Shape[], after: (shape: Shape) => Shape): void {
  // Another value of a shape that has just been left may be this same object.
  const left = possible.filter((shape) => after(shape) !== shape);
  if (left.length === 0) return;
  const facts = b.state!.facts;
  for (const [other, type] of facts)
    if (type.shapes?.some((shape) => left.includes(shape))) facts.set(other, withoutShapes(type));
  b.state!.learn(object, ofShapes([...new Set(possible.map(after))]));
}
