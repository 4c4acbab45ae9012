import { BINARY, type Encoding, US_ASCII, UTF_8, findEncoding } from "../../encoding/encoding.ts";
import { nameFromBytes } from "../../encoding/name.ts";
import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import type { RBasic } from "../../object/basic.ts";
import { changeClass } from "../../object/class-change.ts";
import { isKindOf, singletonClassOf } from "../../object/class-of.ts";
import { typeName } from "../../object/describe.ts";
import { argumentError, checkFrozen, typeError } from "../../object/errors.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import { RClass, RModule } from "../../object/module.ts";
import { RRange } from "../../object/range.ts";
import { RRegexp } from "../../object/regexp.ts";
import { type Task, isTask } from "../../object/result.ts";
import { RString, binaryString } from "../../object/string.ts";
import type { RSymbol } from "../../object/symbol.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { classNamed, classes, shapes } from "../../object/world.ts";
import { send } from "../../vm/call.ts";
import { respondsTo, symbolFromString } from "../../vm/conversion.ts";
import { hashSet, quickSlot } from "../../vm/hash-keys.ts";
import { frozenLiteral } from "../../vm/literals.ts";
import type { Nested } from "../../vm/nested.ts";
import { newComplex } from "../complex/value.ts";
import { encodingObject } from "../encoding/encoding-object.ts";
import { negate } from "../integer/functions.ts";
import { parseFloat } from "../numeric/parse.ts";
import { newRational } from "../rational/value.ts";
import { initializeRegexp } from "../regexp/creation.ts";
import { layoutOf } from "../struct/layout.ts";
import { isTime } from "../time/value.ts";
import { hasFields, restoreField, variablesOf } from "./fields.ts";
import { Input, MAJOR_VERSION, MINOR_VERSION, magnitudeOf } from "./format.ts";
import { isStruct, moduleAtPath } from "./paths.ts";

const SPECIAL_FLOATS: ReadonlyMap<string, number> = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

/** What the prefixes `I`, `e` and `C` say about the object that follows them. */
interface Prefixes {
  hasVariables: boolean;
  readonly extensions: RModule[];
  readonly subclasses: RClass[];
}

/** Reads one dump. */
export class Loader {
  private readonly input: Input;
  private readonly hook: Value;
  private readonly freezes: boolean;
  private readonly symbols: (RSymbol | undefined)[] = [];
  private readonly objects: (Value | undefined)[] = [];
  /** The objects that have been through the hook, as every later link to one goes too. */
  private readonly finished: Set<Value> = new Set();
  private readonly modules: Map<string, RModule> = new Map();

  constructor(bytes: string, hook: Value, freezes: boolean) {
    this.input = new Input(bytes);
    this.hook = hook;
    this.freezes = freezes;
    const version = [this.input.byte(), this.input.byte()];
    if (version[0] !== MAJOR_VERSION || version[1] > MINOR_VERSION) {
      const versions = `format version ${MAJOR_VERSION}.${MINOR_VERSION} required; ${version.join(".")} given`;
      throw typeError(`incompatible marshal file format (can't be read)\n\t${versions}`);
    }
  }

  read(): Value | Nested {
    const type = this.input.bytes[this.input.position];
    if (this.hook === null && !this.freezes) {
      if (this.input.accept("[")) return this.readArray(new RArray([]));
      if (this.input.accept("{")) return this.readHash(new RHash(), false);
    }
    const leaf = this.readLeaf();
    if (leaf === undefined) return this.readComposite();
    const hooked = this.hook !== null && type !== ";" && (type !== "@" || this.finished.has(leaf));
    return hooked ? this.callHook(leaf) : leaf;
  }

  private *callHook(value: Value): Nested {
    this.finished.add(value);
    return yield send(this.hook, "call", value);
  }

  private register<T extends Value>(value: T): T {
    this.objects.push(value);
    return value;
  }

  /** Consumes nothing if what comes next holds other objects. */
  private readLeaf(): Value | undefined {
    const input = this.input;
    const start = input.position;
    const type = input.type();
    switch (type) {
      case "0":
        return null;
      case "T":
      case "F":
        return type === "T";
      case "i":
        return input.long();
      case "l": {
        const negative = input.type() === "-";
        const magnitude = magnitudeOf(input.take(2 * input.count()));
        return this.register(negative ? negate(magnitude) : magnitude);
      }
      case "f": {
        const text = input.counted();
        return this.register(
          new RFloat((text.length <= 4 ? SPECIAL_FLOATS.get(text) : undefined) ?? parseFloat(text, false)),
        );
      }
      case "@": {
        const linked = this.objects[input.long()];
        if (linked === undefined) throw argumentError("dump format error (unlinked)");
        return linked;
      }
    }
    input.position = start;
    if (type === ":" || type === ";" || input.bytes.startsWith("I:", start)) return this.readSymbol();
    return type === "I" && this.hook === null && !this.freezes ? this.readPlainString() : undefined;
  }

  /** The commonest object of all: a String whose one annotation is a link to `E`. */
  private readPlainString(): RString | undefined {
    const input = this.input;
    const start = input.position++;
    if (input.accept('"')) {
      const bytes = input.counted();
      if (input.accept("\x06") && input.accept(";") && this.symbols[input.long()]?.name === "E") {
        return this.register(new RString(bytes, input.type() === "T" ? UTF_8 : US_ASCII));
      }
    }
    input.position = start;
    return undefined;
  }

  private readSymbol(mayBeEncoded: boolean = true): RSymbol {
    const input = this.input;
    const encoded = mayBeEncoded && input.accept("I");
    const type = input.type();
    if (type === ";") {
      if (encoded) throw argumentError("dump format error (symlink with encoding)");
      const linked = this.symbols[input.long()];
      if (linked === undefined) throw argumentError("bad symbol");
      return linked;
    }
    if (type !== ":") throw argumentError(`dump format error for symbol(0x${type.charCodeAt(0).toString(16)})`);
    const name = binaryString(input.counted());
    const index = this.symbols.push(undefined) - 1;
    for (let left = encoded ? input.count() : 0; left > 0; left--) {
      const key = this.readSymbol(false).name;
      const value = input.accept('"')
        ? this.register(binaryString(input.counted()))
        : input.accept("I")
          ? null
          : this.readLeaf();
      name.encoding = encodingIn(key, value ?? null) ?? name.encoding;
    }
    return (this.symbols[index] = symbolFromString(name));
  }

  private *moduleAt(path: string): Task<RModule> {
    let module = this.modules.get(path);
    if (module === undefined) this.modules.set(path, (module = yield* moduleAtPath(path)));
    return module;
  }

  private *classAt(path: string): Task<RClass> {
    const module = yield* this.moduleAt(path);
    if (module instanceof RClass) return module;
    throw argumentError(`${path} does not refer to class`);
  }

  private *mixinAt(path: string): Task<RModule> {
    const module = yield* this.moduleAt(path);
    if (module instanceof RClass) throw argumentError(`${path} does not refer to module`);
    return module;
  }

  private *readComposite(): Nested {
    const input = this.input;
    const prefixes: Prefixes = { hasVariables: input.accept("I"), extensions: [], subclasses: [] };
    while (input.accept("e")) prefixes.extensions.push(yield* this.mixinAt(this.readSymbol().name));
    while (input.accept("C")) prefixes.subclasses.push(yield* this.classAt(this.readSymbol().name));
    const type = input.type();
    const index = this.objects.length;
    let value = yield* this.readBody(type, prefixes);
    if (prefixes.hasVariables) yield* this.readVariables(value);
    extend(value, prefixes);
    if (this.freezes && !(value instanceof RModule)) {
      const shareable = value instanceof RString && value.shape === shapes.string;
      value = shareable ? (this.objects[index] = intern(value as RString)) : freeze(value);
    }
    if (this.hook === null) return value;
    return type === "u" || type === "U" ? yield send(this.hook, "call", value) : yield* this.callHook(value);
  }

  private *readBody(type: string, prefixes: Prefixes): Nested {
    const input = this.input;
    switch (type) {
      case '"': {
        const string = this.register(instantiate(RString, classes.String, prefixes));
        string.bytes = input.counted();
        string.encoding = BINARY;
        return string;
      }
      case "[":
        return yield* this.readArray(instantiate(RArray, classes.Array, prefixes));
      case "{":
      case "}": {
        const hash = instantiate(RHash, classes.Hash, prefixes);
        hash.byIdentity = prefixes.subclasses.at(-1) === classes.Hash;
        return yield* this.readHash(hash, type === "}");
      }
      case "/":
        return yield* this.readRegexp(prefixes);
      case "c":
      case "m":
      case "M":
        return yield* this.readModule(type, prefixes);
    }
    if (prefixes.subclasses.length > 0) throw argumentError("dump format error (user class)");
    if (type === "u") return yield* this.readDumped(prefixes);
    if (!"oSUd".includes(type)) throw argumentError(`dump format error(0x${type.charCodeAt(0).toString(16)})`);
    const index = this.objects.push(undefined) - 1;
    const klass = yield* this.classAt(this.readSymbol().name);
    if (type === "U" && (klass === classNamed("Rational") || klass === classNamed("Complex"))) {
      return (this.objects[index] = numberFromParts(klass, yield this.read()));
    }
    const object = (this.objects[index] = allocate(klass));
    if (type === "S") return yield* this.readStruct(object, klass, prefixes);
    if (type === "U") return yield* this.readMarshaled(object, klass, prefixes);
    if (type === "d" || !hasFields(object) || isStruct(object) || isTime(object))
      throw argumentError("dump format error");
    yield* this.readVariables(object);
    if (!(object instanceof RRange)) return object;
    extend(object, prefixes);
    return klass === classes.Range ? freeze(object) : object;
  }

  private *readVariables(object: Value): Nested<void> {
    for (let left = this.input.count(); left > 0; left--) {
      const { name } = this.readSymbol();
      let value = this.read();
      if (isNested(value)) value = yield value;
      const encoding = encodingIn(name, value);
      if (encoding !== undefined) {
        if (!(object instanceof RString))
          throw argumentError("dump format error (encoding of an object that has none)");
        object.encoding = encoding;
      } else if (name === "K") {
        if (!(object instanceof RHash))
          throw argumentError("ruby2_keywords flag is given but the object is not a Hash");
        object.isRuby2Keywords = true;
      } else {
        restoreField(object, name, value);
      }
    }
  }

  /** Bytes whose annotations say what they mean, and so must be read first. */
  private *annotate(bytes: string, prefixes: Prefixes): Nested<RString> {
    const string = binaryString(bytes);
    if (prefixes.hasVariables) yield* this.readVariables(string);
    prefixes.hasVariables = false;
    return string;
  }

  private *readArray(array: RArray): Nested {
    this.register(array);
    for (let left = this.input.count(); left > 0; left--) {
      const next = this.read();
      array.elements.push(isNested(next) ? yield next : next);
    }
    return array;
  }

  private *readHash(hash: RHash, hasDefault: boolean): Nested {
    this.register(hash);
    for (let left = this.input.count(); left > 0; left--) {
      let key = this.read();
      if (isNested(key)) key = yield key;
      let value = this.read();
      if (isNested(value)) value = yield value;
      const slot = quickSlot(hash, key);
      if (slot === undefined) yield* hashSet(hash, key, value);
      else hash.put(slot, key, value);
    }
    if (hasDefault) hash.setDefault(yield this.read(), false);
    return hash;
  }

  private *readRegexp(prefixes: Prefixes): Nested {
    const regexp = this.register(instantiate(RRegexp, classNamed("Regexp"), prefixes));
    const bytes = this.input.counted();
    const options = this.input.byte();
    const source = yield* this.annotate(bytes, prefixes);
    for (const [name, value] of variablesOf(source)) restoreField(regexp, name, value);
    return initializeRegexp(regexp, source, options);
  }

  private *readModule(type: string, prefixes: Prefixes): Nested {
    const index = this.objects.push(undefined) - 1;
    const name = yield* this.annotate(this.input.counted(), prefixes);
    const path = nameFromBytes(name.bytes, name.encoding === BINARY ? UTF_8.name : name.encoding.name);
    const module = yield* type === "c" ? this.classAt(path) : type === "m" ? this.mixinAt(path) : this.moduleAt(path);
    if (name.shape.count > 0)
      throw argumentError(`instance variable to ${type === "c" ? "class" : "module"} "${path}"`);
    if (prefixes.extensions.length + prefixes.subclasses.length > 0)
      throw argumentError("dump format error (user class)");
    return (this.objects[index] = module);
  }

  private *readStruct(object: RBasic, klass: RClass, prefixes: Prefixes): Nested {
    if (!isStruct(object)) throw typeError(`class ${klass.name} not a struct`);
    const layout = layoutOf(klass);
    if (this.input.long() !== layout.members.length)
      throw typeError(`struct ${klass.name} not compatible (struct size differs)`);
    layout.fill(object, []);
    for (const [index, member] of layout.members.entries()) {
      const given = this.readSymbol();
      if (given !== member) throw typeError(`struct ${klass.name} not compatible (:${given.name} for :${member.name})`);
      layout.set(object, index, yield this.read());
    }
    if (!isKindOf(object, classNamed("Data"))) return object;
    if (prefixes.hasVariables) yield* this.readVariables(object);
    prefixes.hasVariables = false;
    extend(object, prefixes);
    return freeze(object);
  }

  /** What `_dump` wrote. */
  private *readDumped(prefixes: Prefixes): Nested {
    const path = this.readSymbol().name;
    // CRuby keeps the message of a NameError in an object of this hidden class.
    const klass = path === "NameError::message" ? null : yield* this.classAt(path);
    if (klass !== null && !(yield* respondsTo(klass, "_load", true)))
      throw typeError(`class ${path} needs to have method '_load'`);
    const data = yield* this.annotate(this.input.counted(), prefixes);
    if (klass === classNamed("Encoding")) return this.register(encodingObject(encodingIn("encoding", data)!));
    return this.register(klass === null ? data : yield send(klass, "_load", data));
  }

  /** What `marshal_dump` wrote. */
  private *readMarshaled(object: RBasic, klass: RClass, prefixes: Prefixes): Nested {
    extend(object, prefixes);
    if (!(yield* respondsTo(object, "marshal_load", true))) {
      throw typeError(`instance of ${klass.name} needs to have method 'marshal_load'`);
    }
    yield send(object, "marshal_load", yield this.read());
    return object;
  }
}

function isNested(read: Value | Nested): read is Nested {
  return typeof read === "object" && isTask<Value>(read as Value);
}

function encodingIn(name: string, value: Value): Encoding | undefined {
  if (name === "E") return value === true ? UTF_8 : value === false ? US_ASCII : undefined;
  if (name !== "encoding" || !(value instanceof RString)) return undefined;
  const encoding = findEncoding(value.bytes);
  if (encoding === undefined) throw argumentError(`encoding "${value.bytes}" is not registered`);
  return encoding;
}

function instantiate<T extends RBasic>(kind: new (...args: never[]) => T, base: RClass, { subclasses }: Prefixes): T {
  const klass = subclasses[0] ?? base;
  const object = klass.inherits(base) ? allocate(klass) : null;
  if (object instanceof kind) return object;
  throw argumentError("dump format error (user class)");
}

/** Uses up the extensions, which are listed nearest first. */
function extend(object: Value, { extensions }: Prefixes): void {
  for (let module; (module = extensions.pop()) !== undefined;) {
    checkFrozen(object);
    changeClass({ kind: "include", target: singletonClassOf(object), module });
  }
}

function intern({ bytes, encoding }: RString): RString {
  return frozenLiteral({ kind: "string", bytes, encoding: encoding.name });
}

function numberFromParts(klass: RClass, data: Value): Value {
  if (!(data instanceof RArray)) throw typeError(`wrong argument type ${typeName(data)} (expected Array)`);
  const [first, second] = data.elements;
  if (data.elements.length !== 2) {
    const kind = klass.name!.toLowerCase();
    throw argumentError(`marshaled ${kind} must have an array whose length is 2 but ${data.elements.length}`);
  }
  if (klass === classNamed("Complex")) return newComplex(first, second);
  if (!isInteger(first) || !isInteger(second)) throw typeError("not an integer");
  return newRational(first, second);
}
