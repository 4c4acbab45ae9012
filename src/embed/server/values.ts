import { RSet } from "../../core/set/index.ts";
import { BINARY } from "../../encoding/encoding.ts";
import { RArray } from "../../object/array.ts";
import { isKindOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { argumentError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { normalize } from "../../object/integer.ts";
import type { Task } from "../../object/result.ts";
import { RString, binaryString, newString } from "../../object/string.ts";
import { RSymbol, symbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { inspect, toLong } from "../../vm/conversion.ts";
import { hashSet } from "../../vm/hash-keys.ts";
import { RProc } from "../../vm/proc.ts";
import { Exports, type Imports, MAX_NESTING, type ResultForm, Tag, type Wire } from "../protocol.ts";

/** Makes Ruby's handles for JavaScript's values. */
export interface HostWrappers {
  object(): object & Value;
  function(): RProc;
}

/** Undefined for anything that takes a Task. */
function writeScalar(value: Value, isPlain: boolean): Wire | undefined {
  if (value === null || typeof value !== "object") return value;
  if (value instanceof RFloat) return value.value;
  if (value instanceof RSymbol) return value.name;
  if (!(value instanceof RString)) return undefined;
  const isText = isPlain || (value.encoding !== BINARY && value.isValid);
  return isText ? value.text : new Uint8Array(Buffer.from(value.bytes, "latin1"));
}

function readScalar(wire: Wire): Value | undefined {
  if (typeof wire === "number") return Number.isSafeInteger(wire) && !Object.is(wire, -0) ? wire : new RFloat(wire);
  if (typeof wire === "bigint") return normalize(wire);
  if (typeof wire === "string") return newString(wire);
  if (wire instanceof Uint8Array) return binaryString(Buffer.from(wire.buffer).toString("latin1"));
  return wire === null || typeof wire === "boolean" ? wire : undefined;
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
    const scalar = writeScalar(value, form === "plain");
    return scalar === undefined ? yield* this.writeObject(value, form === "plain", new Map(), 0) : scalar;
  }

  reference(value: Value): Wire {
    return [Tag.RubyObject, this.exports.add(value), className(value)];
  }

  *read(wire: Wire, seen: Value[] = []): Task {
    if (wire instanceof Date) return yield* readTime(wire);
    if (wire === null || typeof wire !== "object" || wire instanceof Uint8Array) return readScalar(wire)!;
    const note = <T extends Value>(value: T): T => (seen.push(value), value);
    switch (wire[0]) {
      case Tag.Array: {
        const array = note(new RArray([]));
        for (const item of wire[1]) array.elements.push(readScalar(item) ?? (yield* this.read(item, seen)));
        return array;
      }
      case Tag.Hash: {
        const [hash, items] = [note(new RHash()), wire[1]];
        for (let at = 0; at < items.length; at += 2) {
          yield* hashSet(hash, yield* this.read(items[at], seen), yield* this.read(items[at + 1], seen));
        }
        return hash;
      }
      case Tag.Set: {
        const set = note(yield send(classNamed("Set"), "new"));
        for (const item of wire[1]) yield send(set, "add", yield* this.read(item, seen));
        return set;
      }
      case Tag.Repeat:
        return seen[wire[1]];
      case Tag.Symbol:
        return symbol(wire[1]);
      case Tag.RubyObject:
      case Tag.RubyProc:
        return note(this.exports.get(wire[1]));
      case Tag.HostObject:
        return note(this.imports.adopt(this.wrappers.object(), wire[1]));
      case Tag.HostFunction:
        return note(this.imports.adopt(this.wrappers.function(), wire[1]));
    }
  }

  private *writeObject(value: Value, isPlain: boolean, seen: Map<Value, number>, depth: number): Task<Wire> {
    const isCopied = value instanceof RArray || value instanceof RHash;
    if (isPlain && !isCopied) return (yield* inspect(value)).text;
    if (!isCopied && isKindOf(value, classNamed("Time"))) return yield* writeTime(value);
    const position = seen.get(value);
    if (position !== undefined) return [Tag.Repeat, position];
    seen.set(value, seen.size);
    if (!isCopied && !(value instanceof RSet)) return this.writeHandle(value);
    if (depth > MAX_NESTING) throw argumentError(`the result nests deeper than ${MAX_NESTING} levels`);
    const array = value instanceof RSet ? ((yield send(value, "to_a")) as RArray) : value;
    const items: Wire[] = [];
    for (const item of array instanceof RArray ? array.elements : array.entries().flat()) {
      const scalar = writeScalar(item, isPlain);
      items.push(scalar === undefined ? yield* this.writeObject(item, isPlain, seen, depth + 1) : scalar);
    }
    return [value instanceof RArray ? Tag.Array : value instanceof RHash ? Tag.Hash : Tag.Set, items];
  }

  private writeHandle(value: Value): Wire {
    const id = this.imports.idOf(value as object);
    if (id !== undefined) return [Tag.HostObject, id];
    return value instanceof RProc ? [Tag.RubyProc, this.exports.add(value)] : this.reference(value);
  }
}
