import { BINARY, type Encoding, US_ASCII, UTF_8, findEncoding } from "../../encoding/encoding.ts";
import { nameToBytes } from "../../encoding/name.ts";
import { RArray } from "../../object/array.ts";
import { RBasic } from "../../object/basic.ts";
import { isKindOf, methodOf, realClassOf } from "../../object/class-of.ts";
import { className, moduleName } from "../../object/describe.ts";
import { argumentError, runtimeError, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { RClass, RModule } from "../../object/module.ts";
import { RObject } from "../../object/object.ts";
import { RMatchData, RRegexp } from "../../object/regexp.ts";
import type { Task } from "../../object/result.ts";
import { RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Integer, type Value, isInteger } from "../../object/value.ts";
import { classNamed, classes, shapes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { respondsTo } from "../../vm/conversion.ts";
import { hasBuiltin } from "../../vm/method-bodies.ts";
import type { Nested } from "../../vm/nested.ts";
import { absolute, bitLength } from "../integer/functions.ts";
import { layoutOf } from "../struct/layout.ts";
import { type Field, fieldsOf, hasFields, variablesOf } from "./fields.ts";
import { MAJOR_VERSION, MINOR_VERSION, counted, floatBytes, longBytes, magnitudeBytes } from "./format.ts";
import { isStruct, moduleAtPath } from "./paths.ts";

/** A Float is known by its text. */
type Linkable = RBasic | Encoding | bigint | string;

const FLUSH_BYTES = 1 << 13;

function mayRespond(object: RBasic, name: string): boolean {
  if (methodOf(object, name) !== null) return true;
  const overrides = (hook: string): boolean => methodOf(object, hook) !== null && !hasBuiltin(object, hook);
  return overrides("respond_to?") || overrides("respond_to_missing?");
}

/** Writes one dump. `depth` is how many more levels may be entered, and is negative for any number. */
export class Dumper {
  private readonly chunks: string[] = [];
  private output: string = String.fromCharCode(MAJOR_VERSION, MINOR_VERSION);
  private readonly symbols: Map<string, number> = new Map();

  private readonly objects: Map<Linkable, number> = new Map();
  private objectCount: number = 0;
  /** The modules whose names are known to lead back to them. */
  private readonly checked: Set<RModule> = new Set();
  /** The classes known to have no dumping method. */
  private readonly ordinary: Set<RClass> = new Set();

  get bytes(): string {
    return this.chunks.join("") + this.output;
  }

  /** Null if the value has been written already. */
  write(value: Value, depth: number): Nested | null {
    if (depth === 0) throw argumentError("exceed depth limit");
    if (this.output.length > FLUSH_BYTES) this.flush();
    if (value === null || typeof value === "boolean") this.output += value === null ? "0" : value ? "T" : "F";
    else if (isInteger(value)) this.writeInteger(value);
    else if (value instanceof RSymbol) this.writeSymbol(value.name);
    else if (value instanceof RFloat) this.writeFloat(floatBytes(value.value));
    else if (!this.writeLink(value)) return this.writeObject(value, depth - 1);
    return null;
  }

  /** Copying to a Buffer frees the rope of tiny strings that appending has built. */
  private flush(): void {
    this.chunks.push(Buffer.from(this.output, "latin1").toString("latin1"));
    this.output = "";
  }

  private remember(key: Linkable): void {
    this.objects.set(key, this.objectCount++);
  }

  private writeLink(key: Linkable): boolean {
    const index = this.objects.get(key);
    if (index !== undefined) this.output += `@${longBytes(index)}`;
    return index !== undefined;
  }

  private writeInteger(value: Integer): void {
    if (value >= -(2 ** 30) && value < 2 ** 30) {
      this.output += `i${longBytes(value as number)}`;
      return;
    }
    // CRuby links to a repeated Bignum, but not to an immediate that is merely too wide for the format.
    if (bitLength(value) <= 62) this.objectCount++;
    else if (this.writeLink(value as bigint)) return;
    else this.remember(value as bigint);
    const bytes = magnitudeBytes(absolute(value), 2);
    this.output += `l${value < 0 ? "-" : "+"}${longBytes(bytes.length / 2)}${bytes}`;
  }

  private writeFloat(text: string): void {
    if (this.writeLink(text)) return;
    this.remember(text);
    this.output += `f${counted(text)}`;
  }

  private writeSymbol(name: string): void {
    const index = this.symbols.get(name);
    if (index !== undefined) {
      this.output += `;${longBytes(index)}`;
      return;
    }
    this.symbols.set(name, this.symbols.size);
    this.writeName(":", name);
  }

  private writeName(type: string, name: string): void {
    const { bytes, encoding } = nameToBytes(name);
    const plain = encoding === US_ASCII.name || encoding === BINARY.name;
    this.output += `${plain ? "" : "I"}${type}${counted(bytes)}${plain ? "" : longBytes(1)}`;
    if (!plain) this.writeEncoding(findEncoding(encoding)!);
  }

  private writeEncoding(encoding: Encoding): void {
    const short = encoding === UTF_8 || encoding === US_ASCII;
    this.writeSymbol(short ? "E" : "encoding");
    if (short) this.output += encoding === UTF_8 ? "T" : "F";
    else if (!this.writeLink(encoding)) {
      this.remember(encoding);
      this.output += `"${counted(encoding.name)}`;
    }
  }

  private *writeFields(fields: readonly Field[], depth: number, encoding: Encoding = BINARY): Nested<void> {
    this.output += longBytes(fields.length + (encoding === BINARY ? 0 : 1));
    if (encoding !== BINARY) this.writeEncoding(encoding);
    for (const [name, value] of fields) {
      this.writeSymbol(name);
      yield this.write(value, depth);
    }
  }

  private *pathOf(module: RModule): Task<string> {
    if (this.checked.has(module)) return module.name!;
    if (module.name === null || !module.hasPermanentName) {
      throw typeError(`can't dump anonymous ${module instanceof RClass ? "class" : "module"} ${moduleName(module)}`);
    }
    if ((yield* moduleAtPath(module.name)) !== module) throw typeError(`${module.name} can't be referred to`);
    this.checked.add(module);
    return module.name;
  }

  private *writeClass(type: string, klass: RModule): Task<void> {
    const path = yield* this.pathOf(klass);
    this.output += type;
    this.writeSymbol(path);
  }

  private *writeExtensions({ klass }: RBasic): Task<void> {
    if (!klass.isSingleton) return;
    if (klass.methods.size > 0 || klass.shape.count > 0) throw typeError("singleton can't be dumped");
    for (const module of klass.chain) {
      if (module.name === null && module !== klass) throw typeError(`can't dump anonymous class ${moduleName(module)}`);
      if (module !== klass) yield* this.writeClass("e", module);
    }
  }

  private writeObject(object: RBasic, depth: number): Nested | null {
    if (!this.ordinary.has(object.klass)) {
      if (mayRespond(object, "marshal_dump") || mayRespond(object, "_dump")) return this.writeCustom(object, depth);
      this.ordinary.add(object.klass);
    }
    if (object.shape === shapes.array || (object.shape === shapes.hash && !(object as RHash).isRuby2Keywords)) {
      this.remember(object);
      return this.writeContents(object, depth);
    }
    if (!(object instanceof RString) || object.klass !== classes.String || object.shape.count > 0) {
      return this.writeBuiltin(object, depth);
    }
    this.remember(object);
    const plain = object.encoding === BINARY;
    this.output += plain ? `"${counted(object.bytes)}` : `I"${counted(object.bytes)}${longBytes(1)}`;
    if (!plain) this.writeEncoding(object.encoding);
    return null;
  }

  private *writeCustom(object: RBasic, depth: number): Nested {
    if (yield* respondsTo(object, "marshal_dump", true)) {
      this.remember(object);
      const data = yield send(object, "marshal_dump");
      yield* this.writeClass("U", realClassOf(object));
      return yield this.write(data, depth);
    }
    if (!(yield* respondsTo(object, "_dump", true))) return yield this.writeBuiltin(object, depth);
    const data = yield send(object, "_dump", Math.max(depth, -1));
    if (!(data instanceof RString)) throw typeError("_dump() must return string");
    const variables = variablesOf(data);
    const annotated = variables.length > 0 || data.encoding !== BINARY;
    yield* this.writeClass(annotated ? "Iu" : "u", realClassOf(object));
    this.output += counted(data.bytes);
    if (annotated) yield* this.writeFields(variables, depth, data.encoding);
    this.remember(object);
    return null;
  }

  private *writeBuiltin(object: RBasic, depth: number): Nested {
    this.remember(object);
    if (object instanceof RModule) {
      if (object instanceof RClass && object.isSingleton) throw typeError("singleton class can't be dumped");
      this.writeName(object instanceof RClass ? "c" : "m", yield* this.pathOf(object));
      return null;
    }
    const base = baseClassOf(object);
    if (base === undefined && !isStruct(object)) {
      checkDumpable(object);
      yield* this.writeExtensions(object);
      yield* this.writeClass("o", realClassOf(object));
      yield* this.writeFields(fieldsOf(object), depth);
      return null;
    }
    const variables = variablesOf(object);
    if (object instanceof RHash && object.isRuby2Keywords) variables.unshift(["K", true]);
    const encoding = object instanceof RString || object instanceof RRegexp ? object.encoding : BINARY;
    const annotated = variables.length > 0 || encoding !== BINARY;
    if (annotated) this.output += "I";
    if (object.klass !== base) yield* this.writeExtensions(object);
    if (realClassOf(object) !== base) yield* this.writeClass(base === undefined ? "S" : "C", realClassOf(object));
    yield* this.writeContents(object, depth);
    if (annotated) yield* this.writeFields(variables, depth, encoding);
    return null;
  }

  private *writeContents(object: RBasic, depth: number): Nested {
    if (object instanceof RString) {
      this.output += `"${counted(object.bytes)}`;
    } else if (object instanceof RRegexp) {
      this.output += `/${counted(object.source)}${String.fromCharCode(object.options)}`;
    } else if (object instanceof RArray) {
      const length = object.elements.length;
      this.output += `[${longBytes(length)}`;
      for (let index = 0; index < length; index++) {
        const nested = this.write(object.elements[index], depth);
        if (nested === null) continue;
        yield nested;
        if (object.elements.length !== length) throw runtimeError("array modified during dump");
      }
    } else if (object instanceof RHash) {
      if (object.hasDefaultProc) throw typeError("can't dump hash with default proc");
      if (object.byIdentity) yield* this.writeClass("C", classes.Hash);
      const fallback = object.fallback;
      this.output += `${fallback === null ? "{" : "}"}${longBytes(object.size)}`;
      const flat = object.keysAndValues();
      for (let index = 0; index < flat.length; index++) {
        const nested = this.write(flat[index], depth);
        if (nested !== null) yield nested;
      }
      if (fallback !== null) yield this.write(fallback, depth);
    } else {
      const layout = layoutOf(object.klass);
      yield* this.writeFields(
        layout.members.map(({ name }, index) => [name, layout.get(object, index)]),
        depth,
      );
    }
    return null;
  }
}

function baseClassOf(object: RBasic): RClass | undefined {
  if (object instanceof RArray) return classes.Array;
  if (object instanceof RHash) return classes.Hash;
  return object instanceof RString ? classes.String : object instanceof RRegexp ? classNamed("Regexp") : undefined;
}

function checkDumpable(object: RBasic): void {
  const hasHiddenState = object instanceof RObject && variablesOf(object).length < object.shape.count;
  if (hasFields(object) && !hasHiddenState) return;
  if (object instanceof RMatchData) throw typeError("can't dump MatchData");
  if (isKindOf(object, classNamed("IO"))) throw typeError("can't dump IO");
  throw typeError(`no _dump_data is defined for class ${className(object)}`);
}
