import { symbolString } from "../../core/string/symbol-string.ts";
import { BINARY, UTF_8 } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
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
import { send } from "../../vm/call.ts";
import { asString, respondsTo } from "../../vm/conversion.ts";
import { MAX_FRAMES } from "../../vm/state.ts";
import { isWarningOn, warn } from "../../vm/warnings.ts";
import { checkType, jsonClass, jsonModule } from "./library.ts";
import { RState } from "./state.ts";
import { formatFloat, Writer } from "./writer.ts";

/** An Array or a Hash that is being written. */
class Level {
  readonly outer: Level | null;
  readonly container: RArray | RHash;
  /** Of the member being written. */
  position: number = -1;
  /** Whether the member's key has been written but not its value. */
  afterKey: boolean = false;
  /** One bit for each kind of key seen: String, Symbol or other. */
  keyKinds: number = 0;

  constructor(outer: Level | null, container: RArray | RHash) {
    this.outer = outer;
    this.container = container;
  }
}

function generatorError(message: string, culprit: Value): RException {
  const error = new RException(jsonClass("GeneratorError").rootShape(), newString(message));
  setInstanceVariable(error, "@invalid_object", culprit);
  return error;
}

function isUtf8(string: RString): boolean {
  return string.isAscii || (string.encoding === UTF_8 && string.isValid);
}

/**
 * Writes a document without recursion. `run` goes on for as long as no Ruby code is needed, and `finish`
 * is the Task that makes the calls.
 */
export class Generator {
  private readonly state: RState;
  private readonly writer: Writer = new Writer();
  private level: Level | null = null;
  private depth: number;

  constructor(state: RState) {
    this.state = state;
    this.depth = state.depth;
  }

  /** `byType` writes a subclass of Array, Hash or String as one of those, as their own `to_json` must. */
  generate(value: Value, byType: boolean): RString | Task<RString> {
    const isOpen = byType && (value instanceof RArray || value instanceof RHash);
    if (isOpen) this.open(value);
    const plain = byType && value instanceof RString ? value.copy() : value;
    const pending = isOpen || this.write(plain) ? this.run() : plain;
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
      const { container } = level;
      let value: Value;
      if (container instanceof RArray) {
        if (++level.position >= container.elements.length) {
          this.close(level, this.state.array_nl, 0x5d);
          continue;
        }
        this.separate(level.position > 0, this.state.array_nl);
        value = container.elements[level.position];
      } else {
        if (!level.afterKey) {
          const position = container.next(level.position + 1);
          if (position < 0) {
            this.close(level, this.state.object_nl, 0x7d);
            continue;
          }
          this.separate(level.position >= 0, this.state.object_nl);
          level.position = position;
          level.afterKey = true;
          if (!this.writeKey(level, container.keyAt(position))) return container.keyAt(position);
        }
        level.afterKey = false;
        value = container.valueAt(level.position) ?? null;
      }
      if (!this.write(value)) return value;
    }
    return undefined;
  }

  /** False, with nothing written, for a value that needs Ruby code. */
  private write(value: Value): boolean {
    if (typeof value !== "object" || value === null) this.writer.bytes(String(value));
    else if (value instanceof RString) {
      if (value.klass !== classes.String || !isUtf8(value)) return false;
      this.quote(value.bytes);
    } else if (value instanceof RFloat) {
      if (!Number.isFinite(value.value) && !this.state.allow_nan) return false;
      this.writer.bytes(formatFloat(value.value));
    } else if (
      value instanceof RHash ? value.klass === classes.Hash : value instanceof RArray && value.klass === classes.Array
    ) {
      this.open(value as RHash | RArray);
    } else return false;
    return true;
  }

  private quote(bytes: ByteString): void {
    const { ascii_only, script_safe } = this.state;
    if (ascii_only || script_safe) this.writer.quotedStrictly(bytes, ascii_only, script_safe);
    else this.writer.quoted(bytes);
  }

  private writeKey(level: Level, key: Value): boolean {
    const isString = key instanceof RString && key.klass === classes.String;
    const text = isString ? key : key instanceof RSymbol ? symbolString(key) : null;
    const kind = isString ? 1 : 2;
    if (text === null || !isUtf8(text) || (level.keyKinds & ~kind) === 3 - kind) return false;
    level.keyKinds |= kind;
    this.writeName(text.bytes);
    return true;
  }

  private writeName(bytes: ByteString): void {
    const { space_before, space } = this.state;
    this.quote(bytes);
    if (space_before !== "") this.writer.bytes(space_before);
    this.writer.byte(0x3a);
    if (space !== "") this.writer.bytes(space);
  }

  private open(container: RArray | RHash): void {
    const limit = this.state.max_nesting;
    if (this.depth >= limit && limit !== 0) {
      const message = `nesting of ${this.depth} is too deep. Did you try to serialize objects with circular references?`;
      throw new RException(jsonClass("NestingError").rootShape(), newString(message));
    }
    if (++this.depth > MAX_FRAMES) throw rubyError("SystemStackError", "stack level too deep");
    this.writer.byte(container instanceof RArray ? 0x5b : 0x7b);
    this.level = new Level(this.level, container);
  }

  private separate(comma: boolean, newline: ByteString): void {
    if (comma) this.writer.byte(0x2c);
    if (newline !== "") this.writer.bytes(newline);
    const indent = this.state.indent;
    if (indent !== "") for (let i = 0; i < this.depth; i++) this.writer.bytes(indent);
  }

  private close(level: Level, newline: ByteString, bracket: number): void {
    const isEmpty = level.position === (level.container instanceof RArray ? 0 : -1);
    this.depth--;
    if (!isEmpty && newline !== "") this.separate(false, newline);
    this.writer.byte(bracket);
    this.level = level.outer;
  }

  private *writeOtherKey(level: Level, given: Value): Task<void> {
    const { strict, as_json, allow_duplicate_key } = this.state;
    const isName = (key: Value): boolean => key instanceof RString || key instanceof RSymbol;
    const key = strict && as_json !== false && !isName(given) ? yield send(as_json, "call", given, true) : given;
    if (strict && !isName(key)) throw generatorError(`${className(key)} not allowed as object key in JSON`, key);
    const kind = key instanceof RString ? 1 : key instanceof RSymbol ? 2 : 4;
    const wasUniform = (level.keyKinds & (level.keyKinds - 1)) === 0;
    const checks = allow_duplicate_key === false || (allow_duplicate_key === null && isWarningOn("deprecated"));
    if (wasUniform && (level.keyKinds & ~kind) !== 0 && checks) {
      yield send(jsonModule(), "on_mixed_keys_hash", level.container, allow_duplicate_key === false);
    }
    level.keyKinds |= kind;
    const text =
      key instanceof RString && key.klass === classes.String ? key : yield* asString(yield send(key, "to_s"));
    this.writeName(yield* utf8Of(text));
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
  if (isUtf8(string)) return string.bytes;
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
