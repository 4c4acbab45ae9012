import { enumeratorFor } from "../../core/enumerator/create.ts";
import { systemError } from "../../core/errno/system-error.ts";
import { type LineRequest, lineRequest, plainLineRequest } from "../../core/io/lines.ts";
import { bytesOfCodePoint, codePointAt, addPiece } from "../../core/string/characters.ts";
import { prepareChange } from "../../core/string/class.ts";
import { BINARY, type Encoding } from "../../encoding/encoding.ts";
import type { ByteString } from "../../encoding/text.ts";
import { RArray } from "../../object/array.ts";
import { argumentError, rubyError } from "../../object/errors.ts";
import type { RException } from "../../object/exception.ts";
import type { RHash } from "../../object/hash.ts";
import { bitAnd } from "../../object/integer.ts";
import { type Task, UNWIND } from "../../object/result.ts";
import { binaryString, RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { isInteger, type Value } from "../../object/value.ts";
import { send, sendWith, yieldValue } from "../../vm/call.ts";
import { toInt, toStr } from "../../vm/conversion.ts";
import type { Cell } from "../../vm/env.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { vm } from "../../vm/state.ts";
import type { RStringIO, Stream } from "./string-io.ts";
import { bytesFor } from "./writing.ts";

function endOfFile(): RException {
  return rubyError("EOFError", "end of file reached");
}

/** Where a line from `start` must stop: at the limit, moved on to the end of a character. */
function limitOf(stream: Stream, start: number, limit: number): number {
  if (start + limit >= stream.size) return stream.size;
  const { encoding } = stream;
  const bytes = stream.peek(limit + encoding.scheme.maxLength, start);
  const head = encoding.charStart(bytes, limit);
  return start + (head === limit ? limit : head + encoding.charLengthAt(bytes, head));
}

/** A line's text is `start...textEnd` of the bytes searched, and it is consumed up to `end`. */
interface Line {
  readonly start: number;
  readonly textEnd: number;
  readonly end: number;
}

function findLine(bytes: ByteString, separator: ByteString | null): Line {
  let start = 0;
  if (separator === "") {
    while (bytes[start] === "\n") start++;
    const gap = /\r?\n(?:\r?\n)+/.exec(bytes.slice(start));
    if (gap !== null) return { start, textEnd: start + gap.index, end: start + gap.index + gap[0].length };
  } else if (separator !== null) {
    const found = bytes.indexOf(separator);
    const textEnd = separator === "\n" && found > 0 && bytes[found - 1] === "\r" ? found - 1 : found;
    if (found >= 0) return { start, textEnd, end: found + separator.length };
  }
  return { start, textEnd: bytes.length, end: bytes.length };
}

/** The search looks at this many bytes first, so that a short line costs little in a long String that is changing. */
const FIRST_WINDOW = 256;

function readToNewline(stream: Stream, chomp: boolean): RString {
  const { position, size, encoding } = stream;
  const string = stream.string!;
  const newline = string.indexOfBytes("\n", position);
  const end = newline < 0 ? size : newline + 1;
  const textEnd =
    !chomp || newline < 0 ? end : newline > position && string.byteAt(newline - 1) === 0x0d ? newline - 1 : newline;
  stream.position = end;
  stream.lineNumber++;
  return new RString(string.byteSlice(position, textEnd), encoding);
}

function readLine(stream: Stream, { separator, limit, chomp }: LineRequest): RString | null {
  const { encoding, position } = stream;
  if (limit === 0) return new RString("", encoding);
  if (stream.atEnd) return null;
  if (limit === Infinity && separator?.bytes === "\n" && encoding.asciiCompatible) return readToNewline(stream, chomp);
  const wanted = separator?.bytes === "\n" ? encoding.fromAscii("\n") : (separator?.bytes ?? null);
  const available = limitOf(stream, position, limit) - position;
  for (let window = FIRST_WINDOW; ; window *= 4) {
    const bytes = stream.peek(Math.min(window, available));
    const { start, textEnd, end } = findLine(bytes, wanted);
    // A paragraph's gap may go on with a "\r\n" that the window has cut.
    if (window < available && end >= window - 1) continue;
    if (start === end) return null;
    stream.position += end;
    stream.lineNumber++;
    return new RString(bytes.slice(start, chomp ? textEnd : end), encoding);
  }
}

function* requestLines(
  name: string,
  first: Value | undefined,
  second: Value | undefined,
  options?: RHash,
): Task<LineRequest> {
  const request = yield* lineRequest(first, second, options);
  if (request.limit === 0) throw argumentError(`invalid limit: 0 for ${name}`);
  return request;
}

function* convertAndGet(stream: Stream, request: Task<LineRequest>, cell: Cell): Task {
  return (cell.lastLine = readLine(stream, yield* request));
}

function declareLines(stringIO: ModuleDeclaration<RStringIO>): void {
  const request = [param.optionalValue, param.optionalValue, param.keywords] as const;

  stringIO.method("gets", [...request, param.cell], ({ reader }, first, second, options, cell) => {
    const wanted = plainLineRequest(first, second, options);
    return wanted
      ? (cell.lastLine = readLine(reader, wanted))
      : convertAndGet(reader, lineRequest(first, second, options), cell);
  });

  stringIO.method("readline", [param.rest, param.keywords, param.cell], function* (self, args, options, cell) {
    vm.cell = cell;
    const line = yield sendWith(self, "gets", args, options, null);
    vm.cell = null;
    if (line === null) throw endOfFile();
    return line;
  });

  stringIO.method("readlines", request, function* ({ reader }, first, second, options) {
    const wanted = yield* requestLines("readlines", first, second, options);
    const lines: Value[] = [];
    for (let line; (line = readLine(reader, wanted)) !== null;) addPiece(lines, line);
    return new RArray(lines);
  });

  stringIO.method(["each_line", "each"], [...request, param.block], function* (self, first, second, options, block) {
    const args = [first, second].filter((arg) => arg !== undefined);
    if (block === null) return enumeratorFor(self, "each_line", args, null, options);
    const wanted = yield* requestLines("each_line", first, second, options);
    for (let line; (line = readLine(self.reader, wanted)) !== null;)
      if (yieldValue(block, line) === UNWIND) yield UNWIND;
    return self;
  });
}

function takeByte(stream: Stream): Value {
  return stream.atEnd ? null : stream.string!.byteAt(stream.position++);
}

function takeCodePoint(stream: Stream): Value {
  const char = stream.takeChar();
  return char && codePointAt(char.bytes, 0, char.encoding);
}

function declareUnits(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("getbyte", [], (self) => takeByte(self.reader));
  stringIO.method("getc", [], (self) => self.reader.takeChar());

  for (const [name, getter] of Object.entries({ readbyte: "getbyte", readchar: "getc" })) {
    stringIO.method(name, [], function* (self) {
      const unit = yield send(self, getter);
      if (unit === null) throw endOfFile();
      return unit;
    });
  }

  const iterators = {
    each_byte: takeByte,
    each_char: (stream: Stream) => stream.takeChar(),
    each_codepoint: takeCodePoint,
  };
  for (const [name, take] of Object.entries(iterators)) {
    stringIO.method(name, [param.block], function* (self, block): Task {
      if (block === null) return enumeratorFor(self, name, []);
      for (let unit; (unit = take(self.reader)) !== null;) if (yieldValue(block, unit) === UNWIND) yield UNWIND;
      return self;
    });
  }

  stringIO.method("ungetbyte", [param.value], function* ({ reader }, value) {
    reader.modifiable();
    if (isInteger(value)) reader.unget(String.fromCharCode(Number(bitAnd(value, 0xff))));
    else if (value !== null) reader.unget((yield* toStr(value)).bytes);
    return null;
  });

  stringIO.method("ungetc", [param.value], function* ({ reader }, value) {
    reader.modifiable();
    if (isInteger(value)) reader.unget(bytesOfCodePoint(yield* toInt(value), reader.encoding));
    else if (value !== null) reader.unget(bytesFor(reader, yield* toStr(value)));
    return null;
  });
}

const target = param.optional(param.nullable(param.string));

function* store(bytes: ByteString, buffer: RString | null | undefined, encoding?: Encoding): Task<RString> {
  if (!buffer) return new RString(bytes, encoding ?? BINARY);
  yield* prepareChange(buffer);
  buffer.bytes = bytes;
  buffer.encoding = encoding ?? buffer.encoding;
  return buffer;
}

function* read({ reader }: RStringIO, length?: number | null, buffer?: RString | null): Task {
  if (length === undefined || length === null) return yield* store(reader.take(Infinity), buffer, reader.encoding);
  if (length < 0) throw argumentError(`negative length ${length} given`);
  const string = yield* store(reader.take(length), buffer);
  return length > 0 && string.byteLength === 0 ? null : string;
}

function declareBlocks(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("read", [param.optional(param.nullable(param.long)), target], (self, length, buffer) => {
    if (!length || length < 0 || buffer) return read(self, length, buffer);
    return self.reader.atEnd ? null : binaryString(self.reader.take(length));
  });

  stringIO.method(["sysread", "readpartial"], [param.rest], function* (self, args) {
    const string = yield send(self, "read", ...args.slice(0, 3));
    if (string === null) throw endOfFile();
    return string;
  });

  stringIO.method(
    "read_nonblock",
    [param.nullable(param.long), target, param.keywords],
    function* (self, length, buffer, options) {
      const string = yield* read(self, length, buffer);
      if (string === null && options?.getSymbol(symbol("exception")) !== false) throw endOfFile();
      return string;
    },
  );

  stringIO.method(
    "pread",
    [param.long, param.long, param.optionalValue],
    function* (self, length, offset, given = null) {
      if (length < 0) throw argumentError(`negative string size (or size too big): ${length}`);
      if (length === 0) return given ?? binaryString("");
      if (offset < 0) throw systemError("EINVAL", `pread: Invalid offset argument: ${offset}`);
      if (offset >= self.reader.size) throw endOfFile();
      return yield* store(self.reader.peek(length, offset), given === null ? null : yield* toStr(given));
    },
  );
}

export function declareReading(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method(["eof?", "eof"], [], (self) => self.reader.atEnd);
  declareLines(stringIO);
  declareUnits(stringIO);
  declareBlocks(stringIO);
}
