import { RSet } from "../../core/set/index.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { isKindOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { normalize } from "../../object/integer.ts";
import { type Task, settle } from "../../object/result.ts";
import { RString, binaryString, newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { inspect, toArray, toLong } from "../../vm/conversion.ts";
import { storePairs } from "../../vm/hash-keys.ts";
import { RProc } from "../../vm/proc.ts";
import { Exports, MAX_NESTING, Reading, Tag, Writing } from "../protocol.ts";
import type { Imports, ResultForm, Scalar, Wire } from "../protocol.ts";

/** Makes Ruby's handles for JavaScript's values. */
export interface HostWrappers {
  object(): object & Value;
  function(): RProc;
}

/** Undefined for anything that takes a Task. */
function writeScalar(value: Value, isPlain: boolean): Scalar | undefined {
  if (value === null || typeof value !== "object") return value;
  if (value instanceof RFloat) return value.value;
  if (value instanceof RSymbol) return value.name;
  if (!(value instanceof RString)) return undefined;
  const isText = isPlain || (value.encoding !== BINARY && value.isValid);
  return isText ? value.text : new Uint8Array(Buffer.from(value.bytes, "latin1"));
}

function readScalar(scalar: Exclude<Scalar, Date>): Value {
  if (typeof scalar === "number")
    return Number.isSafeInteger(scalar) && !Object.is(scalar, -0) ? scalar : new RFloat(scalar);
  if (typeof scalar === "bigint") return normalize(scalar);
  if (typeof scalar === "string") return newString(scalar);
  if (scalar instanceof Uint8Array) return binaryString(Buffer.from(scalar.buffer).toString("latin1"));
  return scalar;
}

/** A snapshot, since other threads can run while it is written. Null for an object that is not copied. */
function* contentsOf(value: Value): Task<[Tag, Value[]] | null> {
  if (value instanceof RArray) return [Tag.Array, value.elements.slice()];
  if (value instanceof RSet) return [Tag.Set, (yield* toArray(yield send(value, "to_a"))).elements];
  if (!(value instanceof RHash)) return null;
  const items: Value[] = [];
  for (const [key, item] of value.entries()) items.push(key, item);
  return [Tag.Hash, items];
}

function* writeTime(time: Value): Task<Date> {
  const seconds = yield* toLong(yield send(time, "to_i"));
  return new Date(seconds * 1000 + Math.floor((yield* toLong(yield send(time, "usec"))) / 1000));
}

function* readTime(date: Date): Task {
  if (Number.isNaN(date.getTime())) throw argumentError("invalid Date");
  return yield send(classNamed("Time"), "at", 0, date.getTime(), symbol("millisecond"));
}

/** Ruby values to the wire and back. */
export class ServerValues {
  readonly exports: Exports<Value> = new Exports();
  readonly imports: Imports;
  private readonly wrappers: HostWrappers;

  constructor(imports: Imports, wrappers: HostWrappers) {
    this.imports = imports;
    this.wrappers = wrappers;
  }

  *write(value: Value, form: ResultForm): Task<Wire> {
    if (form === "reference") return this.reference(value);
    const writing = new Writing();
    yield* this.appendAll([value], writing, form === "plain", 0);
    return writing.wire;
  }

  reference(value: Value): Wire {
    return [Tag.RubyObject, this.exports.add(value), className(value)];
  }

  *read(wire: Wire): Task {
    const values: Value[] = [];
    yield* this.takeInto(values, 1, new Reading(wire));
    return values[0];
  }

  private *appendAll(values: readonly Value[], writing: Writing, isPlain: boolean, depth: number): Task<void> {
    const { wire } = writing;
    for (const value of values) {
      const scalar = writeScalar(value, isPlain);
      if (scalar !== undefined) wire.push(Tag.Scalar, scalar);
      else if (isPlain && !(value instanceof RArray || value instanceof RHash))
        wire.push(Tag.Scalar, (yield* inspect(value)).text);
      else if (isKindOf(value, classNamed("Time"))) wire.push(Tag.Scalar, yield* writeTime(value));
      else if (!writing.repeats(value)) {
        const collection = yield* contentsOf(value);
        if (depth > MAX_NESTING) throw argumentError(`the result nests deeper than ${MAX_NESTING} levels`);
        wire.push(...(collection === null ? this.handleFor(value) : [collection[0], collection[1].length]));
        if (collection !== null) yield* this.appendAll(collection[1], writing, isPlain, depth + 1);
      }
    }
  }

  private handleFor(value: Value): Wire {
    const id = this.imports.idOf(value as object);
    if (id !== undefined) return [Tag.HostObject, id];
    return value instanceof RProc ? [Tag.RubyProc, this.exports.add(value)] : this.reference(value);
  }

  private *takeInto(values: Value[], count: number, reading: Reading<Value>): Task<Value[]> {
    while (values.length < count) {
      const tag = reading.next() as Tag;
      const operand = reading.next();
      if (tag === Tag.Symbol) values.push(symbol(operand as string));
      else if (tag !== Tag.Scalar) values.push(yield* this.takeObject(tag, operand as number, reading));
      else values.push(operand instanceof Date ? yield* readTime(operand) : readScalar(operand));
    }
    return values;
  }

  private *takeObject(tag: Exclude<Tag, Tag.Scalar | Tag.Symbol>, number: number, reading: Reading<Value>): Task {
    switch (tag) {
      case Tag.Array: {
        const array = reading.note(new RArray([]));
        array.elements = yield* this.takeInto([], number, reading);
        return array;
      }
      case Tag.Hash: {
        const hash = reading.note(new RHash());
        return yield* settle(storePairs(hash, yield* this.takeInto([], number, reading)));
      }
      case Tag.Set: {
        const set = reading.note(yield send(classNamed("Set"), "new"));
        return yield send(set, "merge", new RArray(yield* this.takeInto([], number, reading)));
      }
      case Tag.Repeat:
        return reading.seen[number];
      case Tag.RubyObject:
      case Tag.RubyProc:
        // The client sends both as objects, with a blank for the class.
        reading.next();
        return reading.note(this.exports.get(number));
      case Tag.HostObject:
        return reading.note(this.imports.adopt(this.wrappers.object(), number));
      case Tag.HostFunction:
        return reading.note(this.imports.adopt(this.wrappers.function(), number));
    }
  }
}
