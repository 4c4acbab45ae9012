import { BINARY } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { FileDescriptor } from "../../host/descriptor/file.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, checkFrozen, rangeError, withInspected } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { type Outcome, type Task, UNWIND, type Result } from "../../object/result.ts";
import { RString, binaryString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isInteger } from "../../object/value.ts";
import { yieldValue } from "../../vm/call.ts";
import { toInt, toStr } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { raise } from "../../vm/unwind.ts";
import { enumeratorFor } from "../enumerator/create.ts";
import { systemError } from "../errno/system-error.ts";
import { addPiece } from "../string/characters.ts";
import { decodeInput, externalEncodingOf, needsDecoding, transcode } from "./format.ts";
import { lastLineNumber, separators } from "./globals.ts";
import { hasSchedulerHook, readThroughScheduler } from "./hooks.ts";
import {
  checkUnbuffered,
  pushBack,
  fill,
  isReadyToRead,
  prepareToRead,
  readCharacter,
  readChunk,
  readFully,
  readSome,
  take,
  takeCharacter,
} from "./input.ts";
import { type RIO, descriptorOf, endOfFile, onDescriptor } from "./io.ts";
import { type LineRequest, asksToChomp, bufferedLine, lineRequest, readLine } from "./lines.ts";
import { raisesOption } from "./mode.ts";
import { canRefill, refill } from "./refill.ts";

const io = core.class<RIO>("IO");
export const targetParam = param.optional(param.nullable(param.string));
type Target = RString | null | undefined;

function checkRequest(length: number, target: Target): void {
  if (length < 0) throw argumentError(`negative length ${length} given`);
  if (target) checkFrozen(target);
}

/** Puts the bytes in the caller's String, which keeps its encoding, or in a new binary one. */
export function deliver(bytes: ByteString, target: Target): RString {
  if (!target) return binaryString(bytes);
  target.bytes = bytes;
  return target;
}

function deliverOrEnd(bytes: ByteString, target: Target): RString {
  const result = deliver(bytes, target);
  if (bytes === "") throw endOfFile();
  return result;
}

function* orEnd(task: Task): Task {
  const result = yield* task;
  if (result === null) throw endOfFile();
  return result;
}

/** CRuby sets the descriptor's flag, except on a socket, where each call can ask not to wait. */
export function noteNonblockingCall(self: RIO): void {
  if (!("family" in descriptorOf(self))) self.nonblocking = true;
}

/** What a non-blocking call gives or raises when it would block. */
export function wouldBlock(direction: "Readable" | "Writable", action: string, raises: boolean): Result {
  if (raises) return raise(systemError("EAGAIN", `${action} would block`, undefined, `IO::EAGAINWait${direction}`));
  return symbol(direction === "Readable" ? "wait_readable" : "wait_writable");
}

io.method("read", [param.optional(param.nullable(param.long)), targetParam], (self, length, target) => {
  checkRequest(length ?? 0, target);
  if (length === undefined || length === null) return read(self, null, target);
  if (length === 0 || !canRefill(self) || !descriptorOf(self).allowsReadAhead) return readCount(self, length, target);
  return refill(self, Math.max(length, descriptorOf(self).readAhead), () => {
    self.inputIsSpare = true;
    return readCount(self, length, target);
  });
});

function readCount(self: RIO, length: number, target: Target): Outcome {
  return isReadyToRead(self) && self.input.length >= length
    ? deliver(take(self, length), target)
    : read(self, length, target);
}

function* read(self: RIO, length: number | null, target: Target): Task {
  yield* prepareToRead(self);
  const bytes = yield* readFully(self, length ?? Infinity);
  if (length !== null) {
    const result = deliver(bytes, target);
    return bytes === "" && length > 0 ? null : result;
  }
  const text = yield* decodeInput(self, bytes);
  target?.replace(text);
  return target ?? text;
}

io.method("readpartial", [param.long, targetParam], (self, length, target) => {
  checkRequest(length, target);
  if (length === 0 || !canRefill(self)) return readPartial(self, length, target);
  return refill(self, length, () => deliverOrEnd(take(self, length), target));
});

function* readPartial(self: RIO, length: number, target: Target): Task {
  if (!isReadyToRead(self)) yield* prepareToRead(self);
  if (length === 0) return deliver("", target);
  return deliverOrEnd(self.input === "" ? yield* readChunk(self, length) : take(self, length), target);
}

io.method("read_nonblock", [param.long, targetParam, param.keywords], (self, length, target, options) => {
  const raises = raisesOption(options);
  checkRequest(length, target);
  return isReadyToRead(self)
    ? readAtOnce(self, length, target, raises)
    : flushAndReadAtOnce(self, length, target, raises);
});

function* flushAndReadAtOnce(self: RIO, length: number, target: Target, raises: boolean): Task {
  yield* prepareToRead(self);
  return yield readAtOnce(self, length, target, raises);
}

function readAtOnce(self: RIO, length: number, target: Target, raises: boolean): Result {
  if (length === 0) return deliver("", target);
  noteNonblockingCall(self);
  const bytes = self.input === "" ? readSome(self, length) : take(self, length);
  if (bytes === null) return wouldBlock("Readable", "read", raises);
  if (raises || bytes !== "") return deliverOrEnd(bytes, target);
  deliver("", target);
  return null;
}

io.method("sysread", [param.long, targetParam], function* (self, length, target) {
  if (length < 0) throw argumentError("negative length");
  checkRequest(length, target);
  if (length === 0) return target ?? binaryString("");
  yield* prepareToRead(self);
  checkUnbuffered(self, "sysread");
  let bytes = self.input === "" ? yield* readChunk(self, length) : take(self, length);
  for (let chunk = bytes; chunk !== "" && bytes.length < length && self.descriptor?.isSeekable; bytes += chunk) {
    chunk = yield* readChunk(self, length - bytes.length);
  }
  return deliverOrEnd(bytes, target);
});

export function onFile<T>(self: RIO, position: number, call: string, action: (file: FileDescriptor) => T): T {
  return onDescriptor(self, call, (descriptor) => {
    if (!(descriptor instanceof FileDescriptor)) throw systemError("ESPIPE", self.path?.bytes, call);
    if (position < 0) throw systemError("EINVAL", self.path?.bytes, call);
    return action(descriptor);
  });
}

io.method("pread", [param.long, param.long, targetParam], (self, length, position, target) => {
  if (length < 0) throw argumentError("negative string size (or size too big)");
  checkRequest(length, target);
  if (length === 0) return target ?? binaryString("");
  const isDirect = isReadyToRead(self) && !hasSchedulerHook("io_pread");
  return (isDirect ? readAt : flushAndReadAt)(self, length, position, target);
});

function* flushAndReadAt(self: RIO, length: number, position: number, target: Target): Task {
  yield* prepareToRead(self);
  if (!hasSchedulerHook("io_pread")) return readAt(self, length, position, target);
  return deliverOrEnd(yield* readThroughScheduler(self, length, position), target);
}

function readAt(self: RIO, length: number, position: number, target: Target): RString {
  const bytes = onFile(self, position, "rb_io_pread", (file) => {
    let all = "";
    for (let chunk; all.length < length && chunk !== ""; all += chunk) {
      chunk = file.readAt(length - all.length, position + all.length);
    }
    return all;
  });
  if (bytes === "") throw endOfFile();
  return deliver(bytes, target);
}

function* getByte(self: RIO): Task {
  yield* prepareToRead(self);
  return self.input !== "" || (yield* fill(self)) ? take(self, 1).charCodeAt(0) : null;
}

function* getCharacter(self: RIO): Task<RString | null> {
  if (!isReadyToRead(self)) yield* prepareToRead(self);
  const bytes = yield* readCharacter(self);
  if (bytes === "") return null;
  return needsDecoding(self) ? yield* decodeInput(self, bytes) : new RString(bytes, externalEncodingOf(self));
}

function bufferedCharacter(self: RIO): RString | undefined {
  if (!isReadyToRead(self) || self.input === "" || needsDecoding(self)) return undefined;
  const encoding = externalEncodingOf(self);
  const length = encoding.validLengthAt(self.input, 0);
  return length > 0 ? new RString(takeCharacter(self, length), encoding) : undefined;
}

function bufferedByte(self: RIO): Value {
  return self.input === "" ? null : takeCharacter(self, 1).charCodeAt(0);
}

io.method("getbyte", [], (self): Outcome => {
  if (isReadyToRead(self) && self.input !== "") return bufferedByte(self);
  return canRefill(self) ? refill(self, descriptorOf(self).readAhead, () => bufferedByte(self)) : getByte(self);
});
io.method("readbyte", [], (self) => orEnd(getByte(self)));
io.method("getc", [], (self) => bufferedCharacter(self) ?? getCharacter(self));
io.method("readchar", [], (self) => orEnd(getCharacter(self)));

function* getCodePoint(self: RIO): Task {
  const char = yield* getCharacter(self);
  const codePoint = char?.encoding.codePointAt(char.bytes, 0) ?? null;
  if (codePoint === -1) throw argumentError(`invalid byte sequence in ${char!.encoding.name}`);
  return codePoint;
}

for (const [name, quickly, next] of [
  ["each_byte", (self: RIO) => (isReadyToRead(self) ? bufferedByte(self) : null), getByte],
  ["each_char", bufferedCharacter, getCharacter],
  ["each_codepoint", () => null, getCodePoint],
] as const) {
  io.method(name, [param.block], function* (self, block) {
    if (block === null) return enumeratorFor(self, name, []);
    for (let item; (item = quickly(self) ?? (yield* next(self))) !== null;)
      if (yieldValue(block, item) === UNWIND) yield UNWIND;
    return self;
  });
}

function* isAtEnd(self: RIO): Task {
  yield* prepareToRead(self);
  return self.input === "" && !(yield* fill(self));
}

io.method(["eof?", "eof"], [], (self) => (!isReadyToRead(self) || self.input === "") && isAtEnd(self));

io.method("ungetbyte", [param.value], function* (self, byte) {
  yield* prepareToRead(self);
  if (byte === null) return null;
  const bytes = isInteger(byte)
    ? String.fromCharCode(Number(BigInt.asUintN(8, BigInt(byte))))
    : (yield* toStr(byte)).bytes;
  pushBack(self, bytes);
  return null;
});

io.method("ungetc", [param.value], function* (self, char) {
  yield* prepareToRead(self);
  const external = externalEncodingOf(self);
  const { internal } = self.format;
  let bytes = isInteger(char) ? (internal ?? external).bytesOf(yield* toInt(char)) : (yield* toStr(char)).bytes;
  if (bytes === undefined) throw rangeError(`${char as number} out of char range`);
  if (internal !== null && external !== BINARY)
    bytes = (yield* transcode(new RString(bytes, internal), external, null)).bytes;
  pushBack(self, bytes);
  return null;
});

function* countedLine(self: RIO, request: LineRequest): Task<RString | null> {
  const before = self.lineNumber;
  const line = yield* readLine(self, request);
  if (self.lineNumber !== before) lastLineNumber().value = self.lineNumber;
  return line;
}

function quickLine(self: RIO, { separator, limit, chomp }: LineRequest, isStreaming: boolean): RString | undefined {
  return limit === Infinity ? bufferedLine(self, separator, chomp, isStreaming) : undefined;
}

const lineParams = [param.optionalValue, param.optionalValue, param.keywords] as const;

function* gets(
  self: RIO,
  first: Value | undefined,
  second: Value | undefined,
  options: RHash | undefined,
  cell: Cell,
): Task {
  return (cell.lastLine = yield* countedLine(self, yield* lineRequest(first, second, options)));
}

function getsFromBuffer(self: RIO, first: Value | undefined, options: RHash | undefined, cell: Cell): Outcome {
  const line = bufferedLine(self, first === undefined ? separators().input : first, asksToChomp(options), true);
  return line === undefined ? gets(self, first, undefined, options, cell) : (cell.lastLine = line);
}

io.method("gets", [...lineParams, param.cell], (self, first, second, options, cell) => {
  if (second !== undefined || (first !== undefined && !(first instanceof RString)))
    return gets(self, first, second, options, cell);
  if (!canRefill(self)) return getsFromBuffer(self, first, options, cell);
  return refill(self, descriptorOf(self).readAhead, () =>
    self.input === "" ? (cell.lastLine = null) : getsFromBuffer(self, first, options, cell),
  );
});

io.method("readline", [...lineParams, param.cell], (self, first, second, options, cell) => {
  const unknown = options?.keys().find((key) => key !== symbol("chomp"));
  if (unknown !== undefined) throw withInspected(argumentError("unknown keyword: "), unknown);
  return orEnd(gets(self, first, second, options, cell));
});

io.method("readlines", lineParams, function* (self, first, second, options) {
  const request = yield* lineRequest(first, second, options);
  if (request.limit === 0) throw argumentError("invalid limit: 0 for readlines");
  const lines: Value[] = [];
  for (let line; (line = quickLine(self, request, false) ?? (yield* countedLine(self, request))) !== null;)
    addPiece(lines, line);
  return new RArray(lines);
});

io.method(["each_line", "each"], [...lineParams, param.block], function* (self, first, second, options, block) {
  if (block === null) {
    return enumeratorFor(
      self,
      "each_line",
      [first, second].filter((given) => given !== undefined),
      undefined,
      options,
    );
  }
  const request = yield* lineRequest(first, second, options);
  if (request.limit === 0) throw argumentError("invalid limit: 0 for each_line");
  for (let line; (line = quickLine(self, request, true) ?? (yield* countedLine(self, request))) !== null;)
    if (yieldValue(block, line) === UNWIND) yield UNWIND;
  return self;
});

io.method("lineno", [], (self) => {
  isReadyToRead(self);
  return self.lineNumber;
});

io.method("lineno=", [param.int], (self, number) => {
  isReadyToRead(self);
  return (self.lineNumber = number);
});
