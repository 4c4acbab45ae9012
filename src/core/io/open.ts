import { findEncoding } from "../../encoding/encoding.ts";
import type { Descriptor } from "../../host/descriptor/descriptor.ts";
import { descriptorNumbered, openDescriptor, openFlagsOf } from "../../host/descriptor/open.ts";
import { createPipe } from "../../host/descriptor/pipe.ts";
import { errorCode } from "../../host/errors.ts";
import { OPEN_FLAGS, tryStat } from "../../host/file-system.ts";
import { allocate } from "../../object/allocation.ts";
import { RArray } from "../../object/array.ts";
import { realClassOf } from "../../object/class-of.ts";
import { argumentError, checkFrozen, runtimeError } from "../../object/errors.ts";
import type { RHash } from "../../object/hash.ts";
import { freeze } from "../../object/instance-variables.ts";
import type { RClass } from "../../object/module.ts";
import type { Task } from "../../object/result.ts";
import type { RString } from "../../object/string.ts";
import { symbol } from "../../object/symbol.ts";
import { type Value, isInteger, isTruthy } from "../../object/value.ts";
import { classNamed } from "../../object/world.ts";
import { wait } from "../../scheduler/wait.ts";
import { sendWith, yieldValue } from "../../vm/call.ts";
import { toInt, toStr, tryConvert } from "../../vm/conversion.ts";
import { core, primitives } from "../../vm/library.ts";
import * as param from "../../vm/parameters.ts";
import { warn } from "../../vm/warnings.ts";
import { moduleName } from "../../object/describe.ts";
import { systemCall, systemError, translated } from "../errno/system-error.ts";
import { offload } from "../fiber/offload.ts";
import { pathParam, toPath } from "../file/path.ts";
import { attach, closeUnlessClosed, detach } from "./close.ts";
import { chooseEncodings } from "./format.ts";
import { fill, take } from "./input.ts";
import { PLAIN_FORMAT, RIO, descriptorOf, filenoOf, ioParam, numbering, tryIO, writerOf } from "./io.ts";
import { ACCESS_MODE, type OpenMode, accessFlagsOf, applyAccess, parseMode } from "./mode.ts";
import { flush, giveBackInput } from "./output.ts";

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_NONBLOCK } = OPEN_FLAGS;
const FIFO_RETRY_MS = 5;

const io = core.class<RIO>("IO", { includes: ["Enumerable", "File::Constants"], allocate: (shape) => new RIO(shape) });
const file = core.class<RIO>("File", { superclass: "IO" });

const BYTE_ORDER_MARKS = [
  ["\xef\xbb\xbf", "UTF-8"],
  ["\xff\xfe\0\0", "UTF-32LE"],
  ["\xff\xfe", "UTF-16LE"],
  ["\xfe\xff", "UTF-16BE"],
  ["\0\0\xfe\xff", "UTF-32BE"],
];

/** Takes the external encoding from a byte order mark, if the input starts with one. */
export function* readByteOrderMark(self: RIO): Task<boolean> {
  const mayGrow = (): boolean =>
    BYTE_ORDER_MARKS.some(([mark]) => mark.length > self.input.length && mark.startsWith(self.input));
  while (self.readable && mayGrow() && (yield* fill(self)));
  const found = BYTE_ORDER_MARKS.find(([mark]) => self.input.startsWith(mark));
  if (found === undefined) return false;
  take(self, found[0].length);
  self.format = { ...self.format, ...chooseEncodings(findEncoding(found[1])!, self.format.internal) };
  return true;
}

function* applyMode(self: RIO, mode: OpenMode, flags: number): Task<void> {
  applyAccess(self, flags);
  self.binary = mode.binary;
  self.format = mode.format;
  if (!mode.bom || (yield* readByteOrderMark(self))) return;
  self.format = { ...self.format, ...chooseEncodings(self.format.external, self.format.internal) };
}

/** Completes a pipe or socket, which is unbuffered. */
export function attachStream(self: RIO, descriptor: Descriptor, flags: number): RIO {
  attach(self, descriptor);
  applyAccess(self, flags);
  self.sync = self.writable;
  self.nonblocking = true;
  return self;
}

export function* openPath(path: RString, flags: number, permissions: number): Task<Descriptor> {
  for (;;) {
    try {
      return yield* offload(() => openDescriptor(path.bytes, flags, permissions));
    } catch (thrown) {
      const awaitsReader =
        errorCode(thrown) === "ENXIO" && (flags & O_NONBLOCK) === 0 && tryStat(path.bytes, true)?.isFIFO();
      if (!awaitsReader) throw translated(thrown, path.bytes, "rb_sysopen");
    }
    yield* wait("io", () => {}, FIFO_RETRY_MS);
  }
}

function* openFile(self: RIO, path: RString, given: Value, permissions: Value, options: RHash | undefined): Task<RIO> {
  const mode = yield* parseMode(given, options);
  const permissionsOption = options?.getSymbol(symbol("perm")) ?? null;
  if (permissions !== null && permissionsOption !== null) throw argumentError("perm specified twice");
  const flags = mode.flags ?? O_RDONLY;
  attach(self, yield* openPath(path, flags, yield* toInt(permissions ?? permissionsOption ?? 0o666)));
  self.path = freeze(path.copy());
  self.interactive = self.descriptor!.isTerminal;
  yield* applyMode(self, mode, flags);
  return self;
}

function* openNumber(self: RIO, fd: number, given: Value, options: RHash | undefined): Task<RIO> {
  const mode = yield* parseMode(given, options);
  const descriptor = numbering().reopened.get(fd)?.descriptor ?? systemCall(() => descriptorNumbered(fd));
  const actual = openFlagsOf(descriptor.fd) ?? mode.flags ?? O_RDWR;
  const flags = mode.flags ?? actual;
  if ((actual & ACCESS_MODE) !== O_RDWR && (flags & ACCESS_MODE) !== (actual & ACCESS_MODE))
    throw systemError("EINVAL");
  const path = options?.getSymbol(symbol("path")) ?? null;
  if (path !== null) self.path = freeze((yield* toStr(path)).copy());
  self.autoclose = isTruthy(
    options?.getSymbol(symbol("autoclose")) === undefined ? true : options.getSymbol(symbol("autoclose"))!,
  );
  // As with the number itself, whichever of its users closes it first closes it for all.
  self.descriptor = fd <= 2 ? descriptor.retain() : descriptor;
  if (fd <= 2) self.number = fd;
  self.sync = fd === 2;
  self.interactive = descriptor.isTerminal;
  yield* applyMode(self, mode, flags);
  return self;
}

io.method("initialize", [param.int, param.optionalValue, param.keywords], (self, fd, mode, options) =>
  openNumber(self, fd, mode ?? null, options),
);

io.singletonMethod("for_fd", [param.int, param.optionalValue, param.keywords], (self, fd, mode, options) =>
  openNumber(allocate(self) as RIO, fd, mode ?? null, options),
);

file.method(
  "initialize",
  [param.value, param.optionalValue, param.optionalValue, param.keywords],
  function* (self, target, mode, permissions, options) {
    if (self.descriptor !== undefined) throw runtimeError("reinitializing File");
    const fd = permissions === undefined ? yield* tryConvert(target, "to_int", "Integer", isInteger) : null;
    if (fd !== null) return yield* openNumber(self, yield* toInt(fd), mode ?? null, options);
    return yield* openFile(self, yield* toPath(target), mode ?? null, permissions ?? null, options);
  },
);

function* instantiate(klass: RClass, args: Value[], options: RHash | undefined): Task {
  const instance = allocate(klass);
  yield sendWith(instance, "initialize", args, options, null);
  return instance;
}

io.singletonMethod("new", [param.rest, param.keywords, param.block], function* (self, args, options, block) {
  const name = moduleName(self);
  if (block !== null) yield* warn(`${name}::new() does not take block; use ${name}::open() instead`);
  return yield* instantiate(self, args, options);
});

for (const declaration of [io, file]) {
  declaration.singletonMethod(
    "open",
    [param.rest, param.keywords, param.block],
    function* (self, args, options, block) {
      const opened = yield* instantiate(self, args, options);
      if (block === null) return opened;
      try {
        return yield yieldValue(block, opened);
      } finally {
        yield* closeUnlessClosed(opened);
      }
    },
  );
}

const nullableInt = param.optional(param.nullable(param.int));

io.singletonMethod("sysopen", [pathParam, param.optionalValue, nullableInt], function* (_, path, mode, permissions) {
  const { flags } = yield* parseMode(mode ?? null, undefined);
  const descriptor = yield* openPath(path, flags ?? O_RDONLY, permissions ?? 0o666);
  return descriptor.fd;
});

io.singletonMethod("try_convert", [param.value], (_, value) => tryIO(value));

primitives.method("io_pipe", [param.value], (_, klass) => {
  const ends = createPipe().map((end, index) =>
    attachStream(allocate(klass as RClass) as RIO, end, [O_RDONLY, O_WRONLY][index]),
  );
  ends[0].format = { ...PLAIN_FORMAT, ...chooseEncodings(null, undefined) };
  return new RArray(ends);
});

/** For `IO.read` and its kin, whose `mode` option replaces their default. */
primitives.method("io_open", [pathParam, param.value, param.value], function* (_, path, flags, options) {
  const given = (options as RHash).size === 0 ? undefined : (options as RHash);
  const mode = (given?.getSymbol(symbol("mode")) ?? null) === null ? flags : null;
  return yield* openFile(allocate(classNamed("File")) as RIO, path, mode, null, given);
});

primitives.method("io_close", [param.value], (_, opened) => closeUnlessClosed(opened));

/** Makes the end of `IO.popen`'s pipes that the caller gets. */
primitives.method(
  "io_join_pipes",
  [ioParam, param.nullable(ioParam), param.int, param.value, param.hash],
  function* (_, main, writer, pid, mode, options) {
    const parsed = yield* parseMode(mode, options);
    main.pid = pid;
    main.tiedWriter = writer;
    main.sync = true;
    for (const end of writer === null ? [main] : [main, writer]) yield* applyMode(end, parsed, accessFlagsOf(end));
    return main;
  },
);

primitives.method("io_access", [param.value, param.hash], function* (_, mode, options) {
  return ((yield* parseMode(mode, options)).flags ?? O_RDONLY) & ACCESS_MODE;
});

function* settleBuffers(self: RIO): Task<void> {
  descriptorOf(self);
  yield* flush(writerOf(self));
  giveBackInput(self);
}

function copyState(from: RIO, to: RIO): void {
  applyAccess(to, accessFlagsOf(from));
  const { binary, sync, interactive, nonblocking, format, lineNumber, timeout, pid } = from;
  Object.assign(to, { binary, sync, interactive, nonblocking, format, lineNumber, timeout, pid });
}

function duplicate(from: RIO, to: RIO): RIO {
  attach(to, descriptorOf(from).retain());
  copyState(from, to);
  to.path = from.path;
  if (from.tiedWriter !== null) to.tiedWriter = duplicate(from.tiedWriter, new RIO(from.tiedWriter.shape));
  return to;
}

io.method("initialize_copy", [ioParam], function* (self, original) {
  if (self === original) return self;
  yield* settleBuffers(original);
  return duplicate(original, self);
});

/** The number stays, as it would after `dup2`. */
function replaceDescriptor(self: RIO, descriptor: Descriptor): void {
  const number = self.descriptor ? filenoOf(self) : self.number;
  if (self.number === null && self.descriptor?.isSeekable) self.placeholder = self.descriptor.retain();
  if (number !== null && (number <= 2 || self.placeholder !== null)) numbering().reopened.set(number, self);
  if (self.descriptor) detach(self);
  attach(self, descriptor);
  self.autoclose = true;
  self.number = number;
  self.closeOnExec = number === null || number > 2;
}

function checkStandardAccess(self: RIO, flags: number): void {
  const [before, after] = [accessFlagsOf(self) & ACCESS_MODE, flags & ACCESS_MODE];
  if (self.number === null || self.number > 2 || after !== (self.number === 0 ? O_WRONLY : O_RDONLY)) return;
  const [from, to] = [before, after].map((access) => ["r", "w", "r+"][access]);
  throw argumentError(`${self.path?.text} can't change access mode from "${from}" to "${to}"`);
}

function* reopenOnto(self: RIO, other: RIO): Task {
  yield* settleBuffers(self);
  yield* settleBuffers(other);
  if (self === other) return self;
  checkStandardAccess(self, accessFlagsOf(other));
  replaceDescriptor(self, descriptorOf(other).retain());
  copyState(other, self);
  self.sync ||= self.number === 2;
  if (other.path !== null || self.number! > 2) self.path = other.path;
  self.shape = self.shape.transplant(realClassOf(other));
  return self;
}

io.method("reopen", [param.value, param.optionalValue, param.keywords], function* (self, target, given, options) {
  const other = given === undefined ? yield* tryIO(target) : null;
  if (other !== null) return yield* reopenOnto(self, other);
  checkFrozen(self);
  const path = yield* toPath(target);
  const mode = given === undefined && options === undefined ? null : yield* parseMode(given ?? null, options);
  const creation = self.appends ? O_CREAT : self.writable && !self.readable ? O_CREAT | O_TRUNC : 0;
  const flags = mode === null ? accessFlagsOf(self) | creation : (mode.flags ?? O_RDONLY);
  checkStandardAccess(self, flags);
  if (self.descriptor) yield* flush(self);
  replaceDescriptor(self, yield* openPath(path, flags, 0o666));
  self.path = freeze(path.copy());
  self.interactive = self.descriptor!.isTerminal;
  if (mode === null) applyAccess(self, flags);
  else yield* applyMode(self, mode, flags);
  return self;
});
