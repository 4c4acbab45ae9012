import { plainText } from "../../core/string/plain-text.ts";
import { symbolString } from "../../core/string/symbol-string.ts";
import { BINARY, UTF_8 } from "../../encoding/encoding.ts";
import { type ByteString, runOf } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { classOf } from "../../object/class-of.ts";
import { className } from "../../object/describe.ts";
import { isError, rubyError } from "../../object/errors.ts";
import { RException } from "../../object/exception.ts";
import { RFloat } from "../../object/float.ts";
import { RHash } from "../../object/hash.ts";
import { setInstanceVariable } from "../../object/instance-variables.ts";
import type { Task } from "../../object/result.ts";
import { asciiString, newString, RString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import type { Value } from "../../object/value.ts";
import { classes } from "../../object/world.ts";
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { send } from "../../vm/call.ts";
import { asString, respondsTo } from "../../vm/conversion.ts";
import { MAX_FRAMES } from "../../vm/state.ts";
import { isWarningOn, warn } from "../../vm/warnings.ts";
import { MAX_KEYS } from "./layouts.ts";
import { checkType, jsonClass, jsonModule, METHODS } from "./library.ts";
import { type Name, nameFor, KeyKind } from "./names.ts";
import { RState } from "./state.ts";
import { wordsOf } from "./words.ts";
import { Writer } from "./writer.ts";

/** An Array or a Hash that is being written. */
class Level {
  readonly outer: Level | null;
  readonly array: RArray | null;
  readonly hash: RHash | null;
  /** Of the member being written. */
  position: number = -1;
  /** Whether the member's key has been written but not its value. */
  afterKey: boolean = false;
  /** The KeyKinds seen. */
  keyKinds: number = 0;

  constructor(outer: Level | null, array: RArray | null, hash: RHash | null) {
    this.outer = outer;
    this.array = array;
    this.hash = hash;
  }
}

function generatorError(message: string, culprit: Value): RException {
  const error = new RException(jsonClass("GeneratorError").rootShape(), newString(message));
  setInstanceVariable(error, "@invalid_object", culprit);
  return error;
}

const writesAsText = builtinFinder("to_json", {
  [`${METHODS}::Object#to_json`]: true,
  [`${METHODS}::String#to_json`]: true,
});

const [NULL, TRUE, FALSE] = ["null", "true", "false"].map(wordsOf);

/**
 * Writes a document without recursion. `run` goes on for as long as no Ruby code is needed, and `finish`
 * is the Task that makes the calls.
 */
export class Generator {
  private readonly state: RState;
  private readonly writer: Writer = new Writer();
  private level: Level | null = null;
  private lastName: Name | null = null;
  private depth: number;
  /** Nothing goes between the tokens. */
  private readonly isCompact: boolean;
  private readonly indentsBySpaces: boolean;

  constructor(state: RState) {
    this.state = state;
    this.depth = state.depth;
    const { indent, space, space_before, object_nl, array_nl } = state;
    this.isCompact = indent.length + space.length + space_before.length + object_nl.length + array_nl.length === 0;
    this.indentsBySpaces = indent === runOf(" ", indent.length);
  }

  /** `byType` writes a subclass of Array, Hash or String as one of those, as their own `to_json` must. */
  generate(value: Value, byType: boolean): RString | Task<RString> {
    if (byType && value instanceof RArray) this.open(value, null);
    else if (byType && value instanceof RHash) this.open(null, value);
    const plain = byType && value instanceof RString ? value.copy() : value;
    const pending = this.level !== null || this.write(plain) ? this.run() : plain;
    return pending === undefined ? new RString(this.writer.finish(), UTF_8) : this.finish(pending);
  }

  private *finish(first: Value): Task<RString> {
    for (let pending: Value | undefined = first; pending !== undefined; pending = this.run()) {
      const level = this.level;
      if (level?.afterKey) yield* this.writeOtherKey(level, pending);
      else yield* this.writeOther(pending);
    }
    return new RString(this.writer.finish(), UTF_8);
  }

  /** Gives the first key or value that it cannot write, or undefined at the end. */
  private run(): Value | undefined {
    for (let level = this.level; level !== null; level = this.level) {
      const pending = level.array !== null ? this.runArray(level, level.array) : this.runHash(level, level.hash!);
      if (pending !== undefined) return pending;
    }
    return undefined;
  }

  // These two also stop where a member opens another level.

  private runArray(level: Level, { elements }: RArray): Value | undefined {
    while (++level.position < elements.length) {
      if (level.position > 0) this.writer.byte(0x2c);
      if (!this.isCompact) this.startLine(this.state.array_nl);
      if (!this.write(elements[level.position])) return elements[level.position];
      if (this.level !== level) return undefined;
    }
    return this.close(level, this.state.array_nl, 0x5d);
  }

  private runHash(level: Level, hash: RHash): Value | undefined {
    while (this.level === level) {
      if (!level.afterKey) {
        const position = hash.next(level.position + 1);
        if (position < 0) return this.close(level, this.state.object_nl, 0x7d);
        if (level.position >= 0) this.writer.byte(0x2c);
        if (!this.isCompact) this.startLine(this.state.object_nl);
        level.position = position;
        level.afterKey = true;
        if (!this.writeKey(level, hash.keyAt(position))) return hash.keyAt(position);
      }
      level.afterKey = false;
      const value = hash.valueAt(level.position) ?? null;
      if (!this.write(value)) return value;
    }
    return undefined;
  }

  /** False, with nothing written, for a value that needs Ruby code. */
  private write(value: Value): boolean {
    if (typeof value === "number") this.writer.integer(value);
    else if (value === null || value === true) this.writer.words(value ? TRUE : NULL, 4);
    else if (value === false) this.writer.words(FALSE, 5);
    else if (typeof value === "bigint") this.writer.bytes(`${value}`);
    else if (value.shape === undefined)
      return value instanceof RFloat ? this.writeFloat(value.value) : this.writeSymbol(value);
    else {
      // Comparing classes is both what the json library does and faster than a chain of `instanceof`.
      const klass = value.shape.klass;
      if (klass === classes.String && (value as RString).isUtf8) this.quote((value as RString).bytes);
      else if (klass === classes.Hash) this.open(null, value as RHash);
      else if (klass === classes.Array) this.open(value as RArray, null);
      else return false;
    }
    return true;
  }

  private writeSymbol(symbol: RSymbol): boolean {
    const text = plainText(symbol);
    const isPlain = text !== undefined && text.isUtf8 && writesAsText(symbol) === true && writesAsText(text) === true;
    if (isPlain) this.quote(text.bytes);
    return isPlain;
  }

  private writeFloat(value: number): boolean {
    if (!Number.isFinite(value) && !this.state.allow_nan) return false;
    this.writer.float(value);
    return true;
  }

  private quote(bytes: ByteString): void {
    const { ascii_only, script_safe } = this.state;
    if (ascii_only || script_safe) this.writer.quotedStrictly(bytes, ascii_only, script_safe);
    else this.writer.quoted(bytes);
  }

  private writeKey(level: Level, key: Value): boolean {
    const previous = this.lastName;
    let name = previous === null ? null : previous.next;
    if (name === null || name.key !== key) {
      // The keys of a large Hash are data, which is not worth remembering.
      name = key instanceof RString && level.hash!.size > MAX_KEYS ? null : nameFor(key);
      if (name === null) return this.writeUnnamedKey(level, key);
      if (previous !== null) previous.next = name;
    }
    if ((level.keyKinds & ~name.kind) !== 0) return false;
    level.keyKinds = name.kind;
    this.lastName = name;
    this.writer.words(name.words, this.isCompact ? name.byteCount : name.byteCount - 1);
    if (!this.isCompact) this.writeColon();
    return true;
  }

  private writeUnnamedKey(level: Level, key: Value): boolean {
    const kind = key instanceof RString ? KeyKind.String : KeyKind.Other;
    const isPlain =
      key instanceof RString ? key.klass === classes.String : typeof key === "number" && !this.state.strict;
    const text = isPlain ? plainText(key) : undefined;
    if (text === undefined || !text.isUtf8 || (level.keyKinds & ~kind) !== 0) return false;
    level.keyKinds = kind;
    this.lastName = null;
    this.quote(text.bytes);
    this.writeColon();
    return true;
  }

  private writeColon(): void {
    const { space_before, space } = this.state;
    if (space_before.length > 0) this.writer.bytes(space_before);
    this.writer.byte(0x3a);
    if (space.length > 0) this.writer.bytes(space);
  }

  private open(array: RArray | null, hash: RHash | null): void {
    const limit = this.state.max_nesting;
    if (this.depth >= limit && limit !== 0) {
      const message = `nesting of ${this.depth} is too deep. Did you try to serialize objects with circular references?`;
      throw new RException(jsonClass("NestingError").rootShape(), newString(message));
    }
    if (++this.depth > MAX_FRAMES) throw rubyError("SystemStackError", "stack level too deep");
    this.writer.byte(array !== null ? 0x5b : 0x7b);
    this.level = new Level(this.level, array, hash);
  }

  private startLine(newline: ByteString): void {
    const { indent } = this.state;
    this.writer.bytes(newline);
    if (this.depth <= 0) return;
    if (this.indentsBySpaces) this.writer.spaces(indent.length * this.depth);
    else this.writer.bytes(indent.repeat(this.depth));
  }

  private close(level: Level, newline: ByteString, bracket: number): undefined {
    const isEmpty = level.position === (level.array !== null ? 0 : -1);
    this.depth--;
    if (!isEmpty && newline.length > 0) this.startLine(newline);
    this.writer.byte(bracket);
    this.level = level.outer;
  }

  private *writeOtherKey(level: Level, given: Value): Task<void> {
    const { strict, as_json, allow_duplicate_key } = this.state;
    const isName = (key: Value): boolean => key instanceof RString || key instanceof RSymbol;
    const key = strict && as_json !== false && !isName(given) ? yield send(as_json, "call", given, true) : given;
    if (strict && !isName(key)) throw generatorError(`${className(key)} not allowed as object key in JSON`, key);
    const kind = key instanceof RString ? KeyKind.String : key instanceof RSymbol ? KeyKind.Symbol : KeyKind.Other;
    const wasUniform = (level.keyKinds & (level.keyKinds - 1)) === 0;
    const checks = allow_duplicate_key === false || (allow_duplicate_key === null && isWarningOn("deprecated"));
    if (wasUniform && (level.keyKinds & ~kind) !== 0 && checks) {
      yield send(jsonModule(), "on_mixed_keys_hash", level.hash, allow_duplicate_key === false);
    }
    level.keyKinds |= kind;
    const text =
      key instanceof RString && key.klass === classes.String ? key : yield* asString(yield send(key, "to_s"));
    this.quote(yield* utf8Of(text));
    this.writeColon();
  }

  private *writeOther(value: Value, converted: boolean = false): Task<void> {
    const { strict, as_json } = this.state;
    const converts = strict && as_json !== false && !converted;
    const klass = classOf(value);
    if (klass === jsonClass("Fragment")) return this.writeRaw(yield send(value, "json"));
    if (strict && value instanceof RSymbol) return this.quote(yield* utf8Of(symbolString(value)));
    if (converts) {
      const replacement = yield send(as_json, "call", value, false);
      return this.write(replacement) ? undefined : yield* this.writeOther(replacement, true);
    }
    if (klass === classes.String) return this.quote(yield* utf8Of(value as RString));
    if (value instanceof RFloat) throw generatorError(`${value.value} not allowed in JSON`, value);
    if (strict) throw generatorError(`${className(value)} not allowed in JSON`, value);
    if (!(yield* respondsTo(value, "to_json"))) return this.quote(yield* utf8Of(yield* asString(value)));
    const state = this.state.frozen ? new RState(this.state.klass.rootShape()).copyFrom(this.state) : this.state;
    const depth = state.depth;
    state.depth = this.depth;
    try {
      this.writeRaw(yield send(value, "to_json", state));
    } finally {
      state.depth = depth;
    }
  }

  private writeRaw(json: Value): void {
    this.writer.bytes(checkType(json, RString, "String").bytes);
  }
}

function* utf8Of(string: RString): Task<ByteString> {
  if (string.isUtf8) return string.bytes;
  if (string.encoding === UTF_8) throw generatorError("source sequence is illegal/malformed utf-8", string);
  if (string.encoding === BINARY && UTF_8.isValid(string.bytes)) {
    yield* warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0");
    return string.bytes;
  }
  try {
    return ((yield send(string, "encode", asciiString("UTF-8"))) as RString).bytes;
  } catch (thrown) {
    if (!isError(thrown, "EncodingError")) throw thrown;
    throw generatorError((yield* asString(yield send(thrown, "message"))).text, string);
  }
}
