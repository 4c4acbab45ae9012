import { Exports, type HostFailure, type Imports, MAX_NESTING, type RubyFailure, Tag, type Wire } from "../protocol.ts";

/** Makes the API's objects. */
export interface Wrappers {
  object(className: string): object;
  proc(): object;
  error(failure: RubyFailure, exception: unknown, cause: unknown): Error;
}

/** Every VM's handles, so that one VM can refuse another's. */
const allHandles = new WeakSet<object>();

function isRecord(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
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

  write(value: unknown, seen: Map<object, number> = new Map(), depth: number = 0): Wire {
    if (value === undefined || value === null) return null;
    if (typeof value === "symbol") return [Tag.Symbol, value.description ?? ""];
    if (typeof value !== "object" && typeof value !== "function") return value as Wire;
    // A view would take all of its buffer along.
    if (value instanceof Uint8Array || value instanceof ArrayBuffer) return new Uint8Array(value.slice(0));
    if (value instanceof Date) return value;
    const position = seen.get(value);
    if (position !== undefined) return [Tag.Repeat, position];
    seen.set(value, seen.size);
    if (allHandles.has(value)) return this.writeHandle(value);
    if (typeof value === "function") return [Tag.HostFunction, this.exports.add(value)];
    if (depth > MAX_NESTING) throw new RangeError(`a value for Ruby nests deeper than ${MAX_NESTING} levels`);
    const write = (item: unknown): Wire => this.write(item, seen, depth + 1);
    if (Array.isArray(value)) return [Tag.Array, Array.from(value, write)];
    if (value instanceof Set) return [Tag.Set, Array.from(value, write)];
    if (value instanceof Map) return [Tag.Hash, Array.from(value).flatMap((entry) => entry.map(write))];
    if (!isRecord(value)) return [Tag.HostObject, this.exports.add(value)];
    return [Tag.Hash, Object.entries(value).flatMap(([name, item]): Wire[] => [[Tag.Symbol, name], write(item)])];
  }

  read(wire: Wire, seen: unknown[] = []): unknown {
    if (wire === null || typeof wire !== "object" || wire instanceof Uint8Array || wire instanceof Date) return wire;
    const note = <T>(value: T): T => (seen.push(value), value);
    switch (wire[0]) {
      case Tag.Array: {
        const array = note<unknown[]>([]);
        for (const item of wire[1]) array.push(this.read(item, seen));
        return array;
      }
      case Tag.Hash: {
        const [map, items] = [note(new Map()), wire[1]];
        for (let at = 0; at < items.length; at += 2)
          map.set(this.read(items[at], seen), this.read(items[at + 1], seen));
        return map;
      }
      case Tag.Set: {
        const set = note(new Set());
        for (const item of wire[1]) set.add(this.read(item, seen));
        return set;
      }
      case Tag.Repeat:
        return seen[wire[1]];
      case Tag.Symbol:
        return wire[1];
      case Tag.RubyObject:
        return note(this.adopt(this.wrappers.object(wire[2]), wire[1]));
      case Tag.RubyProc:
        return note(this.adopt(this.wrappers.proc(), wire[1]));
      case Tag.HostObject:
      case Tag.HostFunction:
        return note(this.exports.get(wire[1]));
    }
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

  private writeHandle(handle: object): Wire {
    const id = this.imports.idOf(handle);
    if (id === undefined) throw new TypeError("the object belongs to another Ruby");
    return [Tag.RubyObject, id, ""];
  }
}
