import { defaultEncodings, encodingOrNil, toEncoding } from "../../core/encoding/encoding-object.ts";
import { systemError } from "../../core/errno/system-error.ts";
import { ACCESS_MODE, parseMode } from "../../core/io/mode.ts";
import { prepareChange } from "../../core/string/class.ts";
import { BINARY, type Encoding, findEncoding } from "../../encoding/encoding.ts";
import { OPEN_FLAGS } from "../../host/file-system.ts";
import { allocate } from "../../object/allocation.ts";
import { moduleName } from "../../object/describe.ts";
import { checkFrozen, notImplementedError, rubyError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import type { RClass } from "../../object/module.ts";
import type { Outcome, Result, Task } from "../../object/result.ts";
import { newString, RString } from "../../object/string.ts";
import type { Value } from "../../object/value.ts";
import { sendWith, yieldValue } from "../../vm/call.ts";
import { convert, toStr } from "../../vm/conversion.ts";
import type { ModuleDeclaration } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { replaceResult } from "../../vm/results.ts";
import { warn } from "../../vm/warnings.ts";
import { RStringIO, Stream } from "./string-io.ts";

const BYTE_ORDER_MARKS = ["UTF-8", "UTF-32LE", "UTF-16LE", "UTF-16BE", "UTF-32BE"];

function readByteOrderMark(stream: Stream): Encoding | null {
  const marked = BYTE_ORDER_MARKS.map((name) => findEncoding(name)!).find((encoding) =>
    stream.peek(4, 0).startsWith(encoding.bytesOf(0xfeff)!),
  );
  if (marked !== undefined) stream.position = marked.bytesOf(0xfeff)!.length;
  return (stream.chosenEncoding = marked ?? null);
}

function open(
  self: RStringIO,
  source: Value | undefined,
  mode: Value | undefined,
  options: RHash | undefined,
): Outcome {
  if (mode !== undefined || options !== undefined) return openAsAsked(self, source, mode, options);
  if (source !== undefined && !(source instanceof RString)) return openAsAsked(self, source, mode, options);
  const string = source ?? new RString("", defaultEncodings().external);
  return attach(self, new Stream(string, true, !string.frozen, false));
}

function* openAsAsked(
  self: RStringIO,
  source: Value | undefined,
  mode: Value | undefined,
  options: RHash | undefined,
): Task {
  const { flags, format, bom } = yield* parseMode(mode ?? null, options);
  const string =
    source === undefined ? new RString("", defaultEncodings().external) : source === null ? null : yield* toStr(source);
  const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_TRUNC } = OPEN_FLAGS;
  const given = flags ?? (string?.frozen ? O_RDONLY : O_RDWR);
  const access = given & ACCESS_MODE;
  if (string?.frozen && access !== O_RDONLY) throw systemError("EACCES");
  if (string !== null && (given & O_TRUNC) !== 0) {
    yield* prepareChange(string);
    string.bytes = "";
  }
  const stream = new Stream(string, access !== O_WRONLY, access !== O_RDONLY, (given & O_APPEND) !== 0);
  if (mode !== undefined || options !== undefined) stream.chosenEncoding = format.external;
  if (bom) stream.chosenEncoding = readByteOrderMark(stream) ?? format.external;
  return attach(self, stream);
}

function attach(self: RStringIO, stream: Stream, like?: RStringIO): RStringIO {
  self.opened = stream;
  self.readClosed = like?.readClosed ?? false;
  self.writeClosed = like?.writeClosed ?? false;
  return self;
}

function* share(self: RStringIO, value: Value): Task {
  const other = yield* convert(value, "to_strio", "StringIO", (given) => given instanceof RStringIO);
  return attach(self, other.stream, other);
}

function instantiate(klass: RClass, args: Value[], options: RHash | undefined): Result {
  const io = allocate(klass);
  return replaceResult(sendWith(io, "initialize", args, options, null), io);
}

function* warnAndInstantiate(klass: RClass, args: Value[], options: RHash | undefined): Task {
  const name = moduleName(klass);
  yield* warn(`${name}::new() does not take block; use ${name}::open() instead`);
  return yield instantiate(klass, args, options);
}

function declareOpening(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("initialize", [param.optionalValue, param.optionalValue, param.keywords], open);
  stringIO.method("initialize_copy", [param.value], share);

  stringIO.singletonMethod("new", [param.rest, param.keywords, param.block], (klass, args, options, block) =>
    block === null ? instantiate(klass, args, options) : warnAndInstantiate(klass, args, options),
  );

  stringIO.singletonMethod("open", [param.rest, param.keywords, param.block], function* (klass, args, options, block) {
    const io = (yield instantiate(klass, args, options)) as RStringIO;
    if (block === null) return io;
    try {
      return yield yieldValue(block, io);
    } finally {
      Object.assign(io.stream, { string: null, readable: false, writable: false });
    }
  });

  stringIO.method(
    "reopen",
    [param.optionalValue, param.optionalValue, param.keywords],
    function* (self, source, mode, options) {
      checkFrozen(self);
      if (source === undefined) attach(self, self.stream);
      else if (mode === undefined && !(source instanceof RString)) yield* share(self, source);
      else yield* openAsAsked(self, source, mode, options);
      self.stream.position = self.stream.lineNumber = 0;
      return self;
    },
  );

  stringIO.method("string", [], (self) => self.stream.string);

  stringIO.method("string=", [param.nullable(param.string)], ({ stream }, string) => {
    const writable = string !== null && !string.frozen;
    Object.assign(stream, { string, readable: string !== null, writable, appends: false, position: 0, lineNumber: 0 });
    return string;
  });
}

function declareClosing(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("closed?", [], (self) => !self.canRead && !self.canWrite);
  stringIO.method("closed_read?", [], (self) => !self.canRead);
  stringIO.method("closed_write?", [], (self) => !self.canWrite);

  stringIO.method("close", [], (self) => {
    self.readClosed = self.writeClosed = true;
    return null;
  });

  stringIO.method("close_read", [], (self) => {
    if (!self.stream.readable) throw rubyError("IOError", "closing non-duplex IO for reading");
    self.readClosed = true;
    return null;
  });

  stringIO.method("close_write", [], (self) => {
    if (!self.stream.writable) throw rubyError("IOError", "closing non-duplex IO for writing");
    self.writeClosed = true;
    return null;
  });
}

function moveTo(stream: Stream, position: number): number {
  if (position < 0) throw systemError("EINVAL");
  return (stream.position = position);
}

function declarePosition(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method(["pos", "tell"], [], (self) => self.stream.position);
  stringIO.method("pos=", [param.long], (self, position) => moveTo(self.stream, position));
  stringIO.method("rewind", [], ({ stream }) => (stream.position = stream.lineNumber = 0));
  stringIO.method("lineno", [], (self) => self.stream.lineNumber);
  stringIO.method("lineno=", [param.long], (self, number) => (self.stream.lineNumber = number));
  stringIO.method(["size", "length"], [], (self) => self.stream.size);

  stringIO.method("seek", [param.long, param.optional(param.nullable(param.long))], (self, amount, whence) => {
    if (!self.canRead && !self.canWrite) throw rubyError("IOError", "closed stream");
    const { stream } = self;
    const origin = [0, stream.position, stream.size][whence ?? 0];
    if (origin === undefined) throw systemError("EINVAL", "Invalid whence");
    moveTo(stream, origin + amount);
    return 0;
  });
}

function declareEncodings(stringIO: ModuleDeclaration<RStringIO>): void {
  stringIO.method("external_encoding", [], ({ stream }) =>
    encodingOrNil(stream.chosenEncoding ?? stream.string?.encoding),
  );
  stringIO.method("internal_encoding", [], () => null);

  const setEncoding = (self: RStringIO, encoding: Encoding): RStringIO => {
    const { stream } = self;
    stream.chosenEncoding = encoding;
    if (self.canWrite && stream.string !== null && !stream.string.frozen && !stream.string.chilled) {
      stream.string.encoding = encoding;
    }
    return self;
  };

  stringIO.method("binmode", [], (self) => setEncoding(self, BINARY));

  stringIO.method("set_encoding", [param.value, param.optionalValue, param.optionalValue], function* (self, given) {
    const name = given instanceof RString ? newString(given.text.split(":")[0]) : given;
    return setEncoding(self, name === null ? defaultEncodings().external : yield* toEncoding(name));
  });

  stringIO.method("set_encoding_by_bom", [], (self) => {
    checkFrozen(self);
    return self.canRead ? encodingOrNil(readByteOrderMark(self.stream)) : null;
  });
}

export function declareControl(stringIO: ModuleDeclaration<RStringIO>): void {
  declareOpening(stringIO);
  declareClosing(stringIO);
  declarePosition(stringIO);
  declareEncodings(stringIO);

  // What an IO would ask of its descriptor.
  stringIO.method("flush", [], (self) => self);
  stringIO.method("fsync", [], () => 0);
  stringIO.method("sync", [], () => true);
  stringIO.method("sync=", [param.value], (_self, value) => value);
  stringIO.method(["tty?", "isatty"], [], () => false);
  stringIO.method("pid", [], () => null);
  stringIO.method("fileno", [], () => null);
  stringIO.method("fcntl", [param.rest], () => {
    throw notImplementedError("fcntl() function is unimplemented on this machine");
  });
}
