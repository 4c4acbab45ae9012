import { BINARY } from "../../encoding/encoding.ts";
import { closeWhenCollected, keepWhenCollected } from "../../host/descriptor/collection.ts";
import { OPEN_FLAGS } from "../../host/file-system.ts";
import { anyToString, className } from "../../object/describe.ts";
import { argumentError, checkFrozen, notImplementedError, typeError, withInspected } from "../../object/errors.ts";
import type { Task } from "../../object/result.ts";
import { newString } from "../../object/string.ts";
import { RSymbol } from "../../object/symbol.ts";
import { type Value, isTruthy } from "../../object/value.ts";
import { toInt, tryString } from "../../vm/conversion.ts";
import { core } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { systemError } from "../errno/system-error.ts";
import { attach, close, closeDescriptor } from "./close.ts";
import { encodingObject, toEncoding } from "../encoding/encoding-object.ts";
import {
  chooseEncodings,
  conversionOptions,
  externalEncodingOf,
  parseEncodings,
  toInternalEncoding,
} from "./format.ts";
import { toInterval } from "../../scheduler/interval.ts";
import {
  PLAIN_FORMAT,
  type RIO,
  checkInitialized,
  descriptorOf,
  filenoOf,
  ioError,
  onDescriptor,
  setCloseOnExec,
  writerOf,
} from "./io.ts";
import { checkUnbuffered } from "./input.ts";
import { accessFlagsOf, checkFormat } from "./mode.ts";
import { readByteOrderMark } from "./open.ts";
import { afterFlush, flush } from "./output.ts";
import { thenGive } from "./print.ts";

const io = core.class<RIO>("IO");

export const WHENCE = ["SET", "CUR", "END", "DATA", "HOLE"];
WHENCE.forEach((name, number) => io.constant(`SEEK_${name}`, () => number));

function* toWhence(whence: Value | undefined): Task<number> {
  if (whence instanceof RSymbol && WHENCE.includes(whence.name)) return WHENCE.indexOf(whence.name);
  return whence === undefined ? 0 : yield* toInt(whence);
}

/** There must be no output in its buffer. */
function seek(self: RIO, offset: number, whence: number, call: string): number {
  return onDescriptor(self, call, (descriptor) => {
    if (!descriptor.isSeekable) throw systemError("ESPIPE", self.path?.bytes, call);
    if (WHENCE[whence] === undefined) throw systemError("EINVAL", self.path?.bytes, call);
    const size = whence < 2 ? 0 : Number(descriptor.stat().size);
    // A file system may report a file as having no holes but the one at its end.
    if (whence > 2 && offset >= size) throw systemError("ENXIO", self.path?.bytes, call);
    const origin = whence === 1 ? descriptor.position - self.input.length : whence === 2 ? size : 0;
    const position = (descriptor.position = whence === 4 ? size : origin + offset);
    self.input = "";
    return position;
  });
}

function* seekFrom(self: RIO, offset: number, given: Value | undefined, call: string): Task<number> {
  const whence = yield* toWhence(given);
  descriptorOf(self);
  yield* flush(self);
  return seek(self, offset, whence, call);
}

io.method("seek", [param.long, param.optionalValue], (self, offset, whence = 0) => {
  if (self.output !== "" || (whence !== 0 && whence !== 1 && whence !== 2)) {
    return thenGive(seekFrom(self, offset, whence, "rb_io_seek"), 0);
  }
  seek(self, offset, whence, "rb_io_seek");
  return 0;
});

io.method("sysseek", [param.long, param.optionalValue], function* (self, offset, whence) {
  checkUnbuffered(self, "sysseek");
  if (self.output !== "") yield* warn("sysseek for buffered IO");
  return yield* seekFrom(self, offset, whence, "rb_io_sysseek");
});

io.method("pos=", [param.long], (self, position) => afterFlush(self, () => seek(self, position, 0, "rb_io_set_pos")));

io.method(["pos", "tell"], [], (self) =>
  afterFlush(self, () => onDescriptor(self, "rb_io_tell", (descriptor) => descriptor.position - self.input.length)),
);

io.method("rewind", [], (self) =>
  afterFlush(self, () => {
    seek(self, 0, 0, "rb_io_rewind");
    return (self.lineNumber = 0);
  }),
);

io.method("close", [], close);
io.method("closed?", [], (self) => checkInitialized(self).descriptor === null && !self.tiedWriter?.descriptor);

io.method("close_read", [], function* (self) {
  if (checkInitialized(self).descriptor === null) return null;
  const writer = self.tiedWriter;
  if (writer === null) {
    if (self.writable && self.pid === null) throw ioError("closing non-duplex IO for reading");
    return self.readable || self.pid === null ? yield* close(self) : null;
  }
  yield* closeDescriptor(self);
  attach(self, descriptorOf(writer).retain());
  yield* closeDescriptor(writer);
  Object.assign(self, { tiedWriter: null, readable: false, writable: true });
  return null;
});

io.method("close_write", [], function* (self) {
  if (checkInitialized(self).descriptor === null) return null;
  const writer = self.tiedWriter;
  self.tiedWriter = null;
  if (writer !== null) yield* closeDescriptor(writer);
  else if (!self.readable) yield* close(self);
  else if (self.pid === null) throw ioError("closing non-duplex IO for writing");
  return null;
});

/** Declares the reader of a property, which like its writer needs the IO to be open. */
function flag(reader: string, writer: string, name: "closeOnExec" | "autoclose", changed?: (self: RIO) => void): void {
  io.method(reader, [], (self) => {
    descriptorOf(self);
    return self[name];
  });
  io.method(writer, [param.value], (self, on) => {
    descriptorOf(self);
    self[name] = isTruthy(on);
    changed?.(self);
    return null;
  });
}

flag("close_on_exec?", "close_on_exec=", "closeOnExec", (self) => setCloseOnExec(self, self.closeOnExec));
flag("autoclose?", "autoclose=", "autoclose", (self) => {
  keepWhenCollected(self);
  if (self.autoclose) closeWhenCollected(self, self.descriptor!);
});

io.method(["fileno", "to_i"], [], filenoOf);
io.method("to_io", [], (self) => self);
io.method(["tty?", "isatty"], [], (self) => descriptorOf(self).isTerminal);
io.method(["path", "to_path"], [], (self) => self.path?.copy() ?? null);
io.method("timeout", [], (self) => self.timeout);

io.method("pid", [], (self) => {
  descriptorOf(self);
  return self.pid;
});

io.method("timeout=", [param.value], function* (self, timeout) {
  if (isTruthy(timeout)) yield* toInterval(timeout);
  self.timeout = writerOf(self).timeout = timeout;
  return self;
});

io.method("inspect", [], (self) => {
  if (self.descriptor === undefined) return newString(anyToString(self));
  const closed = self.descriptor === null;
  const name = self.path === null ? (closed ? "(closed)" : `fd ${self.number ?? self.descriptor!.fd}`) : self.path.text;
  return newString(`#<${className(self)}:${name}${closed && self.path !== null ? " (closed)" : ""}>`);
});

const ADVICE = ["normal", "sequential", "random", "willneed", "dontneed", "noreuse"];
const optionalLong = param.optional(param.nullable(param.long));

// Advice may always be ignored, and Node has no way to pass it on.
io.method("advise", [param.value, optionalLong, optionalLong], (self, advice) => {
  if (!(advice instanceof RSymbol)) throw typeError(`wrong argument type ${className(advice)} (expected Symbol)`);
  if (!ADVICE.includes(advice.name)) throw withInspected(notImplementedError("Unsupported advice: "), advice);
  descriptorOf(self);
  return null;
});

export const FCNTL = { F_DUPFD: 0, F_GETFD: 1, F_SETFD: 2, F_GETFL: 3, F_SETFL: 4, FD_CLOEXEC: 1 };

io.method("fcntl", [param.int, optionalLong], (self, command, argument) => {
  descriptorOf(self);
  if (command === FCNTL.F_GETFD) return Number(self.closeOnExec);
  if (command === FCNTL.F_GETFL) return accessFlagsOf(self) | (self.nonblocking ? OPEN_FLAGS.O_NONBLOCK : 0);
  if (command === FCNTL.F_SETFD) setCloseOnExec(self, ((argument ?? 0) & FCNTL.FD_CLOEXEC) !== 0);
  else if (command === FCNTL.F_SETFL) self.nonblocking = ((argument ?? 0) & OPEN_FLAGS.O_NONBLOCK) !== 0;
  else throw notImplementedError(`fcntl command ${command} is not available`);
  return 0;
});

io.method("ioctl", [param.value, param.optionalValue], (self) => {
  descriptorOf(self);
  throw notImplementedError("ioctl() function is unimplemented on this machine");
});

io.method("binmode", [], (self) => {
  descriptorOf(self);
  for (const side of [self, writerOf(self)]) {
    side.binary = true;
    side.format = { ...PLAIN_FORMAT, external: BINARY };
  }
  return self;
});

io.method("binmode?", [], (self) => {
  descriptorOf(self);
  return self.binary;
});

io.method("external_encoding", [], (self) => {
  const followsDefault = checkInitialized(self).format.external === null;
  return followsDefault && self.writable ? null : encodingObject(externalEncodingOf(self));
});

io.method("internal_encoding", [], (self) => self.format.internal && encodingObject(self.format.internal));

io.method("set_encoding", [param.value, param.optionalValue, param.keywords], function* (self, outer, inner, options) {
  checkFrozen(self);
  let encodings = chooseEncodings(null, undefined);
  if (inner !== undefined && inner !== null) {
    encodings = chooseEncodings(yield* toEncoding(outer), yield* toInternalEncoding(inner));
  } else if (outer !== null) {
    const names = yield* tryString(outer);
    if (names?.encoding.asciiCompatible === false) throw argumentError("invalid encoding name (non ASCII)");
    encodings =
      names === null ? chooseEncodings(yield* toEncoding(outer), undefined) : yield* parseEncodings(names.text);
  }
  const format = { external: encodings.external, internal: encodings.internal, ...(yield* conversionOptions(options)) };
  checkFormat(format, self.readable, self.binary);
  self.format = writerOf(self).format = format;
  return self;
});

io.method("set_encoding_by_bom", [], function* (self) {
  descriptorOf(self);
  const { external, internal } = self.format;
  if (!self.binary) throw argumentError("ASCII incompatible encoding needs binmode");
  if (internal !== null) throw argumentError("encoding conversion is set");
  if (external !== null && external !== BINARY) throw argumentError(`encoding is set to ${external.name} already`);
  return (yield* readByteOrderMark(self)) ? encodingObject(self.format.external!) : null;
});
