import { plainText } from "../../core/string/plain-text.ts";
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
import { builtinFinder } from "../../vm/builtin-finder.ts";
import { send } from "../../vm/call.ts";
import { asString, respondsTo } from "../../vm/conversion.ts";
import { MAX_FRAMES } from "../../vm/state.ts";
import { isWarningOn, warn } from "../../vm/warnings.ts";
import { MAX_KEYS } from "./layouts.ts";
import { checkType, jsonClass, jsonModule, METHODS } from "./library.ts";
import { type Name, nameFor, KeyKind } from "./names.ts";
import { sheet, sheetWords } from "./sheet.ts";
import { RState } from "./state.ts";
import { FALS, NULL, TRUE } from "./words.ts";
import { Writer, writeFloat, writeInteger, writeWords } from "./writer.ts";

/** In place of a position in the sheet, when writing has stopped at something that needs Ruby code. */
const STOPPED = -1;

/** After this many levels the recursion stops, and starts again from there. */
const MAX_RECURSION = 100;

/** An Array or a Hash in which writing has stopped. */
class Level {
  constructor(
    readonly members: RArray | RHash,
    /** Of the member being written. */
    readonly position: number,
    /** The KeyKinds seen. */
    public keyKinds: number,
    /** It stopped at the member's key, and has yet to write the value. */
    readonly atKey: boolean,
  ) {}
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

/** What goes between the tokens: nothing, what `pretty_generate` puts, or anything else. */
const enum Spacing {
  None,
  Pretty,
  Other,
}

function spacingOf({ indent, space, space_before, object_nl, array_nl }: RState): Spacing {
  if (space_before !== "" || object_nl !== array_nl) return Spacing.Other;
  if (indent === "" && space === "" && array_nl === "") return Spacing.None;
  return indent === "  " && space === " " && array_nl === "\n" ? Spacing.Pretty : Spacing.Other;
}

/**
 * Writes a document by recursion, for as long as no Ruby code is needed. Where some is, each open Array and Hash
 * leaves a Level behind, and `finish` is the Task that makes the calls and goes on from those.
 */
export class Generator {
  private readonly state: RState;
  private readonly writer: Writer = new Writer();
  private readonly spacing: Spacing;
  private readonly escapesMore: boolean;
  private lastName: Name | null = null;
  private depth: number;
  /** An Array or a Hash that opens at this depth is too deep, either for the options or for the recursion. */
  private limit: number = 0;
  /** The key or the value at which writing stopped. */
  private pending: Value = null;
  /** Those that the last stop left, innermost first. */
  private stopped: Level[] | null = null;

  constructor(state: RState) {
    this.state = state;
    this.depth = state.depth;
    this.spacing = spacingOf(state);
    this.escapesMore = state.ascii_only || state.script_safe;
  }

  /** `byType` writes a subclass of Array, Hash or String as one of those, as their own `to_json` must. */
  generate(value: Value, byType: boolean): RString | Task<RString> {
    const plain = byType && value instanceof RString ? value.copy() : value;
    const opens = byType && (value instanceof RArray || value instanceof RHash);
    const at = opens ? this.open(value, this.begin()) : this.write(plain, this.begin());
    return at === STOPPED ? this.finish() : new RString(this.writer.flush(at), UTF_8);
  }

  private begin(): number {
    const limit = this.state.max_nesting;
    this.limit = Math.min(this.depth + MAX_RECURSION, limit === 0 ? MAX_FRAMES : limit, MAX_FRAMES);
    return this.writer.begin();
  }

  private *finish(): Task<RString> {
    const levels: Level[] = [];
    for (let at = STOPPED; ;) {
      if (at === STOPPED) {
        const { stopped, pending } = this;
        this.stopped = null;
        while (stopped?.length) levels.push(stopped.pop()!);
        const level = levels.at(-1);
        at = yield* level?.atKey ? this.writeOtherKey(level, pending) : this.writeOther(pending);
        continue;
      }
      const level = levels.pop();
      if (level === undefined) return new RString(this.writer.flush(at), UTF_8);
      const { members, position, keyKinds, atKey } = level;
      if (members instanceof RArray) at = this.writeElements(members, position + 1, at);
      else if (!atKey) at = this.writePairs(members, position, keyKinds, at);
      else {
        levels.push(new Level(members, position, keyKinds, false));
        at = this.write(members.valueAt(position) ?? null, at);
      }
    }
  }

  private stop(pending: Value, at: number): number {
    this.writer.flush(at);
    this.pending = pending;
    return STOPPED;
  }

  private leave(members: RArray | RHash, position: number, keyKinds: number, atKey: boolean): number {
    (this.stopped ??= []).push(new Level(members, position, keyKinds, atKey));
    return STOPPED;
  }

  private write(value: Value, at: number): number {
    if (typeof value === "number") return writeInteger(value, at);
    if (value === null || value === true || value === false) {
      sheetWords.setInt32(at, value === null ? NULL : value ? TRUE : FALS, true);
      sheet[at + 4] = 0x65;
      return value === false ? at + 5 : at + 4;
    }
    if (typeof value === "bigint") return this.writer.bytes(`${value}`, at);
    const { shape } = value;
    if (shape === undefined) {
      if (!(value instanceof RFloat)) return this.writeSymbol(value, at);
      return Number.isFinite(value.value) || this.state.allow_nan ? writeFloat(value.value, at) : this.stop(value, at);
    }
    // Comparing classes is both what the json library does and faster than a chain of `instanceof`.
    const { klass } = shape;
    if (klass === classes.String && (value as RString).isUtf8) return this.quote((value as RString).bytes, at);
    if (this.depth >= this.limit || (klass !== classes.Hash && klass !== classes.Array)) return this.stop(value, at);
    this.depth++;
    sheet[at] = klass === classes.Hash ? 0x7b : 0x5b;
    return klass === classes.Hash
      ? this.writePairs(value as RHash, -1, 0, at + 1)
      : this.writeElements(value as RArray, 0, at + 1);
  }

  /** At the bottom of the recursion. */
  private open(members: RArray | RHash, at: number): number {
    const limit = this.state.max_nesting;
    if (this.depth >= limit && limit !== 0) {
      const message = `nesting of ${this.depth} is too deep. Did you try to serialize objects with circular references?`;
      throw new RException(jsonClass("NestingError").rootShape(), newString(message));
    }
    if (++this.depth > MAX_FRAMES) throw rubyError("SystemStackError", "stack level too deep");
    sheet[at] = members instanceof RHash ? 0x7b : 0x5b;
    return members instanceof RHash ? this.writePairs(members, -1, 0, at + 1) : this.writeElements(members, 0, at + 1);
  }

  private writeElements(array: RArray, position: number, at: number): number {
    for (const { elements } = array; position < elements.length; position++) {
      at = this.writer.makeRoom(at);
      if (position > 0) sheet[at++] = 0x2c;
      if (this.spacing !== Spacing.None) at = this.startLine(this.state.array_nl, at);
      at = this.write(elements[position], at);
      if (at === STOPPED) return this.leave(array, position, 0, false);
    }
    return this.close(0x5d, position > 0, at);
  }

  /** Those after `position`. */
  private writePairs(hash: RHash, position: number, keyKinds: number, at: number): number {
    for (let next; (next = hash.next(position + 1)) >= 0;) {
      at = this.writer.makeRoom(at);
      if (position >= 0) sheet[at++] = 0x2c;
      if (this.spacing !== Spacing.None) at = this.startLine(this.state.object_nl, at);
      const key = hash.keyAt((position = next));
      let name = this.lastName === null ? null : this.lastName.next;
      if (name === null || name.key !== key) name = this.learnName(key, hash);
      const kind = name === null ? this.kindOfPlainKey(key) : name.kind;
      if (kind === 0 || (keyKinds & ~kind) !== 0) {
        this.stop(key, at);
        return this.leave(hash, position, keyKinds, true);
      }
      keyKinds = kind;
      this.lastName = name;
      if (name === null) at = this.writeColon(this.quote(plainText(key)!.bytes, at));
      else {
        at = writeWords(name.words, name.byteCount, at);
        if (this.spacing !== Spacing.None) at = this.writeColon(at - 1);
      }
      at = this.write(hash.valueAt(position), at);
      if (at === STOPPED) return this.leave(hash, position, keyKinds, false);
    }
    return this.close(0x7d, position >= 0, at);
  }

  private learnName(key: Value, hash: RHash): Name | null {
    // The keys of a large Hash are data, which is not worth remembering.
    const name = key instanceof RString && hash.size > MAX_KEYS ? null : nameFor(key);
    if (name !== null && this.lastName !== null) this.lastName.next = name;
    return name;
  }

  /** Zero for a key that needs Ruby code. */
  private kindOfPlainKey(key: Value): KeyKind | 0 {
    if (key instanceof RString) return key.klass === classes.String && key.isUtf8 ? KeyKind.String : 0;
    return typeof key === "number" && !this.state.strict && plainText(key) !== undefined ? KeyKind.Other : 0;
  }

  private writeSymbol(symbol: RSymbol, at: number): number {
    const text = plainText(symbol);
    const isPlain = text !== undefined && text.isUtf8 && writesAsText(symbol) === true && writesAsText(text) === true;
    return isPlain ? this.quote(text.bytes, at) : this.stop(symbol, at);
  }

  private quote(bytes: ByteString, at: number): number {
    const { state, writer } = this;
    return this.escapesMore
      ? writer.quotedStrictly(bytes, state.ascii_only, state.script_safe, at)
      : writer.quoted(bytes, at);
  }

  private writeColon(at: number): number {
    const { state, writer, spacing } = this;
    if (spacing === Spacing.Other) return writer.bytes(`${state.space_before}:${state.space}`, at);
    sheetWords.setInt16(at, 0x203a, true);
    return spacing === Spacing.Pretty ? at + 2 : at + 1;
  }

  private startLine(newline: ByteString, at: number): number {
    const depth = Math.max(this.depth, 0);
    if (this.spacing === Spacing.Other || depth > MAX_RECURSION)
      return this.writer.bytes(newline + this.state.indent.repeat(depth), at);
    sheet[at++] = 0x0a;
    const end = at + 2 * depth;
    for (; at < end; at += 4) sheetWords.setInt32(at, 0x20202020, true);
    return end;
  }

  private close(bracket: number, hasMembers: boolean, at: number): number {
    this.depth--;
    at = this.writer.makeRoom(at);
    if (this.spacing !== Spacing.None && hasMembers) {
      const newline = bracket === 0x5d ? this.state.array_nl : this.state.object_nl;
      if (newline !== "") at = this.startLine(newline, at);
    }
    sheet[at] = bracket;
    return at + 1;
  }

  private *writeOtherKey(level: Level, given: Value): Task<number> {
    const { strict, as_json, allow_duplicate_key } = this.state;
    const isName = (key: Value): boolean => key instanceof RString || key instanceof RSymbol;
    const key = strict && as_json !== false && !isName(given) ? yield send(as_json, "call", given, true) : given;
    if (strict && !isName(key)) throw generatorError(`${className(key)} not allowed as object key in JSON`, key);
    const kind = key instanceof RString ? KeyKind.String : key instanceof RSymbol ? KeyKind.Symbol : KeyKind.Other;
    const wasUniform = (level.keyKinds & (level.keyKinds - 1)) === 0;
    const checks = allow_duplicate_key === false || (allow_duplicate_key === null && isWarningOn("deprecated"));
    if (wasUniform && (level.keyKinds & ~kind) !== 0 && checks) {
      yield send(jsonModule(), "on_mixed_keys_hash", level.members, allow_duplicate_key === false);
    }
    level.keyKinds |= kind;
    const text =
      key instanceof RString && key.klass === classes.String ? key : yield* asString(yield send(key, "to_s"));
    return this.writeColon(this.quote(yield* utf8Of(text), this.begin()));
  }

  private *writeOther(value: Value, converted: boolean = false): Task<number> {
    const { strict, as_json } = this.state;
    const converts = strict && as_json !== false && !converted;
    const klass = classOf(value);
    if (klass === classes.Array || klass === classes.Hash) return this.open(value as RArray | RHash, this.begin());
    if (klass === jsonClass("Fragment")) return this.writeRaw(yield send(value, "json"));
    if (strict && value instanceof RSymbol) return this.quote(yield* utf8Of(symbolString(value)), this.begin());
    if (converts) {
      const replacement = yield send(as_json, "call", value, false);
      const at = this.write(replacement, this.begin());
      return at === STOPPED && this.stopped === null ? yield* this.writeOther(replacement, true) : at;
    }
    if (klass === classes.String) return this.quote(yield* utf8Of(value as RString), this.begin());
    if (value instanceof RFloat) throw generatorError(`${value.value} not allowed in JSON`, value);
    if (strict) throw generatorError(`${className(value)} not allowed in JSON`, value);
    if (!(yield* respondsTo(value, "to_json"))) return this.quote(yield* utf8Of(yield* asString(value)), this.begin());
    const state = this.state.frozen ? new RState(this.state.klass.rootShape()).copyFrom(this.state) : this.state;
    const depth = state.depth;
    state.depth = this.depth;
    try {
      return this.writeRaw(yield send(value, "to_json", state));
    } finally {
      state.depth = depth;
    }
  }

  private writeRaw(json: Value): number {
    return this.writer.bytes(checkType(json, RString, "String").bytes, this.begin());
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
