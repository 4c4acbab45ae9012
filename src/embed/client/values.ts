import { Exports, MAX_NESTING, Reading, Tag, Writing } from "../protocol.ts";
import type { HostFailure, Imports, RubyFailure, Scalar, Wire } from "../protocol.ts";

/** Makes the API's objects. */
export interface Wrappers {
  object(className: string): object;
  proc(): object;
  error(failure: RubyFailure, exception: unknown, cause: unknown): Error;
}

/** Every VM's handles, so that one VM can refuse another's. */
const allHandles = new WeakSet<object>();

/** Null for an object that is not copied. */
function contentsOf(value: object): [Tag, unknown[]] | null {
  if (Array.isArray(value)) return [Tag.Array, value];
  if (value instanceof Set) return [Tag.Set, Array.from(value)];
  const items: unknown[] = [];
  const prototype: unknown = Object.getPrototypeOf(value);
  if (value instanceof Map) value.forEach((item, key) => items.push(key, item));
  else if (prototype !== null && Object.getPrototypeOf(prototype) !== null) return null;
  else for (const [name, item] of Object.entries(value)) items.push(Symbol(name), item);
  return [Tag.Hash, items];
}

/** V8's `at name (file:line:column)` as Ruby's `file:line:in 'name'`. */
function backtraceOf({ stack = "" }: Error): string[] {
  return Array.from(stack.matchAll(/^ +at (?:(.+?) \()?(.+?):(\d+):\d+\)?$/gm))
    .filter(([, , file]) => !file.startsWith("node:") && file !== import.meta.url)
    .map(([, name = "<anonymous>", file, line]) => `${file}:${line}:in '${name}'`);
}

/** JavaScript values to the wire and back. */
export class ClientValues {
  readonly exports: Exports<unknown> = new Exports();
  private readonly imports: Imports;
  private readonly wrappers: Wrappers;
  /** The Ruby exception behind each RubyError. */
  private readonly exceptions: WeakMap<object, unknown> = new WeakMap();

  constructor(imports: Imports, wrappers: Wrappers) {
    this.imports = imports;
    this.wrappers = wrappers;
  }

  write(value: unknown): Wire {
    const writing = new Writing();
    this.append(value, writing, 0);
    return writing.wire;
  }

  read(wire: Wire): unknown {
    return this.take(new Reading(wire));
  }

  writeFailure(thrown: unknown): HostFailure {
    const isError = thrown instanceof Error;
    const exception = isError ? this.exceptions.get(thrown) : undefined;
    return {
      name: isError ? String(thrown.name) : "Error",
      message: isError ? String(thrown.message) : typeof thrown === "string" ? thrown : "a value that is no Error",
      backtrace: isError ? backtraceOf(thrown) : [],
      thrown: exception === undefined ? [Tag.HostObject, this.exports.add(thrown)] : this.write(exception),
    };
  }

  readFailure(failure: RubyFailure): Error {
    const { cause } = failure;
    const exception = this.read(failure.exception);
    const reason = cause && ("thrown" in cause ? this.read(cause.thrown) : this.readFailure(cause.failure));
    const error = this.wrappers.error(failure, exception, reason ?? undefined);
    if (exception !== null) this.exceptions.set(error, exception);
    return error;
  }

  private adopt(handle: object, id: number): object {
    allHandles.add(handle);
    return this.imports.adopt(handle, id);
  }

  private append(value: unknown, writing: Writing, depth: number): unknown {
    const { wire } = writing;
    if (value === undefined || value === null) return wire.push(Tag.Scalar, null);
    if (typeof value === "symbol") return wire.push(Tag.Symbol, value.description ?? "");
    if (typeof value !== "object" && typeof value !== "function") return wire.push(Tag.Scalar, value as Scalar);
    // A view would take all of its buffer along.
    if (value instanceof Uint8Array || value instanceof ArrayBuffer)
      return wire.push(Tag.Scalar, new Uint8Array(value.slice(0)));
    if (value instanceof Date) return wire.push(Tag.Scalar, value);
    if (writing.repeats(value)) return null;
    if (allHandles.has(value)) return wire.push(Tag.RubyObject, this.idOf(value), "");
    if (typeof value === "function") return wire.push(Tag.HostFunction, this.exports.add(value));
    const collection = contentsOf(value);
    if (collection === null) return wire.push(Tag.HostObject, this.exports.add(value));
    if (depth > MAX_NESTING) throw new RangeError(`a value for Ruby nests deeper than ${MAX_NESTING} levels`);
    const [tag, items] = collection;
    wire.push(tag, items.length);
    for (const item of items) this.append(item, writing, depth + 1);
    return null;
  }

  private take(reading: Reading<unknown>): unknown {
    const tag = reading.next() as Tag;
    const operand = reading.next();
    const number = operand as number;
    switch (tag) {
      case Tag.Scalar:
      case Tag.Symbol:
        return operand;
      case Tag.Array: {
        const array = reading.note<unknown[]>([]);
        while (array.length < number) array.push(this.take(reading));
        return array;
      }
      case Tag.Hash: {
        const map = reading.note(new Map());
        for (let left = number; left > 0; left -= 2) map.set(this.take(reading), this.take(reading));
        return map;
      }
      case Tag.Set: {
        const set = reading.note(new Set());
        for (let left = number; left > 0; left--) set.add(this.take(reading));
        return set;
      }
      case Tag.Repeat:
        return reading.seen[number];
      case Tag.RubyObject:
        return reading.note(this.adopt(this.wrappers.object(reading.next() as string), number));
      case Tag.RubyProc:
        return reading.note(this.adopt(this.wrappers.proc(), number));
      case Tag.HostObject:
      case Tag.HostFunction:
        return reading.note(this.exports.get(number));
    }
  }

  private idOf(handle: object): number {
    const id = this.imports.idOf(handle);
    if (id === undefined) throw new TypeError("the object belongs to another Ruby");
    return id;
  }
}
