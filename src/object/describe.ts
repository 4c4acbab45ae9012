import { RBasic } from "./basic.ts";
import { realClassOf } from "./class-of.ts";
import { RClass, RModule } from "./module.ts";
import { RObject } from "./object.ts";
import { Refinement } from "./refinement.ts";
import type { Value } from "./value.ts";

// Descriptions that run no Ruby code, for error messages and the default `to_s`.

const serials = new WeakMap<object, number>();
let nextSerial = 1;

/** The objects that are often Hash keys hold their own numbers, since a WeakMap is several times slower. */
interface Numbered {
  ownSerial?: number;
}

/** Each worker gives out serial numbers from a range of its own. */
const SERIALS_PER_WORKER = 2 ** 40;

/** Knows the serial numbers of objects that other workers have too. */
export type SerialSource = (object: object) => number | undefined;

let serialSource: SerialSource | null = null;

/** For a VM that must give the same numbers as the last, which is no longer in use. */
export function restartSerials(): void {
  nextSerial = 1;
}

export function setSerialSource(worker: number, source: SerialSource): void {
  nextSerial = Math.max(nextSerial, worker * SERIALS_PER_WORKER);
  serialSource = source;
}

/** A number that no other object has, given out on first request. An object may fix its own with `fixedSerial`. */
export function serialOf(object: object): number {
  let serial = knownSerialOf(object);
  if (serial === undefined) {
    serial = (object as { fixedSerial?: number }).fixedSerial ?? serialSource?.(object) ?? nextSerial++;
    adoptSerial(object, serial);
  }
  return serial;
}

export function knownSerialOf(object: object): number | undefined {
  return (object as Numbered).ownSerial ?? serials.get(object);
}

/** For the local copy of an object that has a serial number elsewhere. */
export function adoptSerial(object: object, serial: number): void {
  if (object instanceof RObject || "ownSerial" in object) (object as Numbered).ownSerial = serial;
  else serials.set(object, serial);
}

/** The first of `count` numbers that `serialOf` will not give out. */
export function reserveSerials(count: number): number {
  return (nextSerial += count) - count;
}

/** V8 hides addresses, so the serial number stands where CRuby prints one. */
export function addressOf(object: object): string {
  return `0x${(serialOf(object) * 8).toString(16).padStart(16, "0")}`;
}

/** As the builtin `Module#to_s` gives it. */
export function moduleName(module: RModule): string {
  if (module instanceof Refinement) return `#<refinement:${moduleName(module.target)}@${moduleName(module.namespace)}>`;
  if (module.name !== null) return module.name;
  if (module instanceof RClass && module.attached !== undefined) {
    return `#<Class:${module.attached instanceof RModule ? moduleName(module.attached) : anyToString(module.attached)}>`;
  }
  return anyToString(module);
}

export function className(value: Value): string {
  return moduleName(realClassOf(value));
}

/** As the builtin `Kernel#to_s` gives it. */
export function anyToString(value: Value): string {
  return value instanceof RBasic ? `#<${className(value)}:${addressOf(value)}>` : `#<${className(value)}>`;
}

/** How conversion errors name a value: nil, true and false by themselves, and the rest by class. */
export function typeName(value: Value): string {
  return value === null ? "nil" : typeof value === "boolean" ? String(value) : className(value);
}
